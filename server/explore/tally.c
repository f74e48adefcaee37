#include "explore/tally.h"

#include "base/text.h"
#include "explore/evidence.h"

static json_t *part(json_t *tally, const char *name)
{
    return value_ensure(tally, name, json_object);
}

static void tally_state(json_t *tally, json_t *state, const struct symbols *symbols)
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
        key_count_kind(part(tally, "kinds"), key);
        value_count(part(tally, "objects"), symbols_of(symbols, key), 1);
        json_object_set_new(part(tally, "fields"), symbols_of(symbols, key), fields);
    }
}

static void tally_creations(json_t *tally, json_t *run, const struct symbols *symbols)
{
    json_t *heard_of = json_object(), *heard;
    const char *key;
    ITEM_EACH (call, json_object_get(run, "calls")) {
        key = traced_call_subject(call);
        if (value_integer(json_object_get(call, "changes"), key) == EFFECT_CREATE &&
            !traits_ignore(symbols->apis, key, "")) {
            json_t *kind = key_kind(key);
            json_object_set(part(tally, "creators"), json_string_value(kind),
                            json_object_get(call, "call"));
            json_object_set_new(heard_of, key, json_false());
            key_count_kind(part(tally, "births"), key);
            json_decref(kind);
        }
        ITEM_EACH (object, json_object_get(call, "objects"))
            if (traced_call_succeeded(call) && json_object_get(heard_of, json_string_value(object)))
                json_object_set_new(heard_of, json_string_value(object), json_true());
    }
    json_object_foreach (heard_of, key, heard) {
        key_count_kind(part(tally, "born"), key);
        if (json_object_get(json_object_get(run, "state"), key) == NULL)
            continue;
        key_count_kind(part(tally, "alive"), key);
        if (!json_is_true(heard))
            value_count(part(tally, "orphans"), symbols_of(symbols, key), 1);
    }
    json_decref(heard_of);
}

/* A refused repeat did no harm, and neither does a finished update or a delete that is said again.
 */
static bool can_harm_when_repeated(json_t *call, const struct symbols *symbols)
{
    const char *operation = value_text(call, "call");
    const struct api_traits *traits = traits_of(symbols->apis, operation);
    return (traits->is_idempotent == NULL || !traits->is_idempotent(operation)) &&
           (value_integer(call, "effect") == EFFECT_CREATE ||
            (value_integer(call, "effect") == EFFECT_UPDATE &&
             value_integer(call, "repetition") == REPEATS_UNFINISHED));
}

static void tally_repeats(json_t *tally, json_t *calls, const struct symbols *symbols)
{
    json_t *answered = json_object(); /* by operation and key: the write that the client knows of */
    json_int_t last_setback = 0;
    ITEM_EACH (call, calls) {
        const char *operation = value_text(call, "call"), *key = traced_call_subject(call);
        if (!traced_call_succeeded(call) && json_array_size(json_object_get(call, "faults")) > 0)
            last_setback = value_integer(call, "number");
        if (value_integer(call, "effect") == EFFECT_READ || traits_ignore(symbols->apis, key, ""))
            continue;
        json_t *writes = value_ensure(answered, operation, json_object);
        json_t *earlier = json_object_get(writes, key);
        char *step = xasprintf("%s %s", operation, symbols_of(symbols, key));
        if (value_integer(call, "repetition") == REPEATS_NOTHING) {
            bool known = traced_call_succeeded(call) && json_object_get(call, "changes") != NULL;
            json_object_set(writes, key, known ? call : json_null());
        } else if (traced_call_succeeded(call)) {
            value_count(part(tally, "repeats"), step, 1);
            if (json_is_object(earlier) && can_harm_when_repeated(call, symbols) &&
                value_integer(earlier, "overlap") < value_integer(call, "number")) {
                value_count(part(tally, "needless"), step, 1);
                value_count(part(tally, "unprovoked"), step,
                            last_setback < value_integer(earlier, "number"));
            }
        }
        free(step);
    }
    json_decref(answered);
}

static bool shows_harm(json_t *finding, const struct symbols *symbols)
{
    const char *level = value_text(finding, "level"), *id = value_text(finding, "id");
    const char *const *harmful = traits_of(symbols->apis, id)->harmful_warnings;
    return text_is(level, api_finding_levels[FINDING_BREACH]) ||
           (text_is(level, api_finding_levels[FINDING_WARNING]) && harmful != NULL &&
            text_is_among(id, harmful));
}

json_t *tally_of(json_t *run, const struct symbols *symbols)
{
    json_t *tally = json_object();
    tally_state(tally, json_object_get(run, "state"), symbols);
    tally_creations(tally, run, symbols);
    tally_repeats(tally, json_object_get(run, "calls"), symbols);
    ITEM_EACH (finding, value_at(run, "verdict.findings"))
        if (shows_harm(finding, symbols))
            json_object_set(part(tally, "harm"), value_text(finding, "id"), finding);
    return tally;
}
