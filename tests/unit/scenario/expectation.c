#include "apis/osb/support/platform.h"
#include "support/toy.h"

static const struct {
    const char *expectation;
    const char *steps[6];
    const char *failures;
} cases[] = {
    {"match: toy.get", {"GET /a"}, "[]"},
    {"match: toy.get", {"POST /a"}, "['toy.get was never sent']"},
    {"match: toy.get, status: 200, count: {min: 1}", {"GET /a", "POST /a", "GET /a"}, "[]"},
    {"match: toy.get, status: 2xx, count: {min: 1}",
     {"POST /a", "GET /a", "GET /b"},
     "['toy.get was never answered with status 2xx for b: its last answer was 404 Missing (call "
     "3)']"},
    {"match: toy.get, count: {min: 1}", {"POST /a"}, "['toy.get was never sent']"},
    {"match: toy.create, count: {max: 1}", {"POST /a", "POST /b"}, "[]"},
    {"match: toy.create, count: 1",
     {"POST /a", "POST /a"},
     "['toy.create was sent twice for a (calls 1 and 2), but the scenario expects exactly 1']"},
    {"match: toy.get, object: [a, b, 'c*'], count: 1",
     {"GET /a"},
     "['toy.get was never sent for b']"},
    {"match: toy.get, object: cut, status: 404",
     {"GET /cut"},
     "['toy.get was never answered with status 404 for cut: its last answer was lost (call 1)']"},
    {"match: toy.get, status: 404, lost: any, total: 2", {"GET /cut", "GET /cut"}, "[]"},
    {"match: toy.get, lost: true, total: 1", {"GET /cut", "GET /cut"}, "[]"},
    {"match: toy.get, total: 1", {"GET /a,b"}, "[]"},
    {"match: toy.get, total: {max: 2}",
     {"GET /a", "GET /b", "GET /c"},
     "['toy.get was sent 3 times (calls 1, 2 and 3), but the scenario expects at most 2']"},
    {"match: toy.get, caller: bob, total: {min: 2}",
     {"GET /a {\"as\": \"bob\"}", "GET /a"},
     "['toy.get was sent once by bob (call 1), but the scenario expects at least 2']"},
    {"leftover: '*', total: {max: 1}",
     {"POST /a", "POST /b"},
     "['the client left 2 objects of the kind *, but the scenario expects at most 1']"},
    {"match: '*', error: missing, total: 0",
     {"POST /a", "GET /b"},
     "['toy.get was answered once with error missing for b (call 2), but the scenario expects no "
     "such call']"},
    {"match: '*', duplicate: true, count: 0", {"POST /a", "DELETE /a", "POST /a"}, "[]"},
    {"match: '*', duplicate: true, count: 0",
     {"POST /a", "POST /a"},
     "['toy.create was sent twice for a (calls 1 and 2)']"},
    {"match: toy.delete, after: toy.get", {"GET /b", "DELETE /a"}, "[]"},
    {"match: toy.delete, after: {match: toy.get, object: same, status: 200}",
     {"GET /a", "POST /b", "GET /b", "DELETE /a", "DELETE /b"},
     "['toy.delete was answered for a (call 4) with no earlier toy.get on the same object with "
     "status 200']"},
    {"match: toy.get, before: {match: toy.delete, object: same}",
     {"GET /a", "DELETE /a", "GET /b", "GET /a"},
     "['toy.get was answered for a (call 4) only after toy.delete on the same object (call 2)']"},
    {"leftover: 'toy.*'", {"POST /a", "DELETE /a"}, "[]"},
    {"leftover: 'toy.*', object: b",
     {"POST /a", "POST /b"},
     "['the client created b (call 2) and did not delete it']"},
    {"leftover: '*', total: 2", {"POST /a", "POST /b"}, "[]"},
    {"state: toy.things, object: a", {"POST /a"}, "[]"},
    {"state: toy.things, object: a",
     {"POST /a", "DELETE /a"},
     "['the run ended with no object of the kind toy.things named a']"},
    {"state: '*', where: {size: 1}, total: 1",
     {"POST /a", "POST /b", "PUT /b {\"size\": 1}"},
     "[]"},
    {"state: '*', checksums: {size: null}, total: 0",
     {"POST /a", "POST /b", "PUT /b {\"size\": 1}"},
     "['a exists at the end, but the scenario expects no such object']"},
    {"finding: 'toy.*', level: breach", {"POST /doomed"}, "[]"},
    {"finding: 'toy.*'", {"POST /doomed"}, "['toy.broken was reported for doomed']"},
};

