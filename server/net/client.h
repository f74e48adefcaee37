/* The one way out: the HTTP client that upstreams, webhooks and check-broker share. It connects to
 * loopback only, follows no redirect, and never sends a request twice. */
#pragma once

#include <event2/event.h>

#include "base/list.h"
#include "core/outbound.h"

/* client_open fills it; the owner may then set the hooks. It cannot be moved. */
struct client {
    struct outbound outbound;
    struct event_base *base;

    /* Whether a loopback address, with its port, may be connected to. */
    bool (*may_connect)(void *context, const struct sockaddr *address);
    /* Called before and after each `done`. */
    void (*begin_turn)(void *context), (*end_turn)(void *context);
    void *context;
    /* How far fast-forwarding has put the peers' clocks, and so their certificates, ahead. */
    int64_t skipped_us;

    struct list under_way; /* its count is that of the requests that await their answer */
    struct list idle;
};

void client_open(struct client *client, struct event_base *base);

/* Drops what is under way, as `cancel` does. Does nothing to a zeroed client. */
void client_close(struct client *client);
