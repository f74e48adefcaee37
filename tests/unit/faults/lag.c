#include "support/toy.h"

TEST(a_lag_for_one_caller_leaves_the_others_the_truth)
{
    toy_play(toy_start("faults: [{match: toy.create, lag: {caller: ctl-*, calls: 2}}]"),
             WORDS("POST /a -> 201", "GET /a -> 200", "GET /a {\"as\": \"ctl-1\"} -> 404",
                   "GET /a -> 200", "GET / {\"as\": \"ctl-2\"} -> 200 []",
                   "GET /a {\"as\": \"ctl-1\"} -> 200"));
}

TEST(a_lag_for_one_caller_holds_only_its_watch)
{
    toy_play(toy_start("faults: [{match: toy.create, lag: {from: watch, caller: ctl, for: 1s}}]"),
             WORDS("GET /?watch {\"as\": \"ctl\"}", "GET /?watch", "POST /a", "#1 -> 200 ...",
                   "#2 -> 200 a:starting a:ready ...", "wait 1000",
                   "#1 -> 200 a:starting a:ready ..."));
}

#define OTHER_WRITER "{match: toy.list, interleave: {call: toy.update, with: {name: a, v: 2}}}"

TEST(an_interleaved_write_can_lag)
{
    struct harness *harness = toy_start("faults: [" OTHER_WRITER
                                        ", {match: toy.update, lag: {from: toy.get, calls: 1}}]");
    toy_play(harness,
             WORDS("POST /a {\"v\": 1}", "GET /", "GET /a -> 200 {v: 1}", "GET /a -> 200 {v: 2}"));
    CHECK_FITS(harness_journal(harness),
               "[{}, {origin: interleave, caller: other-actor, actions: [{action: lag}]}, {},"
               " {stale: [{write: {seq: 2}}]}, {}]");
    CHECK_FITS(harness_verdict(harness), "{passed: true}");
}

TEST(an_interleaved_write_meets_no_other_rule_and_can_be_left_out)
{
    toy_play(toy_start("faults: [" OTHER_WRITER ", {match: toy.update, reply: {error: Busy}},"
                       " {match: toy.update, except: {caller: other-actor}, lag: forever}]"),
             WORDS("POST /a", "GET /", "GET /a -> 200 {v: 2}", "PUT /a -> 503"));
}
