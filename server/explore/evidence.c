#include "explore/evidence.h"

#include "base/checksums.h"

/* The status, the flags, and the fields of struct evidence from `seed` to `api_findings`. */
#define EVIDENCE_FORMAT "[io II oooo ooo]"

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

static json_t *added_settings(const struct services *services)
{
    json_t *settings = json_object();
    for (size_t i = 0; i < services->count; i++) {
        const struct service *service = &services->all[i];
        json_t *added = service->api->additions ? service->api->additions(service->state) : NULL;
        if (added != NULL)
            json_object_set_new(settings, service->api->name, added);
    }
    return settings;
}

static json_t *nameable_operations(const struct engine *engine)
{
    json_t *all = services_operations(&engine->scenario.services), *called = json_object();
    ITEM_EACH (operation, all)
        if (json_object_get(engine->operations_seen, json_string_value(operation)) != NULL)
            json_object_set(called, json_string_value(operation), operation);
    json_decref(all);
    return called;
}

/* Lists the flags of struct evidence, in the order in which they are packed. */
#define FLAGS_OF(run)                                                                              \
    {                                                                                              \
        &(run)->timed_out, &(run)->passed, &(run)->restarted, &(run)->timed,                       \
            &(run)->fast_forwarded, &(run)->has_controller, &(run)->restless,                      \
            &(run)->waited_longest                                                                 \
    }

static json_t *pack_flags(const struct simulator *simulator, json_t *verdict)
{
    const struct engine *engine = simulator->engine;
    const struct evidence run = {
        .timed_out = json_is_true(value_at(verdict, "command.timed_out")),
        .passed = value_is_true(verdict, "passed"),
        .restarted = simulator->restarted,
        .timed = !engine->scenario.world.clock.manual,
        .fast_forwarded = json_object_get(verdict, "fast_forward") != NULL,
        .has_controller = engine->scenario.world.endpoint.controller != NULL,
        .restless = engine->rest.gave_up,
        .waited_longest = engine->rest.waited_longest,
    };
    const bool *const flags[] = FLAGS_OF(&run);
    json_t *packed = json_array();
    for (size_t i = 0; i < COUNT(flags); i++)
        json_array_append_new(packed, json_boolean(*flags[i]));
    return packed;
}

json_t *evidence_pack(const struct simulator *simulator, json_t *verdict)
{
    const struct scenario *scenario = &simulator->engine->scenario;
    return json_pack(EVIDENCE_FORMAT, (int)json_integer_value(value_at(verdict, "command.status")),
                     pack_flags(simulator, verdict), (json_int_t)scenario->world.seed,
                     (json_int_t)faults_longest_window_ms(&scenario->faults),
                     trace_pack(scenario->faults.trace), checksum_state(&scenario->services),
                     nameable_operations(simulator->engine), added_settings(&scenario->services),
                     json_incref(json_object_get(verdict, "faults")),
                     json_incref(json_object_get(verdict, "expectations")),
                     json_incref(json_object_get(verdict, "findings")));
}

struct evidence *evidence_unpack(json_t *packed)
{
    struct evidence *run = NEW(struct evidence);
    json_t *packed_flags = NULL, *calls = NULL;
    bool valid =
        json_unpack(packed, EVIDENCE_FORMAT, &run->status, &packed_flags, &run->seed,
                    &run->open_window_ms, &calls, &run->state, &run->operations, &run->settings,
                    &run->rules, &run->expectations, &run->api_findings) == 0;
    bool *const flags[] = FLAGS_OF(run);
    for (size_t i = 0; i < COUNT(flags); i++)
        *flags[i] = json_is_true(json_array_get(packed_flags, i));
    run->packed = json_incref(packed);
    run->references = 1;
    run->calls = xcalloc(json_array_size(calls) + 1, sizeof(*run->calls));
    ITEM_EACH (call, calls)
        valid = valid && traced_call_unpack(call, &run->calls[run->call_count++]);
    if (valid)
        return run;
    evidence_release(run);
    return NULL;
}

struct evidence *evidence_acquire(struct evidence *evidence)
{
    evidence->references++;
    return evidence;
}

void evidence_release(struct evidence *evidence)
{
    if (evidence == NULL || --evidence->references > 0)
        return;
    evidence_release(evidence->second);
    json_decref(evidence->packed);
    free(evidence->calls);
    free(evidence->output);
    free(evidence);
}

json_t *key_kind(const char *key)
{
    return json_stringn(key, strcspn(key, " "));
}

bool key_has_same_kind(const char *key, const char *other)
{
    return strncmp(key, other, (size_t)(key_name(key) - key)) == 0;
}

json_int_t key_count_kind(json_t *counts, const char *key)
{
    json_t *kind = key_kind(key);
    json_int_t count = value_count(counts, json_string_value(kind), 1);
    json_decref(kind);
    return count;
}
