/* The faults that an exploration has to try, which grow as runs show new calls. */
#pragma once

#include "explore/fault_filter.h"
#include "explore/judge/baseline.h"

/* The owner zeroes it and sets the filter. */
struct fault_queue {
    struct fault_filter filter;
    struct list faults;
    struct map known; /* the sentences of all that have been planned, as a set */
    size_t elsewhere; /* how many belong to other shards */
    json_t *steps;    /* how often a clean run makes each, and changes each object; NULL at first */
    int tolerated_runs;
    bool doubts_names; /* a run has used a new name in place of one that seemed fixed */
};

/* Adds a fault that an earlier search has judged, which is then not planned again. */
void fault_queue_restore(struct fault_queue *queue, const char *name, const char *sentence,
                         enum outcome outcome);

/* Once the baseline has two runs, and again if it has learnt more of the names. */
void fault_queue_start(struct fault_queue *queue, const struct baseline *baseline);

/* The client has tolerated the faults that fired in this run. Adds others for the calls that it
 * made only because of them. */
void fault_queue_tolerated(struct fault_queue *queue, const struct baseline *baseline,
                           const struct evidence *run, struct fault *const *fired, size_t count);

void fault_queue_free(struct fault_queue *queue);
