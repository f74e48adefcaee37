/* From a connection's input to the simulator, or to a refusal. */
#include "net/connection_private.h"

#include "base/text.h"

#define TOO_MANY_CONNECTIONS "Raceway has too many open connections"
#define TOO_LITTLE_MEMORY "Raceway has too little memory left for this request"

/* The message is the reason phrase too, since that is all that many clients show of a proxy. */
static void refuse(struct connection *connection, int status, const char *message)
{
    struct http_response response = {0};
    http_reply_text(&response, status, "%s\n", message);
    connection->framing.keep_alive = false;
    connection->framing.now_us = connection->server->simulator->wall_us;
    writer_add_response(&connection->transport.output, &response, status == 403 ? message : NULL,
                        &connection->framing, false);
    http_response_free(&response);
    connection_end_with(connection, PHASE_CLOSING);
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
    } else if (connection_is_excess(connection)) {
        refuse(connection, 503, TOO_MANY_CONNECTIONS);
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

/* The API gets the request without its body, and refuses it in its own format. */
static void turn_away(struct connection *connection, const char *reason)
{
    struct reader *reader = &connection->reader;
    if (reader->request.body.length > 0)
        reader_give_up_on_body(reader);
    reader->request.turned_away = reason;
    connection->framing.keep_alive = false;
}

static bool is_forwarded(const struct server *server, const struct http_request *request)
{
    const struct simulator *simulator = server->simulator;
    const struct service *service = services_route(&simulator->engine->scenario.services, request);
    return service->api->upstream != NULL;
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
    request->client_chain = json_incref(connection->transport.client_chain);
    if (request->body.length > HTTP_MAX_BODY && !is_forwarded(connection->server, request)) {
        reader_give_up_on_body(&connection->reader);
        connection->framing.keep_alive = false;
    }
    if (!usage_admits_request(request))
        turn_away(connection, TOO_LITTLE_MEMORY);
    else if (connection_is_excess(connection))
        turn_away(connection, TOO_MANY_CONNECTIONS);
    simulator_submit(connection->server->simulator, request, &connection->peer);
}

bool connection_can_take_request(const struct connection *connection)
{
    return connection->phase == PHASE_OPEN && connection->peer.exchange == NULL &&
           !handshake_is_held(&connection->handshake) &&
           transport_unsent(&connection->transport) < MAX_BUFFERED;
}

static void conclude_request(struct connection *connection)
{
    const struct reader *reader = &connection->reader;
    connection->deadline_fixed = false;
    connection->framing = (struct framing){reader->keep_alive, reader->accepts_chunks,
                                           text_is(reader->request.method, "HEAD")};
}

void connection_refuse_midway(struct connection *connection, int status, const char *message)
{
    struct reader *reader = &connection->reader;
    conclude_request(connection);
    if (status == 503 && reader->head_complete) {
        reader_give_up_on_body(reader);
        turn_away(connection, message);
        submit(connection);
    } else {
        refuse(connection, status, message);
    }
    reader_reset(reader);
}

void connection_take_requests(struct connection *connection)
{
    struct buffer *input = &connection->transport.input;
    struct reader *reader = &connection->reader;
    size_t used = 0;
    while (used < input->length && connection_can_take_request(connection)) {
        reader->takes_large_bodies = connection_may_forward(connection);
        used += reader_feed(reader, input->data + used, input->length - used);
        if (reader->state == READER_WANTS_CONTINUE)
            buffer_add(&connection->transport.output, "HTTP/1.1 100 Continue\r\n\r\n");
        if (reader->state == READER_WANTS_CONTINUE || reader->state == READER_WANTS_MORE)
            continue;
        conclude_request(connection);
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
