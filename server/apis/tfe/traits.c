#include "apis/tfe/traits.h"

#include "base/read.h"
#include "base/value.h"

static const struct kind_traits kinds[] = {
    {"tfe.workspaces", "workspace", WORDS("name")},
    {"tfe.runs", "run", WORDS("done", "ending")},
    {0},
};

static bool is_stalled(int status UNUSED, json_t *detail)
{
    return value_text(detail, "bundle") != NULL;
}

static void explain_stall(json_t *line, struct buffer *out)
{
    json_t *detail = json_object_get(line, "detail");
    buffer_printf(out,
                  "Stage %s of %s is waiting for an agent that cannot verify the server "
                  "with bundle %s: %s",
                  value_text_or(detail, "stage", "?"), value_text(line, "object"),
                  value_text(detail, "bundle"), value_text_or(detail, "reason", "?"));
}

const struct api_traits tfe_traits = {
    .kinds = kinds,
    .operations_name_kinds = true,
    .is_setup_failure = is_stalled,
    .explain_setup_failure = explain_stall,
};
