#include "apis/aws/support/client.h"

TEST(quotas_hold_unless_they_are_lifted)
{
    static const struct {
        const char *action, *before, *after, *refusal;
        int room; /* beside what is given */
    } rows[] = {
        {"CreateLoadBalancer", "{Name: a", ", " NETWORK "}", "TooManyLoadBalancers: maximum", 49},
        {"CreateTargetGroup", "{Name: a", ", TargetType: lambda}", "TooManyTargetGroups: max",
         2998},
        {"CreateListener", "{LoadBalancerArn: nlb, Protocol: TCP, Port: 10",
         ", " FORWARD("tcp") "}", "TooManyListeners: maximum", 49},
        {"RegisterTargets", "{TargetGroupArn: http, Targets: {Id: i-", "}}",
         "TooManyTargets: maximum", 1000},
    };
    for (size_t i = 0; i < 2 * COUNT(rows); i++) {
        bool lifted = i % 2 == 1;
        struct harness *harness =
            harness_start(lifted ? GIVEN_SITE "aws: {quotas: false}" : GIVEN_SITE);
        const char *action = rows[i / 2].action, *with = NULL, *last = NULL;
        for (int made = 0; made <= rows[i / 2].room; made++) {
            last = with;
            with = test_text("%s%d%s", rows[i / 2].before, made, rows[i / 2].after);
            if (made < rows[i / 2].room)
                CHECK_INT(elb_send(harness, action, with)->status, 200);
        }
        elb_check(harness, (struct step){action, with, lifted ? "{}" : rows[i / 2].refusal});
        elb_check(harness, (struct step){action, last, "{}"});
        elb_check(harness, (struct step){"CreateLoadBalancer", "{Name: b, " APPLICATION "}", "{}"});
        harness_stop(harness);
    }
}

#define CERTIFICATE "Certificates: {CertificateArn: 'arn::certificate/"
#define RULE "ListenerArn: alb/443, Conditions: {Field: path-pattern, Values: /}, Priority: 1"

static struct harness *start_with_secure_listener(void)
{
    return harness_start(
        GIVEN_SITE "- call: elbv2.CreateListener\n"
                   "  with: {LoadBalancerArn: alb, Protocol: HTTPS, Port: 443, " CERTIFICATE
                   "main'}, " FORWARD("http") "}\n"
                                              "- call: elbv2.CreateTrustStore\n"
                                              "  with: {Name: ca, CaCertificatesBundleS3Bucket: b, "
                                              "CaCertificatesBundleS3Key: k}");
}

TEST(quotas_hold_for_what_cannot_be_repeated_or_belongs_to_a_listener)
{
    static const struct {
        const char *action, *before, *after, *refusal;
        int room;
    } rows[] = {
        {"CreateRule", "{" RULE, ", Actions: {Type: forward, TargetGroupArn: http}}",
         "TooManyRules: maximum", 100},
        {"AddListenerCertificates", "{ListenerArn: alb/443, " CERTIFICATE, "'}}",
         "TooManyCertificates: maximum", 25},
        {"CreateTrustStore", "{Name: a",
         ", CaCertificatesBundleS3Bucket: b, CaCertificatesBundleS3Key: k}",
         "TooManyTrustStores: maximum", 19},
        {"AddTrustStoreRevocations",
         "{TrustStoreArn: ca, RevocationContents: {S3Bucket: b, S3Key: k", "}}",
         "TooManyTrustStoreRevocationEntries: too many", 30},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct harness *harness = start_with_secure_listener();
        for (int made = 0; made <= rows[i].room; made++)
            elb_check(harness,
                      (struct step){rows[i].action,
                                    test_text("%s%d%s", rows[i].before, made, rows[i].after),
                                    made < rows[i].room ? "{}" : rows[i].refusal});
    }
}

TEST(an_application_balancer_forwards_to_a_hundred_groups_at_most)
{
    struct harness *harness = start_with_secure_listener();
    for (int i = 1; i <= 100; i++) {
        elb_ask(harness, "CreateTargetGroup", test_text("{Name: g%d, TargetType: lambda}", i));
        elb_check(harness,
                  (struct step){"CreateRule",
                                test_text("{" RULE "%d, Actions: {Type: forward, "
                                          "TargetGroupArn: g%d}}",
                                          i, i),
                                i < 100 ? "{}" : "TooManyUniqueTargetGroupsPerLoadBalancer: too"});
    }
    elb_check(harness,
              (struct step){"ModifyListener", "{ListenerArn: alb/443, " FORWARD("g100") "}", "{}"});
}

TEST(quotas_are_described)
{
    elb_check(harness_start(""),
              (struct step){"DescribeAccountLimits", "{PageSize: 1}",
                            "{Limits: [{Name: application-load-balancers, Max: 50}]}"});
}
