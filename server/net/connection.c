#include "net/connection.h"

#include "base/text.h"
#include "net/handshake.h"
#include "net/reader.h"
#include "net/transport.h"
#include "net/writer.h"

enum {
    /* With this much unread or unsent, a pipelining client has to wait. */
    MOST_BUFFERED = 1 << 20,
    /* A stream whose client has fallen this far behind is reset. */
    MOST_UNSENT = 256 << 20,
    LINGER_SECONDS = 5,
};

enum phase {
    PHASE_OPEN,
    PHASE_CLOSING,   /* once everything is sent */
    PHASE_RESETTING, /* likewise */
    /* Closing a socket with unread input would reset it, and could destroy the last response. */
    PHASE_LINGERING,
    PHASE_DEAD,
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
    bool dismissed; /* it ends with the answer that it waits for */
    bool unserved;
    struct connection *next_unserved;
};

static void queue(struct connection *connection)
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

static void end_with(struct connection *connection, enum phase phase)
{
    if (connection->phase < phase)
        connection->phase = phase;
}

static void on_reply(struct peer *peer, const struct http_response *response,
                     enum delivery delivery, bool streaming)
{
    struct connection *connection = CONTAINER(peer, struct connection, peer);
    struct buffer *output = &connection->transport.output;
    connection->streaming = streaming;
    if (streaming && !connection->framing.accepts_chunks)
        connection->framing.keep_alive = false;
    if (delivery != DELIVER_NOTHING && delivery != DELIVER_NOTHING_AND_CLOSE)
        write_response(output, response, NULL, &connection->framing, streaming);
    if (delivery == DELIVER_HALF_BODY || delivery == DELIVER_HALF_AND_CLOSE) {
        size_t sent = connection->framing.omits_body ? 0 : response->body.length;
        buffer_truncate(output, output->length - (sent > 0 ? sent - sent / 2 : strlen("\r\n")));
    }
    if (delivery == DELIVER_NOTHING || delivery == DELIVER_HALF_BODY)
        end_with(connection, PHASE_RESETTING);
    else if (delivery != DELIVER_WHOLE || (!streaming && !connection->framing.keep_alive))
        end_with(connection, PHASE_CLOSING);
    queue(connection);
}

static void on_stream(struct peer *peer, const struct buffer *data, bool last)
{
    struct connection *connection = CONTAINER(peer, struct connection, peer);
    if (transport_unsent(&connection->transport) > MOST_UNSENT)
        end_with(connection, PHASE_DEAD);
    else
        write_piece(&connection->transport.output, data, &connection->framing, last);
    connection->streaming = !last;
    if (last && !connection->framing.keep_alive)
        end_with(connection, PHASE_CLOSING);
    queue(connection);
}

static void on_handshake(struct handshake *handshake)
{
    queue(CONTAINER(handshake, struct connection, handshake));
}

/* The message is the reason phrase too, since that is all that many clients show of a proxy. */
static void refuse(struct connection *connection, int status, const char *message)
{
    struct http_response response = {0};
    http_reply_text(&response, status, "%s\n", message);
    connection->framing.keep_alive = false;
    write_response(&connection->transport.output, &response, status == 403 ? message : NULL,
                   &connection->framing, false);
    http_response_free(&response);
    end_with(connection, PHASE_CLOSING);
}

/* For a request that takes this server for a proxy. Refuses it unless the host is served here. */
static bool admit_host(struct connection *connection, const char *authority, struct host *host)
{
    struct server *server = connection->server;
    if (!host_parse(authority, host) || host->name[0] == '\0') {
        refuse(connection, 400, "the request's target is not a path or a host");
        return false;
    }
    if ((host_is_loopback(host->name) && host->port == server->port) ||
        engine_admits_host(server->simulator->engine, host->name))
        return true;
    char *message = xasprintf("Raceway connects to no other host: for the client to reach %s "
                              "itself, pass --allow-host %s",
                              host->name, host->name);
    refuse(connection, 403, message);
    free(message);
    return false;
}

static void open_tunnel(struct connection *connection)
{
    struct host host;
    if (connection->transport.ssl != NULL) {
        refuse(connection, 400, "CONNECT is taken over plain HTTP only");
    } else if (admit_host(connection, buffer_text(&connection->reader.target), &host)) {
        buffer_add(&connection->transport.output, "HTTP/1.1 200 Connection Established\r\n\r\n");
        if (!transport_tunnel(&connection->transport, &host))
            connection->input_ended = true;
    }
}

