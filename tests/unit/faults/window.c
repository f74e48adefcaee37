#include "support/toy.h"

static struct harness *play(const char *rules, const char *const *steps)
{
    struct harness *harness = toy_start(test_text("faults: [%s]", rules));
    toy_play(harness, steps);
    return harness;
}

TEST(with_past_a_call_that_has_already_happened_counts)
{
    const char *rule =
        "{match: toy.get, hold: {until: {match: toy.create, object: a, past: true}}}";
    CHECK_FITS(harness_verdict(play(rule, WORDS("POST /a", "GET /b -> 404"))), "{passed: true}");
    play(rule, WORDS("POST /c", "GET /b -> held", "POST /a", "#2 -> 404"));
    play("{match: toy.get, hold: {until: {match: toy.create, object: same, past: true}}}",
         WORDS("POST /a", "GET /a -> 200", "GET /b -> held"));
    play("{match: toy.list, hold: {until: {match: toy.get, status: 200, at: after, past: yes}}}",
         WORDS("GET /a -> 404", "GET / -> held", "POST /a", "GET /a", "#2 -> 200"));
    play(
        "{match: toy.create, reply: {status: 502, commit: {until: {match: toy.list, past: true}}}}",
        WORDS("GET /", "POST /a -> 502", "GET /a -> 200"));
    play("{match: toy.get, times: {until: {match: toy.list, past: true}}, reply: {error: Busy}}",
         WORDS("GET /a -> 503", "GET /", "GET /a -> 404", "GET /b -> 404"));
    play(
        "{match: toy.create, lag: {from: toy.get, after: 1, until: {match: toy.list, past: true}}}",
        WORDS("POST /a", "GET /", "GET /a -> 200", "GET /a -> 200"));
}

TEST(a_call_is_not_its_own_past)
{
    play("{match: toy.get, times: always, hold: {until: {match: toy.get, past: true}}}",
         WORDS("GET /a -> held", "GET /b -> 404", "#1 -> 404"));
}

TEST(two_calls_that_wait_for_each_other_do_not_deadlock_with_past)
{
    play("{match: toy.get, hold: {until: {match: toy.list, past: true}}},"
         "{match: toy.list, hold: {until: {match: toy.get, past: true}}}",
         WORDS("GET /a -> held", "GET / -> 200", "#1 -> 404"));
}

TEST(forever_never_closes)
{
    play("{match: toy.create, lag: forever}", WORDS("POST /a", "wait 99999999", "GET /a -> 404"));
    play("{match: toy.create, settle: Forever}",
         WORDS("POST /a", "wait 99999999", "GET /a -> 200 {state: starting}"));
    play("{match: toy.get, hold: {at: after, for: forever}}",
         WORDS("GET /a", "wait 99999999", "#1 -> held"));
    play("{match: toy.get, hold: {calls: 1, limit: forever}}",
         WORDS("GET /a", "wait 99999999", "#1 -> held"));
    play("{match: toy.get, times: forever, reply: {error: Busy}}",
         WORDS("GET /a -> 503", "GET /a -> 503"));
}

TEST(a_write_that_waits_for_ever_has_no_effect_at_the_end)
{
    static const char *const cases[][2] = {
        {"hold: forever", "[]"},
        {"reply: {status: 202, commit: forever}", "[]"},
        {"hold: {at: after, for: forever}", "[{object: a}]"},
        {"hold: 1h", "[{object: a}]"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct harness *harness =
            play(test_text("{match: toy.create, %s}", cases[i][0]), WORDS("POST /a"));
        engine_conclude(harness->simulator.engine);
        CHECK_FITS(harness_verdict(harness), test_text("{leftovers: %s}", cases[i][1]));
    }
}

TEST(with_past_a_call_waits_exactly_as_long_as_its_event_has_not_happened)
{
    for (uint64_t seed = 1, round = 0; round < 40; round++) {
        struct harness *harness =
            toy_start("faults: [{match: toy.get, times: always, hold: {until: "
                      "{match: toy.create, object: same, at: after, past: true}}}]");
        bool created[4] = {false};
        struct answer *reads[12];
        size_t names[COUNT(reads)], count = 0;
        while (count < COUNT(reads)) {
            size_t name = test_random(&seed, COUNT(created));
            if (test_random(&seed, 4) == 0) {
                toy_send(harness, test_text("POST /%zu", name));
                created[name] = true;
            } else {
                names[count] = name;
                reads[count++] = toy_send(harness, test_text("GET /%zu", name));
            }
            for (size_t i = 0; i < count; i++)
                CHECK_INT(reads[i]->status, created[names[i]] ? 200 : 0);
        }
    }
}
