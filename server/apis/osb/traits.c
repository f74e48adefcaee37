#include "apis/osb/traits.h"

#include "apis/osb/request.h"
#include "base/read.h"
#include "base/text.h"

#define OSB_FIELDS WORDS("ready", "last_operation.type", "last_operation.state")

static const struct kind_traits kinds[] = {
    {"osb.instances", "instance", OSB_FIELDS},
    {"osb.bindings", "binding", OSB_FIELDS},
    {0},
};

static const struct ignored_field ignored_fields[] = {
    {"osb.*", "@(operations|last_operation.!(state))"},
    {0},
};

static json_t *competing_write(const char *operation)
{
    if (!text_is_among(operation, WORDS("osb.update", "osb.deprovision", "osb.bind", "osb.unbind")))
        return NULL;
    return json_pack("{s{ss}}", "reply", "error", "ConcurrencyError");
}

static const struct osb_route *find_route(const char *operation)
{
    for (const struct osb_route *route = osb_routes; route->operation != NULL; route++)
        if (text_is(text_after(operation, "osb."), route->operation))
            return route;
    return NULL;
}

static const char *object_form(UNUSED void *state, const char *name)
{
    static const char *const forms[] = {[TARGET_INSTANCE] = "INSTANCE",
                                        [TARGET_BINDING] = "INSTANCE/BINDING",
                                        [TARGET_CATALOG] = OBJECT_FORM_PATH};
    const struct osb_route *route = find_route(name);
    if (route != NULL)
        return forms[route->target];
    return text_is(name, "osb.instances")  ? forms[TARGET_INSTANCE]
           : text_is(name, "osb.bindings") ? forms[TARGET_BINDING]
                                           : NULL;
}

static unsigned effects(UNUSED void *state, const char *operation)
{
    const struct osb_route *route = find_route(operation);
    return route != NULL ? 1U << osb_route_effect(route) : 0;
}

const struct api_traits osb_traits = {
    .kinds = kinds,
    .ignored_fields = ignored_fields,
    .transient_error = API_ERROR_UNAVAILABLE,
    .competing_write = competing_write,
    .object_form = object_form,
    .effects = effects,
    /* A broker must serve a fetch or a poll as soon as it has answered the request before it. */
    .is_never_stale = true,
    .harmful_warnings = WORDS("osb.orphan"),
};
