#include "support/toy.h"

TEST(rules_come_and_go)
{
    toy_play(
        toy_start(""),
        WORDS(
            "POST /_raceway/faults {name: slow, match: toy.get, hold: 1h} -> 201 {names: [slow]}",
            "GET /a -> held", "DELETE /_raceway/faults/slow -> 200", "#2 -> 404", "GET /b -> 404",
            "DELETE /_raceway/faults/slow -> 404",
            "POST /_raceway/faults [{match: toy.get, cut: after}, {match: nope}] -> 400 {line: 1}",
            "POST /_raceway/faults -> 400", "GET /_raceway/verdict -> 200 {faults: []}"));
}

TEST(removing_a_rule_lifts_its_lag_and_frees_its_work)
{
    toy_play(toy_start("faults: [{name: a, match: toy.create, lag: {after: 1, calls: 9}},"
                       " {name: b, match: toy.create, settle: 1h}]"),
             WORDS("POST /x", "DELETE /_raceway/faults/a", "GET /x",
                   "GET /x -> 200 {state: starting}", "DELETE /_raceway/faults/b",
                   "GET /x -> 200 {state: ready}"));
}

TEST(a_reset_starts_the_scenario_again_and_cuts_off_who_waits)
{
    toy_play(toy_start("{given: [{call: toy.create, with: {name: a}}],"
                       " faults: [{match: toy.update, hold: 1h}, {match: toy.update, lag: 1h}]}"),
             WORDS("GET /?watch", "PUT /a -> held", "DELETE /a", "POST /b",
                   "POST /_raceway/reset -> 200", "#2 -> reset", "GET / -> 200 [a]",
                   "PUT /a -> held"));
}

TEST(a_bad_scenario_leaves_the_running_one)
{
    toy_play(
        toy_start(""),
        WORDS("POST /a", "PUT /_raceway/scenario \nfalts: [] -> 400 {line: 2}", "GET /a -> 200",
              "PUT /_raceway/scenario faults: [{match: toy.get, cut: before}] -> 200",
              "GET / -> 200 []", "GET /a -> reset", "POST /_raceway/reset", "GET /a -> reset"));
}

TEST(state_is_the_truth_whatever_lags)
{
    toy_play(toy_start("faults: [{match: '*', lag: 1h}]"),
             WORDS("POST /a", "GET /a -> 404", "GET /_raceway/state -> 200 {toy.things: {a: {}}}"));
}

TEST(only_a_manual_clock_moves)
{
    toy_play(toy_start(""), WORDS("POST /_raceway/clock advance: 1s -> 409"));
    toy_play(toy_start("{clock: manual, faults: [{match: toy.get, hold: 2s}]}"),
             WORDS("GET /a", "POST /_raceway/clock {\"advance\": \"1s\"} -> 200 {at_ms: 1000}",
                   "#1 -> held", "POST /_raceway/clock advance: 5 -> 400",
                   "POST /_raceway/clock -> 400", "POST /_raceway/clock advance: 1m", "#1 -> 404",
                   "GET /_raceway/journal -> 200 {at_ms: 2000}"));
}

