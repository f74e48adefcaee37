/* A client's connection: its requests go to the simulator one at a time, in order. */
#pragma once

#include "net/server.h"

/* Takes over the socket. The connection frees itself when it ends. */
void connection_open(struct server *server, int socket);

/* Reads and writes for each connection that something has happened to. The engine's callbacks only
 * queue bytes, and this does the rest, so the engine is never entered twice. */
void connections_serve(struct server *server);

/* Ends those that have been shown a certificate: a stream at once, and others once they have the
 * answer that they wait for. It only queues this, so the engine may ask for it. */
void connections_drop_tls(struct server *server);

/* Ends those whose clients have taken too long. */
void connections_expire(struct server *server);

/* The wall time at which the next will have, or -1. */
int64_t connections_next_expiry_us(const struct server *server);

void connections_close(struct server *server);
