#include <stdio.h>

#include "base/read.h"
#include "cli/cli.h"
#include "cli/run/upstreams.h"
#include "cli/scenario_source.h"
#include "scenario/editor_schema.h"

static int schema(const struct options *options)
{
    struct upstreams upstreams;
    struct setup setup = unreachable_setup;
    setup.apis = upstreams.apis;
    json_t *document =
        upstreams_read(&upstreams, options->upstreams) ? editor_schema(&setup) : NULL;
    upstreams_close(&upstreams);
    if (document == NULL)
        return EXIT_OWN_ERROR;
    json_dumpf(document, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(document);
    return EXIT_SUCCESS;
}

const struct command schema_command = {
    .name = "schema",
    .usage = "[OPTION...]",
    .summary = "Print the JSON Schema of scenario files, with which editors complete them.",
    .options = WORDS("--upstream"),
    .run = schema,
};
