/* What the three parts of a connection share: connection.c moves its bytes, requests.c hands its
 * requests to the simulator, and connection_limits.c holds it to the server's limits. */
#pragma once

#include "net/connection.h"
#include "net/handshake.h"
#include "net/reader.h"
#include "net/transport.h"
#include "net/writer.h"

/* With this much unread or unsent, a pipelining client has to wait. */
enum { MAX_BUFFERED = 1 << 20 };

enum phase {
    PHASE_OPEN,
    PHASE_CLOSING,   /* once everything is sent */
    PHASE_RESETTING, /* likewise */
    /* Closing a socket with unread input would reset it, and could destroy the last response. */
    PHASE_LINGERING,
    PHASE_DEAD,
    PHASE_ABORTED, /* reset, whatever is unsent */
};

struct connection {
    struct peer peer;
    struct link link;
    struct server *server;
    struct transport transport;
    struct handshake handshake;
    struct reader reader;
    struct framing framing;
    struct event *readable, *writable;
    enum phase phase;
    bool reading, writing, input_ended;
    bool streaming;
    bool closes_after_answer; /* it ends with the answer that it waits for */
    bool unserved;
    struct connection *next_unserved;

    size_t input_bytes, backlog; /* its parts of the server's totals */
    bool excess;                 /* there was no room for it */
    bool deadline_fixed; /* its deadline stands, whatever it sends, until a request is whole */
    int64_t deadline_us; /* 0 while the client waits for the server */
};

static inline bool connection_may_forward(const struct connection *connection)
{
    const struct api *const *api = connection->server->simulator->setup.apis;
    while (*api != NULL && (*api)->upstream == NULL)
        api++;
    return *api != NULL;
}

/* Has connections_serve visit it. */
void connection_queue(struct connection *connection);

/* Moves it on to that phase, unless it is further already. */
void connection_end_with(struct connection *connection, enum phase phase);

bool connection_can_take_request(const struct connection *connection);
void connection_take_requests(struct connection *connection);

/* Answers a request that has not arrived whole, and ends the connection. */
void connection_refuse_midway(struct connection *connection, int status, const char *message);

/* Before it joins the server's list, and after it has left. */
void connection_claim_room(struct connection *connection);
void connection_release_room(struct connection *connection);

bool connection_is_excess(struct connection *connection);

/* Each of these two may end this connection, and the first any other. */
void connection_add_backlog(struct connection *connection, size_t added);
void connection_count_input(struct connection *connection);

void connection_set_deadline(struct connection *connection);
