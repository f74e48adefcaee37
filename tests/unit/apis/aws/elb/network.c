#include "apis/aws/support/network.h"

#define ATTACH(subnets) ON_WEB("AttachLoadBalancerToSubnets", "Subnets: " subnets)
#define DETACH(subnets) ON_WEB("DetachLoadBalancerFromSubnets", "Subnets: " subnets)
#define APPLY(groups) ON_WEB("ApplySecurityGroupsToLoadBalancer", "SecurityGroups: " groups)
#define CREATE(with) ON_WEB("CreateLoadBalancer", "Listeners: " HTTP_80 ", " with)
#define ENABLE(zones) ON_WEB("EnableAvailabilityZonesForLoadBalancer", "AvailabilityZones: " zones)

TEST(subnets_and_groups_must_be_there_and_in_one_vpc)
{
    static const struct step steps[] = {
        {ATTACH("c"), "InvalidConfigurationRequest: not in the VPC"},
        {ATTACH("subnet-x"), "SubnetNotFound: 'subnet-x'"},
        {ATTACH("subnet-8ace3000000000000"), "SubnetNotFound: 8ace3"},
        {"ec2.CreateSubnet", "{VpcId: main, CidrBlock: 10.0.9.0/24, AvailabilityZone: us-east-1a}",
         "{}"},
        {ATTACH("main/10.0.9.0/24"),
         "InvalidConfigurationRequest: multiple subnets in the same AZ"},
        {ATTACH("[a, b]"), "{}"},
        {DETACH("[a, b]"), "InvalidConfigurationRequest: zero subnets"},
        {DETACH("[a, c]"), "{Subnets: [main/b]}"},
        {ENABLE("us-east-1c"), "InvalidConfigurationRequest: not in the VPC"},
        {APPLY("far"), "InvalidConfigurationRequest: security groups are invalid"},
        {APPLY("sg-8ace3000000000000"), "InvalidSecurityGroup: 8ace3"},
        {APPLY("sg-1"), "{SecurityGroups: [sg-1]}"},
        {DESCRIBE_WEB, WEB_HAS("AvailabilityZones: [us-east-1b], VPCId: main, SourceSecurityGroup: "
                               "{GroupName: default}")},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(a_zone_stands_for_its_subnet_in_the_default_vpc)
{
    static const struct step steps[] = {
        {"ec2.DescribeVpcs", "{}", "{vpcSet: [{isDefault: true}]}"},
        {CREATE("AvailabilityZones: eu-west-1a"), "ValidationError: 'eu-west-1a'"},
        {CREATE("AvailabilityZones: us-east-1b"), "{}"},
        {DESCRIBE_WEB,
         WEB_HAS(
             "VPCId: default, Subnets: [default/us-east-1b], SecurityGroups: [default/default]")},
        {ENABLE("[us-east-1b, us-east-1a]"), "{AvailabilityZones: [us-east-1a, us-east-1b]}"},
        {"ec2.DeleteSubnet", "{SubnetId: us-east-1c}", "{}"},
        {ENABLE("us-east-1c"), "InvalidConfigurationRequest: Default subnet not found"},
    };
    CHECK_STEPS(harness_start(""), steps);
}

TEST(literal_ids_are_taken_on_trust_and_leave_no_trace_in_ec2)
{
    static const struct step steps[] = {
        {CREATE("Subnets: [subnet-2, subnet-1], SecurityGroups: sg-1"), "{}"},
        {DESCRIBE_WEB, WEB_HAS("VPCId: default, AvailabilityZones: [us-east-1a, us-east-1b], "
                               "SourceSecurityGroup: {GroupName: default}")},
        {"ec2.DescribeNetworkInterfaces", "{}", "{networkInterfaceSet: ''}"},
        {"ec2.CreateSecurityGroup", "{VpcId: vpc-1, GroupName: g, GroupDescription: x}",
         "{groupId: vpc-1/g}"},
        {APPLY("vpc-1/g"), "{}"},
        {DESCRIBE_WEB, WEB_HAS("VPCId: vpc-1, SourceSecurityGroup: {GroupName: g}")},
        {"ec2.DeleteSecurityGroup", "{GroupId: vpc-1/g}", "DependencyViolation: dependent object"},
    };
    CHECK_STEPS(harness_start(""), steps);
}
