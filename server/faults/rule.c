#include "faults/rule.h"

#include <assert.h>
#include <limits.h>

#include "base/hash.h"
#include "base/value.h"
#include "core/records/journal.h"
#include "faults/pipeline.h"

enum {
    MAX_EXAMPLES = 10,
    MAX_CLOSEST = 3,
    /* Telling a miss from those already noted is slow, and a client may repeat one for ever. */
    MAX_MISSES_COMPARED = 50,
    /* How close a call came, continuing enum miss. */
    CLOSENESS_COUNTED = MISS_NONE,
    CLOSENESS_CANCELLED,
    CLOSENESS_ACTED,
};

struct match_count {
    int64_t seen, acted;
    int64_t streak; /* how many of the latest matches were acted on, without a break */
    struct active_window *active; /* while its `times` window is open */
    bool active_window_is_over;
};

struct active_window {
    struct window window;
    struct match_count *counts; /* NULL once the match that opened it has been cancelled */
};

/* A call with no object goes by its path. */
static json_t *describe_call(const struct call *call, const char *object)
{
    return json_pack("{so so so*}", "call", journal_text(call ? call->operation : OBSERVER_WATCH),
                     "object", journal_text(object), "path",
                     call != NULL && call->path != NULL ? journal_text(call->path) : NULL);
}

static void note_miss(struct rule *rule, int closeness, const struct call *call,
                      const struct object *object, const char *reason)
{
    if (closeness < rule->worth_noting)
        return;
    if (closeness > rule->closeness) {
        json_array_clear(rule->closest);
        rule->misses_compared = 0;
    }
    rule->closeness = closeness;
    json_t *miss = describe_call(call, object->name);
    json_object_set_new(miss, "reason", journal_text(reason));
    bool known = false;
    for (size_t i = 0; i < json_array_size(rule->closest); i++)
        known |= json_equal(miss, json_array_get(rule->closest, i));
    if (!known)
        json_array_append(rule->closest, miss);
    json_decref(miss);
    bool enough = ++rule->misses_compared == MAX_MISSES_COMPARED ||
                  json_array_size(rule->closest) == MAX_CLOSEST;
    rule->worth_noting = closeness + enough;
}

static void note_mismatch(struct rule *rule, enum miss miss, const struct pipeline *pipeline,
                          const struct object *object)
{
    if ((int)miss < rule->worth_noting)
        return;
    struct buffer reason = {0};
    matcher_explain_miss(&rule->matcher, miss, &pipeline->call, pipeline->write.repetition,
                         &reason);
    note_miss(rule, (int)miss, &pipeline->call, object, buffer_text(&reason));
    buffer_free(&reason);
}

/* Counts the match under its key, and returns why the rule passes it over, or NULL. The draw
 * depends on that key and its count alone, so calls on other objects cannot shift it. */
static const char *count(struct rule *rule, const struct call *call, const struct object *object,
                         struct match_count **counted)
{
    struct buffer key = {0};
    if (!rule->counts_overall) {
        buffer_add(&key, call->operation);
        buffer_add(&key, " ");
        buffer_add(&key, object->key);
        buffer_add(&key, matcher_picked_path(&rule->matcher, call));
    }
    struct slot *slot = map_slot(&rule->match_counts, buffer_text(&key));
    buffer_free(&key);
    if (slot->value == NULL)
        slot->value = NEW(struct match_count);
    struct match_count *counts = *counted = slot->value;
    if (++counts->seen <= rule->skip)
        return "was let through because of `skip`";
    if (counts->acted >= rule->times || counts->active_window_is_over ||
        window_plan_is_past(&rule->active, call))
        return "came after `times` was used up";
    if (rule->in_a_row > 0 && counts->streak >= rule->in_a_row)
        return "was let through because of `in_a_row`";
    if (rule->probability >= 1)
        return NULL;
    uint64_t draw = hash_text(hash_text(call->world->seed, rule->name), slot->key);
    draw = hash_number(draw, (uint64_t)counts->seen);
    return (double)(draw >> 11) * 0x1p-53 < rule->probability ? NULL
                                                              : "was not picked by `probability`";
}

static void end_active_window(struct window *window)
{
    struct active_window *active = CONTAINER(window, struct active_window, window);
    if (active->counts != NULL) {
        active->counts->active = NULL;
        active->counts->active_window_is_over = true;
    }
    free(active);
}

static void take(struct match *match, const struct object *object, struct match_count *counts)
{
    struct rule *rule = match->rule;
    const struct call *call = &match->pipeline->call;
    if (match->object_count == 0) {
        match->first_object = (size_t)(object - call->objects);
        match->match_counts = xcalloc(call->object_count, sizeof(struct match_count *));
        match->object_histories = xcalloc(call->object_count, sizeof(struct object_history *));
    }
    counts->acted++;
    match->match_counts[match->object_count] = counts;
    match->object_histories[match->object_count++] =
        write_history_object(match->pipeline->faults->history, object);
    if (rule->active.type == WINDOW_NONE || counts->active != NULL)
        return;
    counts->active = NEW(struct active_window);
    counts->active->counts = counts;
    window_begin(&counts->active->window, &rule->active, call, end_active_window);
}

