/* The one port: plain HTTP, TLS and CONNECT. With transport.h, the only code that touches a socket.
 * It never connects to anything. */
#pragma once

#include <event2/event.h>

#include "control/simulator.h"
#include "net/authority.h"
#include "net/limits.h"

struct server {
    struct event_base *base;
    struct simulator *simulator;
    struct authority *authority;
    int port;

    struct evconnlistener *listener;
    struct event *timer, *turn_end, *accept_pause, *timeout_sweep;
    struct usage usage;
    int64_t timer_due_us;
    int64_t epoch_offset_us, skipped_us;
    struct list connections;
    struct connection *first_unserved, *last_unserved;
};

/* The first three fields are set, and borrowed; the simulator needs a scenario only by the time the
 * loop runs. Port 0 picks a free one. Returns NULL, or a message for the caller to free. */
char *server_listen(struct server *server, const char *address, int port);

/* Accepts connections again, unless too many beyond the limit are open. */
void server_resume_accepting(struct server *server);

/* How long the server has nothing to do unless a client calls, or -1 if that is for ever. */
int64_t server_idle_us(const struct server *server);

/* Moves the server's clock on at once, and does what has then fallen due. */
void server_skip(struct server *server, int64_t skipped_us);

/* Closes every connection. Safe if listening failed. */
void server_close(struct server *server);

/* Event callbacks go between these two: the first tells the simulator the time, and the second
 * sends what it has answered and sets the timer for what it does next. */
void server_begin_turn(struct server *server);
void server_end_turn(struct server *server);

/* Ends the turn after the other callbacks that are due now. Answers that go out together wake their
 * client once, and waking it costs more than most requests do. */
void server_end_turn_later(struct server *server);
