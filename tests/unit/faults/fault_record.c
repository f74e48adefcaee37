#include "support/toy.h"

static json_t *journal_after(const char *rules, const char *const *steps)
{
    struct harness *harness = toy_start(test_text("{clock: manual, faults: [%s]}", rules));
    toy_play(harness, steps);
    return harness_journal(harness);
}

TEST(an_untouched_call_has_no_fault_record)
{
    CHECK_JSON(journal_after("", WORDS("POST /a")),
               "[{seq: 1, at_ms: 0, call: toy.create, object: a, caller: someone, status: 201,"
               "  kind: toy.things, effect: create}]");
}

TEST(a_stale_call_names_the_write_whose_line_has_the_window)
{
    CHECK_FITS(
        journal_after("{name: r, match: toy.create, lag: {calls: 1}}",
                      WORDS("wait 5", "POST /a", "wait 3", "GET /a", "GET /a")),
        "[{fault: null, actions: [{rule: r, action: lag, from_ms: 5, from_seq: 0,"
        "                          until_ms: 8, until_seq: 2}]},"
        " {fault: r, actions: null,"
        "  stale: [{rule: r, observer: null, kind: toy.things, object: a, change: created,"
        "           saw: absent, truth: present, write: {seq: 1, call: toy.create, at_ms: 5}}]},"
        " {stale: null}]");
}

TEST(each_lag_tells_what_the_call_really_saw)
{
    CHECK_FITS(journal_after("{match: [toy.create, toy.delete], lag: {calls: 2}}",
                             WORDS("POST /a", "GET /a", "GET /a", "DELETE /a", "POST /b", "GET /")),
               "[{}, {}, {}, {}, {}, {stale: [{object: a, change: deleted, saw: present,"
               " truth: absent}, {object: b, change: created, saw: absent, truth: present}]}]");
}

TEST(of_many_hidden_writes_to_an_object_the_oldest_is_named)
{
    CHECK_FITS(journal_after("{match: toy.update, times: always, lag: {from: toy.get, calls: 1}}",
                             WORDS("POST /a", "PUT /a {\"v\":1}", "PUT /a {\"v\":2}", "GET /a")),
               "[{}, {}, {}, {stale: [{change: changed, write: {seq: 2}}]}]");
}

TEST(a_held_call_says_when_it_came)
{
    CHECK_FITS(
        journal_after("{name: r, match: toy.get, hold: 2s}",
                      WORDS("wait 1", "GET /a", "GET /", "wait 9000")),
        "[{call: toy.list, arrived_ms: null},"
        " {at_ms: 2001, arrived_ms: 1, arrived_seq: 0,"
        "  actions: [{action: hold, at: before, from_ms: 1, until_ms: 2001, until_seq: 1}]}]");
}

TEST(a_late_commit_has_its_own_line_and_its_own_lag)
{
    CHECK_FITS(journal_after("{match: toy.create, reply: {status: 202, commit: 1s}},"
                             "{match: toy.create, lag: 1h}",
                             WORDS("POST /a", "wait 1000", "GET /a")),
               "[{actions: [{action: reply, committed: false, from_ms: 0, until_ms: 1000}]},"
               " {origin: commit, actions: [{action: lag, from_ms: 1000}]},"
               " {stale: [{write: {seq: 2}}]}]");
}

TEST(a_list_that_is_stale_in_many_ways_has_a_short_line)
{
    struct harness *harness = toy_start("faults: [{match: toy.create, object: 'a*', lag: 1h},"
                                        " {name: last, match: toy.create, object: z, lag: 1h}]");
    for (int i = 0; i < 20; i++)
        toy_send(harness, test_text("POST /a%d", i));
    toy_play(harness, WORDS("POST /z", "GET / -> 200 []"));
    json_t *reads = json_object_get(json_array_get(harness_journal(harness), 21), "stale");
    CHECK_INT(json_array_size(reads), 9);
    CHECK_FITS(json_array_get(reads, 8), "{rule: last}");
}
