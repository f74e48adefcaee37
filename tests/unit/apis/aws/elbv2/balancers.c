#include "apis/aws/support/client.h"

#define CREATE(with) "CreateLoadBalancer", "{Name: a, " with "}"
#define BALANCER(fields) "{LoadBalancers: [{" fields "}]}"

TEST(a_balancer_lives_and_dies)
{
    static const struct step steps[] = {
        {CREATE(APPLICATION ", SecurityGroups: [sg-2, sg-1]"),
         BALANCER("LoadBalancerArn: loadbalancer/app/a, Type: application, Scheme: internet-facing,"
                  "State: {Code: provisioning}, CreatedTime: '2030-01-01T00:00:00.000Z',"
                  "SecurityGroups: [sg-1, sg-2], IpAddressType: ipv4, AvailabilityZones: "
                  "[{ZoneName: us-east-1a, SubnetId: subnet-1}, {ZoneName: us-east-1b}]")},
        {CREATE("Subnets: [subnet-2, subnet-1], SecurityGroups: [sg-1, sg-2]"),
         BALANCER("State: {Code: active}")},
        {CREATE(NETWORK), "DuplicateLoadBalancerName: 'a' exists, but with different settings"},
        {CREATE(APPLICATION), "DuplicateLoadBalancerName: different settings"},
        {"CreateLoadBalancer", "{Name: b, Type: gateway, Subnets: subnet-1}",
         BALANCER("LoadBalancerArn: loadbalancer/gwy/b, Scheme: null, DNSName: null")},
        {"DescribeLoadBalancers", "{}", "{LoadBalancers: [{Type: application}, {Type: gateway}]}"},
        {"DescribeLoadBalancers", "{LoadBalancerArns: b}", BALANCER("LoadBalancerName: b")},
        {"DescribeCapacityReservation", "{LoadBalancerArn: a}", "{DecreaseRequestsRemaining: 2}"},
        {"ModifyLoadBalancerAttributes",
         "{LoadBalancerArn: b, Attributes: {deletion_protection.enabled: true}}", "{}"},
        {"DeleteLoadBalancer", "{LoadBalancerArn: b}",
         "OperationNotPermitted: deletion protection"},
        {"DeleteLoadBalancer", "{LoadBalancerArn: a}", "{}"},
        {"DeleteLoadBalancer", "{LoadBalancerArn: '" NO_BALANCER "'}", "{}"},
        {"DescribeLoadBalancers", "{Names: a}", "LoadBalancerNotFound: balancers '[a]' not found"},
        {"DescribeLoadBalancers", "{LoadBalancerArns: '" NO_BALANCER "'}",
         "LoadBalancerNotFound: One or more"},
        {"DescribeCapacityReservation", "{LoadBalancerArn: '" NO_BALANCER "'}",
         "LoadBalancerNotFound: Load balancer '" NO_BALANCER "' not found"},
    };
    CHECK_STEPS(harness_start("clock: manual"), steps);
}

TEST(bad_balancers_are_refused)
{
    static const struct step steps[] = {
        {"CreateLoadBalancer", "{Name: internal-a}", "ValidationError: begin with 'internal-'"},
        {CREATE("Subnets: subnet-1"), "ValidationError: At least two subnets"},
        {CREATE("Type: network"), "ValidationError: At least one subnet"},
        {CREATE("Subnets: [subnet-1, subnet-main]"), "SubnetNotFound: 'subnet-main' is not valid"},
        {CREATE("Subnets: [subnet-1, subnet-1]"), "InvalidConfigurationRequest: same Availability"},
        {CREATE(NETWORK ", SubnetMappings: {SubnetId: subnet-2}"), "ValidationError: not both"},
        {CREATE("SubnetMappings: {SubnetId: subnet-2, AllocationId: eipalloc-x}"),
         "AllocationIdNotFound: 'eipalloc-x'"},
        {CREATE(NETWORK ", SecurityGroups: sg-web"), "InvalidSecurityGroup: 'sg-web'"},
        {CREATE(NETWORK ", IpAddressType: dualstack-without-public-ipv4"),
         "ValidationError: only for application"},
        {CREATE("Type: gateway, Subnets: subnet-1, Scheme: internal"), "InvalidScheme: gateway"},
        {CREATE("Type: gateway, Subnets: subnet-1, SecurityGroups: sg-1"),
         "InvalidConfigurationRequest: not supported"},
        {CREATE(NETWORK ", Tags: [{Key: a}, {Key: a}]"), "DuplicateTagKeys: 'a'"},
        {"DescribeLoadBalancers", "{Names: a, LoadBalancerArns: '" NO_BALANCER "'}",
         "ValidationError: at the same time"},
    };
    CHECK_STEPS(harness_start(""), steps);
}

