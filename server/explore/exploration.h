/* The search for faults that break a client: it says what to run next, and learns from each run.
 * Several runs may be under way at once. No I/O. */
#pragma once

#include "explore/experiment.h"
#include "explore/fault_queue.h"
#include "explore/findings/finding.h"

/* The owner zeroes it, and sets the fields above the gap, the queue's filter and the baseline's
 * APIs. What they point to is borrowed. */
struct exploration {
    const struct buffer *base; /* the user's scenario */
    int64_t max_runs;          /* 0 for no limit */
    int64_t timeout_ms;        /* 0 to go by the clean runs */
    json_t *accepted;          /* globs on the names of findings, or NULL */
    /* A finding's replay command is the first of these, the name of its scenario file, and the
     * second, which has the options and the command. */
    const char *replay_start, *replay_end;

    struct baseline baseline;
    struct fault_queue queue;
    struct list findings;
    int64_t started, finished, clean_started, clean_finished;
    int64_t confirmations;    /* runs that only showed a failure again */
    int64_t shared_runs;      /* that had several faults */
    int64_t unexplained_runs; /* that failed although no fault had fired */
    bool was_flaky;           /* the search that this one resumes */
    int64_t skipped_ms;       /* by fast-forwarding, in all runs up to their last calls */
};

/* What one run has shown. */
struct experiment_result {
    enum outcome outcome;
    size_t fired;
    /* If the run has given a finding. It may replace one with the same name. */
    const struct finding *finding;
};

/* NULL if nothing can start until a run has ended; with none under way, the search is over. */
struct experiment *exploration_next(struct exploration *exploration);

/* The search is over if one of the first two runs fails. */
struct experiment_result exploration_learn(struct exploration *exploration,
                                           const struct experiment *experiment,
                                           struct evidence *run);

/* In place of exploration_learn, for a run with faults that could not be judged. */
void exploration_skip(struct exploration *exploration, const struct experiment *experiment);

/* The name of an API whose calls go to an upstream, or NULL. */
const char *exploration_upstream(const struct exploration *exploration);

/* NULL if there is none of that name. */
struct finding *exploration_finding(const struct exploration *exploration, const char *name);

/* Whether a run has gone wrong with no fault to blame, or with one that did not do it again. */
bool exploration_is_flaky(const struct exploration *exploration);

/* Whether the command has stopped passing its clean runs, which ends the search. */
bool exploration_is_broken(const struct exploration *exploration);

/* Appends the command that replays a finding. `start` is all of it before the scenario's name. */
void exploration_add_replay(const struct exploration *exploration, const char *start,
                            const struct finding *finding, struct buffer *out);

void exploration_free(struct exploration *exploration);
