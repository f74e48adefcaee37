#include "report/cause.h"
#include "apis/apis.h"
#include "core/records/journal.h"
#include "support/toy.h"

static struct harness *harness_after(const char *rule, const char *const *steps)
{
    struct harness *harness =
        toy_start(test_text("{clock: manual, faults: [{name: r, %s}]}", rule));
    toy_play(harness, steps);
    return harness;
}

static const struct {
    const char *rule, *steps[6], *cause;
} actions[] = {
    {"match: toy.create, lag: {calls: 1}",
     {"POST /a", "wait 3", "GET /a"},
     "toy.get could not see a, created 3 ms earlier"},
    {"match: toy.update, lag: 1h",
     {"POST /a", "PUT /a {\"v\":1}", "wait 1500", "GET /"},
     "toy.list saw an old version of a, changed 1.5 s earlier"},
    {"match: toy.delete, lag: 1h",
     {"POST /a", "DELETE /a", "GET /a"},
     "toy.get still saw a, deleted a moment earlier"},
    {"match: toy.delete, object: b, lag: {from: references, calls: 1}",
     {"POST /a", "POST /b", "DELETE /b", "wait 61000", "DELETE /a {\"user\":\"b\"}"},
     "The in-use check of toy.delete still saw b, deleted 1 min 1 s earlier"},
    {"match: toy.create, lag: {from: watch, for: 2s}",
     {"GET /?watch", "POST /a", "wait 5000"},
     "Watchers were not told of toy.create on a for 2 s"},
    {"match: toy.create, reply: {error: Exists}",
     {"POST /a"},
     "toy.create on a was made to fail with 409 Exists"},
    {"match: toy.create, duplicate: true, reply: {status: 200}",
     {"POST /a", "POST /a"},
     "toy.create on a, a duplicate, was answered 200, but had no effect"},
    {"match: toy.create, reply: {status: 500, commit: true}",
     {"POST /a"},
     "toy.create on a took effect, but was answered 500"},
    {"match: toy.create, reply: {status: 202, commit: 2s}",
     {"POST /a", "wait 2000"},
     "toy.create on a was answered 202, while its effect was delayed for 2 s"},
    {"match: toy.get, hold: 300ms",
     {"GET /a", "wait 300"},
     "toy.get on a was held for 300 ms before it ran"},
    {"match: toy.get, hold: {at: after, until: {match: toy.list}}",
     {"GET /a", "GET /"},
     "The answer to toy.get on a was held for a moment"},
    {"match: toy.get, hold: {until: {match: toy.create, past: true}}",
     {"POST /a", "GET /a"},
     "toy.get on a did not have to wait, because the awaited call had already happened"},
    {"match: toy.get, object: b, reply: {error: Busy}",
     {"GET /a,b"},
     "toy.get on b was made to fail with 503 Busy"},
    {"match: toy.create, cut: before",
     {"POST /a"},
     "toy.create on a lost its connection before it ran"},
    {"match: toy.create, cut: after",
     {"POST /a"},
     "toy.create on a took effect, but its answer was lost"},
    {"match: toy.list, cut: mid-body",
     {"GET /"},
     "toy.list ran, but its answer was cut off halfway"},
    {"match: toy.watch, cut: after", {"GET /?watch"}, "toy.watch had its stream ended at once"},
    {"match: toy.create, settle: failed",
     {"POST /a"},
     "The background work of toy.create on a was made to fail"},
    {"match: toy.create, settle: {outcome: failed, for: 2h}",
     {"POST /a", "wait 7200000"},
     "The background work of toy.create on a was kept running for 2 h, and made to fail"},
    {"match: toy.create, settle: 1h",
     {"POST /a"},
     "The background work of toy.create on a was kept running for the rest of the run"},
    {"match: toy.create, interleave: {call: toy.create, with: {name: a}}",
     {"POST /a"},
     "Another actor called toy.create just before toy.create on a, which got 409 Exists"},
};

TEST(each_action_has_its_sentence)
{
    for (size_t i = 0; i < COUNT(actions); i++) {
        test_context("%s", actions[i].rule);
        CHECK_TEXT(
            value_text(harness_verdict(harness_after(actions[i].rule, actions[i].steps)), "cause"),
            test_text("%s (rule r)", actions[i].cause));
    }
}

