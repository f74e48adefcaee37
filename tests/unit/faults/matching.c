#include <fnmatch.h>

#include "faults/where.h"
#include "support/toy.h"

/* The rule answers 599 to whatever it acts on. */
static const struct {
    const char *matcher;
    const char *steps[12];
} stories[] = {
    {"match: [toy.get, 'TOY.L*']", {"GET /a -> 599", "GET / -> 599", "POST /a -> 201"}},
    {"match: '*', effect: write, times: always",
     {"GET /a -> 404", "PUT /a -> 599", "DELETE /a -> 599"}},
    {"match: '*', effect: [read, delete]", {"GET /a -> 599", "PUT /a -> 404", "DELETE /a -> 599"}},
    {"match: toy.get, object: 'demo/*'",
     {"GET /a -> 404", "GET /demo/a -> 599", "GET /Demo/b -> 404"}},
    {"match: toy.get, object: b", {"GET /a,b -> 599", "GET /b -> 404"}},
    {"match: '*', except: toy.get", {"GET /a -> 404", "POST /a -> 599"}},
    {"match: toy.get, except: {object: a}", {"GET /a -> 404", "GET /b -> 599"}},
    {"match: '*', except: [toy.list, {object: a}, {effect: write}]",
     {"GET / -> 200", "GET /a -> 404", "PUT /b -> 404", "GET /b -> 599"}},
    {"match: toy.create, caller: 'al*'", {"POST /a -> 201", "POST /b {\"as\":\"alice\"} -> 599"}},
    {"match: toy.create, where: {v: 2}", {"POST /a {\"v\":1} -> 201", "POST /b {\"v\":2} -> 599"}},
    {"match: toy.get, skip: 1, times: 2",
     {"GET /a -> 404", "GET /b -> 404", "GET /a -> 599", "GET /a -> 599", "GET /a -> 404",
      "GET /b -> 599"}},
    {"match: [toy.get, toy.peek]", {"GET /a -> 599", "GET /a?peek -> 599", "GET /a -> 404"}},
    {"match: toy.get, per: rule, skip: 1", {"GET /a,b -> 404", "GET /c -> 599", "GET /d -> 404"}},
    {"match: toy.get, times: {for: 1s}",
     {"wait 5000", "GET /a -> 599", "wait 999", "GET /a -> 599", "GET /b -> 599", "wait 1",
      "GET /a -> 404", "GET /b -> 599"}},
    {"match: toy.get, skip: 1, times: {until: toy.list}",
     {"GET /a -> 404", "GET /", "GET /a -> 599", "GET /a -> 599", "GET /", "GET /a -> 404"}},
    {"match: toy.get, times: {until: {match: toy.create, object: same}}",
     {"GET /a -> 599", "GET /b -> 599", "POST /a", "GET /a -> 200", "GET /b -> 599"}},
    {"match: toy.get, per: rule, times: {until: {signal: go}}",
     {"GET /a -> 599", "GET /b -> 599", "POST /_raceway/signals/go -> 200 {released: 1}",
      "GET /c -> 404"}},
    {"match: toy.get, times: always, in_a_row: 2",
     {"GET /a -> 599", "GET /a -> 599", "GET /b -> 599", "GET /a -> 404", "GET /a -> 599"}},
    {"match: toy.get, times: always, in_a_row: 1",
     {"GET /b -> 599", "GET /a,b -> 599", "GET /a,b -> 404"}},
    {"match: '*', duplicate: true, times: always",
     {"POST /a {\"x\":1,\"y\":2} -> 201", "GET /a -> 200", "GET /a -> 200",
      "POST /a {\"x\":2} -> 409", "POST /a {\"x\":2} -> 409", "POST /b {\"x\":1,\"y\":2} -> 201",
      "POST /a {\"y\":2,\"x\":1} -> 599", "DELETE /a", "POST /a {\"x\":1,\"y\":2} -> 201"}},
    /* A call that cannot be decoded is none of the rules' business. */
    {"match: toy.create", {"POST /a { -> 400", "POST /a -> 599"}},
};

