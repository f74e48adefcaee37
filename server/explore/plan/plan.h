/* The faults that could matter to a run, and that the real services can produce. Each fires once,
 * so a correct client can survive it. */
#pragma once

#include "explore/fault.h"
#include "explore/plan/steps.h"

/* Appends new faults to `faults`. */
void plan_faults(const struct steps *steps, struct list *faults);

/* The same for the other order of calls that overlapped on one object. */
void plan_swaps(const struct steps *steps, struct list *faults);
