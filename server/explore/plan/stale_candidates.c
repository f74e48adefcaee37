#include "explore/plan/stale_candidates.h"

#include "base/text.h"

/* Real services catch up within seconds. A client that meets a stale answer later than this after
 * the write has met a broken service. */
enum { MAX_STALENESS_MS = 25000 };

enum sight {
    SEES_NONE,
    SEES_OVERWRITTEN, /* a lag counts it, but a later write is the one to hide from it */
    SEES_CHANGE,
    SEES_NEW_OBJECT,
};

struct candidate_search {
    json_t *sights;    /* by the keys that the write changed: what consulting each now sees of it */
    json_t *positions; /* by observer */
    json_t *lasts; /* by context: the index of its last candidate, or -1 if it has only a first */
    struct stale_candidate *found;
    size_t count;
};

static enum sight best_sight(const struct candidate_search *search, json_t *consulted)
{
    json_int_t best = SEES_NONE;
    const char *key;
    json_t *unused;
    json_object_foreach (consulted, key, unused)
        if (value_integer(search->sights, key) > best)
            best = value_integer(search->sights, key);
    return (enum sight)best;
}

/* A write that misses its object is refused, and can be tried again. But a delete that misses it
 * succeeds, which no client could be expected to doubt; and no write acts on an old value. */
static bool can_be_survived(const struct stale_candidate *candidate)
{
    const struct traced_call *reader = candidate->reader->call;
    return reader->effect == EFFECT_READ || !text_is(candidate->observer, reader->operation) ||
           (candidate->of_new_object && reader->effect != EFFECT_DELETE);
}

static void keep(struct candidate_search *search, struct stale_candidate candidate)
{
    const struct step *reader = candidate.reader;
    const char *operation = reader->call->operation;
    bool direct =
        candidate.of_new_object && json_object_get(search->sights, reader->call->subject) != NULL;
    char *context = xasprintf("%s %d %s %s", candidate.observer, candidate.of_new_object,
                              direct ? reader->previous : "", direct ? reader->next : "");
    json_t *last = json_object_get(search->lasts, context);
    bool polling =
        direct && text_is(reader->previous, operation) && text_is(reader->next, operation);
    if (last != NULL && json_integer_value(last) >= 0) {
        search->found[json_integer_value(last)] = candidate;
    } else if (last == NULL || !polling) {
        json_object_set_new(search->lasts, context,
                            json_integer(last == NULL ? -1 : (json_int_t)search->count));
        search->found = xrealloc(search->found, (search->count + 2) * sizeof(candidate));
        search->found[search->count++] = candidate;
    }
    free(context);
}

static void see_step(struct candidate_search *search, const struct step *step)
{
    const char *name;
    json_t *value;
    json_object_foreach (step->call->consulted, name, value) {
        enum sight sight = best_sight(search, value);
        /* A watch makes no calls to count. It gets late events instead. */
        if (sight == SEES_NONE || text_is(name, OBSERVER_WATCH))
            continue;
        struct stale_candidate candidate = {step, name, value_count(search->positions, name, 1) - 1,
                                            sight == SEES_NEW_OBJECT};
        if (sight != SEES_OVERWRITTEN && can_be_survived(&candidate))
            keep(search, candidate);
    }
    json_object_foreach (step->call->changes, name, value) {
        json_int_t sight = value_integer(search->sights, name);
        if (sight == SEES_CHANGE ||
            (sight != SEES_NONE && json_integer_value(value) == EFFECT_DELETE))
            json_object_set_new(search->sights, name, json_integer(SEES_OVERWRITTEN));
    }
}

/* If the run was fast-forwarded, only the client's waits count, so that a slow machine plans the
 * same faults as a quick one. */
static json_int_t age_ms(const struct steps *steps, const struct step *write,
                         const struct step *step)
{
    return steps->run->fast_forwarded ? step->call->skipped_ms - write->call->skipped_ms
                                      : step->call->at_ms - write->call->at_ms;
}

struct stale_candidate *stale_candidates_of(const struct steps *steps, const struct step *write)
{
    struct candidate_search search = {json_object(), json_object(), json_object(),
                                      NEW(struct stale_candidate)};
    const char *key;
    json_t *effect;
    json_object_foreach (write->call->changes, key, effect)
        value_count(search.sights, key,
                    json_integer_value(effect) == EFFECT_CREATE ? SEES_NEW_OBJECT : SEES_CHANGE);
    for (const struct step *step = write + 1; step < steps->all + steps->count; step++)
        if (age_ms(steps, write, step) <= MAX_STALENESS_MS)
            see_step(&search, step);
    search.found[search.count] = (struct stale_candidate){0};
    json_decref(search.sights);
    json_decref(search.positions);
    json_decref(search.lasts);
    return search.found;
}