TEST(the_journal_filters_and_holds_no_body)
{
    struct harness *harness =
        toy_start("faults: [{name: late, match: toy.create, lag: {calls: 1}}]");
    toy_play(harness,
             WORDS("POST /a {\"as\":\"alice\",\"password\":\"x\"}", "GET /b", "GET /a,b",
                   "GET /_raceway/journal?cal=x -> 400", "GET /_raceway/journal?after=x -> 400"));
    CHECK(strstr(answer_text(toy_send(harness, "GET /_raceway/journal")), "password") == NULL);
    CHECK_FITS(harness_journal(harness),
               "[{seq: 1, at_ms: 0, call: toy.create, object: a, caller: alice, status: 201},"
               " {seq: 2, at_ms: 0, call: toy.get, object: b, caller: someone, status: 404,"
               "  error: Missing},"
               " {seq: 3, at_ms: 0, call: toy.get, object: a, caller: someone, status: 404,"
               "  error: Missing, fault: late, objects: [a, b]}]");
    static const char *const cases[][2] = {
        {"call=*.create", "[{seq: 1}]"},     {"object=b", "[{seq: 2}, {seq: 3}]"},
        {"caller=alice", "[{seq: 1}]"},      {"fault=*", "[{seq: 3}]"},
        {"status=4*&after=2", "[{seq: 3}]"}, {"after=99", "[]"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        CHECK_FITS(
            answer_lines(toy_send(harness, test_text("GET /_raceway/journal?%s", cases[i][0]))),
            cases[i][1]);
}

TEST(unknown_paths_and_methods_are_refused)
{
    toy_play(toy_start(""), WORDS("POST /_raceway/ -> 405", "GET /_raceway/health/x -> 404",
                                  "GET /_raceway/%ff -> 404", "GET /_raceway/reset -> 405"));
}

TEST(the_page_is_guarded_like_the_rest_and_holds_no_data)
{
    struct harness *harness = toy_start("");
    toy_send(harness, "POST /some-name");
    struct answer *page = toy_send(harness, "GET /_raceway/");
    CHECK_INT(page->status, 200);
    CHECK_TEXT(answer_header(page, "Content-Security-Policy"), "frame-ancestors 'none'");
    CHECK_CONTAINS(answer_text(page), "content=\"default-src 'none';");
    CHECK(strstr(answer_text(page), "some-name") == NULL);

    static const char *const paths[] = {"/_raceway", "/_raceway/", "/_raceway/timeline"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        harness->simulator.token = NULL;
        CHECK_INT(harness_send(harness, "GET", paths[i], WORDS("Host: a.test"), NULL)->status, 403);
        CHECK_INT(harness_send(harness, "GET", paths[i], WORDS("Origin: null"), NULL)->status, 403);
        harness->simulator.token = "secret";
        struct answer *locked = harness_send(harness, "GET", paths[i], NULL, NULL);
        CHECK_INT(locked->status, 401);
        CHECK(strstr(answer_text(locked), "some-name") == NULL);
    }
}

TEST(the_page_gets_new_lines_closed_windows_and_held_calls)
{
    toy_play(toy_start("faults: [{match: toy.create, lag: 1s}, {match: toy.update, hold: 1h}]"),
             WORDS("POST /a", "GET /b", "PUT /b -> held",
                   "GET /_raceway/timeline -> 200 {lines: [{seq: 1}, {seq: 2}]}",
                   "#4 -> 200 {held: [{call: toy.update, seq: null, causes: [{rule: fault-2}]}]}",
                   "GET /_raceway/timeline?after=2 -> 200 {lines: []}", "wait 1000", "GET /c",
                   "GET /_raceway/timeline?after=2 -> 200 {lines: [{seq: 1}, {seq: 3}]}",
                   "#9 -> 200 {lines: [{actions: [{until_ms: 1000}]}, {}]}",
                   "GET /_raceway/timeline?after=3 -> 200 {lines: []}",
                   "GET /_raceway/timeline?call=x -> 400"));
}

TEST(a_held_call_keeps_its_number_when_it_gets_a_line)
{
    toy_play(toy_start("faults: [{match: toy.update, hold: 1s}]"),
             WORDS("PUT /a -> held", "GET /b",
                   "GET /_raceway/timeline -> 200 {held: [{number: 1}], lines: [{number: null}]}",
                   "wait 1000",
                   "GET /_raceway/timeline -> 200 {held: [], lines: [{}, {seq: 2, number: 1}]}"));
}

TEST(the_page_needs_no_slash_and_is_not_a_call)
{
    toy_play(toy_start(""),
             WORDS("GET /_raceway -> 200", "GET /_raceway?a=b -> 200", "POST /_raceway -> 405",
                   "GET /_raceway/verdict -> 200 {calls: 0}", "GET /_raceways",
                   "GET /_raceway/verdict -> 200 {calls: 1}"));
}

TEST(browsers_and_strangers_are_kept_out)
{
    static const struct {
        const char *token, *headers[3];
        int status;
    } cases[] = {
        {NULL, {"Host: localhost:7223"}, 200},
        {NULL, {"Host: [::1]:7223", "Origin: http://[::1]:7223"}, 200},
        {NULL, {"Host: rebound.example.test:7223"}, 403},
        {NULL, {"Host: localhost:7223", "Origin: http://localhost:3000"}, 403},
        {NULL, {"Host: localhost:7223", "Origin: null"}, 403},
        {NULL, {"Host: localhost:7223", "Sec-Fetch-Site: cross-site"}, 403},
        {"secret", {"Host: localhost:7223"}, 401},
        {"secret", {"Host: raceway", "Authorization: Bearer secreT"}, 401},
        {"secret", {"Host: raceway", "Authorization: Bearer secret"}, 200},
    };
    struct harness *harness = toy_start("");
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("case %zu", i);
        harness->simulator.token = cases[i].token;
        CHECK_INT(harness_send(harness, "POST", "/_raceway/reset", cases[i].headers, NULL)->status,
                  cases[i].status);
    }
}
