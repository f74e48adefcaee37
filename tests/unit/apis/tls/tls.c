#include "core/handshake.h"
#include "support/bench.h"

struct shaker {
    struct peer peer;
    bool asked, answered;
};

static void on_ask_body(struct peer *peer)
{
    CONTAINER(peer, struct shaker, peer)->asked = true;
}

static void on_reply(struct peer *peer, UNUSED const struct http_response *response,
                     UNUSED enum delivery delivery, UNUSED bool streaming)
{
    CONTAINER(peer, struct shaker, peer)->answered = true;
}

static struct http_request hello(void)
{
    struct http_request request = {.method = HANDSHAKE_METHOD};
    http_set_target(&request, "a.test");
    return request;
}

static void begin(struct bench *bench, struct shaker *shaker)
{
    struct http_request request = hello();
    *shaker = (struct shaker){{.reply = on_reply, .ask_body = on_ask_body}};
    engine_submit(bench->simulator.engine, &request, &shaker->peer);
}

static void end(struct bench *bench, struct shaker *shaker, struct handshake_report report)
{
    engine_supply_body(bench->simulator.engine, &shaker->peer, &report, sizeof(report));
}

TEST(the_journal_tells_how_a_handshake_ended)
{
    static const struct {
        struct handshake_report report;
        const char *line;
    } cases[] = {
        {{true, true, {ISSUER_SECOND}},
         "[{call: tls.handshake, object: a.test, status: 200, error: null,"
         " detail: {issuer: second, leaf: valid}}]"},
        {{false, true, {.leaf = LEAF_EXPIRED}, 45},
         "[{status: 495, error: certificate_expired, detail: {leaf: expired}}]"},
        {{.alert = 200}, "[{status: 495, error: other_alert}]"},
        {{.failure = "wrong version number"},
         "[{status: 400, error: broken, detail: {reason: wrong version number, leaf: null}}]"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct bench *bench = bench_start("");
        struct shaker shaker;
        begin(bench, &shaker);
        CHECK(shaker.asked && !shaker.answered);
        end(bench, &shaker, cases[i].report);
        CHECK(shaker.answered);
        CHECK_FITS(bench_journal(bench), cases[i].line);
    }
}

TEST(only_a_glob_that_names_tls_asks_for_handshakes)
{
    static const struct {
        const char *scenario;
        bool named;
    } cases[] = {
        {"", false},
        {"tls: {leaf: expired}", false},
        {"faults: [{match: '*', reply: {error: ServiceUnavailable}}]", false},
        {"faults: [{match: '*', except: tls.*, hold: 1s}]", true},
        {"faults: [{match: TLS.Handshake, hold: 1s}]", true},
        {"faults: [{match: osb.bind, hold: {until: tls.handshake}}]", true},
        {"expect: [{match: [osb.bind, tls.*]}]", true},
    };
    struct http_request request = hello();
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s", cases[i].scenario);
        const struct scenario *scenario =
            &bench_start(cases[i].scenario)->simulator.engine->scenario;
        CHECK_INT(services_route(&scenario->services, &request)->named, cases[i].named);
    }
    struct bench *bench = bench_start("");
    for (int valid = 0; valid <= 1; valid++) {
        bench_send(bench, "POST", "/_raceway/faults", NULL,
                   test_text("{match: tls.handshake, hold: %s}", valid ? "1s" : "long"));
        CHECK_INT(services_route(&bench->simulator.engine->scenario.services, &request)->named,
                  valid);
    }
    http_request_free(&request);
}

TEST(a_wildcard_leaves_handshakes_alone)
{
    struct bench *bench = bench_start("faults: [{match: '*', cut: before, optional: true}]\n"
                                      "expect: [{match: '*', total: 0}, {match: tls.*, total: 1}]");
    struct shaker shaker;
    begin(bench, &shaker);
    if (CHECK(shaker.asked))
        end(bench, &shaker, (struct handshake_report){.established = true});
    CHECK_FITS(bench_verdict(bench), "{passed: true, faults: [{fired: 0}]}");
}

TEST(holds_come_before_and_after_the_client_s_verdict)
{
    struct bench *bench = bench_start("faults:\n- {match: tls.handshake, hold: 1s}\n"
                                      "- {match: tls.handshake, hold: {at: after, for: 1s}}");
    struct shaker shaker;
    begin(bench, &shaker);
    CHECK(!shaker.asked);
    bench_wait(bench, 1000);
    if (CHECK(shaker.asked))
        end(bench, &shaker, (struct handshake_report){.established = true});
    CHECK(!shaker.answered);
    bench_wait(bench, 1000);
    CHECK(shaker.answered);
}

TEST(a_client_may_leave_at_any_point)
{
    struct bench *bench = bench_start("faults: [{match: tls.handshake, hold: 1s}]");
    struct shaker held, asked, last;
    begin(bench, &held);
    begin(bench, &asked);
    engine_drop_peer(bench->simulator.engine, &held.peer);
    engine_drop_peer(bench->simulator.engine, &asked.peer);
    bench_wait(bench, 1000);
    CHECK(!held.asked);
    CHECK_FITS(bench_journal(bench),
               "[{status: 499, error: abandoned}, {status: 499, fault: fault-1}]");

    bench_wait(bench, 1000);
    begin(bench, &last);
    bench_stop(bench);
    CHECK(last.answered);
}
