#include "apis/osb/support/platform.h"
#include "support/toy.h"

struct toy_story {
    const char *faults;
    const char *steps[16];
};

static void play_all(const struct toy_story *stories, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct harness *harness = toy_start(test_text("faults: [%s]", stories[i].faults));
        toy_play(harness, stories[i].steps);
        CHECK_FITS(harness_verdict(harness), "{passed: true}");
    }
}

TEST(lag)
{
    static const struct toy_story stories[] = {
        {"{match: toy.create, lag: {calls: 2}}",
         {"POST /a -> 201", "GET /b -> 404", "GET /a?peek -> 200", "GET /a -> 404",
          "GET / -> 200 []", "GET /a -> 200 {state: ready}"}},
        {"{match: toy.create, lag: {from: toy.update, calls: 1}}",
         {"POST /a", "POST /b", "GET /a -> 200", "PUT /b -> 404", "PUT /a -> 404", "PUT /a -> 200",
          "PUT /b -> 200"}},
        {"{match: toy.create, lag: {from: toy.peek, calls: 1}}", {"POST /a", "GET /a?peek -> 404"}},
        {"{match: toy.update, lag: 2s}",
         {"POST /a {\"v\":1}", "PUT /a {\"v\":2}", "wait 1999", "GET /a -> 200 {v: 1}", "wait 1",
          "GET /a -> 200 {v: 2}"}},
        {"{match: toy.delete, lag: {calls: 1}}",
         {"POST /a", "DELETE /a", "GET /a -> 200", "GET /a -> 404"}},
        /* Seen, then missing again; a later write does not show through. */
        {"{match: toy.create, lag: {from: toy.get, after: 1, calls: 1}}",
         {"POST /a", "GET /a -> 200", "PUT /a {\"v\":2} -> 200", "GET /a -> 404",
          "GET /a -> 200 {v: 2}"}},
        {"{match: toy.create, lag: {after: 1, for: 1s}}",
         {"POST /a", "wait 5000", "GET /a -> 200", "GET /a -> 404", "wait 1000", "GET /a -> 200"}},
        {"{match: toy.create, lag: {from: toy.peek, calls: 1}},"
         "{match: toy.update, lag: {from: toy.get, calls: 1}}",
         {"POST /a {\"v\":1}", "PUT /a {\"v\":2}", "GET /a -> 200 {v: 1}", "GET /a?peek -> 404"}},
        /* Uniqueness goes by the truth. */
        {"{match: toy.create, lag: {calls: 1}}", {"POST /a", "POST /a -> 409", "GET /a -> 404"}},
        {"{match: toy.delete, object: lb, lag: {from: references, calls: 1}}",
         {"POST /lb", "DELETE /lb", "GET /lb -> 404", "DELETE /tg {\"user\":\"lb\"} -> 409",
          "DELETE /tg {\"user\":\"lb\"} -> 204"}},
        {"{match: toy.create, object: a, lag: {from: watch, until: {signal: go}}}",
         {"GET /?watch", "POST /a", "POST /b", "GET /a -> 200", "#1 -> 200 ...",
          "POST /_raceway/signals/go -> 200 {released: 1}",
          "#1 -> 200 a:starting a:ready b:starting b:ready ..."}},
        /* A write that changed nothing does not use the rule up. */
        {"{match: toy.update, lag: {calls: 1}}",
         {"PUT /a -> 404", "POST /a {\"v\":1}", "PUT /a {\"v\":2}", "GET /a -> 200 {v: 1}"}},
        {"{match: toy.update, times: always, lag: {from: toy.get, for: 1s}}",
         {"POST /a {\"v\":1}", "PUT /a {\"v\":2}", "wait 500", "PUT /a {\"v\":3}",
          "GET /a -> 200 {v: 1}", "wait 500", "GET /a -> 200 {v: 2}", "wait 500",
          "GET /a -> 200 {v: 3}"}},
    };
    play_all(stories, COUNT(stories));
}

