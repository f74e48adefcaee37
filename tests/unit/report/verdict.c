#include "report/verdict.h"
#include "support/toy.h"

static const char *verdict_after(const char *scenario, const char *const *steps)
{
    struct harness *harness = toy_start(scenario);
    toy_play(harness, steps);
    struct buffer text = {0};
    verdict_write(harness_verdict(harness), &text);
    test_defer(free, text.data);
    return text.data;
}

TEST(a_fired_rule_names_its_calls)
{
    CHECK_CONTAINS(verdict_after("faults: [{name: late, match: toy.create, lag: {calls: 1}}]",
                                 WORDS("POST /a", "GET /a")),
                   "raceway: fault late (lag) fired 1 time\n"
                   "raceway:   toy.get on a -> 404 Missing\n"
                   "raceway: 2 calls, seed 0, fingerprint ");
}

TEST(a_rule_that_never_fired_names_the_closest_calls)
{
    static const char *const cases[][2] = {
        {"match: toy.peek, cut: after",
         "never fired\nraceway:   the client never called toy.peek\n"},
        {"match: toy.get, object: c, cut: after",
         "closest: toy.get on b was sent, but the rule asks for the object c"},
        {"match: toy.get, caller: bob, cut: after",
         "sent by someone, but the rule asks for the caller bob"},
        {"match: toy.get, effect: write, cut: after", "is a read, but the rule asks for a write"},
        {"match: toy.create, duplicate: true, cut: after", "toy.create on a is not a duplicate"},
        {"match: '*', object: a, where: {v: 1}, cut: after",
         "never fired\nraceway:   closest: toy.create on a differs from `where` at v\nraceway: 2 "
         "calls"},
        {"match: toy.get, skip: 1, cut: after", "toy.get on b was let through because of `skip`"},
        {"match: toy.get, lag: 1s", "toy.get on b changed nothing"},
        {"match: toy.create, lag: 1s",
         "toy.create on a was hidden by the lag, but no call that can be stale read it"},
        {"match: toy.get, settle: 1s", "toy.get on b started no background work"},
        {"match: toy.get, interleave: {call: toy.create, with: {name: a}}",
         "the interleaved toy.create got 409 Exists"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *text =
            verdict_after(test_text("faults: [{%s}]", cases[i][0]), WORDS("POST /a", "GET /b"));
        CHECK_CONTAINS(text, "FAILED: fault fault-1");
        CHECK_CONTAINS(text, cases[i][1]);
    }
}

TEST(names_from_clients_stay_text)
{
    const char *text = verdict_after("faults: [{match: toy.get, times: always, cut: before}]",
                                     WORDS("GET /a\x1b[2J\nb", "GET /\xff"));
    CHECK_CONTAINS(text, "toy.get on a\\x1b[2J\\x0ab (connection reset)");
    CHECK_CONTAINS(text, "toy.get on %FF");
}

TEST(what_where_compares_with_is_not_published)
{
    const char *text = verdict_after("expect: [{match: toy.get, total: 1, where: {password: "
                                     "hunter2}, after: {Where: {key: hunter2}}}]",
                                     WORDS("POST /a"));
    CHECK_CONTAINS(text, "FAILED: expectation at line 1: {match: toy.get");
    CHECK(strstr(text, "hunter2") == NULL);
}

TEST(a_run_with_no_fault_prints_no_fingerprint)
{
    CHECK_TEXT(verdict_after("{}", WORDS("GET /a")), "raceway: 1 call, seed 0, no fault fired\n");
}

#define READ_AFTER_WRITE                                                                           \
    "faults: [{name: r, match: toy.get, hold: {until: {match: toy.create, object: a, at: "         \
    "after}}}]"

TEST(a_held_call_says_what_it_waits_for_and_whether_that_has_happened)
{
    CHECK_CONTAINS(verdict_after(READ_AFTER_WRITE, WORDS("POST /a", "GET /b -> held")),
                   "toy.get on b was still held by rule r, waiting for toy.create on a to be "
                   "answered\nraceway:   that call had already happened before the wait began; add "
                   "`past: true`");
    CHECK_CONTAINS(verdict_after(READ_AFTER_WRITE, WORDS("POST /c", "GET /b -> held")),
                   "to be answered\nraceway:   no such call came");
    CHECK_CONTAINS(verdict_after(READ_AFTER_WRITE, WORDS("POST /a", "GET /b", "wait 300000")),
                   "its limit ran out 1 time, waiting for toy.create on a to be answered\n"
                   "raceway:   that call had already happened");
    CHECK_CONTAINS(
        verdict_after("faults: [{match: toy.get, hold: {until: {signal: go}}}]", WORDS("GET /b")),
        "waiting for the signal go\nraceway: 0 calls");
}

TEST(the_calls_that_were_held_at_the_end_stay_in_the_verdict)
{
    struct harness *harness = toy_start(READ_AFTER_WRITE);
    toy_play(harness, WORDS("POST /a", "GET /b -> held"));
    engine_conclude(harness->simulator.engine);
    CHECK_FITS(harness_verdict(harness),
               "{parked: 0, released_at_end: 1, held: [{call: toy.get, object: b, actions:"
               " [{until_ms: null}], waiting: {rule: r, already_happened: true}}]}");
}

static const char *fingerprint_after(const char *const *steps, int status, bool timed_out)
{
    struct harness *harness = toy_start(READ_AFTER_WRITE "\nexpect: [{match: toy.list, count: 0}]");
    toy_play(harness, steps);
    engine_conclude(harness->simulator.engine);
    json_t *verdict = harness_verdict(harness);
    verdict_add_command(verdict, status, timed_out);
    return value_text(verdict, "fingerprint");
}

TEST(runs_that_end_differently_have_different_fingerprints)
{
    const char *const *in_order = WORDS("GET /b", "POST /a"), *const *stuck =
                                                                  WORDS("POST /a", "GET /b");
    const char *fingerprints[] = {
        fingerprint_after(in_order, 0, false),
        fingerprint_after(in_order, 1, false),
        fingerprint_after(in_order, 1, true),
        fingerprint_after(stuck, 1, false),
        fingerprint_after(stuck, 0, false),
        fingerprint_after(WORDS("GET /b", "POST /a", "GET /"), 0, false),
        fingerprint_after(WORDS("POST /a", "GET /b", "wait 300000"), 0, false),
    };
    for (size_t i = 0; i < COUNT(fingerprints); i++)
        for (size_t j = 0; j < i; j++)
            check_that(HERE, strcmp(fingerprints[i], fingerprints[j]) != 0, "%zu equals %zu", i, j);
    CHECK_TEXT(fingerprint_after(WORDS("GET /b", "POST /c", "POST /a"), 1, false), fingerprints[1]);
}
