#include "apis/aws/support/network.h"

#define ADD(with) "ec2.AssociateVpcCidrBlock", "{VpcId: main, " with "}"
#define SUBNET(with) "ec2.CreateSubnet", "{VpcId: main, Tags: {Name: new}, " with "}"
#define LOCAL_ROUTES(routes)                                                                       \
    "ec2.DescribeRouteTables", "{RouteTableId: main/default}",                                     \
        "{routeTableSet: [{routeSet: " routes "}]}"
#define ENTRIES(entries)                                                                           \
    "ec2.DescribeNetworkAcls", "{NetworkAclId: main/default}",                                     \
        "{networkAclSet: [{entrySet: " entries "}]}"
#define REMOVE(from) "ec2.Disassociate" from "CidrBlock"

/* The parameters that name the association in an answer. */
static const char *association_in(json_t *result, const char *key)
{
    return test_text("{AssociationId: %s}",
                     value_text(json_object_get(result, key), "associationId"));
}

TEST(a_secondary_block_has_a_local_route_and_stays_while_it_has_subnets)
{
    struct harness *harness = harness_start(GIVEN_NETWORK);
    elb_check(harness,
              (struct step){SUBNET("CidrBlock: 10.9.0.0/24"), "InvalidSubnet.Range: 10.9"});
    const char *added =
        association_in(elb_ask(harness, ADD("CidrBlock: 10.9.0.0/16")), "cidrBlockAssociation");
    json_t *vpc = json_array_get(
        json_object_get(elb_ask(harness, "ec2.DescribeVpcs", "{VpcId: main}"), "vpcSet"), 0);
    json_t *primary = json_array_get(json_object_get(vpc, "cidrBlockAssociationSet"), 0);
    const struct step steps[] = {
        {ADD("CidrBlock: 10.9.1.0/24"), "CidrConflict: 10.9.1.0/24"},
        {ADD("CidrBlock: 192.168.0.0/16"), "InvalidVpc.Range: restricted"},
        {ADD("Ipv4IpamPoolId: ipam-pool-1"), "UnsupportedOperation: Ipv4IpamPoolId"},
        {ADD(""), "MissingParameter: CidrBlock"},
        {LOCAL_ROUTES("[{}, {destinationCidrBlock: 10.9.0.0/16, gatewayId: local}]")},
        {SUBNET("CidrBlock: 10.9.0.0/24"), "{}"},
        {REMOVE("Vpc"), added, "InvalidCidrBlock.InUse: has a subnet"},
        {"ec2.DeleteSubnet", "{SubnetId: new}", "{}"},
        {REMOVE("Vpc"), added, "{cidrBlockAssociation: {cidrBlockState: {state: disassociating}}}"},
        {REMOVE("Vpc"), added, "InvalidVpcCidrBlockAssociationID.NotFound: does not exist"},
        {REMOVE("Vpc"), test_text("{AssociationId: %s}", value_text(primary, "associationId")),
         "OperationNotPermitted: primary"},
        {LOCAL_ROUTES("[{destinationCidrBlock: 10.0.0.0/16}]")},
    };
    CHECK_STEPS(harness, steps);
    for (int i = 1; i <= 5; i++)
        elb_check(harness,
                  (struct step){"ec2.AssociateVpcCidrBlock",
                                test_text("{VpcId: main, CidrBlock: 100.%d.0.0/16}", 64 + i),
                                i < 5 ? "{}" : "CidrLimitExceeded: maximum"});
}

TEST(an_ipv6_block_can_come_later_and_be_a_subnets_only_one)
{
    struct harness *harness = harness_start(GIVEN_NETWORK);
    json_t *result = elb_ask(harness, ADD("AmazonProvidedIpv6CidrBlock: true"));
    const char *of_vpc = association_in(result, "ipv6CidrBlockAssociation");
    const char *block = value_text_at(result, "ipv6CidrBlockAssociation.ipv6CidrBlock");
    const char *with = test_text("Ipv6CidrBlock: '%.*s/64'", (int)strcspn(block, "/"), block);
    const char *for_b = test_text("{SubnetId: b, %s}", with);
    const char *native = test_text("{VpcId: main, Ipv6Native: true, Tags: {Name: new}, %s}", with);
    const char *of_subnet = association_in(elb_ask(harness, "ec2.AssociateSubnetCidrBlock", for_b),
                                           "ipv6CidrBlockAssociation");
    const struct step steps[] = {
        {ENTRIES("[{}, {ruleNumber: 101}, {}, {ruleNumber: 32768}, {}, {}, {}, {}]")},
        {"ec2.AssociateSubnetCidrBlock", for_b, "CidrLimitExceeded: already has"},
        {"ec2.CreateSubnet", native, "InvalidSubnet.Conflict: conflicts"},
        {REMOVE("Subnet"), of_subnet, "{subnetId: main/b}"},
        {"ec2.CreateSubnet", native, "{subnet: {ipv6Native: true, cidrBlock: null}}"},
        {REMOVE("Vpc"), of_vpc, "InvalidCidrBlock.InUse: has a subnet"},
        {"ec2.DeleteSubnet", "{SubnetId: new}", "{}"},
        {REMOVE("Vpc"), of_vpc, "{}"},
        {LOCAL_ROUTES("[{}]")},
    };
    CHECK_STEPS(harness, steps);
}

TEST(a_lag_hides_a_new_block_from_a_subnet)
{
    static const struct step steps[] = {
        {ADD("CidrBlock: 10.9.0.0/16"), "{}"},
        {SUBNET("CidrBlock: 10.9.0.0/24"), "InvalidSubnet.Range: 10.9.0.0/24"},
        {SUBNET("CidrBlock: 10.9.0.0/24"), "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK
                              "faults: [{match: ec2.AssociateVpcCidrBlock, lag: {calls: 1}}]"),
                steps);
}