TEST(expectations)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct harness *harness =
            toy_start(test_text("faults: [{match: toy.create, object: doomed, "
                                "optional: true, settle: failed}, {match: toy.get, object: cut, "
                                "optional: true, cut: after}]\n"
                                "expect: [{%s}]",
                                cases[i].expectation));
        toy_play(harness, cases[i].steps);
        CHECK_FITS(harness_verdict(harness),
                   test_text("{passed: %s, expectations: [{line: 2, failures: %s}]}",
                             strcmp(cases[i].failures, "[]") == 0 ? "true" : "false",
                             cases[i].failures));
    }
}

TEST(expectations_stay_exact_when_the_journal_overflows)
{
    struct harness *harness = toy_start("expect: [{match: toy.create, total: 1},"
                                        " {match: toy.delete, total: 100004}]");
    toy_send(harness, "POST /a");
    for (int i = 0; i < JOURNAL_MAX_LINES + 4; i++)
        harness_send(harness, "DELETE", "/b", NULL, NULL);
    CHECK_FITS(harness_verdict(harness), "{passed: true, journal_dropped: 5}");
    CHECK_JSON(answer_lines(toy_send(harness, "GET /_raceway/journal?call=toy.create")),
               "[{dropped: 5}]");
    CHECK_FITS(answer_lines(toy_send(harness, "GET /_raceway/journal?after=100004")),
               "[{seq: 100005}]");
}

TEST(a_duplicate_is_linked_to_the_call_that_it_repeats_even_if_that_is_answered_later)
{
    struct platform *platform = platform_play(
        "faults: [{match: osb.provision, hold: {until: {match: osb.provision, at: after}}}]\n"
        "expect: [{match: osb.provision, duplicate: true, count: 0}]",
        WORDS("catalog", "put db @sync -> 0", "put db @sync -> 201"));
    CHECK_FITS(harness_verdict(platform->harness),
               "{expectations: [{calls: [2, 3],"
               " failures: ['osb.provision was sent twice for instance db (calls 2 and 3)']}]}");
    CHECK_FITS(harness_journal(platform->harness), "[{}, {duplicate_of: 3}, {duplicate_of: null}]");
}

TEST(only_the_first_calls_of_many_are_named)
{
    struct harness *harness = toy_start("expect: [{match: toy.get, count: 1}]");
    for (int i = 0; i < 9; i++)
        toy_send(harness, "GET /a");
    CHECK_FITS(harness_verdict(harness),
               "{expectations: [{calls: [1, 2, 3, 4, 5], failures: ['toy.get was sent 9 times for a"
               " (calls 1, 2, 3, 4, 5 and 4 more), but the scenario expects exactly 1']}]}");
}

static json_t *final_verdict(const char *expectation, const char *const *steps)
{
    struct harness *harness = toy_start(test_text("expect: [{%s}]", expectation));
    toy_play(harness, steps);
    engine_conclude(harness->simulator.engine);
    return harness_verdict(harness);
}

#define RESET "POST /_raceway/reset"

TEST(a_reset_does_not_erase_what_has_been_broken)
{
    CHECK_FITS(final_verdict("match: toy.get, count: 0", WORDS("GET /a", RESET, RESET, "POST /a")),
               "{passed: false, notes: [{topic: run, count: 1}], expectations: [{passed: true},"
               " {passed: false, before_reset: true, calls: []}]}");
    CHECK_FITS(final_verdict("leftover: '*'", WORDS("POST /a", "PUT /_raceway/scenario {}")),
               "{passed: false, expectations: [{before_reset: true}]}");
    /* What is only missing so far is not broken. */
    CHECK_FITS(final_verdict("match: toy.get", WORDS("POST /a", RESET, "GET /a")),
               "{passed: true}");
    CHECK_FITS(final_verdict("state: '*', object: b", WORDS("POST /a", RESET, "POST /b")),
               "{passed: true}");
    /* Each test of a suite still gets a verdict of its own. */
    toy_play(toy_start("expect: [{match: toy.get, count: 0}]"),
             WORDS("GET /a", RESET, "GET /_raceway/verdict -> 200 {passed: true}"));
}
