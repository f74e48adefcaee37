#include "core/handshake.h"
#include "support/harness.h"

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

static void begin(struct harness *harness, struct shaker *shaker)
{
    struct http_request request = hello();
    *shaker = (struct shaker){{.reply = on_reply, .ask_body = on_ask_body}};
    engine_submit(harness->simulator.engine, &request, &shaker->peer);
}

static void end(struct harness *harness, struct shaker *shaker, struct handshake_report report)
{
    engine_supply_body(harness->simulator.engine, &shaker->peer, &report, sizeof(report));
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
        struct harness *harness = harness_start("");
        struct shaker shaker;
        begin(harness, &shaker);
        CHECK(shaker.asked && !shaker.answered);
        end(harness, &shaker, cases[i].report);
        CHECK(shaker.answered);
        CHECK_FITS(harness_journal(harness), cases[i].line);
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
            &harness_start(cases[i].scenario)->simulator.engine->scenario;
        CHECK_INT(services_route(&scenario->services, &request)->named, cases[i].named);
    }
    struct harness *harness = harness_start("");
    for (int valid = 0; valid <= 1; valid++) {
        harness_send(harness, "POST", "/_raceway/faults", NULL,
                     test_text("{match: tls.handshake, hold: %s}", valid ? "1s" : "long"));
        CHECK_INT(services_route(&harness->simulator.engine->scenario.services, &request)->named,
                  valid);
    }
    http_request_free(&request);
}

TEST(a_wildcard_leaves_handshakes_alone)
{
    struct harness *harness =
        harness_start("faults: [{match: '*', cut: before, optional: true}]\n"
                      "expect: [{match: '*', total: 0}, {match: tls.*, total: 1}]");
    struct shaker shaker;
    begin(harness, &shaker);
    if (CHECK(shaker.asked))
        end(harness, &shaker, (struct handshake_report){.established = true});
    CHECK_FITS(harness_verdict(harness), "{passed: true, faults: [{fired: 0}]}");
}

TEST(holds_come_before_and_after_the_client_s_verdict)
{
    struct harness *harness = harness_start("faults:\n- {match: tls.handshake, hold: 1s}\n"
                                            "- {match: tls.handshake, hold: {at: after, for: 1s}}");
    struct shaker shaker;
    begin(harness, &shaker);
    CHECK(!shaker.asked);
    harness_wait(harness, 1000);
    if (CHECK(shaker.asked))
        end(harness, &shaker, (struct handshake_report){.established = true});
    CHECK(!shaker.answered);
    harness_wait(harness, 1000);
    CHECK(shaker.answered);
}

TEST(a_client_may_leave_at_any_point)
{
    struct harness *harness = harness_start("faults: [{match: tls.handshake, hold: 1s}]");
    struct shaker held, asked, last;
    begin(harness, &held);
    begin(harness, &asked);
    engine_drop_peer(harness->simulator.engine, &held.peer);
    engine_drop_peer(harness->simulator.engine, &asked.peer);
    harness_wait(harness, 1000);
    CHECK(!held.asked);
    CHECK_FITS(harness_journal(harness),
               "[{status: 499, error: abandoned}, {status: 499, fault: fault-1}]");

    harness_wait(harness, 1000);
    begin(harness, &last);
    harness_stop(harness);
    CHECK(last.answered);
}
