/* A program and every process that it starts, daemons included: the command, a controller or a
 * service. It has a process group of its own, and it never outlives Raceway, even if Raceway is
 * killed. */
#pragma once

#include <event2/event.h>
#include <stdbool.h>
#include <sys/types.h>

#include "cli/supervisor/fast_forward/fast_forward.h"

/* How long processes may take to end by themselves once they have been asked to. */
enum { PROCESS_TREE_GRACE_SECONDS = 3 };

struct process_plan {
    char **command;
    /* Optional. Runs in the new process just before the command, while Raceway's event loop goes
     * on. False ends that process with Raceway's own error code. */
    bool (*prepare)(void *context);
    void *context;
    struct fast_forward *fast_forward; /* NULL for real time */
};

/* The owner zeroes it, and sets the plan and any hooks. It cannot be moved while it runs. */
struct process_tree {
    struct process_plan plan;

    /* The first process exists, and has not begun `prepare`. */
    void (*on_fork)(void *context);
    /* The group was stopped by this signal, or got SIGINT. */
    void (*on_stop)(void *context, int signal_number);
    void (*on_interrupt)(void *context);
    /* The first process has ended, and the others have been asked to. */
    void (*on_exit)(void *context);
    /* No process is left. The hook may start the tree again. */
    void (*on_end)(void *context);
    void *context;

    pid_t reaper; /* the ancestor of all its processes; 0 unless the tree runs */
    pid_t leader; /* the first process, and the id of the group */
    bool exited;
    /* Once it has exited: whether the command was executed, and its status as a shell reports it.
     */
    bool started;
    int status;

    int socket;
    struct event *reported, *grace;
    struct fast_forward_member traced;
};

/* Complains and returns false if no process can be made. A command that is not found is reported
 * later, as an exit with `started` false. */
bool process_tree_start(struct process_tree *tree, struct event_base *base);

/* Sends the signal to the group, unless it is 0, and kills what is left after the grace period.
 * SIGKILL has no grace period. Does nothing to a tree that does not run. */
void process_tree_end(struct process_tree *tree, int signal_number);

/* Whether it has been asked to end. */
bool process_tree_is_ending(const struct process_tree *tree);

/* Kills every process, and returns when they are gone. Calls no hook. The tree can then be started
 * again. Does nothing to a tree that does not run. */
void process_tree_kill(struct process_tree *tree);
