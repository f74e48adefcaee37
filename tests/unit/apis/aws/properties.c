/* Seeded tests of what must hold for any sequence of requests. */
#include "apis/aws/aws.h"
#include "apis/aws/service.h"
#include "apis/aws/support/client.h"

enum {
    SITES = 3,
    STEPS = 24,
};

static const char faulty[] =
    "clock: manual\nseed: 7\nfaults:\n"
    "- {match: 'elbv2.Create*', times: always, lag: {calls: 2}}\n"
    "- {match: elbv2.AddTags, times: always, probability: 0.5, reply: {error: Throttling}}\n"
    "- {match: elbv2.RegisterTargets, times: always, settle: {calls: 1}}\n";

/* A client that works on one balancer, one group and one listener, all named after it. */
struct site {
    uint64_t seed;
    const char *name, *group, *balancer, *listener;
    struct buffer transcript;
};

static struct step next_step(struct site *site)
{
    const char *group = test_text("TargetGroupArn: '%s'", site->group);
    const struct step steps[] = {
        {"CreateTargetGroup", test_text("{Name: %s, " TCP_GROUP "}", site->name)},
        {"CreateLoadBalancer", test_text("{Name: %s, " NETWORK "}", site->name)},
        {"CreateListener",
         test_text("{LoadBalancerArn: '%s', Protocol: TCP, Port: 80, " FORWARD("'%s'") "}",
                   site->balancer, site->group)},
        {"AddTags", test_text("{ResourceArns: '%s', Tags: {a: b}}", site->group)},
        {"DescribeTags", test_text("{ResourceArns: '%s'}", site->group)},
        {"DescribeTargetGroups", test_text("{Names: %s}", site->name)},
        {"DescribeTargetGroups", test_text("{LoadBalancerArn: '%s'}", site->balancer)},
        {"DescribeListeners", test_text("{LoadBalancerArn: '%s'}", site->balancer)},
        {"RegisterTargets", test_text("{%s, Targets: {Id: i-1}}", group)},
        {"DescribeTargetHealth", test_text("{%s}", group)},
        {"DeleteListener", test_text("{ListenerArn: '%s'}", site->listener)},
        {"DeleteTargetGroup", test_text("{%s}", group)},
        {"DeleteLoadBalancer", test_text("{LoadBalancerArn: '%s'}", site->balancer)},
    };
    bool creates = test_random(&site->seed, 3) == 0;
    return steps[test_random(&site->seed, creates ? 3 : COUNT(steps))];
}

static void take_step(struct harness *harness, struct site *site, struct buffer *wire)
{
    struct step step = next_step(site);
    struct answer *answer = elb_send(harness, step.action, step.with);
    json_t *result = aws_result(answer);
    buffer_add_json(&site->transcript, result);
    buffer_printf(wire, "%s%s", buffer_text(&answer->headers), answer_text(answer));
    if (answer->status == 200 && text_after(step.action, "Create") != NULL)
        *(text_is(step.action, "CreateTargetGroup") ? &site->group
          : text_is(step.action, "CreateListener")  ? &site->listener
                                                    : &site->balancer) = elb_arn(result);
}

struct outcome {
    const char *by_site, *wire;
};

static struct outcome play(uint64_t seed, uint64_t order, int64_t wall_delay_us)
{
    static const char *const names[SITES] = {"a", "a-b", "ab"};
    struct harness *harness = harness_start(faulty);
    simulator_tick(&harness->simulator, harness->simulator.wall_us + wall_delay_us);
    struct site sites[SITES];
    size_t taken[SITES] = {0};
    for (size_t i = 0; i < SITES; i++)
        sites[i] = (struct site){
            seed * SITES + i, names[i], test_text(ARN_START "targetgroup/%s/%016d", names[i], 0),
            test_text(ARN_START "loadbalancer/net/%s/%016d", names[i], 0), NO_LISTENER};
    struct buffer wire = {0}, by_site = {0};
    for (size_t left = SITES * STEPS; left > 0; left--) {
        size_t i = test_random(&order, SITES);
        while (taken[i] == STEPS)
            i = (i + 1) % SITES;
        taken[i]++;
        take_step(harness, &sites[i], &wire);
    }
    buffer_add_json(&wire, harness_journal(harness));
    for (size_t i = 0; i < SITES; i++) {
        buffer_add(&by_site, buffer_text(&sites[i].transcript));
        buffer_free(&sites[i].transcript);
    }
    buffer_add_json(&by_site, json_object_get(harness_verdict(harness), "fingerprint"));
    struct outcome outcome = {buffer_take(&by_site), buffer_take(&wire)};
    test_defer(free, (char *)outcome.by_site);
    test_defer(free, (char *)outcome.wire);
    harness_stop(harness);
    return outcome;
}

TEST(calls_on_other_objects_change_no_outcome_and_no_arn)
{
    size_t with_listeners = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        test_context("seed %d", (int)seed);
        struct outcome one = play(seed, 1, 0), other = play(seed, 2, 0);
        CHECK(strcmp(one.wire, other.wire) != 0);
        CHECK_TEXT(other.by_site, one.by_site);
        with_listeners += strstr(one.wire, "<CreateListenerResult>") != NULL;
    }
    CHECK(with_listeners > 6);
}

TEST(a_manual_clock_gives_the_same_bytes_at_any_time_of_day)
{
    for (uint64_t seed = 1; seed <= 4; seed++)
        CHECK_TEXT(play(seed, seed, 123456789).wire, play(seed, seed, 0).wire);
}

#define PICK(seed, array) (array)[test_random(seed, COUNT(array))]

struct fuzzer {
    uint64_t seed;
    const char *arns[8];
    struct buffer form;
};

