#include "apis/aws/support/network.h"

#define GROUP(with) "ec2.CreateSecurityGroup", "{GroupDescription: x, " with "}"
#define ON_GROUP(action, permissions)                                                              \
    "ec2." action, "{GroupId: web, IpPermissions: " permissions "}"
#define ALLOW(permissions) ON_GROUP("AuthorizeSecurityGroupIngress", permissions)
#define REVOKE(permissions) ON_GROUP("RevokeSecurityGroupIngress", permissions)
#define FROM_ANYWHERE(traffic) "{" traffic ", IpRanges: {CidrIp: 0.0.0.0/0}}"
#define HTTP "IpProtocol: tcp, FromPort: 80, ToPort: 80"
#define LOOK "ec2.DescribeSecurityGroups", "{GroupId: web}"
#define HAS(members) "{securityGroupInfo: [{" members "}]}"
#define RULE "'main/web/ingress tcp 80:80 0.0.0.0/0'"
#define MODIFY(request)                                                                            \
    "ec2.ModifySecurityGroupRules",                                                                \
        "{GroupId: web, SecurityGroupRules: {SecurityGroupRuleId: " RULE                           \
        ", SecurityGroupRule: {" request "}}}"

TEST(bad_groups_and_rules_are_refused)
{
    static const struct step steps[] = {
        {GROUP("VpcId: main, GroupName: web"), "InvalidGroup.Duplicate: 'web' already exists"},
        {GROUP("VpcId: main, GroupName: default"), "InvalidParameterValue: reserved"},
        {GROUP("VpcId: main, GroupName: sg-a"), "InvalidParameterValue: sg-*"},
        {GROUP("VpcId: main, GroupName: a~2"), "InvalidParameterValue: a-zA-Z0-9"},
        {GROUP("VpcId: vpc-8ace3000000000000, GroupName: a"), "InvalidVpcID.NotFound: 8ace3"},
        {"ec2.DeleteSecurityGroup", "{}", "MissingParameter: GroupId"},
        {"ec2.DeleteSecurityGroup", "{GroupName: web}", "InvalidGroup.NotFound: default VPC"},
        {"ec2.DeleteSecurityGroup", "{GroupId: main/default}", "CannotDelete: default"},
        {ALLOW("{" HTTP "}"), "MissingParameter: source"},
        {ALLOW(FROM_ANYWHERE("IpProtocol: smtp")), "InvalidParameterValue: 'smtp'"},
        {ALLOW(FROM_ANYWHERE("IpProtocol: 256")), "InvalidParameterValue: '256'"},
        {ALLOW(FROM_ANYWHERE("IpProtocol: udp, FromPort: 1")), "InvalidParameterValue: both"},
        {ALLOW(FROM_ANYWHERE("IpProtocol: tcp, FromPort: 2, ToPort: 1")),
         "InvalidParameterValue: (2:1)"},
        {ALLOW(FROM_ANYWHERE("IpProtocol: icmp, FromPort: 256, ToPort: 1")),
         "InvalidParameterValue: (256:1)"},
        {ALLOW("{" HTTP ", IpRanges: {CidrIp: '::/0'}}"), "InvalidParameterValue: malformed"},
        {ALLOW("{" HTTP ", Groups: {GroupId: far}}"), "InvalidGroup.NotFound: different networks"},
        {ALLOW("{" HTTP ", Groups: {GroupName: none}}"), "InvalidGroup.NotFound: 'none'"},
        {ALLOW("[" FROM_ANYWHERE(HTTP) ", " FROM_ANYWHERE(HTTP) "]"),
         "InvalidPermission.Duplicate: tcp 80"},
        {REVOKE(FROM_ANYWHERE("IpProtocol: -1")), "InvalidPermission.NotFound: does not exist"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(permissions_and_rules_are_two_forms_of_the_same)
{
    static const struct step steps[] = {
        {LOOK, HAS("ipPermissions: '', ipPermissionsEgress: [{ipProtocol: -1, fromPort: null, "
                   "ipRanges: [{cidrIp: 0.0.0.0/0}]}]")},
        {ALLOW("{IpProtocol: 6, FromPort: 80, ToPort: 80, IpRanges: {CidrIp: 0.0.0.0/0}, Groups: "
               "{GroupName: default, Description: d}}"),
         "{securityGroupRuleSet: [{securityGroupRuleId: " RULE
         ", ipProtocol: tcp}, {referencedGroupInfo: {groupId: main/default}}]}"},
        {"ec2.AuthorizeSecurityGroupIngress", "{GroupId: web, " HTTP ", CidrIp: 0.0.0.0/0}",
         "InvalidPermission.Duplicate: already exists"},
        {LOOK, HAS("ipPermissions: [{fromPort: 80, ipRanges: [{}], groups: [{groupId: "
                   "main/default, description: d}]}]")},
        {ON_GROUP("UpdateSecurityGroupRuleDescriptionsIngress",
                  "{" HTTP ", IpRanges: {CidrIp: 0.0.0.0/0, Description: all}}"),
         "{}"},
        {"ec2.DescribeSecurityGroupRules", "{SecurityGroupRuleId: " RULE "}",
         "{securityGroupRuleSet: [{description: all}]}"},
        {MODIFY(HTTP ", ReferencedGroupId: main/default"), "InvalidPermission.Duplicate: sg-"},
        {MODIFY(HTTP), "InvalidParameterValue: exactly one"},
        {MODIFY("IpProtocol: all, FromPort: 1, ToPort: 2, CidrIpv6: '2001:DB8::1/32'"), "{}"},
        {"ec2.DescribeSecurityGroupRules", "{SecurityGroupRuleId: " RULE "}",
         "{securityGroupRuleSet: [{fromPort: -1, cidrIpv4: null, cidrIpv6: '2001:db8::/32', "
         "description: null}]}"},
        {"ec2.RevokeSecurityGroupEgress", "{GroupId: web, SecurityGroupRuleId: " RULE "}",
         "InvalidSecurityGroupRuleId.NotFound: sgr-"},
        {"ec2.RevokeSecurityGroupIngress",
         "{GroupId: web, SecurityGroupRuleId: [" RULE ", " RULE "]}",
         "{revokedSecurityGroupRuleSet: [{}]}"},
        {REVOKE("{" HTTP ", Groups: {GroupId: main/default}}"), "{}"},
        {LOOK, HAS("ipPermissions: ''")},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(a_group_is_in_use_while_another_is_seen_to_admit_it)
{
    static const struct step steps[] = {
        {GROUP("VpcId: main, GroupName: peer"), "{}"},
        {"ec2.AuthorizeSecurityGroupEgress",
         "{GroupId: peer, IpPermissions: {" HTTP ", Groups: {GroupId: peer}}}", "{}"},
        {ALLOW("{" HTTP ", Groups: {GroupId: peer}}"), "{}"},
        {"ec2.DeleteSecurityGroup", "{GroupId: peer}",
         "DependencyViolation: has a dependent object"},
        {REVOKE("{" HTTP ", Groups: {GroupId: peer}}"), "{}"},
        {"ec2.DeleteSecurityGroup", "{GroupId: peer}",
         "DependencyViolation: has a dependent object"},
        {"ec2.DeleteSecurityGroup", "{GroupId: peer}", "{return: true}"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK
                              "faults: [{match: ec2.Revoke*, lag: {from: references, calls: 1}}]"),
                steps);
}

TEST(a_group_has_sixty_rules_at_most_in_each_direction)
{
    struct harness *harness = harness_start(GIVEN_NETWORK);
    for (int port = 1; port <= 61; port++)
        elb_check(
            harness,
            (struct step){
                "ec2.AuthorizeSecurityGroupIngress",
                test_text(
                    "{GroupId: web, IpProtocol: tcp, FromPort: 1, ToPort: %d, CidrIp: 10.0.0.0/8}",
                    port),
                port <= 60 ? "{}" : "RulesPerSecurityGroupLimitExceeded: maximum"});
    elb_check(harness, (struct step){ALLOW("{" HTTP ", Ipv6Ranges: {CidrIpv6: '::/0'}}"), "{}"});
}

TEST(icmpv6_needs_no_ports_and_only_a_default_vpc_passes_over_a_missing_rule)
{
#define PINGS(group)                                                                               \
    "{GroupId: " group ", IpPermissions: {IpProtocol: icmpv6, Ipv6Ranges: {CidrIpv6: '::/0'}}}"
    static const struct step steps[] = {
        {"ec2.RevokeSecurityGroupEgress", PINGS("web"),
         "InvalidPermission.NotFound: does not exist"},
        {"ec2.RevokeSecurityGroupEgress", PINGS("default/default"),
         "{return: true, unknownIpPermissionSet: [{ipProtocol: icmpv6}]}"},
        {"ec2.UpdateSecurityGroupRuleDescriptionsEgress", PINGS("default/default"),
         "InvalidPermission.NotFound: does not exist"},
        {"ec2.AuthorizeSecurityGroupIngress", PINGS("web"),
         "{securityGroupRuleSet: [{fromPort: -1, toPort: -1}]}"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}
