/* The three promises of docs/reference/determinism.md, on random scenarios and random calls. */
#include "support/toy.h"

enum {
    SEEDS = 150,
    OBJECTS = 4,
    CALLS_EACH = 12,
};

#define PICK(random, ...) (WORDS(__VA_ARGS__)[test_random(random, COUNT(WORDS(__VA_ARGS__)) - 1)])

/* Windows on other objects' calls or on time would tie objects together; `timed` allows them. */
static const char *random_window(uint64_t *random, bool timed)
{
    if (timed && test_random(random, 2) == 0)
        return PICK(random, "for: 300ms", "for: 1s", "until: toy.delete");
    return PICK(random, "calls: 1", "calls: 3", "until: {match: toy.get, object: same}",
                "until: {match: toy.update, object: same, at: after}");
}

static const char *random_action(uint64_t *random, bool timed)
{
    const char *window = random_window(random, timed);
    return PICK(random, test_text("lag: {%s}", window), test_text("lag: {after: 1, %s}", window),
                test_text("hold: {%s}", window), test_text("hold: {at: after, %s}", window),
                test_text("settle: {outcome: failed, %s}", window),
                test_text("reply: {status: 500, commit: {%s}}", window), "reply: {error: Busy}",
                "cut: before", "cut: after",
                "interleave: {call: toy.update, with: {name: '${object.name}', v: other}}");
}

static const char *random_scenario(uint64_t *random, bool timed)
{
    const char *text =
        test_text("clock: manual\nseed: %d\nfaults:\n", (int)test_random(random, 99));
    for (int rule = 0; rule < 4; rule++) {
        const char *match = PICK(random, "toy.create", "toy.update", "toy.get", "'*'");
        const char *count = PICK(random, "times: 1", "skip: 1", "times: always, probability: 0.4",
                                 "duplicate: true");
        text = test_text("%s- {match: %s, %s, %s}\n", text, match, count,
                         random_action(random, timed));
    }
    return text;
}

struct scenario_text {
    const char *scenario;
    const char *calls[OBJECTS][CALLS_EACH];
};

static struct scenario_text random_script(uint64_t seed, bool timed, const char *name_prefix)
{
    uint64_t random = seed;
    struct scenario_text script = {random_scenario(&random, timed)};
    for (int object = 0; object < OBJECTS; object++) {
        for (int i = 0; i < CALLS_EACH; i++) {
            const char *method = PICK(&random, "POST", "POST", "PUT", "GET", "GET", "DELETE");
            script.calls[object][i] = test_text("%s /%s%d {\"v\":%d}", method, name_prefix, object,
                                                (int)test_random(&random, 2));
        }
    }
    return script;
}

struct run {
    const char *answers[OBJECTS];
    const char *journal, *fingerprint;
};

/* Each object's calls keep their order; `shuffle` decides how the objects take turns. */
static struct run play(const struct scenario_text *script, uint64_t shuffle, int64_t wall_noise_ms)
{
    struct harness *harness = toy_start(script->scenario);
    struct answer *answers[OBJECTS][CALLS_EACH];
    int sent[OBJECTS] = {0};
    for (int left = OBJECTS * CALLS_EACH; left > 0;) {
        uint64_t object = test_random(&shuffle, OBJECTS);
        if (sent[object] == CALLS_EACH)
            continue;
        answers[object][sent[object]] = toy_send(harness, script->calls[object][sent[object]]);
        sent[object]++;
        left--;
        toy_send(harness, "POST /_raceway/clock advance: 100ms");
        simulator_tick(&harness->simulator, harness->simulator.wall_us + wall_noise_ms * 1000);
    }
    struct run run = {
        .journal = test_text("%s", answer_text(toy_send(harness, "GET /_raceway/journal"))),
        .fingerprint = value_text(harness_verdict(harness), "fingerprint"),
    };
    for (int object = 0; object < OBJECTS; object++) {
        run.answers[object] = "";
        for (int i = 0; i < CALLS_EACH; i++)
            run.answers[object] =
                test_text("%s%d %d %s\n", run.answers[object], answers[object][i]->status,
                          answers[object][i]->delivery, answer_text(answers[object][i]));
    }
    harness_stop(harness);
    return run;
}

TEST(calls_on_other_objects_change_no_outcome_and_no_id)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct scenario_text script = random_script(seed, false, "thing");
        struct run first = play(&script, 1, 0), second = play(&script, 2, 0);
        test_context("seed %d\n%s", (int)seed, script.scenario);
        CHECK(strcmp(first.journal, second.journal) != 0);
        for (int object = 0; object < OBJECTS; object++)
            CHECK_TEXT(second.answers[object], first.answers[object]);
        CHECK_TEXT(second.fingerprint, first.fingerprint);
    }
}

TEST(a_manual_clock_gives_the_same_bytes_whatever_the_wall_does)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct scenario_text script = random_script(seed, true, "thing");
        struct run first = play(&script, seed, 0), second = play(&script, seed, 777);
        test_context("seed %d\n%s", (int)seed, script.scenario);
        CHECK_TEXT(second.journal, first.journal);
        for (int object = 0; object < OBJECTS; object++)
            CHECK_TEXT(second.answers[object], first.answers[object]);
    }
}

TEST(the_fingerprint_ignores_names_and_tells_scenarios_apart)
{
    json_t *distinct = test_keep(json_object());
    int compared = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct scenario_text script = random_script(seed, false, "tf-2027");
        struct scenario_text renamed = random_script(seed, false, "tf-2028");
        /* Draws derive from names, so a rename may rightly change what they decide. */
        if (strstr(script.scenario, "probability") != NULL)
            continue;
        const char *fingerprint = play(&script, 1, 0).fingerprint;
        test_context("seed %d\n%s", (int)seed, script.scenario);
        CHECK_TEXT(play(&renamed, 2, 0).fingerprint, fingerprint);
        value_count(distinct, fingerprint, 1);
        compared++;
    }
    CHECK(compared > 20 && (int)json_object_size(distinct) > compared * 9 / 10);
}

static const char *fingerprint_after(const char *const *steps)
{
    struct harness *harness = toy_start("faults: [{match: toy.create, object: a, lag: 1s}]");
    toy_play(harness, steps);
    return value_text(harness_verdict(harness), "fingerprint");
}

TEST(the_fingerprint_ignores_polling_and_bystanders_but_not_outcomes)
{
    const char *once = fingerprint_after(WORDS("POST /a", "GET /a", "wait 1000", "GET /a"));
    CHECK_TEXT(fingerprint_after(WORDS("POST /b", "POST /a", "GET /a", "GET /a", "GET /a",
                                       "wait 9000", "GET /a", "GET /a", "DELETE /b")),
               once);
    CHECK(strcmp(fingerprint_after(WORDS("POST /a", "GET /a")), once) != 0);
    CHECK(strcmp(fingerprint_after(WORDS("POST /a", "wait 1000", "GET /a")), once) != 0);
}

TEST(the_fingerprint_covers_a_call_that_a_lag_on_another_object_misled)
{
    const char *deletion = "DELETE /b {\"user\":\"a\"}";
    CHECK(strcmp(fingerprint_after(WORDS("POST /a", deletion)),
                 fingerprint_after(WORDS("POST /a", deletion, "wait 1000", deletion))) != 0);
}