TEST(matchers_and_counts)
{
    for (size_t i = 0; i < COUNT(stories); i++)
        toy_play(toy_start(test_text("faults: [{%s, reply: {status: 599}}]", stories[i].matcher)),
                 stories[i].steps);
}

TEST(a_duplicate_is_in_progress_while_the_first_is_held_or_its_work_goes_on)
{
    const char *conflict =
        "{match: toy.create, duplicate: in-progress, times: always, reply: {status: 599}}";
    toy_play(toy_start(test_text("faults: [{match: toy.create, settle: 1s}, %s]", conflict)),
             WORDS("POST /a -> 201", "POST /a -> 599", "wait 1000", "POST /a -> 409"));
    toy_play(toy_start(test_text("faults: [{match: toy.create, hold: 1s}, %s]", conflict)),
             WORDS("POST /a -> held", "POST /a -> 599", "wait 1000", "POST /a -> 409"));
}

TEST(probability_is_honoured_and_follows_the_seed)
{
    const char *draws[3] = {"", "", ""};
    for (size_t run = 0; run < COUNT(draws); run++) {
        struct harness *harness = toy_start(test_text(
            "{seed: %d, faults: [{match: toy.get, times: always, probability: 25%%, cut: before}]}",
            run == 2));
        int cuts = 0;
        for (int i = 0; i < 400; i++) {
            bool cut = toy_send(harness, test_text("GET /%d", i % 20))->status == 0;
            draws[run] = test_text("%s%d", draws[run], cut);
            cuts += cut;
        }
        CHECK(cuts > 70 && cuts < 130);
    }
    CHECK_TEXT(draws[0], draws[1]);
    CHECK(strcmp(draws[0], draws[2]) != 0);
}

TEST(an_active_window_that_runs_into_its_limit_ends_and_is_reported)
{
    struct harness *harness = toy_start(
        "faults: [{match: toy.get, times: {until: toy.list, limit: 1s}, reply: {status: 599}}]");
    toy_play(harness, WORDS("GET /a -> 599", "wait 1000", "GET /a -> 404"));
    CHECK_FITS(harness_verdict(harness), "{faults: [{fired: 1, limits_expired: 1}]}");
}

TEST(a_match_with_nothing_to_do_neither_opens_an_active_window_nor_lengthens_a_streak)
{
    static const char *const counts[] = {"times: {for: 1s}", "times: always, in_a_row: 1"};
    for (size_t i = 0; i < COUNT(counts); i++)
        toy_play(
            toy_start(test_text("faults: [{match: toy.update, %s, lag: {calls: 1}}]", counts[i])),
            WORDS("PUT /a {\"v\":0} -> 404", "wait 1000", "POST /a {\"v\":1}", "PUT /a {\"v\":2}",
                  "GET /a -> 200 {v: 1}", "wait 1000", "PUT /a {\"v\":3}", "GET /a -> 200 {v: 3}"));
}

TEST(rules_that_come_and_go_reach_operations_that_were_called_before)
{
    toy_play(toy_start("faults: [{match: toy.list, cut: before}]"),
             WORDS("GET /a -> 404",
                   "POST /_raceway/faults {name: x, match: toy.get, times: always, cut: before}",
                   "GET /a -> reset", "DELETE /_raceway/faults/x", "GET /a -> 404"));
}

TEST(a_rule_still_fires_and_explains_itself_after_many_misses)
{
    struct harness *harness = toy_start(
        "faults: [{match: toy.get, object: '*-db', times: always, skip: 1, reply: {status: 599}}]");
    for (int i = 0; i < 100; i++)
        toy_send(harness, "GET /web");
    toy_play(harness, WORDS("GET /web,my-db -> 404"));
    CHECK_FITS(harness_verdict(harness), "{faults: [{closest: [{object: my-db}]}]}");
    toy_play(harness, WORDS("GET /my-db -> 599", "GET /web -> 404", "GET /web,my-db -> 599"));
}

