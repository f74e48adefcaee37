#include "apis/aws/support/network.h"

#define GIVEN_ADDRESS GIVEN_NETWORK "- {call: ec2.AllocateAddress}\n"
#define CREATE(with) "ec2.CreateNatGateway", "{SubnetId: b, " with "}"
#define PUBLIC CREATE("AllocationId: address")
#define PRIVATE "ConnectivityType: private"
#define DELETE "ec2.DeleteNatGateway", "{NatGatewayId: nat}"
#define ARE(gateways) "ec2.DescribeNatGateways", "{}", "{natGatewaySet: " gateways "}"
#define RELEASE "ec2.ReleaseAddress", "{AllocationId: address}"
#define ROUTE(table)                                                                               \
    "ec2.CreateRoute",                                                                             \
        "{RouteTableId: " table ", DestinationCidrBlock: 0.0.0.0/0, NatGatewayId: nat}"

TEST(a_gateway_holds_its_subnet_and_its_address_and_leaves_its_routes_behind)
{
    static const struct step steps[] = {
        {PUBLIC, "{natGateway: {natGatewayId: main/nat, state: pending, vpcId: main}}"},
        {ARE("[{state: available, natGatewayAddressSet: [{allocationId: address,"
             " networkInterfaceId: main/natgateway.nat.us-east-1b, isPrimary: true}]}]")},
        {ROUTE("other/default"), "InvalidParameterValue: different networks"},
        {ROUTE("main/default"), "{}"},
        {RELEASE, "InvalidIPAddress.InUse: in use"},
        {"ec2.DeleteSubnet", "{SubnetId: b}", "DependencyViolation: dependencies"},
        {DELETE, "{natGatewayId: main/nat}"},
        {ARE("''")},
        {"ec2.DescribeRouteTables", "{RouteTableId: main/default}",
         "{routeTableSet: [{routeSet: [{state: active}, {state: blackhole}]}]}"},
        {RELEASE, "{}"},
        {"ec2.DeleteSubnet", "{SubnetId: b}", "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_ADDRESS), steps);
}

TEST(bad_gateways_are_refused_and_a_taken_address_fails_later)
{
    static const struct step steps[] = {
        {CREATE(""), "MissingParameter: AllocationId"},
        {CREATE(PRIVATE ", AllocationId: address"), "InvalidParameterCombination: private"},
        {CREATE(PRIVATE ", PrivateIpAddress: 10.0.0.9"), "InvalidParameterValue: address range"},
        {CREATE(PRIVATE ", SecondaryPrivateIpAddressCount: 2"),
         "UnsupportedOperation: SecondaryPrivateIpAddressCount"},
        {CREATE("AllocationId: address, PrivateIpAddress: 10.0.1.9, ClientToken: t"), "{}"},
        {CREATE("AllocationId: address, PrivateIpAddress: 10.0.1.9, ClientToken: t"),
         "{natGateway: {natGatewayId: main/nat}, clientToken: t}"},
        {CREATE(PRIVATE ", PrivateIpAddress: 10.0.1.9"), "InvalidIPAddress.InUse: 10.0.1.9"},
        {PUBLIC, "{natGateway: {state: pending}}"},
        {ARE("[{state: available}, {state: failed, failureCode: Resource.AlreadyAssociated}]")},
    };
    struct harness *harness = harness_start(GIVEN_ADDRESS);
    CHECK_STEPS(harness, steps);
    CHECK_FITS(harness_verdict(harness),
               "{findings: [{object: ec2.CreateNatGateway}], notes: [{count: 1}]}");
    for (int count = 2; count <= 6; count++)
        elb_check(harness, (struct step){CREATE(PRIVATE),
                                         count <= 5 ? "{}" : "NatGatewayLimitExceeded: maximum"});
}

TEST(settle_takes_over_the_create_and_the_delete)
{
    static const struct step steps[] = {
        {PUBLIC, "{}"},
        {ARE("[{state: pending}]")},
        {ARE("[{state: available}]")},
        {DELETE, "{}"},
        {RELEASE, "InvalidIPAddress.InUse: in use"},
        {ARE("[{state: deleting}]")},
        {RELEASE, "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_ADDRESS "faults: [{match: 'ec2.*NatGateway', times: always,"
                                            " settle: {calls: 1}}]"),
                steps);
    static const struct step failing[] = {
        {PUBLIC, "{}"},
        {ARE("[{state: failed, failureCode: InternalError}]")},
        {RELEASE, "{}"},
    };
    CHECK_STEPS(
        harness_start(GIVEN_ADDRESS "faults: [{match: ec2.CreateNatGateway, settle: failed}]"),
        failing);
}

TEST(a_lag_hides_a_gateway_from_a_route)
{
    static const struct step steps[] = {
        {PUBLIC, "{}"},
        {ROUTE("main/default"), "InvalidNatGatewayID.NotFound: does not exist"},
        {ROUTE("main/default"), "{}"},
    };
    CHECK_STEPS(
        harness_start(GIVEN_ADDRESS "faults: [{match: ec2.CreateNatGateway, lag: {calls: 1}}]"),
        steps);
}
