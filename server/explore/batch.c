#include "explore/batch.h"

#include "base/text.h"
#include "explore/evidence.h"

/* In `claims`, each object has the set of its operations that are taken, with "" for all. */
static bool is_free(json_t *claims, json_t *objects, const char *operation)
{
    ITEM_EACH (object, objects) {
        json_t *taken = json_object_get(claims, json_string_value(object));
        if (taken != NULL &&
            (*operation == '\0' || json_object_get(taken, "") || json_object_get(taken, operation)))
            return false;
    }
    return true;
}

static void claim(json_t *claims, json_t *objects, const char *operation)
{
    ITEM_EACH (object, objects)
        json_object_set_new(value_ensure(claims, json_string_value(object), json_object), operation,
                            json_true());
}

static const char *operation_claimed(const struct fault *fault)
{
    return fault->operation != NULL && fault->parent == NULL ? fault->operation : "";
}

static bool try_to_claim(json_t *claims, const struct fault *fault)
{
    json_t *inherited = fault->parent != NULL ? fault->parent->objects : NULL;
    const char *operation = operation_claimed(fault);
    if (!is_free(claims, fault->objects, operation) || !is_free(claims, inherited, ""))
        return false;
    claim(claims, fault->objects, operation);
    claim(claims, inherited, "");
    return true;
}

struct ranked_fault {
    struct fault *fault;
    size_t position;
};

/* One that has fired in a run which another fault cut short is probably harmless. */
static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_fault *one = left, *other = right;
    if (one->fault->tries != other->fault->tries)
        return one->fault->tries - other->fault->tries;
    if (one->fault->family != other->fault->family)
        return (int)one->fault->family - (int)other->fault->family;
    return one->position < other->position ? -1 : 1;
}

void batch_fill(struct batch *batch, const struct list *faults)
{
    struct ranked_fault *ranks = xcalloc(faults->count + 1, sizeof(*ranks));
    size_t waiting = 0, room = BATCH_MAX;
    LIST_EACH (struct fault, fault, faults) {
        if (fault->state == FAULT_WAITING) {
            ranks[waiting] = (struct ranked_fault){fault, waiting};
            waiting++;
        }
    }
    qsort(ranks, waiting, sizeof(*ranks), compare_ranks);
    json_t *claims = json_object();
    for (size_t i = 0; i < waiting && batch->count < room; i++) {
        struct fault *fault = ranks[i].fault;
        size_t most = fault->max_batch > 0 ? fault->max_batch : BATCH_MAX;
        if (batch->count >= most || !try_to_claim(claims, fault))
            continue;
        batch->faults[batch->count++] = fault;
        room = most < room ? most : room;
    }
    json_decref(claims);
    free(ranks);
}

size_t batch_runs_needed(const struct list *faults)
{
    json_t *claims = json_object();
    json_int_t lone = 0, most = 0;
    LIST_EACH (struct fault, fault, faults) {
        if (fault->state != FAULT_WAITING)
            continue;
        if (fault->max_batch == 1) {
            lone++;
            continue;
        }
        const char *operation = operation_claimed(fault);
        json_t *taken =
            value_ensure(claims, json_string_value(json_array_get(fault->objects, 0)), json_object);
        json_int_t rivals = value_count(taken, operation, 1);
        rivals += *operation != '\0' ? value_integer(taken, "") : json_object_size(taken) > 1;
        most = rivals > most ? rivals : most;
    }
    json_decref(claims);
    return (size_t)(lone + most);
}

bool batch_accuses(const struct fault *fault, const char *rule_name, json_t *run, json_t *damage)
{
    ITEM_EACH (harm, damage)
        if (value_has_text(fault->objects, value_text(harm, "object")))
            return true;
    json_t *spoilt = NULL;
    ITEM_EACH (call, json_object_get(run, "calls")) {
        if (value_has_text(json_object_get(call, "faults"), rule_name) &&
            !traced_call_succeeded(call))
            spoilt = call;
        else if (spoilt != NULL && traced_call_succeeded(call) &&
                 text_is(value_text(call, "call"), value_text(spoilt, "call")) &&
                 text_is(traced_call_subject(call), traced_call_subject(spoilt)))
            spoilt = NULL;
    }
    return spoilt != NULL;
}
