#include <stdio.h>

#include "cli/cli.h"
#include "cli/scenario_source.h"
#include "scenario/builtin.h"

static void list_builtins(void)
{
    int width = 0;
    for (const struct builtin_scenario *builtin = builtin_scenarios; builtin->name; builtin++)
        if ((int)strlen(builtin->name) > width)
            width = (int)strlen(builtin->name);
    for (const struct builtin_scenario *builtin = builtin_scenarios; builtin->name; builtin++) {
        char *description = scenario_source_description(builtin->text);
        printf("%-*s  %s\n", width, builtin->name, description);
        free(description);
    }
}

static int scenarios(const struct options *options)
{
    const char *name = json_string_value(json_array_get(options->operands, 0));
    if (name == NULL) {
        list_builtins();
        return EXIT_SUCCESS;
    }
    const char *text = scenario_source_builtin(name, "built-in scenario");
    if (text == NULL)
        return EXIT_OWN_ERROR;
    fputs(text, stdout);
    return EXIT_SUCCESS;
}

const struct command scenarios_command = {
    .name = "scenarios",
    .usage = "[NAME]",
    .summary = "List the built-in scenarios, or print one to copy.",
    .options = (const char *const[]){NULL},
    .max_operands = 1,
    .run = scenarios,
};
