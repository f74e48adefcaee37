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
