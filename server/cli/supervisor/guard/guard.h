/* The guard keeps a command from real things by mistake. The kernel reports each TCP connection and
 * each change to a file before it happens, and the guard allows or refuses it. It needs no
 * privilege. It is no defence against a program that wants to get past it. */
#pragma once

#include <event2/event.h>

#include "cli/supervisor/guard/allowed_hosts.h"
#include "cli/supervisor/guard/file_change.h"

/* All of it is borrowed until the guard is closed. A check returns false to refuse. */
struct guard_plan {
    int own_port; /* Raceway's, on 127.0.0.1 */
    struct allowed_hosts *allowed_hosts;
    bool (*check_change)(void *context, const struct file_change *change);
    /* For a Unix socket that no guarded process has made. */
    bool (*check_unix_connection)(void *context, const char *path);
    /* For a connection that only --allow-host lets through, by a process working in `folder`. */
    bool (*check_allowed_connection)(void *context, const char *folder);
    void *context;
};

struct guard;

/* It works only while the event loop runs. Complains and returns NULL if the kernel has no guard.
 */
struct guard *guard_open(const struct guard_plan *plan, struct event_base *base);

/* In a child, just before exec: guards it and all that it starts. Any number of children may enter.
 * Complains and returns false on failure. */
bool guard_enter(struct guard *guard);

/* Whether a guarded process could connect there. If not, it counts as a refused connection. */
bool guard_may_connect(struct guard *guard, const struct tcp_address *address);

/* An object, borrowed, whose keys are the first refused addresses, as ADDRESS:PORT. */
json_t *guard_refused_addresses(const struct guard *guard);

/* The name of the first program that could not be guarded and was hindered instead, or NULL. */
const char *guard_hindered_program(const struct guard *guard);

/* Calls of processes that are still there fail from now on. NULL is allowed. */
void guard_close(struct guard *guard);
