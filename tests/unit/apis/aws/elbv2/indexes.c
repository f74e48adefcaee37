/* A seeded test of the indexes against a plain model of one listener's rules. */
#include "apis/aws/support/client.h"

enum {
    PRIORITIES = 6,
    GROUPS = 3,
};

/* By priority, from 0. */
struct model {
    const char *arns[PRIORITIES];
    int groups[PRIORITIES];
};

static const char *forward(int group)
{
    return test_text("Actions: {Type: forward, TargetGroupArn: g%d}", group);
}

/* Priorities of one and two digits, whose order as numbers is not their order as text. */
static int priority(size_t index)
{
    return 7 + (int)index;
}

static void swap_rules(struct harness *harness, struct model *model, size_t one, size_t other)
{
    const char *back = model->arns[other] == NULL ? ""
                                                  : test_text("{RuleArn: '%s', Priority: %d}",
                                                              model->arns[other], priority(one));
    const char *with = test_text("{RulePriorities: [{RuleArn: '%s', Priority: %d}, %s]}",
                                 model->arns[one], priority(other), back);
    elb_check(harness, (struct step){"SetRulePriorities", with, "{}"});
    struct model before = *model;
    model->arns[one] = before.arns[other];
    model->groups[one] = before.groups[other];
    model->arns[other] = before.arns[one];
    model->groups[other] = before.groups[one];
}

static void change(struct harness *harness, struct model *model, uint64_t *seed)
{
    size_t at = test_random(seed, PRIORITIES), other = test_random(seed, PRIORITIES);
    int group = (int)test_random(seed, GROUPS);
    const char *arn = model->arns[at];
    if (arn == NULL) {
        model->arns[at] = elb_arn(elb_ask(
            harness, "CreateRule",
            test_text("{ListenerArn: alb/80, Priority: %d, %s, Conditions: {Field: path-pattern, "
                      "Values: /}}",
                      priority(at), forward(group))));
        model->groups[at] = group;
    } else if (at == other) {
        elb_ask(harness, "ModifyRule", test_text("{RuleArn: '%s', %s}", arn, forward(group)));
        model->groups[at] = group;
    } else if (test_random(seed, 2) == 0) {
        swap_rules(harness, model, at, other);
    } else {
        elb_ask(harness, "DeleteRule", test_text("{RuleArn: '%s'}", arn));
        model->arns[at] = NULL;
    }
}

static void compare(struct harness *harness, const struct model *model)
{
    struct buffer rules = {0}, groups = {0};
    bool used[GROUPS] = {false};
    for (size_t i = 0; i < PRIORITIES; i++) {
        if (model->arns[i] == NULL)
            continue;
        buffer_printf(&rules, "{RuleArn: '%s', Priority: %d}, ", model->arns[i], priority(i));
        used[model->groups[i]] = true;
    }
    CHECK_FITS(elb_ask(harness, "DescribeRules", "{ListenerArn: alb/80}"),
               test_text("{Rules: [%s{IsDefault: true}]}", buffer_text(&rules)));
    for (int group = 0; group < GROUPS; group++) {
        if (used[group])
            buffer_printf(&groups, "{TargetGroupName: g%d}, ", group);
        elb_check(harness,
                  (struct step){"DescribeTargetGroups", test_text("{Names: g%d}", group),
                                used[group]
                                    ? "{TargetGroups: [{LoadBalancerArns: [loadbalancer/app/alb]}]}"
                                    : "{TargetGroups: [{LoadBalancerArns: ''}]}"});
    }
    CHECK_FITS(elb_ask(harness, "DescribeTargetGroups", "{LoadBalancerArn: alb}"),
               test_text("{TargetGroups: [%s{TargetGroupName: http}]}", buffer_text(&groups)));
    buffer_free(&rules);
    buffer_free(&groups);
}

TEST(rules_and_the_groups_in_use_follow_any_sequence_of_changes)
{
    for (uint64_t start = 1; start <= 6; start++) {
        struct harness *harness = harness_start(GIVEN_SITE);
        elb_ask(harness, "CreateListener",
                "{LoadBalancerArn: alb, Protocol: HTTP, Port: 80, " FORWARD("http") "}");
        for (int group = 0; group < GROUPS; group++)
            elb_ask(harness, "CreateTargetGroup", test_text("{Name: g%d, " HTTP_GROUP "}", group));
        struct model model = {0};
        uint64_t seed = start;
        for (int step = 0; step < 50; step++) {
            change(harness, &model, &seed);
            compare(harness, &model);
        }
        harness_stop(harness);
    }
}
