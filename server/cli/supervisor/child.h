/* Running a command in a process group of its own, with the terminal, while the server serves. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "cli/supervisor/interrupts.h"
#include "cli/supervisor/output_search.h"

struct child_plan {
    char **command;
    int64_t timeout_ms; /* 0 for none */
    /* Runs in the child just before the command; false ends it with Raceway's own error code. */
    bool (*prepare)(void *context);
    void *context;
    /* Optional: one for standard output and one for standard error, which then pass through pipes.
     */
    struct output_search *searches;
};

struct child_result {
    int status; /* as a shell would report it */
    bool started, timed_out;
};

/* As fork, but the new process starts with no handler of the event loop's. */
pid_t child_fork(void);

/* Runs the event loop until the command has ended, and every process of its group with it.
 * Ctrl-C at the terminal is recorded in `interrupts`, although only the group receives it. */
struct child_result child_run(const struct child_plan *plan, struct event_base *base,
                              struct interrupts *interrupts);
