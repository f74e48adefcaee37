#include "net/connection_private.h"

#include <sys/param.h>

enum {
    LINGER_SECONDS = 5,
    MAX_DEFERRED = 16 << 10, /* of an answer that waits for other connections' requests */
};

void connection_queue(struct connection *connection)
{
    struct server *server = connection->server;
    if (connection->unserved)
        return;
    connection->unserved = true;
    connection->next_unserved = NULL;
    *(server->first_unserved != NULL ? &server->last_unserved->next_unserved
                                     : &server->first_unserved) = connection;
    server->last_unserved = connection;
}

void connection_end_with(struct connection *connection, enum phase phase)
{
    if (connection->phase < phase)
        connection->phase = phase;
}

static void on_reply(struct peer *peer, const struct http_response *response,
                     enum delivery delivery, bool streaming)
{
    struct connection *connection = CONTAINER(peer, struct connection, peer);
    struct buffer *output = &connection->transport.output;
    size_t earlier = output->length;
    if (connection->phase == PHASE_ABORTED)
        return;
    connection->streaming = streaming;
    connection->framing.now_us = connection->server->simulator->wall_us;
    if (streaming && !connection->framing.accepts_chunks)
        connection->framing.keep_alive = false;
    if (delivery != DELIVER_NOTHING && delivery != DELIVER_NOTHING_AND_CLOSE)
        writer_add_response(output, response, NULL, &connection->framing, streaming);
    if (delivery == DELIVER_HALF_BODY || delivery == DELIVER_HALF_AND_CLOSE) {
        size_t sent = connection->framing.omits_body ? 0 : response->body.length;
        buffer_truncate(output, output->length - (sent > 0 ? sent - sent / 2 : strlen("\r\n")));
    }
    if (delivery == DELIVER_NOTHING || delivery == DELIVER_HALF_BODY)
        connection_end_with(connection, PHASE_RESETTING);
    else if (delivery != DELIVER_WHOLE || (!streaming && !connection->framing.keep_alive))
        connection_end_with(connection, PHASE_CLOSING);
    connection_add_backlog(connection, output->length - earlier);
    connection_queue(connection);
}

static void on_stream(struct peer *peer, const struct buffer *data, bool last)
{
    struct connection *connection = CONTAINER(peer, struct connection, peer);
    if (connection->phase == PHASE_ABORTED)
        return;
    writer_add_piece(&connection->transport.output, data, &connection->framing, last);
    connection_add_backlog(connection, data->length);
    connection->streaming = !last;
    if (last && !connection->framing.keep_alive)
        connection_end_with(connection, PHASE_CLOSING);
    connection_queue(connection);
}

static void on_handshake(struct handshake *handshake)
{
    connection_queue(CONTAINER(handshake, struct connection, handshake));
}

static void destroy(struct connection *connection)
{
    struct server *server = connection->server;
    handshake_end(&connection->handshake);
    engine_drop_peer(server->simulator->engine, &connection->peer);
    list_remove(&server->connections, &connection->link);
    connection_release_room(connection);
    event_free(connection->readable);
    event_free(connection->writable);
    transport_close(&connection->transport,
                    connection->phase == PHASE_RESETTING || connection->phase == PHASE_ABORTED);
    reader_free(&connection->reader);
    free(connection);
}

static void watch(struct event *event, bool *watching, bool wanted)
{
    if (wanted && !*watching)
        event_add(event, NULL);
    else if (!wanted && *watching)
        event_del(event);
    *watching = wanted;
}

static void advance_handshake(struct connection *connection)
{
    enum delivery fate = handshake_advance(&connection->handshake);
    if (fate != DELIVER_WHOLE)
        connection_end_with(connection, fate == DELIVER_NOTHING ? PHASE_RESETTING : PHASE_CLOSING);
}

static void end_if_told_to(struct connection *connection)
{
    if (connection->closes_after_answer &&
        (connection->streaming || connection->peer.exchange == NULL))
        connection_end_with(connection, connection->streaming ? PHASE_RESETTING : PHASE_CLOSING);
}

static void take_input(struct connection *connection)
{
    advance_handshake(connection);
    connection_take_requests(connection);
    /* A tunnel's hello may have come with its CONNECT. */
    advance_handshake(connection);
    connection_count_input(connection);
    end_if_told_to(connection);
}

/* Returns false when the connection is over. */
static bool serve(struct connection *connection)
{
    struct transport *transport = &connection->transport;
    do {
        take_input(connection);
        if (connection->phase >= PHASE_DEAD || !transport_write(transport))
            return false;
    } while (transport->input.length > 0 && connection_can_take_request(connection));

    size_t unsent = transport_unsent(transport);
    usage_charge(&connection->server->usage.backlog, &connection->backlog,
                 MIN(connection->backlog, unsent));
    bool sending = unsent > 0;
    /* A client that stops sending while it waits has left; one with answers to read may read on. */
    if (!sending && (connection->input_ended || connection->phase == PHASE_RESETTING))
        return false;
    watch(connection->writable, &connection->writing, sending);
    watch(connection->readable, &connection->reading,
          !connection->input_ended && transport->input.length < MAX_BUFFERED);
    if (!sending && connection->phase == PHASE_CLOSING) {
        connection->phase = PHASE_LINGERING;
        transport_shut_down(transport);
        event_add(connection->readable, &(struct timeval){.tv_sec = LINGER_SECONDS});
    }
    connection_set_deadline(connection);
    return true;
}

void connections_serve(struct server *server)
{
    while (server->first_unserved != NULL) {
        struct connection *connection = server->first_unserved;
        server->first_unserved = connection->next_unserved;
        if (serve(connection))
            connection->unserved = false;
        else
            destroy(connection);
    }
}

static void on_event(evutil_socket_t socket UNUSED, short events, void *context)
{
    struct connection *connection = context;
    struct server *server = connection->server;
    if (events & EV_TIMEOUT)
        connection_end_with(connection, PHASE_DEAD);
    if ((events & EV_READ) && !transport_read(&connection->transport))
        connection->input_ended = true;
    connection_queue(connection);
    server_begin_turn(server);
    take_input(connection);
    /* A client that left must be gone before the next request, and answers must not pile up. */
    if (connection->phase == PHASE_OPEN && !connection->input_ended &&
        transport_unsent(&connection->transport) <= MAX_DEFERRED)
        server_end_turn_later(server);
    else
        server_end_turn(server);
}

void connection_open(struct server *server, int socket)
{
    struct connection *connection = NEW(struct connection);
    connection->peer = (struct peer){.reply = on_reply, .stream = on_stream};
    connection->server = server;
    transport_open(&connection->transport, socket, server->authority);
    connection->handshake =
        (struct handshake){server->simulator, &connection->transport, on_handshake};
    reader_reset(&connection->reader);
    connection->readable =
        allocated(event_new(server->base, socket, EV_READ | EV_PERSIST, on_event, connection));
    connection->writable =
        allocated(event_new(server->base, socket, EV_WRITE | EV_PERSIST, on_event, connection));
    connection_claim_room(connection);
    list_append(&server->connections, &connection->link);
    watch(connection->readable, &connection->reading, true);
}

void connections_drop_tls(struct server *server)
{
    LIST_EACH (struct connection, connection, &server->connections) {
        if (!connection->handshake.report.presented)
            continue;
        connection->closes_after_answer = true;
        connection->framing.keep_alive = false;
        connection_queue(connection);
    }
}

void connections_close(struct server *server)
{
    LIST_EACH (struct connection, connection, &server->connections) {
        connection_end_with(connection, PHASE_DEAD);
        connection_queue(connection);
    }
    connections_serve(server);
}