TEST(rules_that_differ_by_where_still_tell_calls_apart_after_many_misses)
{
    struct harness *harness =
        toy_start("faults:\n"
                  "- {match: toy.update, where: {v: x}, reply: {status: 597}}\n"
                  "- {match: toy.update, where: {v: 2}, reply: {status: 598}}\n"
                  "- {match: toy.update, where: {w: x}, reply: {status: 599}}");
    for (int i = 0; i < 100; i++)
        toy_send(harness, "PUT /a {\"v\":1}");
    toy_play(harness, WORDS("PUT /a {\"w\":\"x\"} -> 599", "PUT /a {\"v\":\"2\"} -> 598",
                            "PUT /a {\"v\":\"x\"} -> 597"));
}

static const char *random_text(uint64_t *random, const char *letters)
{
    char text[6] = "";
    for (size_t i = test_random(random, sizeof(text)); i-- > 0;)
        text[i] = letters[test_random(random, strlen(letters))];
    return test_text("%s", text);
}

TEST(globs_agree_with_fnmatch_and_their_prefilters_rule_out_no_match)
{
    uint64_t random = 1;
    for (int round = 0; round < 20000; round++) {
        const char *glob = random_text(&random, "aaAb*?[]\\"),
                   *text = random_text(&random, "aaaAb*[");
        json_t *globs = test_keep(value_from_texts(WORDS(glob)));
        test_context("%s on %s", glob, text);
        CHECK_INT(globs_admit_text(globs, text), fnmatch(glob, text, 0) == 0);
        CHECK_INT(globs_admit_name(globs, text), fnmatch(glob, text, FNM_CASEFOLD) == 0);
        struct prefilter prefilter = matcher_prefilter(&(struct matcher){.objects = globs});
        CHECK(prefilter_fits(&prefilter, text) || !globs_admit_text(globs, text));
        free(prefilter.text);
    }
}

TEST(where)
{
    json_t *params = test_json(
        "{Port: '80', version: '2.10', on: true, none: null, tags: [{k: a, v: 1}, {k: b, v: 2}],"
        " meta: {labels: {app.kubernetes.io/name: web}}, verbs: [get, list]}");
    static const struct {
        const char *where;
        bool holds;
    } cases[] = {
        {"Port: 80", true},
        {"Port: 81", false},
        {"Port: 80.0", true},
        {"version: 2.10", true},
        {"version: '2.1'", false},
        {"on: 'true'", true},
        {"on: false", false},
        {"tags.k: a", true},
        {"tags.k: b", true},
        {"tags.k: c", false},
        {"absent: a", false},
        {"tags.0.k: b", false},
        {"tags.1.k: b", true},
        {"tags: {k: a, v: 1}", true},
        {"tags: {k: a, v: 2}", false},
        {"meta.labels.app.kubernetes.io/name: web", true},
        {"meta: {labels: {app.kubernetes.io/name: db}}", false},
        {"verbs: list", true},
        {"verbs: [list, get]", true},
        {"verbs: [list, watch]", false},
        {"verbs: []", false},
        {"absent.too: null", true},
        {"none: null", true},
        {"tags.k: null", false},
        {"meta: web", false},
        {"{Port: 80, on: false}", false},
    };
    struct where_cache look = {0};
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s", cases[i].where);
        json_t *where = test_json(cases[i].where);
        CHECK_INT(where_holds(where, params), cases[i].holds);
        struct where_prefilter prefilter = where_prefilter(where);
        if (prefilter.path != NULL && json_object_size(where) == 1)
            CHECK_INT(where_prefilter_fits(&prefilter, params, &look), cases[i].holds);
    }
}

TEST(shortcuts_are_optional_rules)
{
    struct harness *harness = harness_try(
        "", toy_apis, (struct overrides){.lag_ms = 2000, .conflict_on_duplicate = true});
    CHECK_FITS(harness_verdict(harness), "{passed: true, faults: [{fired: 0}, {fired: 0}]}");
    toy_play(harness,
             WORDS("POST /a", "GET /a -> 404", "POST /a -> 409", "wait 2000", "GET /a -> 200"));
    CHECK_FITS(harness_verdict(harness), "{faults: [{name: --lag, fired: 1}, {fired: 1}]}");
}
