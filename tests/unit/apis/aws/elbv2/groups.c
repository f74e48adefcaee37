#include "apis/aws/support/client.h"

#define CREATE(with) "CreateTargetGroup", "{Name: a, " with "}"
#define GROUP(fields) "{TargetGroups: [{" fields "}]}"

TEST(each_sort_of_group_gets_its_defaults)
{
    static const struct step steps[] = {
        {CREATE(TCP_GROUP),
         GROUP("TargetGroupArn: targetgroup/a, TargetGroupName: a, TargetType: instance,"
               "HealthCheckProtocol: TCP, HealthCheckPort: traffic-port, HealthCheckPath: null,"
               "Matcher: null, HealthCheckTimeoutSeconds: 10, IpAddressType: ipv4")},
        {CREATE(HTTP_GROUP), GROUP("ProtocolVersion: HTTP1, HealthCheckPath: /,"
                                   "Matcher: {HttpCode: 200}, HealthCheckTimeoutSeconds: 5")},
        {CREATE(HTTP_GROUP ", ProtocolVersion: GRPC"), GROUP("Matcher: {GrpcCode: 12}")},
        {CREATE(TCP_GROUP ", HealthCheckProtocol: HTTP"),
         GROUP("Matcher: {HttpCode: 200-399}, HealthCheckTimeoutSeconds: 6")},
        {CREATE(TCP_GROUP ", HealthCheckIntervalSeconds: 5"),
         GROUP("HealthCheckTimeoutSeconds: 4")},
        {CREATE("TargetType: lambda"), GROUP("HealthCheckEnabled: false, Port: null")},
        {CREATE("Protocol: GENEVE, Port: 6081, VpcId: vpc-1"), GROUP("HealthCheckPort: 80")},
    };
    for (size_t i = 0; i < COUNT(steps); i++)
        elb_check(harness_start(""), steps[i]);
}

TEST(bad_groups_are_refused)
{
    static const struct step steps[] = {
        {"CreateTargetGroup", "{Name: a_b}", "ValidationError: can only contain"},
        {"CreateTargetGroup", "{Name: ''}", "ValidationError: cannot be empty"},
        {"CreateTargetGroup", "{Name: a-}", "ValidationError: end with a hyphen"},
        {"CreateTargetGroup", "{Name: a23456789012345678901234567890123}",
         "ValidationError: longer than '32'"},
        {CREATE("Port: 80, VpcId: vpc-1"), "ValidationError: A protocol must be specified"},
        {CREATE("Protocol: TCP, Port: 80"), "ValidationError: A VPC ID must be specified"},
        {CREATE("Protocol: TCP, Port: 80, VpcId: vpc-main"),
         "ValidationError: 'vpc-main' is not valid"},
        {CREATE("TargetType: lambda, Port: 80"), "ValidationError: A port cannot be specified"},
        {CREATE("TargetType: lambda, HealthCheckPort: 80"), "ValidationError: protocol and port"},
        {CREATE("Protocol: GENEVE, Port: 80, VpcId: vpc-1"), "ValidationError: must be '6081'"},
        {CREATE(HTTP_GROUP ", TargetType: alb"), "ValidationError: must be TCP"},
        {CREATE(TCP_GROUP ", ProtocolVersion: HTTP2"), "ValidationError: protocol version"},
        {CREATE(TCP_GROUP ", HealthCheckEnabled: false"), "ValidationError: must be true"},
        {CREATE(TCP_GROUP ", HealthCheckProtocol: UDP"), "ValidationError: 'UDP' is not supported"},
        {CREATE(HTTP_GROUP ", HealthCheckProtocol: TCP"),
         "ValidationError: 'TCP' is not supported"},
        {CREATE(TCP_GROUP ", HealthCheckPath: /"), "InvalidConfigurationRequest: paths"},
        {CREATE(TCP_GROUP ", Matcher: {HttpCode: 200}"), "InvalidConfigurationRequest: matchers"},
        {CREATE(TCP_GROUP ", HealthCheckPort: any"), "ValidationError: 'traffic-port' or"},
        {CREATE(HTTP_GROUP ", HealthCheckPath: up"), "ValidationError: must begin with a '/'"},
        {CREATE(HTTP_GROUP ", HealthCheckTimeoutSeconds: 30"), "ValidationError: smaller than the"},
        {CREATE(HTTP_GROUP ", Matcher: {HttpCode: 200-500}"), "ValidationError: '200-499'"},
        {CREATE(HTTP_GROUP ", Matcher: {HttpCode: '200,'}"), "ValidationError: '200-499'"},
        {"DescribeTargetGroups", "{Names: a, TargetGroupArns: '" NO_GROUP "'}",
         "ValidationError: Only one of"},
    };
    CHECK_STEPS(harness_start(""), steps);
}

