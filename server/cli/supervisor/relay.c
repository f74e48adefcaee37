#include "cli/supervisor/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <unistd.h>

enum {
    PIECES_A_TURN = 16,
    /* A process that has left the group could write for ever. */
    MAX_LAST_PIECES = 512,
    /* The stream may be a file, which the event loop cannot watch. */
    RETRY_MICROSECONDS = 2000,
};

static bool has_room(const struct relay *relay)
{
    return poll(&(struct pollfd){.fd = relay->stream, .events = POLLOUT}, 1, 0) != 0;
}

/* A piece is no larger than a pipe with any room takes at once. False if there was none. */
static bool pass_piece(struct relay *relay)
{
    char data[PIPE_BUF];
    ssize_t length = read(relay->pipe[0], data, sizeof(data)), written = 0;
    if (length <= 0)
        return false;
    output_search_feed(relay->search, data, (size_t)length);
    for (ssize_t done = 0; done < length && written >= 0; done += written)
        written = write(relay->stream, data + done, (size_t)(length - done));
    if (written < 0 && errno == EPIPE) {
        /* The reader has gone, and the command is to find that out as it would have. */
        event_del(relay->readable);
        close(relay->pipe[0]);
        relay->pipe[0] = -1;
    }
    return relay->pipe[0] >= 0;
}

static void on_turn(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    struct relay *relay = context;
    for (int pieces = 0; pieces < PIECES_A_TURN; pieces++) {
        if (!has_room(relay)) {
            evtimer_add(relay->retry, &(struct timeval){.tv_usec = RETRY_MICROSECONDS});
            return;
        }
        if (!pass_piece(relay))
            break;
    }
    if (relay->pipe[0] >= 0)
        event_add(relay->readable, NULL);
}

bool relay_open(struct relay *relay, struct event_base *base, int stream,
                struct output_search *search)
{
    *relay = (struct relay){.search = search, .stream = stream};
    if (pipe2(relay->pipe, O_CLOEXEC) != 0)
        return false;
    evutil_make_socket_nonblocking(relay->pipe[0]);
    relay->readable = allocated(event_new(base, relay->pipe[0], EV_READ, on_turn, relay));
    relay->retry = allocated(evtimer_new(base, on_turn, relay));
    event_add(relay->readable, NULL);
    return true;
}

void relay_attach(const struct relay *relay)
{
    if (relay->readable != NULL)
        dup2(relay->pipe[1], relay->stream);
}

void relay_close(struct relay *relay)
{
    if (relay->readable == NULL)
        return;
    for (int pieces = 0; pieces < MAX_LAST_PIECES && pass_piece(relay);)
        pieces++;
    event_free(relay->readable);
    event_free(relay->retry);
    if (relay->pipe[0] >= 0)
        close(relay->pipe[0]);
    close(relay->pipe[1]);
}
