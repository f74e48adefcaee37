/* A guard inside a guard. The kernel reports a process's calls to only one listener, which is the
 * outermost guard's. An inner guard joins that one, and is asked about each call of its own command
 * first. So a call goes ahead only if every guard around it agrees, and the guard that refuses it
 * is the one that reports it.
 *
 * An inner guard's command is what descends from that guard's process, and has one more seccomp
 * filter than it. This leaves out Raceway's own helper processes, which it may be blocked on. */
#pragma once

#include <event2/event.h>
#include <linux/seccomp.h>
#include <stdbool.h>

#include "base/list.h"

/* Returns 0 to allow the call, or the errno that it fails with. */
typedef int nesting_judge_fn(void *context, const struct seccomp_notif *notification);

/* The owner sets the first three. It cannot be moved. */
struct nesting {
    struct event_base *base;
    nesting_judge_fn *judge;
    void *context;

    struct list inner_guards;
    struct event *outer; /* on the socket to the outermost guard, if this is an inner one */
};

/* Joins the guard around this process, if there is one; `outer` is then set. */
void nesting_join(struct nesting *nesting);

/* In the outermost guard: has the call judged by all that it concerns, and answers it. */
void nesting_decide(struct nesting *nesting, int listener,
                    const struct seccomp_notif *notification);

/* Drops the calls that came from a listener which is about to be closed. */
void nesting_forget(struct nesting *nesting, int listener);

void nesting_close(struct nesting *nesting);
