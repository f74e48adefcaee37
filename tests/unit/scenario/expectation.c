#include "support/toy.h"

static const struct {
    const char *expectation;
    const char *steps[6];
    const char *failures;
} cases[] = {
    {"match: toy.get", {"GET /a"}, "[]"},
    {"match: toy.get", {"POST /a"}, "['in all: saw 0, wanted at least 1']"},
    {"match: toy.get, status: 200, count: {min: 1}", {"GET /a", "POST /a", "GET /a"}, "[]"},
    {"match: toy.get, status: 2xx, count: {min: 1}",
     {"POST /a", "GET /a", "GET /b"},
     "['toy.things b: saw 0, wanted at least 1']"},
    {"match: toy.get, count: {min: 1}", {"POST /a"}, "['on any object: saw 0, wanted at least 1']"},
    {"match: toy.create, count: {max: 1}", {"POST /a", "POST /b"}, "[]"},
    {"match: toy.create, count: 1", {"POST /a", "POST /a"}, "['toy.things a: saw 2, wanted 1']"},
    {"match: toy.get, object: [a, b, 'c*'], count: 1", {"GET /a"}, "['b: saw 0, wanted 1']"},
    {"match: toy.get, object: cut, status: 404",
     {"GET /cut"},
     "['in all: saw 0, wanted at least 1']"},
    {"match: toy.get, status: 404, lost: any, total: 2", {"GET /cut", "GET /cut"}, "[]"},
    {"match: toy.get, lost: true, total: 1", {"GET /cut", "GET /cut"}, "[]"},
    {"match: toy.get, total: 1", {"GET /a,b"}, "[]"},
    {"match: '*', error: missing, total: 0",
     {"POST /a", "GET /b"},
     "['in all: saw 1, wanted 0', 'toy.things b: 1']"},
    {"match: '*', duplicate: true, count: 0", {"POST /a", "DELETE /a", "POST /a"}, "[]"},
    {"match: '*', duplicate: true, count: 0",
     {"POST /a", "POST /a"},
     "['toy.things a: saw 1, wanted 0']"},
    {"match: toy.delete, after: toy.get", {"GET /b", "DELETE /a"}, "[]"},
    {"match: toy.delete, after: {match: toy.get, object: same, status: 200}",
     {"GET /a", "POST /b", "GET /b", "DELETE /a", "DELETE /b"},
     "['toy.delete on a came too early']"},
    {"match: toy.get, before: {match: toy.delete, object: same}",
     {"GET /a", "DELETE /a", "GET /b", "GET /a"},
     "['toy.get on a came too late']"},
    {"leftover: 'toy.*'", {"POST /a", "DELETE /a"}, "[]"},
    {"leftover: 'toy.*', object: b",
     {"POST /a", "POST /b"},
     "['in all: saw 1, wanted 0', 'toy.things b: 1']"},
    {"leftover: '*', total: 2", {"POST /a", "POST /b"}, "[]"},
    {"state: toy.things, object: a", {"POST /a"}, "[]"},
    {"state: toy.things, object: a",
     {"POST /a", "DELETE /a"},
     "['in all: saw 0, wanted at least 1']"},
    {"state: '*', where: {size: 1}, total: 1",
     {"POST /a", "POST /b", "PUT /b {\"size\": 1}"},
     "[]"},
    {"state: '*', checksums: {size: null}, total: 0",
     {"POST /a", "POST /b", "PUT /b {\"size\": 1}"},
     "['in all: saw 1, wanted 0', 'toy.things a: 1']"},
    {"finding: 'toy.*', level: breach", {"POST /doomed"}, "[]"},
    {"finding: 'toy.*'", {"POST /doomed"}, "['in all: saw 1, wanted 0', 'toy.broken doomed: 1']"},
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
