/* Fast-forwarding: while the server and every traced process are only waiting, one clock that they
 * share jumps to the earliest deadline. It runs in the server's event loop. */
#pragma once

#include <jansson.h>

#include "net/client.h"
#include "net/server.h"

struct fast_forward;

/* A traced process tree. Its owner keeps it in place from attaching to detaching. */
struct fast_forward_member {
    struct link link;
    pid_t leader;
    bool ending; /* set by the owner: its grace period is real time, so nothing is skipped */
};

/* NULL, or why fast-forwarding cannot work on this machine. */
const char *fast_forward_obstacle(void);

/* There must be no obstacle. Returns NULL under another Raceway's fast-forwarding, which then
 * serves this one too. The server and the client are borrowed. */
struct fast_forward *fast_forward_open(struct server *server, struct client *client);

/* Every member has been detached. Does nothing to NULL. */
void fast_forward_close(struct fast_forward *self);

/* Traces a new process, which then calls fast_forward_enter as its last step before exec. On
 * failure, the first sets errno and the second complains. */
bool fast_forward_attach(struct fast_forward *self, struct fast_forward_member *member, pid_t pid);
bool fast_forward_enter(void);

/* The member's processes are dead or being killed. Returns once their reaper has exited. */
void fast_forward_detach(struct fast_forward *self, struct fast_forward_member *member,
                         pid_t reaper);

/* NULL, or what the command did that cannot work under fast-forwarding. It spoils the run. */
const char *fast_forward_failure(const struct fast_forward *self);

/* A new object for the verdict: {"client_ms", "wall_ms"}, and {"not_skipped_ms", "reason"} for the
 * longest wait for something outside, if that was long. */
json_t *fast_forward_describe(const struct fast_forward *self);
