#include "line.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

void soak_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "soak: %s\n", message);
    _exit(EXIT_FAILURE);
}

static int on_body(llhttp_t *parser, const char *data, size_t length)
{
    struct line *line = parser->data;
    buffer_append(&line->body, data, length);
    if (line->on_body != NULL)
        line->on_body(line);
    return 0;
}

static int on_message_complete(llhttp_t *parser UNUSED)
{
    return HPE_PAUSED;
}

static const llhttp_settings_t settings = {.on_body = on_body,
                                           .on_message_complete = on_message_complete};

static void finish(struct line *line, int status)
{
    line->waiting = false;
    line->on_answer(line, status);
}

static void hang_up(struct line *line)
{
    if (line->readable == NULL)
        return;
    int socket = event_get_fd(line->readable);
    event_free(line->readable);
    line->readable = NULL;
    /* A reset leaves nothing in TIME_WAIT, where so many connections would use up the ports. */
    setsockopt(socket, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
               sizeof(struct linger));
    close(socket);
}

static void on_readable(evutil_socket_t socket, short events UNUSED, void *context)
{
    struct line *line = context;
    char data[64 << 10];
    ssize_t length = recv(socket, data, sizeof(data), 0);
    if (length <= 0) {
        hang_up(line);
        if (line->waiting)
            finish(line, 0);
        return;
    }
    llhttp_errno_t error = llhttp_execute(&line->parser, data, (size_t)length);
    if (!line->waiting || (error != HPE_OK && error != HPE_PAUSED) ||
        (error == HPE_PAUSED && llhttp_get_error_pos(&line->parser) != data + length))
        soak_fail("the server said this out of turn: %.*s", (int)length, data);
    if (error == HPE_PAUSED)
        finish(line, line->parser.status_code);
}

/* On loopback, connecting and sending seldom wait, so the socket may as well block. */
static void dial(struct line *line)
{
    const struct site *site = line->site;
    int client = socket(AF_INET, SOCK_STREAM, 0);
    if (client < 0 ||
        connect(client, (const struct sockaddr *)&site->address, sizeof(site->address)) != 0)
        soak_fail("cannot connect: %s", strerror(errno));
    line->readable =
        allocated(event_new(site->base, client, EV_READ | EV_PERSIST, on_readable, line));
    event_add(line->readable, NULL);
}

void line_send(struct line *line, const char *start, const char *headers, const char *body)
{
    if (line->readable == NULL)
        dial(line);
    line->waiting = true;
    buffer_truncate(&line->body, 0);
    llhttp_init(&line->parser, HTTP_RESPONSE, &settings);
    line->parser.data = line;
    char *request = xasprintf("%s HTTP/1.1\r\nHost: localhost\r\n%sContent-Length: %zu\r\n\r\n%s",
                              start, headers, strlen(body), body);
    /* A failure shows as the end of the connection. */
    send(event_get_fd(line->readable), request, strlen(request), MSG_NOSIGNAL);
    free(request);
}

void line_free(struct line *line)
{
    hang_up(line);
    buffer_free(&line->body);
}
