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
        {"match: toy.peek, cut: after", "closest: toy.get is another operation"},
        {"match: toy.get, object: c, cut: after", "closest: toy.get on b does not fit `object`"},
        {"match: '*', object: a, where: {v: 1}, cut: after",
         "never fired\nraceway:   closest: toy.create on a does not fit `where`\nraceway: 2 calls"},
        {"match: toy.get, skip: 1, cut: after", "toy.get on b was passed over by `skip`"},
        {"match: toy.get, lag: 1s", "toy.get on b changed nothing"},
        {"match: toy.create, lag: 1s", "toy.create on a was made to lag, but no observer looked"},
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