TEST(reply)
{
    static const struct toy_story stories[] = {
        {"{match: toy.create, reply: {error: busy, message: later}}",
         {"POST /a -> 503 {error: Busy, message: later}", "GET /a -> 404", "POST /a -> 201"}},
        {"{match: toy.create, reply: {error: duplicate, commit: true}}",
         {"POST /a -> 409 {error: Exists}", "GET /a -> 200"}},
        {"{match: toy.create, reply: {status: 502, body: oops, commit: {until: toy.delete}}}",
         {"POST /a -> 502 oops.", "GET /a -> 404", "DELETE /b", "GET /a -> 200"}},
        {"{match: toy.create, reply: {status: 502, commit: {until: {match: toy.delete, at: "
         "after}}}}",
         {"POST /a -> 502", "DELETE /a -> 204", "GET /a -> 200"}},
        {"{match: toy.watch, reply: {status: 200, body: {type: ERROR}, commit: true}}",
         {"GET /?watch -> 200 {type: ERROR}", "POST /a", "#1 -> 200 {type: ERROR}"}},
        {"{match: toy.create, reply: {status: 502, body: [0.1, 2.14], commit: 1s}}",
         {"POST /a -> 502 [0.1, 2.14]", "wait 1000",
          "GET /_raceway/journal?status=2xx -> 200 {origin: commit}"}},
        /* A held call that will be refused is no earlier write, and spends no lag. */
        {"{match: toy.create, hold: 1s}, {match: toy.create, cut: before},"
         "{match: toy.create, lag: {calls: 1}},"
         "{match: toy.create, duplicate: true, optional: true, reply: {error: duplicate}}",
         {"POST /a -> held", "POST /a -> 201", "GET /a -> 404", "wait 1000", "#1 -> reset"}},
        /* The first answers; the second keeps its turn for the next call. */
        {"{match: toy.get, reply: {status: 500}}, {match: toy.get, cut: before}",
         {"GET /a -> 500", "GET /a -> reset", "GET /a -> 404"}},
        {"{match: toy.get, reply: {status: 500}}, {match: toy.get, hold: 300ms}",
         {"GET /a -> held", "wait 300", "#1 -> 500"}},
    };
    play_all(stories, COUNT(stories));
}

TEST(reply_sends_exact_headers_and_bytes)
{
    struct harness *harness = toy_start(
        "faults: [{match: toy.get, reply: {status: 409, headers: {Retry-After: 3}, body: {}}}]");
    struct answer *answer = toy_send(harness, "GET /a");
    CHECK_TEXT(buffer_text(&answer->headers),
               "Retry-After: 3\r\nContent-Type: application/json\r\n");
    CHECK_TEXT(answer_text(answer), "{}");
}

TEST(hold)
{
    static const struct toy_story stories[] = {
        {"{match: toy.create, hold: {for: 1s}}",
         {"POST /a -> held", "GET /a -> 404", "wait 1000", "#1 -> 201", "GET /a -> 200"}},
        {"{match: toy.create, hold: {at: after, calls: 2}}",
         {"POST /a -> held", "GET /b", "GET /a -> 200", "#1 -> held", "GET /", "#1 -> 201"}},
        {"{match: toy.create, hold: {calls: 1}}",
         {"POST /a -> held", "GET /a -> 404", "#1 -> 201"}},
        /* What an arrival releases goes first. */
        {"{match: toy.create, hold: {until: {match: toy.get, object: same}}}",
         {"POST /a", "POST /b", "GET /b -> 200", "#1 -> held", "#2 -> 201"}},
        {"{match: toy.create, hold: {until: {match: toy.get, at: after, status: 404}}}",
         {"POST /a", "PUT /a -> 404", "#1 -> held", "GET /a -> 404", "#1 -> 201"}},
        /* A call does not release itself. */
        {"{match: toy.create, per: rule, hold: {until: toy.create}}",
         {"POST /a -> held", "POST /a -> 409", "#1 -> 201"}},
        {"{match: toy.get, hold: 1s}, {match: toy.get, hold: {at: after, for: 2s}}",
         {"GET /a", "wait 1000", "POST /a", "wait 1999", "#1 -> held", "wait 1", "#1 -> 404"}},
        {"{match: toy.watch, hold: {at: after, for: 1s}}",
         {"GET /?watch -> held", "POST /a", "wait 1000", "DELETE /a",
          "#1 -> 200 a:starting a:ready a:gone ..."}},
    };
    play_all(stories, COUNT(stories));
}

TEST(a_held_call_takes_effect_after_its_client_has_left)
{
    struct harness *harness = toy_start("faults: [{match: toy.create, hold: 1s}]");
    harness_leave(harness, toy_send(harness, "POST /a"));
    toy_play(harness, WORDS("GET /a -> 404", "wait 1000", "GET /a -> 200"));
    CHECK_FITS(json_array_get(harness_journal(harness), 1),
               "{call: toy.create, status: 201, lost: true}");
}

TEST(a_limit_runs_in_wall_time_and_is_reported)
{
    struct harness *harness = toy_start(
        "{clock: manual, faults: [{match: toy.get, hold: {until: {signal: go, limit: 500 ms}}}]}");
    toy_play(harness, WORDS("GET /a", "POST /_raceway/clock advance: 1h", "#1 -> held", "wait 499",
                            "#1 -> held", "wait 1", "#1 -> 404"));
    CHECK_FITS(harness_verdict(harness), "{passed: true, faults: [{limits_expired: 1}]}");

    harness = toy_start("faults: [{match: toy.get, hold: {until: toy.create}}]");
    toy_play(harness, WORDS("GET /a", "wait 299999", "#1 -> held", "wait 1", "#1 -> 404"));
}

