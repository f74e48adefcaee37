/* A scenario's own calls are checked as a client's are, except for the quotas. */
#include "apis/aws/support/client.h"

#define LISTENER(protocol, with)                                                                   \
    "elbv2.CreateListener", "{LoadBalancerArn: alb, Port: 1, Protocol: " protocol ", " with "}"
#define SECURE(with)                                                                               \
    LISTENER("HTTPS",                                                                              \
             "Certificates: {CertificateArn: 'arn::certificate/a'}, " with ", " FORWARD("http"))
#define ACTION(action) LISTENER("HTTP", "DefaultActions: " action)

TEST(a_given_call_that_aws_would_refuse_is_refused_at_its_line)
{
    static const struct step steps[] = {
        {SECURE("SslPolicy: ELBSecurityPolicy-Custom"), "SSLPolicyNotFound"},
        {SECURE("MutualAuthentication: {Mode: verify}"), "A trust store must be specified"},
        {SECURE("MutualAuthentication: {Mode: verify, TrustStoreArn: ca}"),
         "there is no trust store named \"ca\""},
        {ACTION("{Type: redirect, RedirectConfig: {StatusCode: HTTP_301}}"), "creates a loop"},
        {ACTION("{Type: fixed-response, FixedResponseConfig: {StatusCode: 200, ContentType: a/b}}"),
         "content type 'a/b'"},
        {"elbv2.ModifyTargetGroupAttributes",
         "{TargetGroupArn: http, Attributes: {load_balancing.algorithm.anomaly_mitigation: 'on'}}",
         "InvalidConfigurationRequest"},
        {"elbv2.RegisterTargets",
         "{TargetGroupArn: http, Targets: {Id: i-1, AvailabilityZone: us-east-1a}}",
         "Availability Zone cannot be specified"},
        {"elbv2.CreateLoadBalancer",
         "{Name: n, Type: network, Scheme: internal,"
         " SubnetMappings: {SubnetId: subnet-1, AllocationId: eipalloc-1}}",
         "Elastic IP addresses are supported only"},
    };
    for (const struct step *step = steps; step < steps + COUNT(steps); step++) {
        test_context("%s", step->with);
        const char *scenario =
            test_text(GIVEN_SITE "- {call: %s, with: %s}\n", step->action, step->with);
        const char *problem = harness_try(scenario, NULL, (struct overrides){0})->problem;
        CHECK_CONTAINS(problem, test_text("8: %s", step->action));
        CHECK_CONTAINS(problem, step->wanted);
    }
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
