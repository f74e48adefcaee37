#include <stdio.h>
#include <time.h>

#include "base/read.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/run/upstreams.h"
#include "cli/scenario_source.h"
#include "engine/engine.h"

/* Loading is the check: it makes the `given` calls too. */
static bool check_one(const char *name, const struct setup *setup)
{
    struct buffer text = {0}, line = {0};
    struct problem problem = {0};
    struct engine *engine = NULL;
    if (scenario_source_read(name, &text))
        engine = engine_new(buffer_text(&text), text.length, setup, time(NULL) * 1000000, &problem);
    if (problem.message != NULL)
        scenario_source_report(name, &problem);
    bool valid = engine != NULL;
    if (valid) {
        size_t faults = engine->scenario.faults.rules.count;
        size_t expectations = engine->scenario.expectations.count;
        text_add_printable(&line, name, false);
        printf("%s: ok, %zu fault%s and %zu expectation%s\n", buffer_text(&line), faults,
               faults == 1 ? "" : "s", expectations, expectations == 1 ? "" : "s");
        engine_free(engine);
    }
    buffer_free(&text);
    buffer_free(&line);
    return valid;
}

static int check(const struct options *options)
{
    if (json_array_size(options->operands) == 0)
        return complain("no file to check\nusage: raceway check FILE...");
    struct upstreams upstreams;
    struct setup setup = unreachable_setup;
    setup.apis = upstreams.apis;
    bool understood = upstreams_read(&upstreams, options->upstreams), valid = understood;
    for (size_t i = 0; understood && i < json_array_size(options->operands); i++)
        valid &= check_one(json_string_value(json_array_get(options->operands, i)), &setup);
    upstreams_close(&upstreams);
    return valid ? EXIT_SUCCESS : EXIT_OWN_ERROR;
}

const struct command check_command = {
    .name = "check",
    .usage = "[OPTION...] FILE...",
    .summary = "Validate scenario files, and exit 125 if any is bad.",
    .options = WORDS("--upstream"),
    .max_operands = SIZE_MAX,
    .run = check,
};
