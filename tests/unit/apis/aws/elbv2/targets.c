#include "apis/aws/support/client.h"

#define TARGET "{TargetGroupArn: tcp, Targets: {Id: 10.0.0.1}}"
#define HEALTH(fields) "{TargetHealthDescriptions: [{TargetHealth: {" fields "}}]}"
#define LOOK "DescribeTargetHealth", "{TargetGroupArn: tcp}"
#define NOBODY "{TargetHealthDescriptions: ''}"
#define FUNCTION(name) "{Id: 'arn:aws:lambda:us-east-1:000000000000:function:" name "'}"

TEST(targets_come_and_go)
{
    static const struct step steps[] = {
        {"RegisterTargets", TARGET, "{}"},
        {"RegisterTargets",
         "{TargetGroupArn: tcp, Targets: [{Id: 10.0.0.1, Port: 80}, {Id: 10.0.0.1, Port: 81}]}",
         "{}"},
        {LOOK, "{TargetHealthDescriptions: [{Target: {Id: 10.0.0.1, Port: 80}, HealthCheckPort: 80,"
               " TargetHealth: {State: healthy, Reason: null}}, {HealthCheckPort: 81}]}"},
        {"DeregisterTargets", TARGET, "{}"},
        {"DeregisterTargets", TARGET, "{}"},
        {"DescribeTargetHealth", TARGET, HEALTH("State: unused, Reason: Target.NotRegistered")},
        {"DeleteListener", "{ListenerArn: nlb/80}", "{}"},
        {LOOK, HEALTH("State: unused, Reason: Target.NotInUse")},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(targets_must_suit_their_group)
{
    struct harness *harness = harness_start(GIVEN_SITE);
    const char *alb = elb_arn(elb_ask(harness, "DescribeLoadBalancers", "{Names: alb}"));
    const struct step steps[] = {
        {"RegisterTargets", "{TargetGroupArn: tcp, Targets: [{Id: 10.0.0.1}, {Id: i-1}]}",
         "ValidationError: 'i-1' is not a valid IPv4 address"},
        {"RegisterTargets", "{TargetGroupArn: http, Targets: {Id: 10.0.0.1}}",
         "InvalidTarget: Instance ID '10.0.0.1'"},
        {"DeregisterTargets", "{TargetGroupArn: http, Targets: {Id: x}}", "InvalidTarget: 'x'"},
        {"DescribeTargetHealth", "{TargetGroupArn: http, Targets: {Id: x}}", "InvalidTarget: 'x'"},
        {"RegisterTargets", "{TargetGroupArn: '" NO_GROUP "', Targets: {Id: i-1}}",
         "TargetGroupNotFound: " NO_GROUP},
        {"CreateTargetGroup", "{Name: f, TargetType: lambda}", "{}"},
        {"RegisterTargets", "{TargetGroupArn: f, Targets: {Id: f}}", "ValidationError: Lambda"},
        {"RegisterTargets", "{TargetGroupArn: f, Targets: {Id: 'arn::function:a', Port: 1}}",
         "ValidationError: A port cannot"},
        {"RegisterTargets", "{TargetGroupArn: f, Targets: " FUNCTION("a") "}", "{}"},
        {"RegisterTargets", "{TargetGroupArn: f, Targets: " FUNCTION("a") "}", "{}"},
        {"RegisterTargets", "{TargetGroupArn: f, Targets: " FUNCTION("b") "}",
         "TooManyTargets: only one"},
        {"CreateListener", "{LoadBalancerArn: alb, Protocol: HTTP, Port: 80, " FORWARD("f") "}",
         "{}"},
        {"DescribeTargetHealth", "{TargetGroupArn: f}", HEALTH("State: unavailable")},
        {"CreateTargetGroup", "{Name: b, TargetType: alb, " TCP_GROUP "}", "{}"},
        {"RegisterTargets", "{TargetGroupArn: b, Targets: {Id: '" NO_BALANCER "'}}",
         "InvalidTarget: not an existing application"},
        {"RegisterTargets", test_text("{TargetGroupArn: b, Targets: {Id: '%s'}}", alb), "{}"},
        {"DeleteListener", "{ListenerArn: alb/80}", "ResourceInUse: in use by registered target"},
        {"ModifyListener", "{ListenerArn: alb/80, Port: 81}", "ResourceInUse: port '80' is in use"},
        {"ModifyListener", "{ListenerArn: alb/80, Port: 80}", "{}"},
        {"DeleteLoadBalancer", "{LoadBalancerArn: alb}", "ResourceInUse: a registered target"},
        {"DeregisterTargets", test_text("{TargetGroupArn: b, Targets: {Id: '%s'}}", alb), "{}"},
        {"RegisterTargets", test_text("{TargetGroupArn: b, Targets: {Id: '%s', Port: 81}}", alb),
         "ValidationError: at least one listener"},
        {"RegisterTargets", test_text("{TargetGroupArn: b, Targets: {Id: '%s'}}", alb), "{}"},
        {"DeleteTargetGroup", "{TargetGroupArn: b}", "{}"},
        {"DeleteLoadBalancer", "{LoadBalancerArn: alb}", "{}"},
        {"RegisterTargets", "{TargetGroupArn: http, Targets: {Id: i-1, AvailabilityZone: all}}",
         "ValidationError: Zone cannot be"},
        {"RegisterTargets", "{TargetGroupArn: tcp, Targets: {Id: 10.0.0.1, AvailabilityZone: x}}",
         "ValidationError: Zone 'x'"},
        {"RegisterTargets", "{TargetGroupArn: http, Targets: {Id: i-1, QuicServerId: a}}",
         "ValidationError: only for QUIC"},
        {"CreateTargetGroup", "{Name: q, Protocol: QUIC, Port: 1, VpcId: vpc-1}", "{}"},
        {"RegisterTargets", "{TargetGroupArn: q, Targets: {Id: i-1}}",
         "ValidationError: server ID"},
        {"RegisterTargets",
         "{TargetGroupArn: q, Targets: {Id: i-1, QuicServerId: '0x0123456789abcdef'}}", "{}"},
    };
    CHECK_STEPS(harness, steps);
}

TEST(health_checks_can_be_prolonged_and_failed)
{
    static const struct step steps[] = {
        {"RegisterTargets", TARGET, "{}"},
        {LOOK, HEALTH("State: initial, Reason: Elb.RegistrationInProgress")},
        {LOOK, HEALTH("State: unhealthy, Description: Refused")},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE
                              "faults: [{match: elbv2.RegisterTargets,"
                              " settle: {calls: 1, outcome: failed, message: Refused}}]"),
                steps);
}

static struct harness *start_draining(const char *settle)
{
    static const struct step steps[] = {
        {"RegisterTargets", TARGET, "{}"},
        {"DeregisterTargets", TARGET, "{}"},
        {LOOK, HEALTH("State: draining, Reason: Target.DeregistrationInProgress")},
    };
    struct harness *harness = harness_start(
        test_text(GIVEN_SITE "faults: [{match: elbv2.DeregisterTargets, settle: %s}]", settle));
    CHECK_STEPS(harness, steps);
    return harness;
}

TEST(a_draining_target_is_listed_and_then_leaves)
{
    elb_check(start_draining("{calls: 1}"), (struct step){LOOK, NOBODY});
    elb_check(start_draining("{outcome: failed}"), (struct step){LOOK, HEALTH("State: draining")});
}

TEST(a_draining_target_that_is_registered_again_stays)
{
    struct harness *harness = start_draining("{for: 5m}");
    elb_ask(harness, "RegisterTargets", TARGET);
    harness_wait(harness, 300000);
    elb_check(harness, (struct step){LOOK, HEALTH("State: healthy")});
}

TEST(an_address_outside_the_vpc_must_be_private_and_have_a_zone)
{
#define TO_IPS(target) "RegisterTargets", "{TargetGroupArn: ips, Targets: {" target "}}"
    static const struct step steps[] = {
        {"CreateTargetGroup",
         "{Name: ips, TargetType: ip, Protocol: TCP, Port: 80, VpcId: default}", "{}"},
        {TO_IPS("Id: 172.31.0.9"), "{}"},
        {TO_IPS("Id: 100.64.0.9"), "ValidationError: Availability Zone is required"},
        {TO_IPS("Id: 100.64.0.9, AvailabilityZone: all"), "{}"},
        {TO_IPS("Id: 192.0.2.9, AvailabilityZone: all"), "ValidationError: RFC 1918"},
        {"DescribeTargetHealth", "{TargetGroupArn: ips, Targets: {Id: 172.31.0.10}}",
         "{TargetHealthDescriptions: [{HealthCheckPort: 80, TargetHealth: {State: unused}}]}"},
        {"RegisterTargets", "{TargetGroupArn: tcp, Targets: {Id: 192.0.2.9}}", "{}"},
    };
    struct harness *harness = harness_start(GIVEN_SITE);
    CHECK_STEPS(harness, steps);
    CHECK_FITS(harness_verdict(harness), "{notes: [{count: 1}]}");
}

TEST(a_group_of_balancers_takes_plain_tcp_and_an_http_health_check)
{
    static const struct step steps[] = {
        {"CreateTargetGroup",
         "{Name: front, TargetType: alb, HealthCheckProtocol: TCP, " TCP_GROUP "}",
         "ValidationError: target type 'alb'"},
        {"CreateTargetGroup", "{Name: front, TargetType: alb, " TCP_GROUP "}", "{}"},
        {"CreateListener",
         "{LoadBalancerArn: nlb, Protocol: TLS, Port: 1, Certificates: {CertificateArn: "
         "'arn::certificate/a'}, " FORWARD("front") "}",
         "IncompatibleProtocols: front"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}