TEST(cut)
{
    static const struct toy_story stories[] = {
        {"{match: toy.create, cut: before}", {"POST /a -> reset", "GET /a -> 404"}},
        {"{match: toy.create, cut: after}", {"POST /a -> reset", "GET /a -> 200"}},
        {"{match: toy.watch, cut: after}", {"GET /?watch -> 200 .", "POST /a", "#1 -> 200 ."}},
    };
    play_all(stories, COUNT(stories));
    struct harness *harness = toy_start("faults: [{match: toy.create, cut: mid-body}]");
    CHECK_INT(toy_send(harness, "POST /a")->delivery, DELIVER_HALF_BODY);
}

TEST(settle)
{
    static const struct toy_story stories[] = {
        {"{match: toy.create, settle: {calls: 2}}",
         {"POST /a", "GET /a -> 200 {state: starting}", "GET /b", "GET /a -> 200 {state: starting}",
          "GET /a -> 200 {state: ready}"}},
        {"{match: toy.create, settle: {outcome: failed, message: no room}}",
         {"POST /a", "GET /a -> 200 {state: broken, why: no room}"}},
        {"{match: toy.create, settle: 1s}, {match: toy.create, settle: {outcome: failed, for: 2s}}",
         {"POST /a", "wait 1999", "GET /a -> 200 {state: starting}", "wait 1",
          "GET /a -> 200 {state: broken}"}},
    };
    play_all(stories, COUNT(stories));
}

TEST(interleave)
{
    static const struct toy_story stories[] = {
        {"{match: toy.create, interleave: {call: toy.create, with: {name: '${object.name}'}}}",
         {"POST /a -> 409"}},
        {"{match: toy.get, interleave: {at: after, call: toy.create, with: {name: b,"
         " note: '${object.namespace} ${object.name} ${TOY_URL} ${HOME} ${'}}}",
         {"GET /ns/a -> 404", "GET /b -> 200 {note: 'ns a http://127.0.0.1:7223 ${HOME} ${'}"}},
        /* Work that takes no time is over for the next call, whoever makes it. */
        {"{match: toy.get, interleave: {call: toy.create, with: {name: a}}}",
         {"GET /a -> 200 {state: ready}"}},
        {"{match: toy.create, interleave: {at: after, call: toy.update, with: {name: a, state: "
         "x}}}",
         {"POST /a", "GET /a -> 200 {state: x}"}},
        {"{match: toy.update, interleave: {call: toy.create, with: {name: '${request.to.1}',"
         " whole: '${request.to}', part: '${request.n}/${request.to.0}'}}}",
         {"PUT /a {\"to\":[\"x\"],\"n\":2}", "GET / -> 200 []",
          "PUT /a {\"to\":[\"x\",\"y\"],\"n\":2}", "GET /y -> 200 {whole: [x, y], part: 2/x}"}},
        {"{match: toy.update, interleave: {call: toy.create, with: {name: "
         "'${request.l.a.io/b.0}'}}}",
         {"PUT /a {\"l\":{\"a.io/b\":[\"x\"]}}", "GET /x -> 200"}},
        /* The other actor sees the truth, and no rule applies to it. */
        {"{match: toy.create, lag: {calls: 1}},"
         "{match: toy.update, optional: true, cut: before},"
         "{match: toy.peek, interleave: {call: toy.update, with: {name: a, v: 2}}}",
         {"POST /a", "GET /a?peek -> 200 {v: 2}", "GET /a -> 404"}},
    };
    play_all(stories, COUNT(stories));
}

TEST(parked_calls_take_effect_before_the_final_verdict)
{
    struct harness *harness =
        toy_start("{faults: [{match: toy.create, object: a, hold: 1h},"
                  " {match: toy.create, object: b, reply: {status: 504, commit: 1h}}],"
                  " expect: [{leftover: '*'}]}");
    toy_play(harness, WORDS("POST /a -> held", "POST /b -> 504"));
    CHECK_FITS(harness_verdict(harness), "{passed: true, parked: 2}");
    engine_conclude(harness->simulator.engine);
    CHECK_FITS(harness_verdict(harness),
               "{passed: false, parked: 0, released_at_end: 2, leftovers: [{}, {}]}");
}

TEST(settle_on_a_duplicate_decides_the_work_that_it_repeats)
{
    const char *scenario = "faults: [{match: osb.provision, duplicate: in-progress,"
                           " settle: {outcome: failed, message: The name is taken.}}]";
    platform_play(scenario,
                  WORDS("put db @async incomplete -> 202", "put db @async incomplete -> 202",
                        "poll db",
                        "poll db -> 200 {state: failed, description: The name is taken.}"));
    platform_play(scenario, WORDS("put db @async incomplete -> 202", "poll db",
                                  "poll db -> 200 {state: succeeded}"));
    /* Even if the API refuses the duplicate. */
    toy_play(
        toy_start("faults: [{match: toy.create, duplicate: false, settle: 1s},"
                  " {match: toy.create, duplicate: true, settle: {for: 2s, outcome: failed}}]"),
        WORDS("POST /a", "POST /a -> 409", "wait 1999", "GET /a -> 200 {state: starting}", "wait 1",
              "GET /a -> 200 {state: broken}"));
}
