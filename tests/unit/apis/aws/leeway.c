/* tests/e2e/released has more that the scenario's own calls may do. */
#include "apis/aws/support/client.h"

#define NO_STORE ARN_START "truststore/ca/0000000000000000"
#define SECURE(port, with)                                                                         \
    "{LoadBalancerArn: alb, Protocol: HTTPS, Port: " #port ", " with ", "                          \
    "Certificates: {CertificateArn: 'arn::certificate/a'}, " FORWARD("http") "}"
#define ODD_POLICY "SslPolicy: ELBSecurityPolicy-Custom"
#define VERIFY(store) "MutualAuthentication: {Mode: verify, TrustStoreArn: '" store "'}"
#define GIVEN_LISTENER(with) GIVEN_SITE "- {call: elbv2.CreateListener, with: " with "}\n"

TEST(a_client_cannot_make_what_the_scenario_may_but_can_work_with_it)
{
    static const struct step steps[] = {
        {"CreateListener", SECURE(2, ODD_POLICY), "SSLPolicyNotFound: Custom"},
        {"CreateListener", SECURE(2, VERIFY(NO_STORE)), "TrustStoreNotFound: not found"},
        {"CreateListener", SECURE(2, VERIFY("ca")), "ValidationError: valid trust store ARN"},
        {"ModifyListener", "{ListenerArn: alb/1, Port: 2}",
         "{Listeners: [{" ODD_POLICY ", MutualAuthentication: {Mode: verify}}]}"},
        {"CreateTrustStore",
         "{Name: ca, CaCertificatesBundleS3Bucket: b, CaCertificatesBundleS3Key: k}", "{}"},
        {"DeleteTrustStore", "{TrustStoreArn: ca}", "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_LISTENER(SECURE(1, ODD_POLICY ", " VERIFY(NO_STORE)))), steps);
}

TEST(the_scenario_may_go_past_a_quota)
{
    struct buffer scenario = {0};
    buffer_add(&scenario, GIVEN_SITE);
    for (int i = 0; i < 51; i++)
        buffer_printf(&scenario,
                      "- {call: ec2.AllocateAddress}\n"
                      "- {call: elbv2.CreateLoadBalancer, with: {Name: n%d, " NETWORK "}}\n",
                      i);
    static const struct step steps[] = {
        {"CreateLoadBalancer", "{Name: more, " NETWORK "}", "TooManyLoadBalancers: maximum"},
        {"ec2.AllocateAddress", "{}", "AddressLimitExceeded: maximum"},
    };
    CHECK_STEPS(harness_start(scenario.data), steps);
    buffer_free(&scenario);
}

TEST(a_target_that_another_actor_deletes_does_not_hold_its_namesake)
{
    struct harness *harness = harness_start(GIVEN_LISTENER(
        SECURE(80, "SslPolicy: ''")) "faults:\n"
                                     "- match: elbv2.RegisterTargets\n"
                                     "  interleave: {at: after, call: elbv2.DeleteLoadBalancer,"
                                     " with: {LoadBalancerArn: alb}}");
    const char *alb = elb_arn(elb_ask(harness, "DescribeLoadBalancers", "{Names: alb}"));
    const struct step steps[] = {
        {"CreateTargetGroup", "{Name: b, TargetType: alb, " TCP_GROUP "}", "{}"},
        {"RegisterTargets", test_text("{TargetGroupArn: b, Targets: {Id: '%s'}}", alb), "{}"},
        {"CreateLoadBalancer", "{Name: alb, " APPLICATION "}", "{}"},
        {"DeleteLoadBalancer", "{LoadBalancerArn: alb}", "{}"},
    };
    CHECK_STEPS(harness, steps);
}
