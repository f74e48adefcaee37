#include "explore/judge/tally.h"

#include "base/text.h"

static void tally_state(struct tally *tally, json_t *state, const struct symbols *symbols)
{
    const char *key, *path;
    json_t *checksums, *checksum;
    json_object_foreach (state, key, checksums) {
        if (traits_ignore(symbols->apis, key, ""))
            continue;
        json_t *fields = json_object();
        json_object_foreach (checksums, path, checksum)
            if (!traits_ignore(symbols->apis, key, path))
                json_object_set(fields, path, checksum);
        key_count_kind(tally->counters[COUNTER_EXISTING], key);
        value_count(tally->counters[COUNTER_OBJECTS], symbols_of(symbols, key), 1);
        json_object_set_new(tally->fields, symbols_of(symbols, key), fields);
    }
}

static void tally_creations(struct tally *tally, const struct evidence *run,
                            const struct symbols *symbols)
{
    json_t *heard_of = json_object(), *heard;
    CALL_EACH (call, run) {
        if (value_integer(call->changes, call->subject) == EFFECT_CREATE &&
            !traits_ignore(symbols->apis, call->subject, "")) {
            json_t *kind = key_kind(call->subject);
            json_object_set_new(tally->creators, json_string_value(kind),
                                json_string(call->operation));
            json_object_set_new(heard_of, call->subject, json_false());
            key_count_kind(tally->counters[COUNTER_CREATES], call->subject);
            json_decref(kind);
        }
        ITEM_EACH (object, call->objects)
            if (traced_call_succeeded(call) && json_object_get(heard_of, json_string_value(object)))
                json_object_set_new(heard_of, json_string_value(object), json_true());
    }
    const char *key;
    json_object_foreach (heard_of, key, heard) {
        key_count_kind(tally->counters[COUNTER_CREATED], key);
        if (json_object_get(run->state, key) == NULL)
            continue;
        key_count_kind(tally->counters[COUNTER_KEPT], key);
        if (!json_is_true(heard))
            value_count(tally->counters[COUNTER_ORPHANS], symbols_of(symbols, key), 1);
    }
    json_decref(heard_of);
}

/* It does no harm to repeat a delete, or an update that has finished. */
static bool can_harm_when_repeated(const struct traced_call *call, const struct symbols *symbols)
{
    const struct api_traits *traits = traits_of(symbols->apis, call->operation);
    return (traits->is_idempotent == NULL || !traits->is_idempotent(call->operation)) &&
           (call->effect == EFFECT_CREATE ||
            (call->effect == EFFECT_UPDATE && call->repetition == REPEATS_UNFINISHED));
}

static void tally_writes(struct tally *tally, const struct evidence *run,
                         const struct symbols *symbols)
{
    struct map confirmed = {0}; /* by operation and key: the write that the client knows of */
    json_int_t last_failure = 0;
    CALL_EACH (call, run) {
        bool succeeded = traced_call_succeeded(call);
        if (!succeeded && json_array_size(call->faults) > 0)
            last_failure = call->number;
        if (call->effect == EFFECT_READ || traits_ignore(symbols->apis, call->subject, ""))
            continue;
        char *write = xasprintf("%s %s", call->operation, call->subject);
        char *step = xasprintf("%s %s", call->operation, symbols_of(symbols, call->subject));
        struct slot *slot = map_slot(&confirmed, write);
        const struct traced_call *earlier = slot->value;
        value_count(tally->counters[COUNTER_WRITES], step, traced_call_changed(call));
        if (call->repetition == REPEATS_NOTHING) {
            slot->value = succeeded && traced_call_changed(call) ? (void *)call : NULL;
        } else if (succeeded) {
            value_count(tally->counters[COUNTER_REPEATS], step, 1);
            if (earlier != NULL && earlier->overlap < call->number &&
                can_harm_when_repeated(call, symbols)) {
                value_count(tally->counters[COUNTER_NEEDLESS_REPEATS], step, 1);
                value_count(tally->counters[COUNTER_UNPROVOKED_REPEATS], step,
                            last_failure < earlier->number);
            }
        }
        free(write);
        free(step);
    }
    map_clear(&confirmed, NULL);
}

static bool shows_harm(json_t *finding, const struct symbols *symbols)
{
    const char *level = value_text(finding, "level"), *id = value_text(finding, "id");
    const char *const *harmful = traits_of(symbols->apis, id)->harmful_warnings;
    return text_is(level, api_finding_levels[FINDING_BREACH]) ||
           (text_is(level, api_finding_levels[FINDING_WARNING]) && harmful != NULL &&
            text_is_among(id, harmful));
}

struct tally tally_of(const struct evidence *run, const struct symbols *symbols)
{
    struct tally tally = {
        .creators = json_object(), .fields = json_object(), .breaches = json_object()};
    for (size_t i = 0; i < COUNTERS; i++)
        tally.counters[i] = json_object();
    tally_state(&tally, run->state, symbols);
    tally_creations(&tally, run, symbols);
    tally_writes(&tally, run, symbols);
    ITEM_EACH (finding, run->api_findings)
        if (shows_harm(finding, symbols))
            json_object_set(tally.breaches, value_text(finding, "id"), finding);
    return tally;
}

void tally_free(struct tally *tally)
{
    for (size_t i = 0; i < COUNTERS; i++)
        json_decref(tally->counters[i]);
    json_decref(tally->creators);
    json_decref(tally->fields);
    json_decref(tally->breaches);
    *tally = (struct tally){0};
}
