#include "apis/aws/support/network.h"

#define VPC(with) "ec2.CreateVpc", "{" with "}"
#define SUBNET(with) "ec2.CreateSubnet", "{VpcId: main, " with "}"

TEST(bad_vpcs_and_subnets_are_refused)
{
    static const struct step steps[] = {
        {VPC(""), "MissingParameter: CidrBlock"},
        {VPC("CidrBlock: 10.0.0.0"), "InvalidParameterValue: not a valid CIDR"},
        {VPC("CidrBlock: 10.0.0.0/+16"), "InvalidParameterValue: not a valid CIDR"},
        {VPC("CidrBlock: 10.0.0.0/15"), "InvalidVpc.Range: '10.0.0.0/15'"},
        {VPC("CidrBlock: 10.0.0.0/29"), "InvalidVpc.Range: '10.0.0.0/29'"},
        {VPC("CidrBlock: 10.0.0.0/16, DryRun: true"), "DryRunOperation: would have succeeded"},
        {VPC("CidrBlock: 10.0.0.0/16, Tags: {'aws:a': b}"), "InvalidParameterValue: reserved"},
        {VPC("CidrBlock: 10.0.0.0/16, TagSpecification: {ResourceType: subnet}"),
         "InvalidParameterValue: [vpc]"},
        {SUBNET("CidrBlock: 10.1.0.0/24"), "InvalidSubnet.Range: '10.1.0.0/24'"},
        {SUBNET("CidrBlock: 10.0.1.128/25"), "InvalidSubnet.Conflict: conflicts"},
        {SUBNET("CidrBlock: 10.0.0.0/20"), "InvalidSubnet.Conflict: conflicts"},
        {SUBNET("CidrBlock: 10.0.5.0/24, Ipv6CidrBlock: '2001:db8::/64'"),
         "InvalidSubnet.Range: 2001"},
        {SUBNET("CidrBlock: 10.0.5.0/24, AvailabilityZone: us-east-1g"),
         "InvalidParameterValue: us-east-1[abcdef]"},
        {"ec2.CreateSubnet", "{VpcId: vpc-8ace3000000000000, CidrBlock: 10.0.5.0/24}",
         "InvalidVpcID.NotFound: The vpc ID 'vpc-8ace3000000000000' does not exist"},
        {"ec2.DescribeVpcs", "{VpcId: vpc-x}", "InvalidVpcID.Malformed: \"vpc-x\""},
        {"ec2.ModifyVpcAttribute", "{VpcId: main}", "InvalidParameterCombination: one attribute"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(a_name_comes_from_the_name_tag_or_the_block_and_namesakes_are_numbered)
{
    static const struct step steps[] = {
        {VPC("CidrBlock: 10.5.9.9/16"), "{vpc: {vpcId: 10.5.9.9-16, cidrBlock: 10.5.0.0/16}}"},
        {VPC("CidrBlock: 10.0.0.0/16, Tags: {Name: main}"), "{vpc: {vpcId: main~2}}"},
        {VPC("CidrBlock: 10.0.0.0/16"), "VpcLimitExceeded: maximum"},
        {SUBNET("CidrBlock: 10.0.8.0/28, AvailabilityZone: '', AvailabilityZoneId: use1-az6"),
         "{subnet: {subnetId: main/10.0.8.0/28, availabilityZone: us-east-1f, "
         "availableIpAddressCount: 11}}"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
    struct harness *harness = harness_start("aws: {quotas: false}");
    for (int i = 1; i <= 20; i++)
        elb_check(harness,
                  (struct step){
                      "ec2.CreateInternetGateway", "{}",
                      i == 1 ? "{}"
                             : test_text("{internetGateway: {internetGatewayId: gateway~%d}}", i)});
}

TEST(a_vpc_goes_with_what_it_came_with_once_nothing_else_is_in_it)
{
    static const struct step steps[] = {
        {"ec2.DeleteVpc", "{VpcId: other}", "DependencyViolation: has dependencies"},
        {"ec2.DeleteSubnet", "{SubnetId: c}", "{return: true}"},
        {"ec2.DeleteVpc", "{VpcId: other}", "DependencyViolation: has dependencies"},
        {"ec2.DeleteSecurityGroup", "{GroupId: far}", "{}"},
        {"ec2.CreateRouteTable", "{VpcId: other}", "{}"},
        {"ec2.DeleteVpc", "{VpcId: other}", "DependencyViolation: has dependencies"},
        {"ec2.DeleteRouteTable", "{RouteTableId: routes}", "{}"},
        {"ec2.DeleteVpc", "{VpcId: other}", "{}"},
    };
    struct harness *harness = harness_start(GIVEN_NETWORK);
    const char *id = value_text(
        json_array_get(
            json_object_get(elb_ask(harness, "ec2.DescribeVpcs", "{VpcId: other}"), "vpcSet"), 0),
        "vpcId");
    CHECK_STEPS(harness, steps);
    char *state = json_dumps(harness_state(harness), 0);
    CHECK(strstr(state, "other") == NULL && strstr(state, id) == NULL);
    free(state);

    elb_check(harness, (struct step){VPC("CidrBlock: 10.1.0.0/16, Tags: {Name: other}"), "{}"});
    elb_check(harness, (struct step){"ec2.DeleteVpc", test_text("{VpcId: %s}", id),
                                     "InvalidVpcID.NotFound: does not exist"});
    json_t *journal = harness_journal(harness);
    CHECK_FITS(json_array_get(journal, json_array_size(journal) - 1), "{object: other}");
}

#define REAL "-0123456789abcdef0"

TEST(an_id_that_may_be_real_is_never_called_missing)
{
    static const char *const rows[][3] = {
        {"DescribeVpcs", "VpcId: [main, vpc" REAL "]", "InvalidVpcID.Malformed"},
        {"DescribeVpcAttribute", "VpcId: vpc" REAL ", Attribute: enableDnsSupport",
         "InvalidVpcID.Malformed"},
        {"DescribeSubnets", "SubnetId: subnet" REAL, "InvalidSubnetID.Malformed"},
        {"DeleteSubnet", "SubnetId: subnet" REAL, "InvalidSubnetID.Malformed"},
        {"DescribeSecurityGroups", "GroupId: sg" REAL, "InvalidGroupId.Malformed"},
        {"DeleteSecurityGroup", "GroupId: sg" REAL, "InvalidGroupId.Malformed"},
        {"DescribeSecurityGroupRules", "SecurityGroupRuleId: sgr" REAL,
         "InvalidSecurityGroupRuleId.Malformed"},
        {"DescribeRouteTables", "RouteTableId: rtb" REAL, "InvalidRouteTableId.Malformed"},
        {"DescribeInternetGateways", "InternetGatewayId: igw" REAL,
         "InvalidInternetGatewayId.Malformed"},
        {"DescribeNetworkAcls", "NetworkAclId: acl" REAL, "InvalidNetworkAclId.Malformed"},
        {"DescribeNetworkInterfaces", "NetworkInterfaceId: eni" REAL,
         "InvalidNetworkInterfaceId.Malformed"},
        {"DescribeAddresses", "AllocationId: eipalloc" REAL, "InvalidParameterValue"},
        {"DisassociateAddress", "AssociationId: eipassoc" REAL, "InvalidParameterValue"},
        {"DisassociateRouteTable", "AssociationId: rtbassoc" REAL, "InvalidParameterValue"},
        {"ReplaceRouteTableAssociation",
         "AssociationId: rtbassoc" REAL ", RouteTableId: main/default", "InvalidParameterValue"},
        {"DetachNetworkInterface", "AttachmentId: eni-attach" REAL, "InvalidParameterValue"},
        {"DeleteTags", "ResourceId: vpc" REAL, "InvalidID"},
    };
    struct harness *harness = harness_start(GIVEN_NETWORK);
    for (size_t i = 0; i < COUNT(rows); i++)
        elb_check(harness,
                  (struct step){test_text("ec2.%s", rows[i][0]), test_text("{%s}", rows[i][1]),
                                test_text("%s: Raceway did not make it", rows[i][2])});
    elb_check(harness,
              (struct step){"ec2.DescribeSubnets", "{Filter: {Name: vpc-id, Value: vpc" REAL "}}",
                            "{subnetSet: ''}"});
}

#define NAMELESS_VPC "ec2.CreateVpc", "{CidrBlock: 10.0.0.0/16}"

TEST(a_create_that_a_namesake_overtakes_concerns_what_it_makes)
{
    struct harness *harness =
        harness_start("faults: [{match: ec2.CreateVpc, per: rule, hold: 1s}]");
    elb_send(harness, NAMELESS_VPC);
    elb_send(harness, NAMELESS_VPC);
    harness_wait(harness, 1000);
    elb_check(harness, (struct step){"ec2.DeleteVpc", "{VpcId: 10.0.0.0-16}", "{}"});
    CHECK_FITS(harness_verdict(harness), "{leftovers: [{object: 10.0.0.0-16~2}]}");
}

TEST(zone_ids_are_spelt_from_the_region)
{
    static const char *const rows[][2] = {{"us-east-1", "use1"},
                                          {"ap-southeast-2", "apse2"},
                                          {"eu-central-1", "euc1"},
                                          {"us-gov-west-1", "usgw1"}};
    for (size_t i = 0; i < COUNT(rows); i++)
        elb_check(harness_start(test_text("aws: {region: %s}\ngiven: [{call: ec2.DescribeVpcs}]",
                                          rows[i][0])),
                  (struct step){
                      "ec2.DescribeAvailabilityZones", test_text("{ZoneNames: %sb}", rows[i][0]),
                      test_text("{availabilityZoneInfo: [{zoneId: %s-az2}]}", rows[i][1])});
}

TEST(a_scenario_is_told_of_a_name_that_means_nothing_or_too_much)
{
    static const char *const rows[][2] = {
        {"ec2.DeleteSubnet, with: {SubnetId: z}", "there is no subnet named \"z\""},
        {"ec2.DisassociateRouteTable, with: {AssociationId: a}", "\"a\" has no association"},
        {"ec2.CreateTags, with: {ResourceId: default, Tags: {a: b}}", "write TYPE:NAME"},
        {"ec2.DeleteSecurityGroup, with: {GroupId: default}", "write VPC/NAME"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        CHECK_CONTAINS(harness_try(test_text(GIVEN_NETWORK "- {call: %s}", rows[i][0]), NULL,
                                   (struct overrides){0})
                           ->problem,
                       rows[i][1]);
    elb_check(harness_start(GIVEN_NETWORK),
              (struct step){
                  "ec2.CreateTags",
                  "{ResourceId: ['vpc:default', 'route-table:main/default'], Tags: {a: b}}", "{}"});
}

TEST(a_lag_hides_a_subnet_from_readers_writers_and_elb)
{
    static const struct step steps[] = {
        {SUBNET("CidrBlock: 10.0.2.0/24, Tags: {Name: new}"), "{}"},
        {"ec2.DescribeSubnets", "{SubnetId: a}", "{}"},
        {"ec2.DescribeSubnets", "{SubnetId: new}", "InvalidSubnetID.NotFound: does not exist"},
        {"ec2.CreateTags", "{ResourceId: new, Tags: {a: b}}",
         "InvalidSubnetID.NotFound: does not exist"},
        {SUBNET("CidrBlock: 10.0.2.0/24"), "InvalidSubnet.Conflict: conflicts"},
        {ON_WEB("AttachLoadBalancerToSubnets", "Subnets: new"), "SubnetNotFound: not valid"},
        {ON_WEB("AttachLoadBalancerToSubnets", "Subnets: new"), "{}"},
    };
    CHECK_STEPS(
        harness_start(GIVEN_NETWORK
                      "faults: [{match: ec2.CreateSubnet, object: main/new, lag: {calls: 3}}]"),
        steps);
}