TEST(a_balancer_can_be_rewired)
{
    static const struct step steps[] = {
        {"SetSubnets", "{LoadBalancerArn: alb, Subnets: [subnet-2, subnet-3, subnet-4]}",
         "{AvailabilityZones: [{SubnetId: subnet-2, ZoneName: us-east-1b},"
         " {SubnetId: subnet-3, ZoneName: us-east-1a}, {ZoneName: us-east-1c}]}"},
        {"SetSubnets", "{LoadBalancerArn: alb, Subnets: subnet-2}", "ValidationError: two subnets"},
        {"SetSubnets",
         "{LoadBalancerArn: nlb, SubnetMappings: {SubnetId: subnet-1, AllocationId: eipalloc-1}}",
         "{AvailabilityZones: [{LoadBalancerAddresses: [{AllocationId: eipalloc-1}]}]}"},
        {"SetIpAddressType", "{LoadBalancerArn: alb, IpAddressType: dualstack}",
         "{IpAddressType: dualstack}"},
        {"SetSecurityGroups", "{LoadBalancerArn: alb, SecurityGroups: sg-9}",
         "{SecurityGroupIds: [sg-9]}"},
        {"SetSecurityGroups", "{LoadBalancerArn: alb, SecurityGroups: []}",
         "ValidationError: At least one"},
        {"SetSecurityGroups", "{LoadBalancerArn: nlb, SecurityGroups: sg-9}",
         "InvalidConfigurationRequest: created without any"},
        {"SetIpAddressType", "{LoadBalancerArn: '" NO_BALANCER "', IpAddressType: ipv4}",
         "LoadBalancerNotFound: not found"},
        {"DescribeLoadBalancers", "{Names: alb}",
         BALANCER(
             "IpAddressType: dualstack, SecurityGroups: [sg-9], AvailabilityZones: [{}, {}, {}]")},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(provisioning_can_be_prolonged_and_failed)
{
    static const struct step steps[] = {
        {CREATE(NETWORK), "{}"},
        {"DescribeLoadBalancers", "{Names: a}", BALANCER("State: {Code: provisioning}")},
        {"DescribeLoadBalancers", "{Names: a}", BALANCER("State: {Code: failed, Reason: No room}")},
    };
    CHECK_STEPS(harness_start("faults: [{match: elbv2.CreateLoadBalancer,"
                              " settle: {calls: 1, outcome: failed, message: No room}}]"),
                steps);
}

TEST(the_end_of_provisioning_leaves_a_later_namesake_alone)
{
    struct harness *harness = harness_start(
        "faults: [{match: elbv2.CreateLoadBalancer, settle: {for: 1m, outcome: failed}}]");
    elb_ask(harness, CREATE(NETWORK));
    elb_ask(harness, "DeleteLoadBalancer", "{LoadBalancerArn: a}");
    elb_ask(harness, CREATE(NETWORK));
    harness_wait(harness, 60000);
    elb_check(harness,
              (struct step){"DescribeLoadBalancers", "{}", BALANCER("State: {Code: active}")});
}

TEST(only_a_public_application_balancer_draws_on_an_address_pool)
{
#define POOL "IpamPools: {Ipv4IpamPoolId: ipam-pool-1}"
    static const struct step steps[] = {
        {"ModifyIpPools", "{LoadBalancerArn: nlb, " POOL "}", "ValidationError: only by"},
        {"ModifyIpPools", "{LoadBalancerArn: alb, IpamPools: {Ipv4IpamPoolId: pool}}",
         "ValidationError: pattern"},
        {"ModifyIpPools", "{LoadBalancerArn: alb, RemoveIpamPools: ipv4, " POOL "}",
         "ValidationError: both"},
        {"CreateLoadBalancer", "{Name: b, " APPLICATION ", " POOL "}",
         "{LoadBalancers: [{" POOL "}]}"},
        {"ModifyIpPools", "{LoadBalancerArn: b, RemoveIpamPools: ipv4}", "{IpamPools: null}"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(some_network_settings_depend_on_the_type)
{
    static const struct step steps[] = {
        {"ec2.DescribeVpcs", "{}", "{vpcSet: [{vpcId: default}]}"},
        {"DescribeLoadBalancers", "{Names: [nlb, alb]}",
         "{LoadBalancers: [{CanonicalHostedZoneId: Z26RNL4JYFTOTI, EnablePrefixForIpv6SourceNat: "
         "'off'}, {CanonicalHostedZoneId: Z35SXDOTRQ7X7K}]}"},
        {"SetSubnets",
         "{LoadBalancerArn: nlb, Subnets: subnet-1, EnablePrefixForIpv6SourceNat: 'on'}",
         "ValidationError: dualstack"},
        {"CreateLoadBalancer",
         "{Name: in, Type: network, Scheme: internal, SubnetMappings: {SubnetId: "
         "default/us-east-1a, PrivateIPv4Address: 10.0.0.9}}",
         "ValidationError: not within"},
        {"CreateLoadBalancer", "{Name: gate, Type: gateway, Subnets: subnet-1}", "{}"},
        {"SetSubnets", "{LoadBalancerArn: gate, Subnets: subnet-2}",
         "ValidationError: Subnet removal"},
        {"SetSubnets", "{LoadBalancerArn: gate, Subnets: [subnet-1, subnet-2]}", "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}
