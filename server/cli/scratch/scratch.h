/* Scratch copies of the current folder. A copy mirrors absolute paths under a temporary root, so
 * that "../" paths resolve. A run borrows a copy, and the next run that borrows it first restores
 * what has changed. So a large folder is copied once for each job, and not for each run. */
#pragma once

#include "cli/scratch/plan.h"
#include "cli/supervisor/interrupts.h"

/* Processes that are forked from its owner may borrow copies too. A zeroed one may be closed. */
struct scratch {
    struct scratch_plan plan;
    char *top; /* the temporary folder that holds the copies */
};

struct scratch_copy {
    const struct scratch_plan *plan;
    char *root;
    char *folder; /* the current folder's copy */
    int lock;
};

/* Complains and returns false on failure. Close it in any case, which removes the copies. */
bool scratch_open(struct scratch *scratch, const struct options *options);
void scratch_close(struct scratch *scratch);

/* Shows progress if it is slow, and then turns the event loop of `interrupts` too. Returns false if
 * it was interrupted, or has complained. Give the copy back in any case. */
bool scratch_borrow(const struct scratch *scratch, struct scratch_copy *copy,
                    struct interrupts *interrupts);

/* Does nothing to a zeroed copy. The end of the process gives it back too. */
void scratch_give_back(struct scratch_copy *copy);
