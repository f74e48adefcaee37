#include "cli/complete.h"

#include <stdio.h>

#include "base/text.h"
#include "cli/options.h"
#include "cli/scenario_source.h"
#include "scenario/builtin.h"

static void offer(const char *candidate, const char *description)
{
    printf("%s\t%.*s\n", candidate, (int)strcspn(description, "\n"), description);
}

static void offer_commands(const struct command *const *commands, size_t count)
{
    puts("nothing");
    for (size_t i = 0; i < count; i++)
        offer(commands[i]->name, commands[i]->summary);
    offer("--help", "list the commands");
    offer("--version", "print the version");
}

static void offer_options(const struct command *command)
{
    puts("nothing");
    for (const char *const *name = command->options; *name != NULL; name++)
        offer(*name, options_find(*name)->help);
    offer("--help", "describe the command and its options");
    if (command->takes_command)
        offer("--", "the command to run follows");
}

/* What fits is told by the placeholders in `usage`, as it is to someone who reads the help. */
static void offer_values(const char *usage)
{
    bool scenario = strstr(usage, "SCENARIO") != NULL;
    if (scenario || strstr(usage, "FILE") != NULL || strstr(usage, "PATH") != NULL)
        puts("files");
    else
        puts(strstr(usage, "DIR") != NULL ? "folders" : "nothing");
    if (!scenario && strstr(usage, "[NAME]") == NULL)
        return;
    for (const struct builtin_scenario *builtin = builtin_scenarios; builtin->name; builtin++) {
        char *description = scenario_source_description(builtin->text);
        offer(builtin->name, description);
        free(description);
    }
}

/* The placeholder for the value of the option that `word` names, or NULL if it takes none. */
static const char *value_of(const char *word)
{
    char *name = xstrndup(word, strcspn(word, "="));
    const struct option_row *row = options_find(name);
    free(name);
    return row != NULL ? row->value : NULL;
}

static void offer_arguments(const struct command *command, char **words)
{
    const char *awaited = NULL;
    size_t at = 1, operands = 0;
    for (; words[at + 1] != NULL; at++) {
        if (command->takes_command && text_is(words[at], "--")) {
            printf("command %zu\n", at + 1);
            return;
        }
        operands += awaited == NULL && words[at][0] != '-';
        awaited = awaited == NULL && strchr(words[at], '=') == NULL ? value_of(words[at]) : NULL;
    }
    if (awaited == NULL && strchr(words[at], '=') != NULL)
        awaited = value_of(words[at]);
    if (awaited != NULL)
        offer_values(awaited);
    else if (words[at][0] != '-' && operands < command->max_operands)
        offer_values(command->usage);
    else
        offer_options(command);
}

int complete_print(const struct command *const *commands, size_t count, char **words)
{
    if (words[0] == NULL || words[1] == NULL) {
        offer_commands(commands, count);
        return EXIT_SUCCESS;
    }
    size_t i = 0;
    while (i < count && !text_is(words[0], commands[i]->name))
        i++;
    if (i < count)
        offer_arguments(commands[i], words);
    else
        puts("nothing");
    return EXIT_SUCCESS;
}
