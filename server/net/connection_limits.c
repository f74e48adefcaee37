/* Each connection's share of the server's room and time. */
#include "net/connection_private.h"

#include <sys/param.h>

#define TOO_MUCH_INPUT "Raceway is receiving too many large requests at once"

static void set_excess(struct connection *connection, bool excess)
{
    struct server *server = connection->server;
    bool makes_room = connection->excess && !excess;
    server->usage.excess += (size_t)excess - connection->excess;
    connection->excess = excess;
    if (makes_room)
        server_resume_accepting(server);
}

void connection_claim_room(struct connection *connection)
{
    struct server *server = connection->server;
    set_excess(connection, !usage_admits_connection(&server->usage, server->connections.count));
    connection_set_deadline(connection);
}

void connection_release_room(struct connection *connection)
{
    struct usage *usage = &connection->server->usage;
    usage_charge(&usage->input_bytes, &connection->input_bytes, 0);
    usage_charge(&usage->backlog, &connection->backlog, 0);
    set_excess(connection, false);
}

/* Room may have been made since it was accepted. */
bool connection_is_excess(struct connection *connection)
{
    struct server *server = connection->server;
    if (connection->excess && usage_admits_connection(&server->usage, server->connections.count))
        set_excess(connection, false);
    return connection->excess;
}

static void abort_connection(struct connection *connection)
{
    transport_discard_output(&connection->transport);
    usage_charge(&connection->server->usage.backlog, &connection->backlog, 0);
    connection_end_with(connection, PHASE_ABORTED);
    connection_queue(connection);
}

/* One answer counts for half the limit at the most, so that even the largest can be fetched. */
void connection_add_backlog(struct connection *connection, size_t added)
{
    struct server *server = connection->server;
    struct usage *usage = &server->usage;
    usage_charge(&usage->backlog, &connection->backlog,
                 connection->backlog + MIN(added, usage->limits.backlog / 2));
    while (usage->backlog > usage->limits.backlog) {
        struct connection *slowest = connection;
        LIST_EACH (struct connection, other, &server->connections)
            if (other->backlog > slowest->backlog)
                slowest = other;
        abort_connection(slowest);
    }
}

/* Whoever would take the total past its limit is refused, unless it holds next to nothing. */
void connection_count_input(struct connection *connection)
{
    struct usage *usage = &connection->server->usage;
    struct reader *reader = &connection->reader;
    struct buffer *input = &connection->transport.input;
    if (input->length == 0 && input->capacity > LIMITS_SMALL_INPUT / 2)
        buffer_free(input);
    size_t input_bytes = input->capacity + reader_size(reader);
    size_t limit = connection_may_forward(connection) ? usage->limits.forwarded_bytes
                                                      : usage->limits.input_bytes;
    if (input_bytes > MAX(connection->input_bytes, LIMITS_SMALL_INPUT) &&
        usage->input_bytes - connection->input_bytes + input_bytes > limit) {
        if (connection_can_take_request(connection))
            connection_refuse_midway(connection, 503, TOO_MUCH_INPUT);
        else
            abort_connection(connection);
        reader_reset(reader);
        buffer_free(input);
        input_bytes = 0;
    }
    usage_charge(&usage->input_bytes, &connection->input_bytes, input_bytes);
}

/* A held request and a watch that keeps up have no deadline. */
void connection_set_deadline(struct connection *connection)
{
    const struct limits *limits = &connection->server->usage.limits;
    const struct transport *transport = &connection->transport;
    int64_t now_us = connection->server->simulator->wall_us;
    bool sending = transport_unsent(transport) > 0, was_fixed = connection->deadline_fixed;
    bool held = connection->peer.exchange != NULL || handshake_is_held(&connection->handshake);
    bool midway = !held && (connection->reader.begun || transport_is_handshaking(transport));
    connection->deadline_fixed =
        connection->excess || connection->phase == PHASE_LINGERING || (midway && !sending);
    if (held && !sending)
        connection->deadline_us = 0;
    else if (!connection->deadline_fixed)
        connection->deadline_us = now_us + limits->idle_us;
    else if (!was_fixed)
        connection->deadline_us =
            now_us + (connection->excess ? limits->excess_us : limits->request_us);
}

void connections_expire(struct server *server)
{
    LIST_EACH (struct connection, connection, &server->connections) {
        if (connection->deadline_us == 0 || connection->deadline_us > server->simulator->wall_us)
            continue;
        if (transport_unsent(&connection->transport) > 0)
            abort_connection(connection);
        else if (connection->reader.begun && connection_can_take_request(connection))
            connection_refuse_midway(connection, 408, "the request took too long to arrive");
        else
            connection_end_with(connection, PHASE_DEAD);
        connection_queue(connection);
    }
}

int64_t connections_next_expiry_us(const struct server *server)
{
    int64_t next_us = -1;
    LIST_EACH (struct connection, connection, &server->connections)
        if (connection->deadline_us != 0 && (next_us < 0 || connection->deadline_us < next_us))
            next_us = connection->deadline_us;
    return next_us;
}