/* The target's path and query; NULL if it names a host that has been refused. */
static const char *local_target(struct connection *connection)
{
    const char *target = buffer_text(&connection->reader.target);
    const char *scheme_end = *target != '/' ? strstr(target, "://") : NULL;
    if (scheme_end == NULL)
        return target;
    const char *start = scheme_end + strlen("://");
    size_t length = strcspn(start, "/?");
    char *authority = xstrndup(start, length);
    struct host host;
    bool admitted = admit_host(connection, authority, &host);
    free(authority);
    return admitted ? start + length : NULL;
}

static void submit(struct connection *connection)
{
    struct http_request *request = &connection->reader.request;
    const char *target = local_target(connection);
    if (target == NULL)
        return;
    char *rooted = *target == '\0' || *target == '?' ? xasprintf("/%s", target) : NULL;
    http_set_target(request, rooted != NULL ? rooted : target);
    free(rooted);
    request->tls = connection->transport.ssl != NULL;
    simulator_submit(connection->server->simulator, request, &connection->peer);
}

static bool can_take_request(const struct connection *connection)
{
    return connection->phase == PHASE_OPEN && connection->peer.exchange == NULL &&
           !handshake_is_held(&connection->handshake) &&
           transport_unsent(&connection->transport) < MOST_BUFFERED;
}

static void take_requests(struct connection *connection)
{
    struct buffer *input = &connection->transport.input;
    struct reader *reader = &connection->reader;
    size_t used = 0;
    while (used < input->length && can_take_request(connection)) {
        used += reader_feed(reader, input->data + used, input->length - used);
        if (reader->state == READER_WANTS_CONTINUE)
            buffer_add(&connection->transport.output, "HTTP/1.1 100 Continue\r\n\r\n");
        if (reader->state == READER_WANTS_CONTINUE || reader->state == READER_WANTS_MORE)
            continue;
        connection->framing = (struct framing){reader->keep_alive, reader->accepts_chunks,
                                               text_is(reader->request.method, "HEAD")};
        if (reader->state == READER_FAILED) {
            refuse(connection, reader->failure_status, reader->failure);
        } else if (text_is(reader->request.method, "CONNECT")) {
            buffer_drop_front(input, used);
            used = 0;
            open_tunnel(connection);
        } else {
            submit(connection);
        }
        reader_reset(reader);
    }
    buffer_drop_front(input, connection->phase == PHASE_OPEN ? used : input->length);
}

static void destroy(struct connection *connection)
{
    handshake_end(&connection->handshake);
    engine_drop_peer(connection->server->simulator->engine, &connection->peer);
    list_remove(&connection->server->connections, &connection->link);
    event_free(connection->readable);
    event_free(connection->writable);
    transport_close(&connection->transport, connection->phase == PHASE_RESETTING);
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
        end_with(connection, fate == DELIVER_NOTHING ? PHASE_RESETTING : PHASE_CLOSING);
}

static void end_if_dismissed(struct connection *connection)
{
    if (connection->dismissed && (connection->streaming || connection->peer.exchange == NULL))
        end_with(connection, connection->streaming ? PHASE_RESETTING : PHASE_CLOSING);
}

/* Returns false when the connection is over. */
static bool serve(struct connection *connection)
{
    struct transport *transport = &connection->transport;
    advance_handshake(connection);
    do {
        take_requests(connection);
        end_if_dismissed(connection);
        if (connection->phase == PHASE_DEAD || !transport_write(transport))
            return false;
    } while (transport->input.length > 0 && can_take_request(connection));

    bool sending = transport_unsent(transport) > 0;
    /* A client that stops sending while it waits has left; one with answers to read may read on. */
    if (!sending && (connection->input_ended || connection->phase == PHASE_RESETTING))
        return false;
    watch(connection->writable, &connection->writing, sending);
    watch(connection->readable, &connection->reading,
          !connection->input_ended && transport->input.length < MOST_BUFFERED);
    if (!sending && connection->phase == PHASE_CLOSING) {
        connection->phase = PHASE_LINGERING;
        transport_shut_down(transport);
        event_add(connection->readable, &(struct timeval){.tv_sec = LINGER_SECONDS});
    }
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
        end_with(connection, PHASE_DEAD);
    if ((events & EV_READ) && !transport_read(&connection->transport))
        connection->input_ended = true;
    queue(connection);
    server_begin_turn(server);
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
    list_append(&server->connections, &connection->link);
    watch(connection->readable, &connection->reading, true);
}

void connections_drop_tls(struct server *server)
{
    LIST_EACH (struct connection, connection, &server->connections) {
        if (!connection->handshake.report.presented)
            continue;
        connection->dismissed = true;
        connection->framing.keep_alive = false;
        queue(connection);
    }
}

void connections_close(struct server *server)
{
    LIST_EACH (struct connection, connection, &server->connections) {
        end_with(connection, PHASE_DEAD);
        queue(connection);
    }
    connections_serve(server);
}
