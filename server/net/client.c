#include "net/client.h"

#include <sys/param.h>

#include "base/read.h"
#include "base/text.h"
#include "net/client_socket.h"
#include "net/response_reader.h"

enum {
    READ_SIZE = 64 << 10,
    MAX_IDLE_CONNECTIONS = 256,
    /* Far below the time after which servers close one, so that no request meets that close. */
    MAX_IDLE_MS = 500,
};

/* One connection, and the request on it unless it is idle. */
struct client_connection {
    struct link link;
    struct client *client;
    char *origin, *ca_pem;
    struct client_socket socket;
    struct event *readable, *writable, *timeout;
    struct timeval idle_since;

    outbound_fn *done; /* NULL while idle */
    void *context;
    struct buffer output;
    size_t sent;
    bool hangs_up;
    bool stopped_sending; /* the server no longer reads, but may have answered */
    struct response_reader reader;
    struct outbound_answer failure; /* what `timeout` reports */
};

static void forget_request(struct client_connection *connection)
{
    buffer_free(&connection->output);
    response_reader_free(&connection->reader);
    connection->done = NULL;
}

static void destroy(struct client_connection *connection)
{
    struct client *client = connection->client;
    list_remove(connection->done != NULL ? &client->under_way : &client->idle, &connection->link);
    forget_request(connection);
    event_free(connection->readable);
    event_free(connection->writable);
    event_free(connection->timeout);
    client_socket_close(&connection->socket);
    free(connection->origin);
    free(connection->ca_pem);
    free(connection);
}

static void keep_for_reuse(struct client_connection *connection)
{
    struct client *client = connection->client;
    list_remove(&client->under_way, &connection->link);
    list_append(&client->idle, &connection->link);
    forget_request(connection);
    event_del(connection->timeout);
    event_gettime_monotonic(client->base, &connection->idle_since);
    if (client->idle.count > MAX_IDLE_CONNECTIONS)
        destroy(LIST_ITEM(client->idle.first, struct client_connection));
}

static void finish(struct client_connection *connection, enum outbound_failure failure,
                   const char *reason)
{
    struct client *client = connection->client;
    outbound_fn *done = connection->done;
    void *context = connection->context;
    if (connection->hangs_up && connection->sent > 0) {
        failure = OUTBOUND_CLOSED;
        reason = "Raceway hung up";
    }
    struct outbound_answer answer = {failure, reason};
    if (failure == OUTBOUND_ANSWERED) {
        answer.response = connection->reader.response;
        connection->reader.response = (struct http_response){0};
    }
    if (failure == OUTBOUND_ANSWERED && connection->reader.keep_alive &&
        connection->sent == connection->output.length)
        keep_for_reuse(connection);
    else
        destroy(connection);
    if (client->begin_turn != NULL)
        client->begin_turn(client->context);
    done(context, &answer);
    http_response_free(&answer.response);
    if (client->end_turn != NULL)
        client->end_turn(client->context);
}

/* Reports it from the event loop, since the sender must not be called back at once. */
static void fail_soon(struct client_connection *connection, enum outbound_failure failure,
                      const char *reason)
{
    connection->failure = (struct outbound_answer){failure, reason};
    event_del(connection->readable);
    event_active(connection->timeout, EV_TIMEOUT, 0);
}

static void send_more(struct client_connection *connection)
{
    const struct buffer *output = &connection->output;
    while (connection->sent < output->length && !connection->stopped_sending) {
        ssize_t length = client_socket_write(&connection->socket, output->data + connection->sent,
                                             output->length - connection->sent);
        if (length == CLIENT_SOCKET_BLOCKED) {
            if (connection->socket.wants_write)
                event_add(connection->writable, NULL);
            return;
        }
        connection->stopped_sending = length < 0;
        if (length > 0)
            connection->sent += (size_t)length;
        else if (connection->sent == 0)
            fail_soon(connection, OUTBOUND_UNREACHABLE, connection->socket.failure);
    }
    if (connection->hangs_up)
        shutdown(connection->socket.descriptor, SHUT_WR);
}

static void on_writable(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    send_more(context);
}

static void on_readable(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    struct client_connection *connection = context;
    struct response_reader *reader = &connection->reader;
    if (connection->done == NULL) {
        destroy(connection);
        return;
    }
    /* A TLS handshake goes on in the write. */
    if (connection->sent == 0)
        send_more(connection);
    if (connection->sent == 0)
        return;
    char data[READ_SIZE];
    ssize_t length = client_socket_read(&connection->socket, data, sizeof(data));
    if (length >= 0)
        response_reader_feed(reader, data, (size_t)length);
    if (reader->state == RESPONSE_COMPLETE)
        finish(connection, OUTBOUND_ANSWERED, NULL);
    else if (reader->state == RESPONSE_GARBLED)
        finish(connection, OUTBOUND_GARBLED, reader->failure);
    else if (length == CLIENT_SOCKET_FAILED)
        finish(connection, OUTBOUND_CLOSED, connection->socket.failure);
    else if (length == 0)
        finish(connection, OUTBOUND_CLOSED,
               "the connection was closed before the answer was complete");
}

static void on_timeout(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    struct client_connection *connection = context;
    finish(connection, connection->failure.failure, connection->failure.reason);
}

