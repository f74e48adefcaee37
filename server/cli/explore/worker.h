/* One run of an exploration, in a process of its own with its own server and scratch copy. The
 * process has no terminal, and dies with its parent. */
#pragma once

#include <sys/types.h>

#include "cli/cli.h"
#include "cli/run/upstreams.h"
#include "explore/experiment.h"

/* Exit statuses of a worker that has left a reason in place of evidence. */
enum {
    WORKER_NEEDS_REAL_TIME = 100, /* the command cannot be fast-forwarded */
    WORKER_CANNOT_JUDGE,          /* the verdict has an error, or the control run fails */
};

struct worker {
    struct link link;
    pid_t pid;
    int64_t started_ms;                /* the owner's */
    struct experiment *experiment;     /* its own; may be taken away */
    const struct upstreams *upstreams; /* started, and lent to no other worker meanwhile */
    char *folder;                      /* private; holds the run's files */
    char *report;                      /* a folder within, for a run that may give a finding */
};

/* The process calls `forget` first, to drop what it has inherited of the parent's event loop.
 * Complains and returns false if it cannot start. Free the worker in any case. */
bool worker_start(struct worker *worker, const struct options *options, void (*forget)(void *),
                  void *context);

/* Gives back the disk space of what the command has printed, but for the end that is read. */
void worker_trim_output(const struct worker *worker);

/* Once the process has ended: the run's evidence for the caller to release, or NULL. */
struct evidence *worker_evidence(const struct worker *worker);

/* The reason for one of the statuses above, for the caller to free. */
char *worker_reason(const struct worker *worker);

/* Copies the end of what the command and Raceway printed to standard error. */
void worker_show_output(const struct worker *worker);

void worker_free(struct worker *worker);
