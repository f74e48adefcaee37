#include "net/client.h"

#include <event2/listener.h>
#include <unistd.h>

#include "base/text.h"
#include "net/client_socket.h"
#include "net/response_reader.h"
#include "support/test.h"

#define OK "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"

/* A client, and a server that gives one answer to each request. */
struct pair {
    struct event_base *base;
    struct client client;
    struct evconnlistener *listener;
    const char *origin, *reply;
    bool closes, hangs_up, answered;
    int connections;
    struct buffer heard;
    struct outbound_answer answer;
};

static void on_request(evutil_socket_t socket, short events UNUSED, void *context)
{
    struct pair *pair = context;
    char data[4096];
    ssize_t length = read(socket, data, sizeof(data));
    if (length > 0) {
        buffer_append(&pair->heard, data, (size_t)length);
        CHECK(write(socket, pair->reply, strlen(pair->reply)) >= 0);
    }
    if (length <= 0 || pair->closes)
        shutdown(socket, SHUT_RDWR);
    else
        event_base_once(pair->base, socket, EV_READ, on_request, pair, NULL);
}

static void close_socket(void *socket)
{
    close(*(int *)socket);
    free(socket);
}

static void on_accept(struct evconnlistener *listener UNUSED, evutil_socket_t socket,
                      struct sockaddr *address UNUSED, int size UNUSED, void *context)
{
    struct pair *pair = context;
    int *kept = NEW(int);
    *kept = socket;
    test_defer(close_socket, kept);
    pair->connections++;
    event_base_once(pair->base, socket, EV_READ, on_request, pair, NULL);
}

static void free_pair(void *value)
{
    struct pair *pair = value;
    client_close(&pair->client);
    evconnlistener_free(pair->listener);
    event_base_free(pair->base);
    buffer_free(&pair->heard);
    http_response_free(&pair->answer.response);
    free(pair);
}

static struct pair *new_pair(const char *reply, bool closes)
{
    struct pair *pair = NEW(struct pair);
    *pair = (struct pair){event_base_new(), .reply = reply, .closes = closes};
    client_open(&pair->client, pair->base);
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    pair->listener = evconnlistener_new_bind(pair->base, on_accept, pair, LEV_OPT_CLOSE_ON_FREE, -1,
                                             (struct sockaddr *)&address, (int)size);
    getsockname(evconnlistener_get_fd(pair->listener), (struct sockaddr *)&address, &size);
    pair->origin = test_text("http://127.0.0.1:%d", ntohs(address.sin_port));
    test_defer(free_pair, pair);
    return pair;
}

static void on_answer(void *context, struct outbound_answer *answer)
{
    struct pair *pair = context;
    http_response_free(&pair->answer.response);
    pair->answer = *answer;
    answer->response = (struct http_response){0};
    pair->answered = true;
}

static enum outbound_failure ask(struct pair *pair, const char *method, int64_t timeout_ms)
{
    struct http_request request = {.method = method};
    http_set_target(&request, "/a b?c=d");
    http_add_request_header(&request, "Transfer-Encoding", "chunked");
    http_add_request_header(&request, "X-Name", "one\r\nX-Other: two");
    pair->answered = false;
    pair->client.outbound.send(&pair->client.outbound,
                               &(struct outbound_request){pair->origin, &request, NULL, timeout_ms,
                                                          .hangs_up = pair->hangs_up},
                               on_answer, pair);
    http_request_free(&request);
    CHECK(!pair->answered);
    while (!pair->answered)
        event_base_loop(pair->base, EVLOOP_ONCE);
    CHECK_INT(pair->client.under_way.count, 0);
    return pair->answer.failure;
}

TEST(a_request_is_framed_anew_and_its_text_stays_text)
{
    struct pair *pair = new_pair(OK, false);
    CHECK_INT(ask(pair, "POST", 60000), OUTBOUND_ANSWERED);
    CHECK_TEXT(buffer_text(&pair->heard),
               test_text("POST /a%%20b?c=d HTTP/1.1\r\nHost: %s\r\nX-Name: one\r\n"
                         "Content-Length: 0\r\n\r\n",
                         text_after(pair->origin, "http://")));
    CHECK_TEXT(buffer_text(&pair->answer.response.body), "ok");
}

