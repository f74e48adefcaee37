#include "support/k8s.h"
#include "support/toy.h"

#define WHO_AM_I "/?Action=GetCallerIdentity&Version=2011-06-15"

TEST(past_the_limit_only_calls_that_could_be_parked_are_refused)
{
    struct harness *harness = harness_start("faults: [{match: sts.*, times: always, "
                                            "hold: {until: k8s.configmaps.list}}]");
    struct answer *last = NULL;
    for (int i = 0; i < ENGINE_MAX_PARKED; i++) {
        last = harness_send(harness, "GET", WHO_AM_I, NULL, NULL);
        if (i % 2 == 0)
            harness_leave(harness, last);
    }
    CHECK_INT(last->status, 0);
    struct answer *refused = harness_send(harness, "GET", WHO_AM_I, NULL, NULL);
    CHECK_INT(refused->status, 503);
    CHECK_CONTAINS(answer_text(refused), "parked too many requests</Message>");

    k8s_must(harness, "GET " K8S_MAPS, NULL);
    CHECK_INT(last->status, 200);
    CHECK_INT(harness_send(harness, "GET", WHO_AM_I, NULL, NULL)->status, 0);
    CHECK_INT(harness->simulator.engine->under_way, 1);
}

TEST(parked_requests_are_limited_by_their_size_too)
{
    struct harness *harness = harness_start("faults: [{match: sts.*, times: always, hold: 1h}]");
    const char *const *headers = WORDS(test_text("Padding: %060000d", 0));
    struct engine *engine = harness->simulator.engine;
    engine->under_way_bytes = ENGINE_MAX_PARKED_BYTES - 100000;
    CHECK_INT(harness_send(harness, "GET", WHO_AM_I, headers, NULL)->status, 0);
    CHECK_INT(harness_send(harness, "GET", WHO_AM_I, headers, NULL)->status, 503);
    harness_wait(harness, 3600 * 1000);
    CHECK_INT(engine->under_way_bytes, ENGINE_MAX_PARKED_BYTES - 100000);
}

#define TARGET "/subsets/0/addresses/0/targetRef/"

TEST(patches_cannot_grow_an_object_beyond_what_a_body_could_hold)
{
    struct harness *harness = harness_start("");
    k8s_must(harness, "POST " K8S_CORE "/endpoints",
             test_text("{metadata: {name: e}, subsets: [{addresses: [{ip: 10.1.1.1, targetRef: "
                       "{name: x%01200000d}}]}]}",
                       0));
    static const struct {
        const char *patch;
        int status;
    } rows[] = {
        {"[{\"op\": \"copy\", \"from\": \"" TARGET "name\", \"path\": \"" TARGET "kind\"}]", 200},
        {"[{\"op\": \"copy\", \"from\": \"" TARGET "name\", \"path\": \"" TARGET "uid\"}]", 413},
        {"[{\"op\": \"move\", \"from\": \"" TARGET "name\", \"path\": \"" TARGET "uid\"}]", 200},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        CHECK_INT(harness_send(harness, "PATCH", K8S_CORE "/endpoints/e",
                               WORDS("Content-Type: application/json-patch+json"), rows[i].patch)
                      ->status,
                  rows[i].status);
}

TEST(long_journal_lines_are_dropped_sooner)
{
    struct collection *things = &(struct collection){.kind = "things"};
    struct world world = {0};
    struct call call = {
        .world = &world, .objects = &(struct object){things, "a"}, .object_count = 1};
    json_t *extra = test_keep(json_pack("{ss}", "long", test_text("%01048000d", 0)));
    struct journal journal = {0};
    for (int i = 0; i < 100; i++)
        journal_add(&journal, &call, json_incref(extra));
    CHECK_INT(journal_dropped(&journal), 35);
    CHECK(test_keep(journal_get(&journal, 35)) == NULL);
    CHECK_FITS(test_keep(journal_get(&journal, 36)), "{seq: 36}");
    journal_free(&journal);
}

TEST(the_limit_on_parked_calls_holds_whatever_a_rule_says_of_duplicates)
{
    static const char *const cases[][3] = {
        /* What the rule has, and what a new write and then its duplicate get. */
        {"duplicate: false", "503", "503"},
        {"except: {duplicate: true}", "503", "503"},
        {"duplicate: true", "201", "503"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct harness *harness =
            toy_start(test_text("faults: [{match: toy.create, %s, hold: 1h}]", cases[i][0]));
        harness->simulator.engine->under_way += ENGINE_MAX_PARKED;
        toy_play(harness, WORDS(test_text("POST /a -> %s", cases[i][1]),
                                test_text("POST /a -> %s", cases[i][2])));
        harness->simulator.engine->under_way -= ENGINE_MAX_PARKED;
    }
}

static bool has_one_megabyte(size_t size)
{
    return size <= 1 << 20;
}

TEST(an_answer_that_does_not_fit_in_memory_is_refused)
{
    struct harness *harness = harness_start("");
    for (int i = 0; i < 30; i++)
        k8s_must(harness, "POST " K8S_MAPS,
                 test_text("{metadata: {name: m%d}, data: {a: x%010000d}}", i, 0));
    for (int i = 0; i < 2000; i++)
        harness_send(harness, "GET", "/version", NULL, NULL);
    memory_gauge = has_one_megabyte;
    K8S_STEPS(harness, {"GET " K8S_MAPS, NULL, 503, "{kind: Status, reason: ServiceUnavailable}"},
              {"GET " K8S_MAPS "?watch=1", NULL, 503, "{kind: Status}"},
              {"GET " K8S_MAPS "?watch=1&resourceVersion=1", NULL, 503, "{kind: Status}"},
              {"GET " K8S_MAPS "/m1", NULL, 200}, {"GET " K8S_CORE "/secrets", NULL, 200},
              {"GET /_raceway/state", NULL, 503}, {"GET /_raceway/journal", NULL, 503},
              {"GET /_raceway/timeline", NULL, 503},
              {"GET /_raceway/journal?status=201", NULL, 200},
              {"GET " K8S_MAPS "?limit=5", NULL, 200},
              /* A write never works from half of a scan. */
              {"DELETE " K8S_MAPS, NULL, 200}, {"GET " K8S_MAPS "/m9", NULL, 404});
    memory_gauge = NULL;
}
