#include "apis/aws/support/network.h"

#define GIVEN_ACL GIVEN_NETWORK "- {call: ec2.CreateNetworkAcl, with: {VpcId: main}}\n"
#define ENTRY(action, number, with)                                                                \
    "ec2." action "NetworkAclEntry", "{NetworkAclId: acl, RuleNumber: " #number ", " with "}"
#define ALLOW_IN "Egress: false, RuleAction: allow, CidrBlock: 10.1.2.3/8, "
#define HTTPS ALLOW_IN "Protocol: 6, PortRange: {From: 443, To: 443}"
#define ACL_HAS(name, members)                                                                     \
    "ec2.DescribeNetworkAcls", "{NetworkAclId: " name "}", "{networkAclSet: [{" members "}]}"
#define MOVE(subnet, acl)                                                                          \
    "ec2.ReplaceNetworkAclAssociation", "{AssociationId: " subnet ", NetworkAclId: " acl "}"
#define DELETE(name) "ec2.DeleteNetworkAcl", "{NetworkAclId: " name "}"

TEST(entries_are_kept_in_order_by_direction_and_number)
{
    static const struct step steps[] = {
        {ENTRY("Create", 20, HTTPS), "{}"},
        {ENTRY("Create", 20, HTTPS), "NetworkAclEntryAlreadyExists: 20"},
        {ENTRY("Create", 10, ALLOW_IN "Protocol: -1, PortRange: {From: 0, To: 0}"), "{}"},
        {ENTRY("Create", 20,
               "Egress: true, RuleAction: deny, Ipv6CidrBlock: '::/0', Protocol: 58,"
               " Icmp: {Type: -1, Code: -1}"),
         "{}"},
        {ACL_HAS("acl", "default: false, entrySet: [{ruleNumber: 20, icmpTypeCode: {type: -1}},"
                        " {ruleNumber: 32767, egress: true, ruleAction: deny},"
                        " {ruleNumber: 10, protocol: -1, portRange: null},"
                        " {ruleNumber: 20, cidrBlock: 10.0.0.0/8, portRange: {to: 443}},"
                        " {ruleNumber: 32767}]")},
        {ENTRY("Replace", 10, HTTPS), "{}"},
        {ENTRY("Delete", 20, "Egress: false"), "{}"},
        {ACL_HAS("acl", "entrySet: [{}, {}, {ruleNumber: 10, protocol: 6}, {}]")},
        {ENTRY("Delete", 20, "Egress: false"), "InvalidNetworkAclEntry.NotFound: 20"},
        {ENTRY("Replace", 30, HTTPS), "InvalidNetworkAclEntry.NotFound: 30"},
    };
    CHECK_STEPS(harness_start(GIVEN_ACL), steps);
}

TEST(bad_entries_are_refused)
{
    static const struct step steps[] = {
        {ENTRY("Delete", 32767, "Egress: false"), "InvalidParameterValue: 32766"},
        {ENTRY("Create", 1, ALLOW_IN "Protocol: 6"), "InvalidParameterValue: from and to ports"},
        {ENTRY("Create", 1, ALLOW_IN "Protocol: 1"), "InvalidParameterValue: ICMP type"},
        {ENTRY("Create", 1, ALLOW_IN "Protocol: 17, PortRange: {From: 2, To: 1}"),
         "InvalidParameterValue: udp port range"},
        {ENTRY("Create", 1, ALLOW_IN "Protocol: 256"), "InvalidParameterValue: Unknown protocol"},
        {ENTRY("Create", 1, HTTPS ", Ipv6CidrBlock: '::/0'"),
         "InvalidParameterCombination: one CIDR block"},
    };
    struct harness *harness = harness_start(GIVEN_ACL);
    CHECK_STEPS(harness, steps);
    for (int number = 1; number <= 21; number++)
        elb_check(harness,
                  (struct step){"ec2.CreateNetworkAclEntry",
                                test_text("{NetworkAclId: acl, RuleNumber: %d, " HTTPS "}", number),
                                number <= 20 ? "{}" : "NetworkAclEntryLimitExceeded: maximum"});
}

TEST(each_subnet_has_exactly_one_acl)
{
    static const struct step steps[] = {
        {MOVE("c", "acl"), "InvalidAssociationID.NotFound: aclassoc-"},
        {MOVE("b", "acl"), "{}"},
        {ACL_HAS("acl", "associationSet: [{subnetId: main/b}]")},
        {ACL_HAS("main/default", "associationSet: [{subnetId: main/a}]")},
        {DELETE("acl"), "DependencyViolation: dependencies"},
        {DELETE("main/default"), "InvalidParameterValue: default network ACL"},
        {MOVE("b", "main/default"), "{}"},
        {DELETE("acl"), "{}"},
        {"ec2.DeleteSubnet", "{SubnetId: c}", "{}"},
        {"ec2.DeleteSecurityGroup", "{GroupId: far}", "{}"},
        {"ec2.CreateNetworkAcl", "{VpcId: other}", "{}"},
        {"ec2.DeleteVpc", "{VpcId: other}", "DependencyViolation: dependencies"},
        {DELETE("acl"), "{}"},
        {"ec2.DeleteVpc", "{VpcId: other}", "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_ACL), steps);
}

TEST(a_lag_hides_an_entry_and_an_association)
{
    static const struct step steps[] = {
        {ENTRY("Create", 1, HTTPS), "{}"},
        {ENTRY("Delete", 1, "Egress: false"), "InvalidNetworkAclEntry.NotFound: 1"},
        {ACL_HAS("acl", "entrySet: [{}, {ruleNumber: 1}, {}]")},
        {MOVE("b", "acl"), "{}"},
        {ACL_HAS("acl", "associationSet: ''")},
        {ACL_HAS("acl", "associationSet: [{subnetId: main/b}]")},
    };
    CHECK_STEPS(harness_start(GIVEN_ACL
                              "faults:\n- {match: ec2.CreateNetworkAclEntry, lag: {calls: 1}}\n"
                              "- {match: ec2.ReplaceNetworkAclAssociation, lag: {calls: 1}}"),
                steps);
}
