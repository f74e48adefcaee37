#include "apis/aws/aws.h"
#include "apis/aws/support/client.h"

TEST(an_arn_that_is_not_ours_is_invalid_and_never_missing)
{
    static const char *const arns[] = {
        "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/a/0123456789abcdef",
        "arn:aws:elasticloadbalancing:eu-west-1:000000000000:targetgroup/a/0123456789abcdef",
        "arn:aws-cn:elasticloadbalancing:us-east-1:000000000000:targetgroup/a/0123456789abcdef",
        "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/net/a/0123456789abcdef",
        "arn:",
        ARN_START "targetgroup/a",
        ARN_START "targetgroup//0123456789abcdef",
        ARN_START "targetgroup/a23456789012345678901234567890123/0123456789abcdef",
        ARN_START "loadbalancer/xyz/a/0123456789abcdef",
        ARN_START "listener/net/a/0123456789abcdef",
        NO_GROUP "0",
        NO_LISTENER "/",
    };
    static const char *const uses[][2] = {
        {"DescribeTargetGroups", "TargetGroupArns"}, {"DescribeLoadBalancers", "LoadBalancerArns"},
        {"DescribeListeners", "ListenerArns"},       {"DescribeTags", "ResourceArns"},
        {"DescribeTargetHealth", "TargetGroupArn"},  {"DeleteTargetGroup", "TargetGroupArn"},
        {"DeleteLoadBalancer", "LoadBalancerArn"},
    };
    struct harness *harness = harness_start("");
    for (size_t i = 0; i < COUNT(arns); i++)
        for (size_t j = 0; j < COUNT(uses); j++)
            elb_check(harness,
                      (struct step){uses[j][0], test_text("{%s: '%s'}", uses[j][1], arns[i]),
                                    "ValidationError: is not a valid"});
    elb_check(harness, (struct step){"DeleteTargetGroup", "{TargetGroupArn: '" NO_BALANCER "'}",
                                     "ValidationError: is not a valid target group ARN"});
}

TEST(arns_are_marked_and_follow_the_seed)
{
    const char *arns[2];
    for (size_t seed = 0; seed < COUNT(arns); seed++) {
        struct harness *harness = harness_start(test_text("seed: %zu\n" GIVEN_SITE, seed));
        arns[seed] = elb_arn(elb_ask(harness, "DescribeListeners", "{LoadBalancerArn: nlb}"));
        CHECK(aws_api.owns_id(arns[seed]));
    }
    CHECK(strcmp(arns[0], arns[1]) != 0);
}
