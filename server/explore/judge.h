/* Judges a run against the clean ones. A difference counts only where those agree. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "explore/symbols.h"

enum outcome {
    OUTCOME_TOLERATED,
    OUTCOME_FAILED_CLEANLY,
    OUTCOME_FAILED_WITH_DAMAGE,
    OUTCOME_SUCCEEDED_WRONGLY,
    OUTCOME_HUNG,
    /* These are said of a fault, and never of a run. */
    OUTCOME_NEVER_FIRED,
    OUTCOME_NOT_REPEATED,
    OUTCOMES,
};

extern const char *const outcome_names[OUTCOMES];

/* The owner zeroes it, and sets the APIs of its symbols. */
struct baseline {
    json_t *runs;    /* their evidence */
    json_t *tallies; /* one for each, once there are two */
    struct symbols symbols;
    int64_t longest_ms;
};

/* `run` is borrowed, and has passed. */
void baseline_add(struct baseline *baseline, json_t *run);
void baseline_free(struct baseline *baseline);

/* Appends what harm the run did to `damage`, each as a one-word "type", a "text", the "object" that
 * it concerns as a symbol or "", and an "expect" that the run fails and a clean one meets, where
 * that is needed.
 *
 * A client may rightly answer a fault by starting over, or by going on under another name. That
 * excuses some damage only if the fault was `alone`, since it could otherwise hide another's. */
enum outcome judge_run(const struct baseline *baseline, json_t *run, bool alone, json_t *damage);