static struct client_connection *take_idle(struct client *client,
                                           const struct outbound_request *request)
{
    struct timeval now, age;
    event_gettime_monotonic(client->base, &now);
    LIST_EACH (struct client_connection, connection, &client->idle) {
        timersub(&now, &connection->idle_since, &age);
        if (age.tv_sec > 0 || age.tv_usec > MAX_IDLE_MS * 1000) {
            destroy(connection);
        } else if (text_is(connection->origin, request->origin) &&
                   (connection->ca_pem == request->ca_pem ||
                    text_is(connection->ca_pem, request->ca_pem))) {
            list_remove(&client->idle, &connection->link);
            return connection;
        }
    }
    return NULL;
}

/* Sets `failure` if it cannot be used. */
static struct client_connection *connect_to(struct client *client,
                                            const struct outbound_request *request)
{
    struct client_connection *connection = NEW(struct client_connection);
    struct client_socket *socket = &connection->socket;
    connection->client = client;
    connection->origin = xstrdup(request->origin);
    connection->ca_pem = request->ca_pem != NULL ? xstrdup(request->ca_pem) : NULL;
    socket->descriptor = -1;
    struct origin origin;
    if (!origin_parse(request->origin, &origin))
        connection->failure = (struct outbound_answer){OUTBOUND_NOT_SENT, "it is not on loopback"};
    else if (client->may_connect != NULL &&
             !client->may_connect(client->context, &origin.address.any))
        connection->failure = (struct outbound_answer){
            OUTBOUND_NOT_SENT, "the command did not start it, and --allow-host does not name it"};
    else if (!client_socket_open(socket, &origin, request->ca_pem,
                                 time(NULL) + howmany(client->skipped_us, 1000000)))
        connection->failure = (struct outbound_answer){OUTBOUND_UNREACHABLE, socket->failure};
    connection->readable = allocated(
        event_new(client->base, socket->descriptor, EV_READ | EV_PERSIST, on_readable, connection));
    connection->writable =
        allocated(event_new(client->base, socket->descriptor, EV_WRITE, on_writable, connection));
    connection->timeout = allocated(evtimer_new(client->base, on_timeout, connection));
    if (socket->descriptor >= 0)
        event_add(connection->readable, NULL);
    return connection;
}

static void add_header(struct buffer *out, const char *name, const char *value)
{
    buffer_add(out, name);
    buffer_add(out, ": ");
    buffer_append(out, value, strcspn(value, "\r\n"));
    buffer_add(out, "\r\n");
}

static void add_target_part(struct buffer *out, const char *part)
{
    for (size_t length; *part != '\0'; part += length) {
        length = strcspn(part, " \t\r\n");
        buffer_append(out, part, length);
        if (part[length] != '\0')
            buffer_printf(out, "%%%02X", part[length++]);
    }
}

static void write_request(struct buffer *out, const struct http_request *request,
                          const char *authority)
{
    buffer_reserve(out, request->headers.length + request->body.length + 512);
    buffer_add(out, request->method);
    buffer_add(out, " ");
    add_target_part(out, request->path);
    buffer_add(out, *request->query != '\0' ? "?" : "");
    add_target_part(out, request->query);
    buffer_add(out, " HTTP/1.1\r\n");
    if (http_header(request, "Host") == NULL)
        add_header(out, "Host", authority);
    const char *name = NULL, *value;
    while (http_next_header(request, &name, &value))
        if (!http_is_hop_by_hop(name))
            add_header(out, name, value);
    if (request->body.length > 0 || text_is_among(request->method, WORDS("POST", "PUT", "PATCH"))) {
        buffer_add(out, "Content-Length: ");
        buffer_add_number(out, (long long)request->body.length);
        buffer_add(out, "\r\n");
    }
    buffer_add(out, "\r\n");
    buffer_append(out, request->body.data, request->body.length);
}

static void *send_request(struct outbound *outbound, const struct outbound_request *request,
                          outbound_fn *done, void *context)
{
    struct client *client = CONTAINER(outbound, struct client, outbound);
    struct client_connection *connection = take_idle(client, request);
    bool is_new = connection == NULL;
    if (is_new)
        connection = connect_to(client, request);
    list_append(&client->under_way, &connection->link);
    connection->done = done;
    connection->context = context;
    if (is_new && connection->failure.reason != NULL) {
        fail_soon(connection, connection->failure.failure, connection->failure.reason);
        return connection;
    }
    connection->sent = 0;
    connection->hangs_up = request->hangs_up;
    connection->failure = (struct outbound_answer){OUTBOUND_TIMED_OUT, "no answer came in time"};
    response_reader_start(&connection->reader, text_is(request->request->method, "HEAD"),
                          request->max_body > 0 ? request->max_body : HTTP_MAX_BODY);
    write_request(&connection->output, request->request,
                  strstr(request->origin, "://") + strlen("://"));
    evtimer_add(connection->timeout,
                (&(struct timeval){request->timeout_ms / 1000, request->timeout_ms % 1000 * 1000}));
    send_more(connection);
    return connection;
}

static void cancel(struct outbound *outbound UNUSED, void *handle)
{
    destroy(handle);
}

void client_open(struct client *client, struct event_base *base)
{
    *client = (struct client){{send_request, cancel}, base};
}

void client_close(struct client *client)
{
    LIST_EACH (struct client_connection, connection, &client->under_way)
        destroy(connection);
    LIST_EACH (struct client_connection, connection, &client->idle)
        destroy(connection);
}
