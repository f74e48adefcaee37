#include "net/server.h"

#include <errno.h>
#include <event2/listener.h>
#include <netdb.h>
#include <stdio.h>
#include <sys/param.h>
#include <time.h>

#include "net/connection.h"

static int64_t read_clock_us(clockid_t id)
{
    struct timespec now;
    clock_gettime(id, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Monotonic, so that setting the system's clock moves no window. */
static int64_t wall_us(const struct server *server)
{
    return read_clock_us(CLOCK_MONOTONIC) + server->epoch_offset_us + server->skipped_us;
}

void server_begin_turn(struct server *server)
{
    simulator_tick(server->simulator, wall_us(server));
}

void server_end_turn(struct server *server)
{
    connections_serve(server);
    int64_t due_us = clock_next_wall_us(&server->simulator->engine->scenario.world.clock);
    if (due_us == server->timer_due_us || due_us < 0)
        return;
    server->timer_due_us = due_us;
    int64_t delay_us = due_us - wall_us(server);
    if (delay_us < 0)
        delay_us = 0;
    event_base_update_cache_time(server->base);
    evtimer_add(server->timer, (&(struct timeval){delay_us / 1000000, delay_us % 1000000}));
}

static void on_turn_end(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    server_end_turn(context);
}

void server_end_turn_later(struct server *server)
{
    event_active(server->turn_end, 0, 0);
}

static void on_timer(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    struct server *server = context;
    server->timer_due_us = -1;
    server_begin_turn(server);
    server_end_turn(server);
}

/* One round a second costs less than a timer for each connection would. */
static void on_timeout_sweep(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    struct server *server = context;
    server_begin_turn(server);
    connections_expire(server);
    server_end_turn(server);
}

int64_t server_idle_us(const struct server *server)
{
    if (server->first_unserved != NULL)
        return 0;
    int64_t due_us = clock_next_wall_us(&server->simulator->engine->scenario.world.clock);
    int64_t expiry_us = connections_next_expiry_us(server);
    if (due_us < 0 || (expiry_us >= 0 && expiry_us < due_us))
        due_us = expiry_us;
    int64_t idle_us = due_us - wall_us(server);
    return due_us < 0 ? -1 : MAX(idle_us, 0);
}

void server_skip(struct server *server, int64_t skipped_us)
{
    server->skipped_us += skipped_us;
    authority_set_skipped(server->authority, server->skipped_us);
    server->simulator->engine->scenario.world.clock.skipped_us += skipped_us;
    server->timer_due_us = -1;
    on_timeout_sweep(-1, 0, server);
}

static void on_accept(struct evconnlistener *listener, evutil_socket_t socket,
                      struct sockaddr *address UNUSED, int size UNUSED, void *context)
{
    struct server *server = context;
    server_begin_turn(server);
    connection_open(server, socket);
    server_end_turn(server);
    if (server->usage.excess >= LIMITS_MAX_EXCESS)
        evconnlistener_disable(listener);
}

void server_resume_accepting(struct server *server)
{
    if (server->usage.excess < LIMITS_MAX_EXCESS)
        evconnlistener_enable(server->listener);
}

/* Out of descriptors, most likely. The socket stays readable, so without a pause this would spin.
 */
static void on_accept_error(struct evconnlistener *listener, void *context)
{
    struct server *server = context;
    evconnlistener_disable(listener);
    evtimer_add(server->accept_pause, &(struct timeval){.tv_usec = 50000});
}

static void on_accept_pause_over(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    server_resume_accepting(context);
}

static int bound_port(struct evconnlistener *listener)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address = {.v6 = {0}};
    socklen_t size = sizeof(address);
    getsockname(evconnlistener_get_fd(listener), &address.any, &size);
    return ntohs(address.any.sa_family == AF_INET ? address.v4.sin_port : address.v6.sin6_port);
}

char *server_listen(struct server *server, const char *address, int port)
{
    char service[12];
    snprintf(service, sizeof(service), "%d", port);
    const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found;
    if (getaddrinfo(address, service, &hints, &found) != 0)
        return xasprintf("cannot listen on \"%s\": it is not an IP address", address);
    server->listener =
        evconnlistener_new_bind(server->base, on_accept, server,
                                LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
                                SOMAXCONN, found->ai_addr, (int)found->ai_addrlen);
    int error = errno;
    freeaddrinfo(found);
    if (server->listener == NULL)
        return xasprintf("cannot listen on %s port %d: %s", address, port, strerror(error));

    evconnlistener_set_error_cb(server->listener, on_accept_error);
    server->port = bound_port(server->listener);
    server->timer = allocated(evtimer_new(server->base, on_timer, server));
    server->turn_end = allocated(event_new(server->base, -1, 0, on_turn_end, server));
    server->accept_pause = allocated(evtimer_new(server->base, on_accept_pause_over, server));
    server->timeout_sweep =
        allocated(event_new(server->base, -1, EV_PERSIST, on_timeout_sweep, server));
    evtimer_add(server->timeout_sweep, &(struct timeval){.tv_sec = 1});
    server->usage = usage_make();
    server->epoch_offset_us = read_clock_us(CLOCK_REALTIME) - read_clock_us(CLOCK_MONOTONIC);
    authority_set_skipped(server->authority, 0);
    server_begin_turn(server);
    return NULL;
}

void server_close(struct server *server)
{
    if (server->listener == NULL)
        return;
    connections_close(server);
    evconnlistener_free(server->listener);
    event_free(server->timer);
    event_free(server->turn_end);
    event_free(server->accept_pause);
    event_free(server->timeout_sweep);
    server->listener = NULL;
}