/* The silent server closes only when it has seen the hang-up. */
TEST(a_request_that_hangs_up_ends_when_the_server_is_done_and_has_no_answer)
{
    static const char *const replies[] = {OK, ""};
    for (size_t i = 0; i < COUNT(replies); i++) {
        struct pair *pair = new_pair(replies[i], false);
        pair->hangs_up = true;
        CHECK_INT(ask(pair, "PUT", INT32_MAX), OUTBOUND_CLOSED);
        CHECK(text_after(buffer_text(&pair->heard), "PUT ") != NULL);
        CHECK_INT(pair->answer.response.status, 0);
        CHECK_INT(pair->client.idle.count, 0);
    }
}

TEST(each_way_to_fail_has_its_name_and_no_request_is_sent_twice)
{
    static const struct {
        const char *reply;
        enum outbound_failure failure;
    } cases[] = {
        {"", OUTBOUND_CLOSED},
        {"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", OUTBOUND_CLOSED},
        {"SSH-2.0\r\n", OUTBOUND_GARBLED},
        {"HTTP/1.1 101 Switching\r\n\r\n", OUTBOUND_GARBLED},
        {"HTTP/1.0 200 OK\r\n\r\nuntil the end", OUTBOUND_ANSWERED},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s", cases[i].reply);
        struct pair *pair = new_pair(cases[i].reply, true);
        CHECK_INT(ask(pair, "GET", 60000), cases[i].failure);
        CHECK_INT(pair->connections, 1);
    }
    CHECK_INT(ask(new_pair("", false), "GET", 1), OUTBOUND_TIMED_OUT);
    struct pair *deaf = new_pair("", false);
    evconnlistener_disable(deaf->listener);
    shutdown(evconnlistener_get_fd(deaf->listener), SHUT_RDWR);
    CHECK_INT(ask(deaf, "GET", 60000), OUTBOUND_UNREACHABLE);
    CHECK_TEXT(deaf->answer.reason, "connection refused");
}

static bool refuse_all(void *context UNUSED, const struct sockaddr *address UNUSED)
{
    return false;
}

TEST(only_loopback_is_an_origin_and_the_owner_may_refuse_that_too)
{
    static const char *const refused[] = {"http://192.0.2.1",
                                          "http://localhost.example.test",
                                          "ftp://localhost",
                                          "http://127.0.0.1@example.test",
                                          "http://0.0.0.0",
                                          "http://[::]",
                                          ""};
    struct origin origin;
    for (size_t i = 0; i < COUNT(refused); i++)
        CHECK(!origin_parse(refused[i], &origin));
    CHECK(origin_parse("https://[::1]", &origin) && origin.host.port == 443);
    struct pair *pair = new_pair(OK, false);
    pair->client.may_connect = refuse_all;
    CHECK_INT(ask(pair, "GET", 60000), OUTBOUND_NOT_SENT);
    CHECK_INT(pair->connections, 0);
}

TEST(how_an_answer_is_split_changes_nothing)
{
    static const struct {
        const char *bytes, *read;
        bool head;
    } cases[] = {
        {"HTTP/1.1 100 Continue\r\nA: b\r\n\r\n" OK, "200 [] ok"},
        {"HTTP/1.1 201 C\r\nTransfer-Encoding: chunked\r\nEmpty:\r\nA: "
         "b\r\n\r\n1\r\no\r\n1\r\nk\r\n0\r\n\r\n",
         "201 [Empty: \r\nA: b\r\n] ok"},
        {"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\n", "200 [Content-Length: 7\r\n] ", true},
        {"HTTP/1.1 204 N\r\n\r\n", "204 [] "},
    };
    for (uint64_t seed = 0; seed < 200; seed++) {
        const char *bytes = cases[seed % COUNT(cases)].bytes;
        struct response_reader reader;
        response_reader_start(&reader, cases[seed % COUNT(cases)].head, HTTP_MAX_BODY);
        uint64_t state = seed;
        for (size_t length; *bytes != '\0'; bytes += length) {
            length = 1 + test_random(&state, strlen(bytes));
            response_reader_feed(&reader, bytes, length);
        }
        const struct http_response *response = &reader.response;
        CHECK(reader.state == RESPONSE_COMPLETE && reader.keep_alive);
        CHECK_TEXT(test_text("%d [%s] %s", response->status, buffer_text(&response->headers),
                             buffer_text(&response->body)),
                   cases[seed % COUNT(cases)].read);
        response_reader_free(&reader);
    }
}
