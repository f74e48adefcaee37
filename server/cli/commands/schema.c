#include <stdio.h>

#include "cli/cli.h"
#include "cli/scenario_source.h"
#include "scenario/editor_schema.h"

static int schema(UNUSED const struct options *options)
{
    json_t *document = editor_schema(&unreachable_setup);
    json_dumpf(document, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(document);
    return EXIT_SUCCESS;
}

const struct command schema_command = {
    .name = "schema",
    .usage = "",
    .summary = "Print the JSON Schema of scenario files, with which editors complete them.",
    .options = (const char *const[]){NULL},
    .run = schema,
};