static void uncount(struct match_count *counts)
{
    assert(counts->acted > 0);
    counts->streak -= counts->streak > 0;
    if (--counts->acted > 0)
        return;
    if (counts->active != NULL) {
        counts->active->counts = NULL;
        window_close(&counts->active->window);
    }
    counts->active = NULL;
    counts->active_window_is_over = false;
}

static bool test_objects(struct rule *rule, struct pipeline *pipeline, bool outranked,
                         struct match *match)
{
    const struct call *call = &pipeline->call;
    *match = (struct match){.rule = rule, .pipeline = pipeline};
    for (size_t i = 0; i < call->object_count; i++) {
        const struct object *object = &call->objects[i];
        enum miss miss =
            matcher_test_rest(&rule->matcher, call, pipeline->write.repetition, object);
        if (miss == MISS_OPERATION)
            break;
        if (miss != MISS_NONE) {
            note_mismatch(rule, miss, pipeline, object);
            continue;
        }
        struct match_count *counts;
        const char *reason = count(rule, call, object, &counts);
        if (reason == NULL && outranked)
            reason = "was answered by an earlier rule";
        counts->streak = reason == NULL ? counts->streak + 1 : 0;
        if (reason != NULL)
            note_miss(rule, CLOSENESS_COUNTED, call, object, reason);
        else
            take(match, object, counts);
        /* A call's objects must not take turns at a streak, or the call would never get through. */
        if (rule->counts_overall || rule->in_a_row > 0)
            break;
    }
    return match->object_count > 0;
}

bool rule_select(struct rule *rule, struct pipeline *pipeline, bool outranked, struct match *match)
{
    /* Where there are many rules, most are about other objects or values, and cost only this. */
    const struct call *call = &pipeline->call;
    bool possible = rule->worth_noting <= MISS_OBJECT || call->path != NULL;
    for (size_t i = 0; !possible && i < call->object_count; i++)
        possible = prefilter_fits(&rule->prefilter, call->objects[i].name);
    if (possible && rule->where_prefilter.path != NULL && rule->worth_noting > MISS_WHERE)
        possible =
            where_prefilter_fits(&rule->where_prefilter, call->params, &pipeline->where_cache);
    return possible && test_objects(rule, pipeline, outranked, match);
}

const struct object *match_object(const struct match *match)
{
    assert(match->pipeline != NULL && match->object_count > 0);
    return &match->pipeline->call.objects[match->first_object];
}

/* The matched object, unless the affected call is about another, as a list or a request is that the
 * authorizer checks. */
static const char *object_shown(const struct match *match, const struct pipeline *affected)
{
    const char *matched = object_history_name(match->object_histories[0]);
    for (size_t i = 0; affected != NULL && i < affected->call.object_count; i++)
        if (strcmp(affected->call.objects[i].name, matched) == 0)
            return matched;
    return affected != NULL ? affected->call.objects[0].name : matched;
}

void match_fire(const struct match *match, struct pipeline *affected)
{
    struct rule *rule = match->rule;
    for (size_t i = 0; i < match->object_count; i++)
        object_history_add_fault(match->object_histories[i], rule->name);
    /* A lag also acts on what the stale call is about, which may be another object. */
    for (size_t i = 0; affected != match->pipeline && i < affected->call.object_count; i++)
        object_history_add_fault(
            write_history_object(affected->faults->history, &affected->call.objects[i]),
            rule->name);
    if (affected != NULL && value_has_text(affected->fault_names, rule->name))
        return;
    rule->fired++;
    rule->worth_noting = INT_MAX;
    json_t *example = NULL;
    if (json_array_size(rule->examples) < MAX_EXAMPLES) {
        example =
            describe_call(affected != NULL ? &affected->call : NULL, object_shown(match, affected));
        json_array_append_new(rule->examples, example);
    }
    if (affected != NULL)
        pipeline_note_fault(affected, rule->name, example);
}

static void note_match(const struct match *match, int closeness, const char *reason)
{
    note_miss(match->rule, closeness, &match->pipeline->call, match_object(match), reason);
}

void match_cancel(const struct match *match, const char *reason)
{
    for (size_t i = 0; i < match->object_count; i++)
        uncount(match->match_counts[i]);
    note_match(match, CLOSENESS_CANCELLED, reason);
}

void match_explain(const struct match *match, const char *reason)
{
    note_match(match, CLOSENESS_ACTED, reason);
}

struct match match_keep(const struct match *match)
{
    size_t size = match->object_count * sizeof(struct object_history *);
    return (struct match){.rule = match->rule,
                          .object_histories = memcpy(xmalloc(size), match->object_histories, size),
                          .object_count = match->object_count};
}

void match_free(struct match *match)
{
    free(match->match_counts);
    free(match->object_histories);
}
