/* The clean runs, which have no fault added. Other runs are judged against them. */
#pragma once

#include "explore/judge/tally.h"

enum {
    BASELINE_RUNS_TO_PLAN = 2,
    /* Two runs can agree by chance, so a third is made before anything is held against the client.
     * In that one the command runs twice, which shows whether it can be repeated at all. */
    BASELINE_RUNS = 3,
};

/* The owner zeroes it, and sets the APIs of its symbols. */
struct baseline {
    struct evidence *runs[BASELINE_RUNS];
    size_t count;
    /* One for each run, once there are two. If `repeatable`, that of the second run follows. */
    struct tally tallies[BASELINE_RUNS + 1];
    bool repeatable; /* the command passes when it is run again after a clean run */
    bool hangs_when_repeated;
    struct symbols symbols;
    int64_t longest_ms;
};

/* The run has passed. */
void baseline_add(struct baseline *baseline, struct evidence *run);
void baseline_free(struct baseline *baseline);
