#include "explore/evidence.h"

#include "base/checksums.h"

static json_t *checksum_state(const struct services *services)
{
    json_t *state = services_state(services), *all_checksums = json_object(), *objects, *value;
    const char *kind, *name;
    json_object_foreach (state, kind, objects) {
        json_object_foreach (objects, name, value) {
            char *key = xasprintf("%s %s", kind, name);
            json_object_set_new(all_checksums, key, checksums_of(value));
            free(key);
        }
    }
    json_decref(state);
    return all_checksums;
}

json_t *evidence_of(const struct engine *engine, json_t *verdict)
{
    const struct scenario *scenario = &engine->scenario;
    json_t *settings = json_object();
    for (size_t i = 0; i < scenario->services.count; i++) {
        const struct service *service = &scenario->services.all[i];
        json_t *added = service->api->additions ? service->api->additions(service->state) : NULL;
        if (added != NULL)
            json_object_set_new(settings, service->api->name, added);
    }
    return json_pack("{sO so so so so sb}", "verdict", verdict, "calls",
                     trace_calls(scenario->faults.trace), "state",
                     checksum_state(&scenario->services), "operations",
                     services_operations(&scenario->services), "settings", settings, "timed",
                     !scenario->world.clock.manual);
}

json_t *key_kind(const char *key)
{
    return json_stringn(key, strcspn(key, " "));
}

json_int_t key_count_kind(json_t *counts, const char *key)
{
    json_t *kind = key_kind(key);
    json_int_t count = value_count(counts, json_string_value(kind), 1);
    json_decref(kind);
    return count;
}

const char *traced_call_subject(json_t *call)
{
    return json_string_value(json_array_get(json_object_get(call, "objects"), 0));
}

bool traced_call_succeeded(json_t *call)
{
    return value_integer(call, "status") < 400 && !value_is_true(call, "lost");
}
