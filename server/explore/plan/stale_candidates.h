/* The later calls from which it is worth hiding a write. */
#pragma once

#include "explore/plan/steps.h"

struct stale_candidate {
    const struct step *reader;
    const char *observer; /* the reader's operation, or a check made on its behalf */
    int64_t position;     /* how many calls of that observer see the write first */
    bool of_new_object;
};

/* Polling and other repeats are collapsed: of the calls with the same neighbours on their object,
 * only the first and the last are given. The caller frees the result, which ends in a zeroed item.
 */
struct stale_candidate *stale_candidates_of(const struct steps *steps, const struct step *write);
