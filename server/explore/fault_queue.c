#include "explore/fault_queue.h"

#include "base/text.h"
#include "explore/plan/plan.h"

/* False if it was known. A fault that several others bring about is tried under only one. */
static bool make_known(struct fault_queue *queue, const struct fault *fault)
{
    const char *own =
        text_after(strstr(fault->sentence, FAULT_SENTENCE_JOINT), FAULT_SENTENCE_JOINT);
    size_t count = queue->known.count;
    map_slot(&queue->known, own != NULL ? own : fault->sentence);
    return queue->known.count > count;
}

/* Takes over the fault. */
static void enter(struct fault_queue *queue, struct fault *fault, bool wanted)
{
    if (wanted && fault_filter_admits(&queue->filter, fault) && make_known(queue, fault))
        list_append(&queue->faults, &fault->link);
    else
        fault_free(fault);
}

void fault_queue_restore(struct fault_queue *queue, const char *name, const char *sentence,
                         enum outcome outcome)
{
    struct fault *fault = NEW(struct fault);
    *fault = (struct fault){.name = xstrdup(name), .sentence = xstrdup(sentence)};
    fault_settle(fault, outcome);
    make_known(queue, fault);
    list_append(&queue->faults, &fault->link);
}

/* A new object of how often the run made each step, and how often a call changed each symbol. */
static json_t *count_steps(const struct steps *steps)
{
    json_t *counts = json_object();
    STEP_EACH (step, steps) {
        json_t *label = step_label(step);
        value_count(counts, json_string_value(label), 1);
        json_decref(label);
        value_count(counts, step->symbol, traced_call_changed(step->call));
    }
    return counts;
}

static bool needs_new_step(const struct fault_queue *queue, const struct fault *fault)
{
    ITEM_EACH (label, fault->steps)
        if (json_object_get(queue->steps, json_string_value(label)) == NULL)
            return true;
    return false;
}

void fault_queue_start(struct fault_queue *queue, const struct baseline *baseline)
{
    json_decref(queue->steps);
    queue->steps = json_object();
    struct list planned = {0};
    for (size_t i = 0; i < baseline->count; i++) {
        struct steps steps = steps_of(baseline->runs[i], &baseline->symbols);
        json_t *counts = count_steps(&steps);
        json_object_update_missing(queue->steps, counts);
        json_decref(counts);
        if (i == 0)
            plan_faults(&steps, &planned);
        steps_free(&steps);
    }
    LIST_EACH (struct fault, fault, &queue->faults)
        if (fault->state == FAULT_WAITING && fault->parent == NULL && needs_new_step(queue, fault))
            fault_settle(fault, OUTCOME_NEVER_FIRED);
    LIST_EACH (struct fault, fault, &planned) {
        bool own = fault_filter_is_in_shard(&queue->filter, fault);
        queue->elsewhere += !own && fault_filter_admits(&queue->filter, fault);
        enter(queue, fault, own);
    }
}

static bool has_other_keys(json_t *object, json_t *other)
{
    const char *key;
    json_t *unused;
    json_object_foreach (object, key, unused)
        if (json_object_get(other, key) == NULL)
            return true;
    return false;
}

static bool share_an_object(const struct fault *one, const struct fault *other)
{
    ITEM_EACH (object, one->objects)
        if (value_has_text(other->objects, json_string_value(object)))
            return true;
    return false;
}

/* The last to fire before it on the same object, or else on any; NULL if none did. */
static const struct fault *find_parent(const struct fault *fault, struct fault *const *fired,
                                       size_t count)
{
    const struct fault *parent = NULL;
    for (int anywhere = 0; anywhere <= 1 && parent == NULL; anywhere++)
        for (size_t i = 0; i < count; i++)
            if ((anywhere || share_an_object(fault, fired[i])) &&
                fired[i]->call_number < fault->call_number &&
                (parent == NULL || fired[i]->call_number > parent->call_number))
                parent = fired[i];
    return parent;
}

/* Another fault may have made the client leave out a write, so that this one had nothing to harm;
 * or add calls, so that a rule which counts them picked the wrong one. Its own retry is allowed
 * for. */
static bool may_have_missed(const struct fault_queue *queue, const struct fault *fault,
                            json_t *counts)
{
    ITEM_EACH (object, fault->objects)
        if (value_integer(counts, json_string_value(object)) <
            value_integer(queue->steps, json_string_value(object)))
            return true;
    json_int_t retries = fault->family != FAMILY_LATE_EVENT;
    ITEM_EACH (label, fault->family != FAMILY_TRANSIENT_ERROR ? fault->steps : NULL)
        if (value_integer(counts, json_string_value(label)) >
            value_integer(queue->steps, json_string_value(label)) + retries)
            return true;
    return false;
}

/* A retry is no new call, even if its object has a new name. */
static bool is_on_retry(const struct fault *fault, const struct fault *parent)
{
    const char *step = json_string_value(json_array_get(fault->steps, 1));
    return symbol_is_made_up(step) &&
           text_after(text_after(step, value_text(parent->rule, "match")), " ") != NULL;
}

void fault_queue_tolerated(struct fault_queue *queue, const struct baseline *baseline,
                           const struct evidence *run, struct fault *const *fired, size_t count)
{
    struct steps steps = steps_of(run, &baseline->symbols);
    json_t *counts = count_steps(&steps);
    queue->tolerated_runs++;
    for (size_t i = 0; i < count; i++) {
        fired[i]->tolerated_in = queue->tolerated_runs;
        /* A controller that needed more time has not failed by chance. */
        bool by_chance = fired[i]->failed_alone > 0 && !run->waited_longest;
        fault_settle(fired[i], by_chance ? OUTCOME_NOT_REPEATED : OUTCOME_TOLERATED);
        if (count > 1 && may_have_missed(queue, fired[i], counts)) {
            fired[i]->state = FAULT_WAITING;
            fired[i]->max_batch = 1;
        }
    }
    queue->doubts_names |=
        count == 0 && has_other_keys(counts, queue->steps) && has_other_keys(queue->steps, counts);
    json_decref(counts);

    struct list planned = {0};
    bool slow = count == 1 && fired[0]->family == FAMILY_SLOW;
    (slow ? plan_swaps : plan_faults)(&steps, &planned);
    LIST_EACH (struct fault, fault, &planned) {
        const struct fault *parent = slow ? NULL : find_parent(fault, fired, count);
        bool follows = parent != NULL && parent->parent == NULL && needs_new_step(queue, fault) &&
                       !is_on_retry(fault, parent);
        fault->planned_in = queue->tolerated_runs;
        if (follows)
            fault_set_parent(fault, parent);
        enter(queue, fault, slow || follows);
    }
    steps_free(&steps);
}

void fault_queue_free(struct fault_queue *queue)
{
    LIST_EACH (struct fault, fault, &queue->faults)
        fault_free(fault);
    map_clear(&queue->known, NULL);
    json_decref(queue->steps);
}