static const char *plausible_text(struct fuzzer *fuzzer, const struct field *field)
{
    static const char *const texts[] = {"tcp",
                                        "nlb",
                                        "new",
                                        "vpc-1",
                                        "subnet-3",
                                        "sg-1",
                                        "i-1",
                                        "10.0.0.1",
                                        "200",
                                        "/",
                                        "stickiness.enabled",
                                        "true",
                                        "arn::certificate/b"};
    static const char *const numbers[] = {"5", "10", "80", "81", "6081"};
    size_t choices = 0;
    while (field->choices != NULL && field->choices[choices] != NULL)
        choices++;
    if (choices > 0)
        return field->choices[test_random(&fuzzer->seed, choices)];
    for (size_t tries = 0; field->type == FIELD_ARN && tries < 20; tries++) {
        const char *arn = PICK(&fuzzer->seed, fuzzer->arns);
        if (field->kind->arn_type == NULL || strstr(arn, field->kind->arn_type) != NULL)
            return arn;
    }
    return field->type == FIELD_BOOLEAN   ? "true"
           : field->type == FIELD_INTEGER ? PICK(&fuzzer->seed, numbers)
                                          : PICK(&fuzzer->seed, texts);
}

/* Follows the operation's own table, so that most forms get past the first checks. */
static void add_fields(struct fuzzer *fuzzer, const char *prefix, const struct field *fields)
{
    static const char *const garbage[] = {"",     "-1",           "1e99",          "%00",
                                          "%ff",  "%01",          "%3C%26",        "%",
                                          "arn:", (NO_GROUP "/"), "x&a.member.3=", "%25s%25n"};
    static const char *const suffixes[] = {".", ".member", ".1", ".member.1", ".member.2.x"};
    for (const struct field *field = fields; field->name != NULL; field++) {
        if (test_random(&fuzzer->seed, 40) >= (field->required ? 39 : 10))
            continue;
        const char *name =
            test_text("%s%s%s%s", prefix, field->name, field->list > 0 ? ".member.1" : "",
                      test_random(&fuzzer->seed, 40) == 0 ? PICK(&fuzzer->seed, suffixes) : "");
        if (field->members != NULL)
            add_fields(fuzzer, test_text("%s.", name), field->members);
        else
            buffer_printf(&fuzzer->form, "&%s=%s", name,
                          test_random(&fuzzer->seed, 15) == 0 ? PICK(&fuzzer->seed, garbage)
                                                              : plausible_text(fuzzer, field));
    }
}

static bool send_garbage(struct harness *harness, struct fuzzer *fuzzer,
                         const struct aws_service *service, const struct aws_operation *operation)
{
    const struct store *store = &harness->simulator.engine->scenario.world.store;
    uint64_t revision = store->revision;
    buffer_printf(&fuzzer->form, "Action=%s&Version=%s", operation->name, service->version);
    add_fields(fuzzer, "", operation->input);
    test_context("%s", fuzzer->form.data);
    struct answer *answer = harness_send(harness, "POST", "/", NULL, fuzzer->form.data);
    buffer_free(&fuzzer->form);
    CHECK(json_is_object(aws_result(answer)));
    CHECK(answer->status == 200 || answer->status / 100 == 4);
    if (answer->status != 200 || operation->effect == EFFECT_READ)
        CHECK_INT(store->revision, revision);
    return answer->status == 200;
}

TEST(any_form_gets_a_well_formed_answer_and_a_refused_one_changes_nothing)
{
    size_t sent = 0, accepted = 0;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        struct harness *harness = harness_start(GIVEN_SITE);
        elb_send(harness, "ec2.DescribeVpcs", "{}"); /* which brings the default VPC */
        struct fuzzer fuzzer = {
            seed,
            {elb_arn(elb_ask(harness, "DescribeTargetGroups", "{Names: tcp}")),
             elb_arn(elb_ask(harness, "DescribeTargetGroups", "{Names: http}")),
             elb_arn(elb_ask(harness, "DescribeLoadBalancers", "{Names: nlb}")),
             elb_arn(elb_ask(harness, "DescribeLoadBalancers", "{Names: alb}")),
             elb_arn(elb_ask(harness, "DescribeListeners", "{LoadBalancerArn: nlb}")),
             elb_arn(elb_ask(
                 harness, "CreateListener",
                 "{LoadBalancerArn: alb, Protocol: HTTPS, Port: 443, "
                 "Certificates: {CertificateArn: 'arn::certificate/a'}, " FORWARD("http") "}")),
             elb_arn(elb_ask(
                 harness, "CreateRule",
                 "{ListenerArn: alb/443, Priority: 5, Conditions: {Field: "
                 "path-pattern, Values: /}, Actions: {Type: forward, TargetGroupArn: http}}")),
             elb_arn(elb_ask(harness, "CreateTrustStore",
                             "{Name: ca, CaCertificatesBundleS3Bucket: b, "
                             "CaCertificatesBundleS3Key: k}"))}};
        for (const struct aws_service *const *service = aws_services; *service != NULL; service++)
            for (const struct aws_operation *const *table = (*service)->operations; *table; table++)
                for (const struct aws_operation *row = *table; row->name != NULL; row++) {
                    bool sends = row->effect != EFFECT_DELETE || seed % 4 == 0;
                    bool passes = sends && send_garbage(harness, &fuzzer, *service, row);
                    /* The plausible values are ELBv2's. */
                    sent += text_is((*service)->prefix, "elbv2");
                    accepted += passes && text_is((*service)->prefix, "elbv2");
                }
        harness_stop(harness);
    }
    CHECK(accepted > sent / 5 && accepted < sent * 4 / 5);
}
