/* Which faults share a run, and which of them to accuse when it fails. */
#pragma once

#include "explore/fault.h"

enum { BATCH_MAX = 200 };

struct batch {
    struct fault *faults[BATCH_MAX];
    size_t count;
};

/* The most fruitful of the waiting faults, and as many others as do not disturb the same calls. */
void batch_fill(struct batch *batch, const struct list *faults);

/* How many runs the waiting faults need at least: as many as compete for one call. */
size_t batch_runs_needed(const struct list *faults);

/* Whether the run shows that the client did not get over the rule's fault: the damage is on its
 * object, or the call that it spoilt never succeeded afterwards. */
bool batch_accuses(const struct fault *fault, const char *rule_name, json_t *run, json_t *damage);
