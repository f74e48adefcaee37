#include "explore/fault_queue.h"

#include "base/hash.h"
#include "explore/evidence.h"
#include "explore/plan.h"

/* Takes over the fault. */
static void enter(struct fault_queue *queue, struct fault *fault, bool wanted)
{
    char *rule = allocated(json_dumps(fault->rule, JSON_COMPACT));
    if (wanted && value_count(queue->rules, rule, 1) == 1)
        list_append(&queue->faults, &fault->link);
    else
        fault_free(fault);
    free(rule);
}

/* A new object of how often the run made each step, and how often a call changed each symbol. */
static json_t *count_steps(const struct steps *steps)
{
    json_t *counts = json_object();
    for (size_t i = 0; i < steps->count; i++) {
        json_t *label = step_label(&steps->all[i]);
        value_count(counts, json_string_value(label), 1);
        json_decref(label);
        value_count(counts, steps->all[i].symbol,
                    json_object_get(steps->all[i].call, "changes") != NULL);
    }
    return counts;
}

/* By name, so that shards agree whatever their own clean runs looked like. */
static bool is_own(const struct fault_queue *queue, const struct fault *fault)
{
    return queue->shards == 0 || hash_text(0, fault->name) % (uint64_t)queue->shards ==
                                     (uint64_t)(queue->shard % queue->shards);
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
    if (queue->rules == NULL)
        queue->rules = json_object();
    json_decref(queue->steps);
    queue->steps = json_object();
    struct list planned = {0};
    ITEM_EACH (run, baseline->runs) {
        struct steps steps = steps_of(run, &baseline->symbols);
        json_t *counts = count_steps(&steps);
        json_object_update_missing(queue->steps, counts);
        json_decref(counts);
        if (run_index == 0)
            plan_faults(&steps, &planned);
        steps_free(&steps);
    }
    LIST_EACH (struct fault, fault, &queue->faults)
        if (fault->state == FAULT_WAITING && fault->parent == NULL && needs_new_step(queue, fault))
            fault_settle(fault, OUTCOME_NEVER_FIRED);
    LIST_EACH (struct fault, fault, &planned)
        enter(queue, fault, is_own(queue, fault));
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

/* The last to strike before it on the same object, or else on any; NULL if none did. */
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
 * or add calls, so that a rule which counts them struck the wrong one. Its own retry is allowed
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

void fault_queue_survived(struct fault_queue *queue, const struct baseline *baseline, json_t *run,
                          struct fault *const *fired, size_t count)
{
    struct steps steps = steps_of(run, &baseline->symbols);
    json_t *counts = count_steps(&steps);
    for (size_t i = 0; i < count; i++) {
        fault_settle(fired[i], fired[i]->sightings > 0 ? OUTCOME_NOT_REPEATED : OUTCOME_TOLERATED);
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
        fault->parent = slow ? NULL : find_parent(fault, fired, count);
        enter(queue, fault,
              slow || (needs_new_step(queue, fault) && fault->parent && !fault->parent->parent));
    }
    steps_free(&steps);
}

void fault_queue_free(struct fault_queue *queue)
{
    LIST_EACH (struct fault, fault, &queue->faults)
        fault_free(fault);
    json_decref(queue->rules);
    json_decref(queue->steps);
}