TEST(an_equal_create_gives_the_same_group_and_a_later_namesake_is_another)
{
    struct harness *harness = harness_start("");
    const char *arn = elb_arn(elb_ask(harness, CREATE(TCP_GROUP ", Tags: {a: b}")));
    CHECK_TEXT(elb_arn(elb_ask(harness, CREATE(TCP_GROUP ", Tags: {a: b}"))), arn);
    const char *by_arn = test_text("{TargetGroupArn: '%s'}", arn);
    const struct step steps[] = {
        {CREATE(HTTP_GROUP), "DuplicateTargetGroupName: A target group with the same name 'a' "
                             "exists, but with different settings"},
        {CREATE(TCP_GROUP ", Tags: {a: c}"), "DuplicateTargetGroupName: different settings"},
        {"RegisterTargets", "{TargetGroupArn: a, Targets: {Id: i-1}}", "{}"},
        {"DeleteTargetGroup", by_arn, "{}"},
        {CREATE(HTTP_GROUP), "{}"},
        {"DeleteTargetGroup", by_arn, "{}"},
        {"ModifyTargetGroup", by_arn, test_text("TargetGroupNotFound: groups '%s' not found", arn)},
        {"DescribeTargetHealth", "{TargetGroupArn: a}", "{TargetHealthDescriptions: ''}"},
    };
    CHECK_STEPS(harness, steps);
}

TEST(groups_are_found_and_modified)
{
    static const struct step steps[] = {
        {"DescribeTargetGroups", "{}",
         "{TargetGroups: [{TargetGroupName: http, LoadBalancerArns: ''},"
         " {TargetGroupName: tcp, LoadBalancerArns: [loadbalancer/net/nlb]}], NextMarker: null}"},
        {"DescribeTargetGroups", "{Names: [tcp, tcp]}", GROUP("TargetGroupName: tcp")},
        {"DescribeTargetGroups", "{TargetGroupArns: http}", GROUP("TargetGroupName: http")},
        {"DescribeTargetGroups", "{LoadBalancerArn: nlb}", GROUP("TargetGroupName: tcp")},
        {"DescribeTargetGroups", "{LoadBalancerArn: alb}", "{TargetGroups: ''}"},
        {"DescribeTargetGroups", "{Names: [tcp, none]}", "TargetGroupNotFound: One or more"},
        {"DescribeTargetGroups", "{LoadBalancerArn: '" NO_BALANCER "'}",
         "LoadBalancerNotFound: not found"},
        {"ModifyTargetGroup", "{TargetGroupArn: tcp, HealthCheckProtocol: HTTPS}",
         GROUP("HealthCheckPath: /, HealthCheckIntervalSeconds: 30")},
        {"ModifyTargetGroup", "{TargetGroupArn: tcp, HealthCheckProtocol: TCP}",
         GROUP("HealthCheckPath: null, Matcher: null")},
        {"ModifyTargetGroup", "{TargetGroupArn: tcp, HealthCheckIntervalSeconds: 9}",
         "ValidationError: timeout '10' must be smaller than or equal to the interval '9'"},
        {"DeleteTargetGroup", "{TargetGroupArn: tcp}", "ResourceInUse: by a listener or a rule"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(a_group_can_seem_in_use_after_its_balancer_is_gone)
{
    static const struct step steps[] = {
        {"DeleteLoadBalancer", "{LoadBalancerArn: nlb}", "{}"},
        {"DescribeTargetGroups", "{Names: tcp}", GROUP("LoadBalancerArns: ''")},
        {"DeleteTargetGroup", "{TargetGroupArn: http}", "{}"},
        {"DeleteTargetGroup", "{TargetGroupArn: tcp}", "ResourceInUse: currently in use"},
        {"DeleteTargetGroup", "{TargetGroupArn: tcp}", "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE "faults: [{match: elbv2.DeleteLoadBalancer,"
                                         " lag: {from: references, calls: 1}}]"),
                steps);
}

TEST(a_lagging_listener_still_keeps_its_group)
{
    static const struct step steps[] = {
        {"CreateListener", "{LoadBalancerArn: alb, Protocol: HTTP, Port: 80, " FORWARD("http") "}",
         "{}"},
        {"DescribeListeners", "{LoadBalancerArn: alb}", "{Listeners: ''}"},
        {"DeleteTargetGroup", "{TargetGroupArn: http}", "ResourceInUse: currently in use"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE "faults: [{match: elbv2.CreateListener, lag: {for: 1h}}]"),
                steps);
}

TEST(a_group_in_a_vpc_made_here_serves_only_the_balancers_in_it)
{
#define IN_VPC(name, vpc)                                                                          \
    "CreateTargetGroup", "{Name: " name ", Protocol: TCP, Port: 80, VpcId: " vpc "}"
#define LISTEN(group)                                                                              \
    "CreateListener", "{LoadBalancerArn: nlb, Protocol: TCP, Port: 80, " FORWARD(group) "}"
    static const struct step steps[] = {
        {"ec2.CreateVpc", "{CidrBlock: 10.1.0.0/16}", "{}"},
        {"CreateLoadBalancer", "{Name: nlb, Type: network, Subnets: default/us-east-1a}", "{}"},
        {IN_VPC("far", "10.1.0.0-16"), "{}"},
        {IN_VPC("near", "default"), "{}"},
        {IN_VPC("lost", "vpc-8ace3000000000000"), "ValidationError: is not found"},
        {LISTEN("far"), "InvalidConfigurationRequest: in a different VPC"},
        {LISTEN("near"), "{}"},
    };
    CHECK_STEPS(harness_start(""), steps);
}
