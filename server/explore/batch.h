/* Which faults share a run. */
#pragma once

#include "explore/fault.h"

enum { BATCH_MAX = 200 };

struct batch {
    struct fault *faults[BATCH_MAX];
    size_t count;
};

/* The first of the waiting faults, and others that disturb other calls. A run that fails settles
 * none of them, so they share it only while it is likely to pass. */
void batch_fill(struct batch *batch, const struct list *faults);

/* A guess at how many runs the waiting faults need. */
size_t batch_runs_needed(const struct list *faults);
