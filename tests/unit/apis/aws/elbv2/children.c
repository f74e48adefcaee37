/* A seeded test of what belongs to resources, while lag hides any write from any reader. */
#include "apis/aws/support/client.h"
#include "base/text.h"

enum {
    STEPS = 400,
    ARNS_KEPT = 2,
};

#define SECURE "Protocol: HTTPS, Certificates: {CertificateArn: 'arn::certificate/a'}"
#define TO_GROUP "Actions: {Type: forward, TargetGroupArn: $g}"
#define CERTIFICATE "{ListenerArn: $l, Certificates: {CertificateArn: 'arn::certificate/#'}}"

/* In `with`, # is 1 or 2, and $ with a letter is one of the last ARNs of a kind. */
static const char *const moves[][2] = {
    {"CreateLoadBalancer", "{Name: b#, " APPLICATION "}"},
    {"CreateTargetGroup", "{Name: g#, " HTTP_GROUP "}"},
    {"CreateTargetGroup", "{Name: g#, TargetType: alb, " TCP_GROUP "}"},
    {"CreateTrustStore",
     "{Name: t#, CaCertificatesBundleS3Bucket: b, CaCertificatesBundleS3Key: k}"},
    {"CreateListener", "{LoadBalancerArn: $b, Port: #, " SECURE ", Default" TO_GROUP "}"},
    {"CreateListener",
     "{LoadBalancerArn: $b, Port: #, " SECURE
     ", DefaultActions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}}"},
    {"CreateRule",
     "{ListenerArn: $l, Priority: #, Conditions: {Field: path-pattern, Values: /}, " TO_GROUP "}"},
    {"ModifyListener", "{ListenerArn: $l, Port: #}"},
    {"ModifyListener", "{ListenerArn: $l, Protocol: HTTP}"},
    {"ModifyListener",
     "{ListenerArn: $l, MutualAuthentication: {Mode: verify, TrustStoreArn: $t}}"},
    {"ModifyRule", "{RuleArn: $r, " TO_GROUP "}"},
    {"SetRulePriorities", "{RulePriorities: {RuleArn: $r, Priority: #}}"},
    {"AddListenerCertificates", CERTIFICATE},
    {"RemoveListenerCertificates", CERTIFICATE},
    {"AddTrustStoreRevocations",
     "{TrustStoreArn: $t, RevocationContents: {S3Bucket: b, S3Key: k}}"},
    {"RemoveTrustStoreRevocations", "{TrustStoreArn: $t, RevocationIds: #}"},
    {"RegisterTargets", "{TargetGroupArn: $g, Targets: {Id: i-#}}"},
    {"RegisterTargets", "{TargetGroupArn: $g, Targets: {Id: $b, Port: #}}"},
    {"DeregisterTargets", "{TargetGroupArn: $g, Targets: {Id: $b, Port: #}}"},
    {"ModifyCapacityReservation",
     "{LoadBalancerArn: $b, MinimumLoadBalancerCapacity: {CapacityUnits: #00}}"},
    {"AddTags", "{ResourceArns: [$l, $r], Tags: {k: #}}"},
    {"DescribeRules", "{ListenerArn: $l}"},
    {"DescribeListeners", "{LoadBalancerArn: $b}"},
    {"DescribeListenerCertificates", "{ListenerArn: $l}"},
    {"DescribeTargetGroups", "{LoadBalancerArn: $b}"},
    {"DescribeTargetHealth", "{TargetGroupArn: $g}"},
    {"DescribeTrustStoreAssociations", "{TrustStoreArn: $t}"},
    {"DescribeTrustStoreRevocations", "{TrustStoreArn: $t}"},
    {"DeleteRule", "{RuleArn: $r}"},
    {"DeleteListener", "{ListenerArn: $l}"},
    {"DeleteLoadBalancer", "{LoadBalancerArn: $b}"},
    {"DeleteTargetGroup", "{TargetGroupArn: $g}"},
    {"DeleteTrustStore", "{TrustStoreArn: $t}"},
};

enum { CREATES = 7 };

