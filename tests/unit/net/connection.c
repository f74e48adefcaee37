/* Connections over socket pairs, with limits small enough to reach and a clock moved by hand. */
#include "net/connection.h"

#include <errno.h>
#include <unistd.h>

#include "support/k8s.h"

#define HEALTH "GET /_raceway/health HTTP/1.1\r\nHost: localhost\r\n\r\n"
#define WATCH "GET " K8S_MAPS "?watch=1 HTTP/1.1\r\nHost: localhost\r\n\r\n"
#define HELD "GET /version HTTP/1.1\r\nHost: localhost\r\n\r\n"
#define CLOSED "[closed]"

enum {
    SECOND_US = 1000000,
    MINUTE_US = 60 * SECOND_US,
};

struct site {
    struct server server;
    struct harness *harness;
};

static void close_site(void *value)
{
    struct site *site = value;
    server_close(&site->server);
    authority_free(site->server.authority);
    event_base_free(site->server.base);
    free(site);
}

static struct site *open_site(void)
{
    struct site *site = NEW(struct site);
    site->harness = harness_start("faults: [{match: k8s.version*, times: always, hold: 1000h}]");
    site->server = (struct server){event_base_new(), &site->harness->simulator, authority_new()};
    CHECK(server_listen(&site->server, "127.0.0.1", 0) == NULL);
    test_defer(close_site, site);
    return site;
}

static void settle(struct site *site)
{
    server_end_turn(&site->server);
    event_base_loop(site->server.base, EVLOOP_NONBLOCK);
}

static void pass_time(struct site *site, int64_t microseconds)
{
    site->server.epoch_offset_us += microseconds;
    server_begin_turn(&site->server);
    connections_expire(&site->server);
    settle(site);
}

static void say(struct site *site, int client, const char *text)
{
    for (size_t left = strlen(text); left > 0; settle(site)) {
        ssize_t sent = send(client, text, left, MSG_NOSIGNAL);
        if (sent < 0 && errno != EAGAIN)
            return;
        text += sent > 0 ? sent : 0;
        left -= sent > 0 ? (size_t)sent : 0;
    }
}

static void close_client(void *socket)
{
    close(*(int *)socket);
    free(socket);
}

static int dial(struct site *site, const char *text)
{
    int *ends = xcalloc(2, sizeof(int));
    CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &(int){32 << 10}, sizeof(int));
    test_defer(close_client, ends);
    connection_open(&site->server, ends[1]);
    say(site, ends[0], text);
    return ends[0];
}

static void hang_up(struct site *site, int client)
{
    shutdown(client, SHUT_RDWR);
    settle(site);
}

/* All that the server has to say for now, and CLOSED if that is the end. */
static const char *hear(struct site *site, int client)
{
    struct buffer heard = {0};
    char data[64 << 10];
    ssize_t length;
    while (settle(site), (length = recv(client, data, sizeof(data), 0)) > 0)
        buffer_append(&heard, data, (size_t)length);
    if (length == 0 || errno != EAGAIN)
        buffer_add(&heard, CLOSED);
    char *text = buffer_take(&heard);
    test_defer(free, text);
    return text;
}

static void store_map(struct site *site, int number, int size)
{
    k8s_must(site->harness, "POST " K8S_MAPS,
             test_text("{metadata: {name: m%d}, data: {a: x%0*d}}", number, size, 0));
    settle(site);
}

TEST(a_request_has_five_minutes_however_it_trickles)
{
    static const struct {
        const char *start, *drop, *end;
    } rows[] = {
        {"G", "E", "408 Request Timeout"},
        {"GET / HTTP/1.1\r\nHost: localhost\r\nA: ", "a", "408 Request Timeout"},
        {"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n", "a",
         "408 Request Timeout"},
        {"\x16\x03\x01\x01\x01", "\x01", CLOSED},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("row %zu", i);
        struct site *site = open_site();
        int client = dial(site, rows[i].start);
        pass_time(site, 3 * MINUTE_US);
        say(site, client, rows[i].drop);
        CHECK_TEXT(hear(site, client), "");
        pass_time(site, 3 * MINUTE_US);
        CHECK_CONTAINS(hear(site, client), rows[i].end);
        pass_time(site, 6 * MINUTE_US);
        CHECK_INT(site->server.connections.count, 0);
    }
}

TEST(each_request_has_its_own_time)
{
    struct site *site = open_site();
    int client = dial(site, "GET /_raceway/health");
    for (int i = 0; i < 3; i++) {
        pass_time(site, 3 * MINUTE_US);
        say(site, client, " HTTP/1.1\r\nHost: localhost\r\n\r\nGET /_raceway/health");
        CHECK_CONTAINS(hear(site, client), "200 OK");
    }
}