TEST(lines_that_no_toy_makes_have_sentences_too)
{
    static const char *const cases[][2] = {
        {"call: elbv2.AddTags, kind: elbv2.targetgroups@us-east-1, object: g, status: 400, error: "
         "E,"
         " fault: r, actions: [{rule: r, action: novelty}]",
         "AddTags on target group g was changed by a novelty, and got 400 E (rule r)"},
        {"call: osb.bind, kind: osb.bindings, object: i/b, status: 201, fault: r",
         "osb.bind on binding i/b was changed by a fault, and got 201 (rule r)"},
        {"call: k8s.pods.list, kind: k8s.pods, object: '', status: 200, fault: r,"
         " actions: [{rule: r, action: cert, at: after, issuer: second, leaf: valid}]",
         "The certificates were changed just after k8s.pods.list, leaving issuer second and leaf "
         "valid (rule r)"},
        {"call: tls.handshake, object: localhost, status: 495, error: unknown_ca,"
         " detail: {issuer: second, leaf: valid, intermediate: none}",
         "The client refused the server's certificate with unknown_ca (issuer second, leaf valid, "
         "intermediate none); that chain is sound, so check the client's roots"},
        {"call: tls.handshake, object: localhost, status: 495, error: certificate_expired,"
         " detail: {issuer: first, leaf: valid, intermediate: expired}",
         "The client refused the server's certificate with certificate_expired (issuer first, "
         "leaf valid, intermediate expired)"},
        {"call: osb.catalog, object: '', fault: r, actions: [{rule: r, action: hold, from_ms: 1}]",
         "osb.catalog is being held before it runs (rule r)"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        json_t *causes =
            test_keep(causes_of_line(all_apis, test_json(test_text("{%s}", cases[i][0]))));
        CHECK_INT(json_array_size(causes), 1);
        CHECK_TEXT(value_text(json_array_get(causes, 0), "text"), cases[i][1]);
    }
}

TEST(the_story_follows_the_calls_and_not_the_rules)
{
    struct harness *harness =
        toy_start("faults: [{name: a, match: toy.get, times: always, cut: after},"
                  " {name: b, match: toy.update, lag: {from: watch, for: 1h}},"
                  " {name: c, match: toy.create, lag: {from: watch, for: 1s}}]");
    toy_play(harness,
             WORDS("GET /?watch", "POST /x", "PUT /x {\"v\":1}", "GET /x", "GET /x", "POST /x"));
    CHECK_FITS(harness_verdict(harness), "{story: [{seq: 2, rule: c}, {seq: 4, rule: a}]}");
    harness_wait(harness, 1000);
    CHECK_FITS(harness_verdict(harness), "{story: [{rule: c}, {seq: 3, rule: b}, {rule: a}]}");
}

TEST(with_no_fault_a_refused_duplicate_is_the_cause)
{
    struct harness *harness = toy_start("");
    toy_play(harness, WORDS("GET /a -> 404", "POST /a"));
    CHECK_FITS(harness_verdict(harness), "{story: []}");
    CHECK(json_is_null(json_object_get(harness_verdict(harness), "cause")));
    toy_send(harness, "POST /a");
    CHECK_TEXT(
        value_text(harness_verdict(harness), "cause"),
        "toy.create on a repeated an earlier call, and got 409 Exists (no fault was injected)");
}

TEST(the_cause_outlives_its_journal_line)
{
    struct harness *harness = harness_after("match: toy.get, cut: before", WORDS("GET /a"));
    struct scenario *scenario = &harness->simulator.engine->scenario;
    struct object object = {store_collection(&scenario->world.store, "toy"), ""};
    const struct call filler = {.world = &scenario->world, .objects = &object, .object_count = 1};
    for (int i = 0; i < JOURNAL_MAX_LINES; i++)
        journal_add(&scenario->journal, &filler, NULL);
    CHECK_FITS(harness_verdict(harness), "{journal_dropped: 1, story: [{seq: 1, rule: r}]}");
}

TEST(the_cause_names_the_object_that_the_rule_matched)
{
    struct harness *harness = harness_start(
        "given:\n"
        "- {call: elb.CreateLoadBalancer, with: &lb {LoadBalancerName: one, AvailabilityZones: "
        "us-east-1a, Listeners: {Protocol: TCP, LoadBalancerPort: 80, InstancePort: 80}}}\n"
        "- {call: elb.CreateLoadBalancer, with: {<<: *lb, LoadBalancerName: two}}\n"
        "faults: [{name: r, match: elb.DescribeTags, object: two,"
        " interleave: {call: elb.DeleteLoadBalancer, with: {LoadBalancerName: two}}}]");
    harness_send(harness, "GET",
                 "/?Action=DescribeTags&Version=2012-06-01&LoadBalancerNames.member.1=one"
                 "&LoadBalancerNames.member.2=two",
                 NULL, NULL);
    CHECK_TEXT(value_text(harness_verdict(harness), "cause"),
               "Another actor called DeleteLoadBalancer just before DescribeTags on load balancer "
               "two, which got 400 LoadBalancerNotFound (rule r)");
}
