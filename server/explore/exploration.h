/* The search for faults that break a client: it says what to run next, and learns from each run.
 * Several runs may be under way at once. No I/O. */
#pragma once

#include "explore/batch.h"
#include "explore/fault_queue.h"
#include "explore/finding.h"

enum purpose {
    PURPOSE_CLEAN,
    PURPOSE_SEARCH,
    PURPOSE_CONFIRM, /* one fault alone, which a failed run accuses */
};

struct experiment {
    int64_t number; /* from 1 */
    enum purpose purpose;
    struct batch batch;
    json_t *rule_names; /* one for each fault */
    char *scenario;
    int64_t timeout_ms; /* 0 for none */
};

/* The owner zeroes it, and sets the fields above the gap and the queue's shard. */
struct exploration {
    const struct buffer *base; /* the user's scenario; borrowed */
    int64_t max_runs;          /* 0 for no limit */
    int64_t timeout_ms;        /* 0 to go by the clean runs */

    struct baseline baseline;
    struct fault_queue queue;
    struct list findings;
    int64_t started, finished, clean_started, clean_finished;
    int64_t confirmations;    /* runs that only showed a failure again */
    int64_t unexplained_runs; /* that failed although no fault had fired */
};

/* What one run has shown. */
struct experiment_result {
    enum outcome outcome;
    size_t fired;
    const struct finding *finding; /* if the run has confirmed a new one */
};

/* NULL if nothing can start until a run has ended; with none under way, the search is over. */
struct experiment *exploration_next(struct exploration *exploration);

/* `run` is its evidence, borrowed. The search is over if one of the first two runs fails. */
struct experiment_result exploration_learn(struct exploration *exploration,
                                           const struct experiment *experiment, json_t *run);

/* Whether a run has gone wrong with no fault to blame, or with one that did not do it again. */
bool exploration_is_flaky(const struct exploration *exploration);

void experiment_free(struct experiment *experiment);
void exploration_free(struct exploration *exploration);