TEST(only_idle_and_deaf_clients_are_let_go_after_twelve_hours)
{
    struct site *site = open_site();
    store_map(site, 0, 500000);
    int watcher = dial(site, WATCH), held = dial(site, HELD), idle = dial(site, HEALTH);
    int silent = dial(site, ""),
        deaf = dial(site, "GET " K8S_MAPS " HTTP/1.1\r\nHost: localhost\r\n\r\n");
    hear(site, watcher);
    hear(site, idle);
    pass_time(site, 11LL * 60 * MINUTE_US);
    CHECK_INT(site->server.connections.count, 5);
    pass_time(site, 2LL * 60 * MINUTE_US);
    CHECK_TEXT(hear(site, idle), CLOSED);
    CHECK_TEXT(hear(site, silent), CLOSED);
    CHECK_CONTAINS(hear(site, deaf), CLOSED);
    CHECK_TEXT(hear(site, held), "");
    store_map(site, 1, 1);
    CHECK_CONTAINS(hear(site, watcher), "\"m1\"");
}

TEST(a_connection_beyond_the_limit_is_refused_in_its_api_s_format)
{
    static const char *const rows[][2] = {
        {"GET /api HTTP/1.1\r\nHost: localhost\r\n\r\n", "\"reason\":\"ServiceUnavailable\""},
        {"GET /v2/catalog HTTP/1.1\r\nHost: localhost\r\n\r\n", "\"error\":\"ServiceUnavailable\""},
        {"POST /?Action=A HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1\r\n\r\na",
         "<Code>ServiceUnavailable<"},
        {"PUT /_raceway/scenario HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}",
         "{\"error\":"},
        {"CONNECT sts.amazonaws.com:443 HTTP/1.1\r\nHost: localhost\r\n\r\n", "text/plain"},
    };
    struct site *site = open_site();
    site->server.usage.limits.connections = 1;
    int first = dial(site, "");
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i][0]);
        const char *heard = hear(site, dial(site, rows[i][0]));
        CHECK_CONTAINS(heard, "HTTP/1.1 503");
        CHECK_CONTAINS(heard, "too many open connections");
        CHECK_CONTAINS(heard, rows[i][1]);
        CHECK_CONTAINS(heard, CLOSED);
    }
    CHECK_CONTAINS(hear(site, dial(site, HEALTH)), "200 OK");

    dial(site, "");
    pass_time(site, 6 * SECOND_US);
    CHECK_INT(site->server.connections.count, 1);
    int patient = dial(site, "");
    hang_up(site, first);
    say(site, patient, "GET /api HTTP/1.1\r\nHost: localhost\r\n\r\n");
    CHECK_CONTAINS(hear(site, patient), "200 OK");
    CHECK_INT(site->server.usage.excess, 0);
}

TEST(large_requests_share_one_limit_and_small_ones_pass)
{
    struct site *site = open_site();
    site->server.usage.limits.input_bytes = 150000;
    const char *start = test_text(
        "POST " K8S_MAPS " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100029\r\n\r\n%100000s",
        "");
    int first = dial(site, start);
    const char *heard = hear(site, dial(site, start));
    CHECK_CONTAINS(heard, "too many large requests at once\",\"reason\":\"ServiceUnavailable\"");
    CHECK_CONTAINS(
        hear(site, dial(site, test_text("GET / HTTP/1.1\r\nHost: localhost\r\nA: %060000d", 0))),
        " 503 ");
    CHECK_TEXT(hear(site, dial(site, test_text(HELD "%s", start))), CLOSED);
    int small = dial(site, "GET /api HTTP/1.1\r\nHost: localhost\r\n");
    say(site, small, "\r\n");
    CHECK_CONTAINS(hear(site, small), "200 OK");

    say(site, first, "{\"metadata\": {\"name\": \"big\"}}");
    CHECK_CONTAINS(hear(site, first), "201 Created");
    CHECK_TEXT(hear(site, dial(site, start)), "");
    connections_close(&site->server);
    CHECK_INT(site->server.usage.input_bytes, 0);
}

TEST(the_watcher_that_is_furthest_behind_is_reset_first)
{
    struct site *site = open_site();
    site->server.usage.limits.backlog = 1000000;
    int deaf = dial(site, WATCH), slow = dial(site, WATCH), quick = dial(site, WATCH);
    for (int i = 0; i < 9; i++) {
        store_map(site, i, 100000);
        CHECK_CONTAINS(hear(site, quick), test_text("\"m%d\"", i));
        if (i == 3)
            hear(site, slow);
    }
    CHECK_CONTAINS(hear(site, deaf), CLOSED);
    const char *caught_up = hear(site, slow);
    CHECK(strstr(caught_up, "\"m8\"") != NULL && strstr(caught_up, CLOSED) == NULL);
    CHECK_INT(site->server.usage.backlog, 0);
}

TEST(one_answer_may_be_larger_than_the_limit_but_not_many)
{
    struct site *site = open_site();
    site->server.usage.limits.backlog = 100000;
    store_map(site, 0, 500000);
    const char *list = "GET " K8S_MAPS " HTTP/1.1\r\nHost: localhost\r\n\r\n";
    int reader = dial(site, list);
    CHECK_CONTAINS(hear(site, dial(site, HEALTH)), "200 OK");
    CHECK(strlen(hear(site, reader)) > 500000);
    for (int i = 0; i < 10; i++)
        dial(site, list);
    CHECK_INT(site->server.connections.count, 4);
}
