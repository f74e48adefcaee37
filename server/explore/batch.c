#include "explore/batch.h"

#include <math.h>

/* The share of a family that is taken to be harmful until runs have shown more. */
#define FIRST_GUESS_AT_HARM 0.1
#define MIN_CHANCE_TO_PASS 0.5

/* For each family, the chance that the client tolerates its next fault. */
struct tolerance {
    double of[FAMILIES];
};

static struct tolerance estimate_tolerance(const struct list *faults)
{
    int seen[FAMILIES] = {0}, harmful[FAMILIES] = {0};
    LIST_EACH (struct fault, fault, faults) {
        if (fault->rule == NULL || fault->outcome == OUTCOME_NEVER_FIRED)
            continue;
        bool blamed = outcome_is_harmful(fault->outcome);
        seen[fault->family] += blamed || fault->state == FAULT_JUDGED;
        harmful[fault->family] += blamed;
    }
    struct tolerance tolerance;
    for (size_t i = 0; i < FAMILIES; i++)
        tolerance.of[i] = 1 - (harmful[i] + FIRST_GUESS_AT_HARM) / (seen[i] + 1);
    return tolerance;
}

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
    if (one->fault->failed_otherwise != other->fault->failed_otherwise)
        return one->fault->failed_otherwise - other->fault->failed_otherwise;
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
    struct tolerance tolerance = estimate_tolerance(faults);
    double chance = 1;
    for (size_t i = 0; i < waiting && batch->count < room; i++) {
        struct fault *fault = ranks[i].fault;
        size_t most = fault->max_batch > 0 ? fault->max_batch : BATCH_MAX;
        double own_chance = tolerance.of[fault->family];
        if (batch->count >= most ||
            (batch->count > 0 && chance * own_chance < MIN_CHANCE_TO_PASS) ||
            !try_to_claim(claims, fault))
            continue;
        chance *= own_chance;
        batch->faults[batch->count++] = fault;
        room = most < room ? most : room;
    }
    json_decref(claims);
    free(ranks);
}

/* Faults that compete for one call need a run each. Beyond that, a fault takes the larger a share
 * of a run the likelier it is to do harm, and a harmful one is often run twice. */
size_t batch_runs_needed(const struct list *faults)
{
    json_t *claims = json_object();
    struct tolerance tolerance = estimate_tolerance(faults);
    double shares = 0;
    json_int_t lone = 0, most = 0;
    LIST_EACH (struct fault, fault, faults) {
        if (fault->state != FAULT_WAITING)
            continue;
        if (fault->max_batch == 1) {
            lone++;
            continue;
        }
        double chance = tolerance.of[fault->family];
        shares += fmin(1, log(chance) / log(MIN_CHANCE_TO_PASS)) + 1 - chance;
        const char *operation = operation_claimed(fault);
        json_t *taken =
            value_ensure(claims, json_string_value(json_array_get(fault->objects, 0)), json_object);
        json_int_t rivals = value_count(taken, operation, 1);
        rivals += *operation != '\0' ? value_integer(taken, "") : json_object_size(taken) > 1;
        most = rivals > most ? rivals : most;
    }
    json_decref(claims);
    return (size_t)(lone + most + lround(shares));
}
