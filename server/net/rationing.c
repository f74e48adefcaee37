/* Each connection's share of the server's room and time. */
#include "net/connection_private.h"

#include <sys/param.h>

#define TOO_MUCH_INTAKE "Raceway is receiving too many large requests at once"

static void set_surplus(struct connection *connection, bool surplus)
{
    struct server *server = connection->server;
    bool makes_room = connection->surplus && !surplus;
    server->guard.surplus += (size_t)surplus - connection->surplus;
    connection->surplus = surplus;
    if (makes_room)
        server_resume_accepting(server);
}

void connection_claim_room(struct connection *connection)
{
    struct server *server = connection->server;
    set_surplus(connection, !guard_admits_connection(&server->guard, server->connections.count));
    connection_set_deadline(connection);
}

void connection_release_room(struct connection *connection)
{
    struct guard *guard = &connection->server->guard;
    guard_charge(&guard->intake, &connection->intake, 0);
    guard_charge(&guard->backlog, &connection->backlog, 0);
    set_surplus(connection, false);
}

/* Room may have been made since it was accepted. */
bool connection_is_surplus(struct connection *connection)
{
    struct server *server = connection->server;
    if (connection->surplus && guard_admits_connection(&server->guard, server->connections.count))
        set_surplus(connection, false);
    return connection->surplus;
}

static void abort_connection(struct connection *connection)
{
    transport_discard_output(&connection->transport);
    guard_charge(&connection->server->guard.backlog, &connection->backlog, 0);
    connection_end_with(connection, PHASE_ABORTED);
    connection_queue(connection);
}

/* One answer counts for half the limit at the most, so that even the largest can be fetched. */
void connection_add_backlog(struct connection *connection, size_t added)
{
    struct server *server = connection->server;
    struct guard *guard = &server->guard;
    guard_charge(&guard->backlog, &connection->backlog,
                 connection->backlog + MIN(added, guard->limits.backlog / 2));
    while (guard->backlog > guard->limits.backlog) {
        struct connection *slowest = connection;
        LIST_EACH (struct connection, other, &server->connections)
            if (other->backlog > slowest->backlog)
                slowest = other;
        abort_connection(slowest);
    }
}

/* Whoever would take the total past its limit is refused, unless it holds next to nothing. */
void connection_weigh_intake(struct connection *connection)
{
    struct guard *guard = &connection->server->guard;
    struct reader *reader = &connection->reader;
    struct buffer *input = &connection->transport.input;
    if (input->length == 0 && input->capacity > GUARD_SMALL_INTAKE / 2)
        buffer_free(input);
    size_t intake = input->capacity + reader_size(reader);
    if (intake > MAX(connection->intake, GUARD_SMALL_INTAKE) &&
        guard->intake - connection->intake + intake > guard->limits.intake) {
        if (connection_can_take_request(connection))
            connection_refuse_midway(connection, 503, TOO_MUCH_INTAKE);
        else
            abort_connection(connection);
        reader_reset(reader);
        buffer_free(input);
        intake = 0;
    }
    guard_charge(&guard->intake, &connection->intake, intake);
}

/* A held request and a watch that keeps up have no deadline. */
void connection_set_deadline(struct connection *connection)
{
    const struct limits *limits = &connection->server->guard.limits;
    const struct transport *transport = &connection->transport;
    int64_t now_us = connection->server->simulator->wall_us;
    bool sending = transport_unsent(transport) > 0, was_hurried = connection->hurried;
    bool held = connection->peer.exchange != NULL || handshake_is_held(&connection->handshake);
    bool midway = !held && (connection->reader.begun || transport_is_handshaking(transport));
    connection->hurried =
        connection->surplus || connection->phase == PHASE_LINGERING || (midway && !sending);
    if (held && !sending)
        connection->deadline_us = 0;
    else if (!connection->hurried)
        connection->deadline_us = now_us + limits->idle_us;
    else if (!was_hurried)
        connection->deadline_us =
            now_us + (connection->surplus ? limits->surplus_us : limits->request_us);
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
