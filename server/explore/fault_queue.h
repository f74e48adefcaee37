/* The faults that an exploration has to try, which grow as runs show new calls. */
#pragma once

#include "explore/fault.h"

/* The owner zeroes it and sets the shard. */
struct fault_queue {
    int64_t shard, shards; /* this one's number, taken modulo theirs; 0 shards means all */
    struct list faults;
    json_t *rules;     /* the set of theirs */
    json_t *steps;     /* how often a clean run makes each, and changes each object */
    bool doubts_names; /* a run has used a new name in place of one that seemed fixed */
};

/* Once the baseline has two runs, and again if it has learnt more of the names. */
void fault_queue_start(struct fault_queue *queue, const struct baseline *baseline);

/* The client has survived the faults that fired in this run. Adds others for the calls that it made
 * only because of them. */
void fault_queue_survived(struct fault_queue *queue, const struct baseline *baseline, json_t *run,
                          struct fault *const *fired, size_t count);

void fault_queue_free(struct fault_queue *queue);
