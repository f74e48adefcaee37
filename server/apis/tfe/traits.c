#include "apis/tfe/traits.h"

#include "apis/tfe/routes.h"
#include "base/read.h"
#include "base/text.h"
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

static const struct tfe_route *find_route(const char *operation)
{
    for (const struct tfe_route *route = tfe_routes; route->operation != NULL; route++)
        if (text_is(text_after(operation, "tfe."), route->operation))
            return route;
    return NULL;
}

static const char *object_form(UNUSED void *state, const char *name)
{
    const struct tfe_route *route = find_route(name);
    if (route == NULL)
        return NULL;
    return route->subject == TFE_NOTHING        ? OBJECT_FORM_PATH
           : route->subject == TFE_ORGANIZATION ? "ORGANIZATION"
                                                : "ORGANIZATION/WORKSPACE";
}

static unsigned effects(UNUSED void *state, const char *operation)
{
    const struct tfe_route *route = find_route(operation);
    return route != NULL ? 1U << route->effect : 0;
}

const struct api_traits tfe_traits = {
    .kinds = kinds,
    .object_form = object_form,
    .effects = effects,
    .operations_name_kinds = true,
    .is_setup_failure = is_stalled,
    .explain_setup_failure = explain_stall,
};