/* In an order in which they can be deleted, given two rounds. */
static const struct kind {
    char letter;
    const char *noun, *collection, *missing;
} kinds[] = {
    {'r', "Rule", "rules", NO_RULE},
    {'l', "Listener", "listeners", NO_LISTENER},
    {'g', "TargetGroup", "targetgroups", NO_GROUP},
    {'b', "LoadBalancer", "loadbalancers", NO_BALANCER},
    {'t', "TrustStore", "truststores", ARN_START "truststore/none/0000000000000000"},
};

static const char scenario[] =
    "clock: manual\nfaults:\n"
    "- {match: elbv2.*, effect: write, times: {for: 1h}, per: rule, probability: 0.3, lag: 5s}\n"
    "- {match: elbv2.*, effect: write, times: {for: 1h}, per: rule, probability: 0.3, settle: "
    "5s}\n";

struct client {
    uint64_t seed;
    const char *arns[COUNT(kinds)][ARNS_KEPT];
};

static void fill_in(struct client *client, const char *pattern, struct buffer *with)
{
    for (const char *at = pattern; *at != '\0'; at += *at == '$' ? 2 : 1) {
        size_t kind = 0;
        while (*at == '$' && kinds[kind].letter != at[1])
            kind++;
        const char *arn = client->arns[kind][test_random(&client->seed, ARNS_KEPT)];
        if (*at == '#')
            buffer_add_number(with, 1 + (long long)test_random(&client->seed, 2));
        else if (*at == '$')
            buffer_printf(with, "'%s'", arn != NULL ? arn : kinds[kind].missing);
        else
            buffer_append(with, at, 1);
    }
}

/* Returns the move's index if it was accepted. */
static size_t take_step(struct harness *harness, struct client *client)
{
    bool creates = test_random(&client->seed, 3) == 0;
    size_t move = test_random(&client->seed, creates ? CREATES : COUNT(moves));
    const struct store *store = &harness->simulator.engine->scenario.world.store;
    uint64_t revision = store->revision;
    struct buffer with = {0};
    fill_in(client, moves[move][1], &with);
    struct answer *answer = elb_send(harness, moves[move][0], with.data);
    buffer_free(&with);
    json_t *result = aws_result(answer);
    if (answer->status != 200) {
        CHECK_INT(store->revision, revision);
        return COUNT(moves);
    }
    for (size_t kind = 0; kind < COUNT(kinds); kind++)
        if (text_is(text_after(moves[move][0], "Create"), kinds[kind].noun))
            client->arns[kind][test_random(&client->seed, ARNS_KEPT)] = elb_arn(result);
    return move;
}

static void delete_all(struct harness *harness, const struct kind *kind)
{
    const char *name;
    json_t *stored = NULL, *state = harness_state(harness);
    json_object_foreach (json_object_get(state, test_text("elbv2.%s@us-east-1", kind->collection)),
                         name, stored)
        elb_send(harness, test_text("Delete%s", kind->noun),
                 test_text("{%sArn: %s}", kind->noun, name));
}

TEST(nothing_outlives_the_resources_whatever_lag_has_hidden)
{
    bool accepted[COUNT(moves) + 1] = {false};
    for (uint64_t seed = 1; seed <= 8; seed++) {
        test_context("seed %d", (int)seed);
        struct harness *harness = harness_start(scenario);
        struct client client = {seed};
        for (int step = 0; step < STEPS; step++) {
            accepted[take_step(harness, &client)] = true;
            harness_wait(harness, 1000);
        }
        harness_wait(harness, 3600000);
        for (size_t i = 0; i < 2 * COUNT(kinds); i++)
            delete_all(harness, &kinds[i % COUNT(kinds)]);
        const char *kind;
        json_t *objects, *state = harness_state(harness);
        json_object_foreach (state, kind, objects)
            check_that(HERE, text_after(kind, "elbv2.") == NULL, "%s is not empty", kind);
        harness_stop(harness);
    }
    for (size_t move = 0; move < COUNT(moves); move++)
        check_that(HERE, accepted[move], "%s %s never passed", moves[move][0], moves[move][1]);
}
