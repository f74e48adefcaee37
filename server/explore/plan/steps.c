#include "explore/plan/steps.h"

#include "base/text.h"

static void note_use(json_t *uses, const char *key, const char *operation, int status)
{
    char *use = xasprintf("%s %d", operation, status);
    json_object_set_new(value_ensure(uses, key, json_object), use, json_true());
    free(use);
}

/* By key, the set of what was done to the object, with what outcome, and of who looked at it. */
static json_t *uses_of(const struct evidence *run)
{
    json_t *uses = json_object(), *keys, *unused;
    const char *observer, *key;
    CALL_EACH (call, run) {
        note_use(uses, call->subject, call->operation, call->status);
        json_object_foreach (call->consulted, observer, keys)
            json_object_foreach (keys, key, unused)
                note_use(uses, key, observer, 0);
    }
    return uses;
}

/* A rule on "*" alone could strike an object of any sort, so that symbol comes last. */
static bool comes_before(const char *symbol, const char *other)
{
    bool vague = text_is(key_name(symbol), "*"), other_vague = text_is(key_name(other), "*");
    return vague != other_vague ? other_vague : strcmp(symbol, other) < 0;
}

/* A new set of the keys that stand for all objects with the same uses: the first by symbol. */
static json_t *choose_objects(const struct evidence *run, const struct symbols *symbols)
{
    json_t *uses = uses_of(run), *firsts = json_object(), *chosen = json_object(), *value;
    const char *name;
    json_object_foreach (uses, name, value) {
        json_object_set_new(value, "", key_kind(name));
        char *signature = allocated(json_dumps(value, JSON_SORT_KEYS));
        const char *first = value_text(firsts, signature);
        if (first == NULL || comes_before(symbols_of(symbols, name), symbols_of(symbols, first)))
            json_object_set_new(firsts, signature, json_string(name));
        free(signature);
    }
    json_object_foreach (firsts, name, value)
        if (!traits_ignore(symbols->apis, json_string_value(value), ""))
            json_object_set_new(chosen, json_string_value(value), json_true());
    json_decref(firsts);
    json_decref(uses);
    return chosen;
}

struct steps steps_of(const struct evidence *run, const struct symbols *symbols)
{
    json_t *chosen = choose_objects(run, symbols);
    json_t *occurrences = json_object(), *by_symbol = json_object();
    struct steps steps = {xcalloc(run->call_count + 1, sizeof(struct step)), 0, symbols, run};
    struct map latest = {0};
    CALL_EACH (call, run) {
        const char *operation = call->operation;
        if (call->role == ROLE_USER || json_object_get(run->operations, operation) == NULL ||
            traits_of(symbols->apis, operation)->transient_error == NULL)
            continue;
        json_t *counts = value_ensure(occurrences, operation, json_object);
        const char *symbol = symbols_of(symbols, call->subject);
        struct slot *slot = map_slot(&latest, call->subject);
        struct step *step = &steps.all[steps.count++], *previous = slot->value;
        *step = (struct step){
            .call = call,
            .symbol = symbol,
            .occurrence = value_integer(counts, call->subject),
            .under_symbol =
                value_count(value_ensure(by_symbol, operation, json_object), symbol, 1) - 1,
            .previous = previous != NULL ? previous->call->operation : "",
            .next = "",
            .chosen = json_object_get(chosen, call->subject) != NULL,
        };
        if (previous != NULL)
            previous->next = operation;
        slot->value = step;
        ITEM_EACH (object, call->objects)
            value_count(counts, json_string_value(object), 1);
    }
    map_clear(&latest, NULL);
    json_decref(occurrences);
    json_decref(by_symbol);
    json_decref(chosen);
    return steps;
}

json_t *step_label(const struct step *step)
{
    return json_sprintf("%s %s", step->call->operation, step->symbol);
}

void steps_free(struct steps *steps)
{
    free(steps->all);
}
