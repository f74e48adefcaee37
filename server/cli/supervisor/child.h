/* Running a command in a process group of its own, with the terminal, while the server serves. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "cli/supervisor/interrupts.h"
#include "cli/supervisor/output_search.h"
#include "cli/supervisor/process_tree.h"
#include "cli/supervisor/processes.h"

struct child_plan {
    char **command;
    int64_t timeout_ms; /* 0 for none */
    /* Runs in the child just before the command; false ends it with Raceway's own error code. */
    bool (*prepare)(void *context);
    void *context;
    /* Optional: one for standard output and one for standard error, which then pass through pipes.
     */
    struct output_search *searches;
    /* Optional: where to keep the command's tree, so that the caller can end it early. */
    struct process_tree *tree;
    struct fast_forward *fast_forward; /* NULL for real time */
};

struct child_result {
    int status; /* as a shell would report it */
    bool started, timed_out;
};

/* Runs the event loop until the command has ended, and every process that it started.
 * Ctrl-C at the terminal is recorded in `interrupts`, although only the group receives it. */
struct child_result child_run(const struct child_plan *plan, struct event_base *base,
                              struct interrupts *interrupts);
