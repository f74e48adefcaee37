#include "apis/aws/support/network.h"

#define GIVEN_ROUTING                                                                              \
    GIVEN_NETWORK "- {call: ec2.CreateInternetGateway}\n- {call: ec2.CreateRouteTable, with: "     \
                  "{VpcId: main, ClientToken: t}}\n"
#define GATEWAY(action, vpc)                                                                       \
    "ec2." action "InternetGateway", "{InternetGatewayId: gateway, VpcId: " vpc "}"
#define ROUTE(action, with)                                                                        \
    "ec2." action "Route", "{RouteTableId: routes, DestinationCidrBlock: " with "}"
#define ASSOCIATE(table, subnet)                                                                   \
    "ec2.AssociateRouteTable", "{RouteTableId: " table ", SubnetId: " subnet "}"

TEST(a_gateway_serves_one_vpc_and_stays_while_that_has_public_addresses)
{
    static const struct step steps[] = {
        {GATEWAY("Attach", "default"), "InvalidParameterValue: already has"},
        {GATEWAY("Attach", "main"), "{}"},
        {GATEWAY("Attach", "other"), "Resource.AlreadyAssociated: already attached"},
        {GATEWAY("Detach", "other"), "Gateway.NotAttached: not attached"},
        {GATEWAY("Detach", "main"), "DependencyViolation: mapped public address"},
        {"ec2.DeleteInternetGateway", "{InternetGatewayId: gateway}",
         "DependencyViolation: dependencies"},
        {ON_WEB("DeleteLoadBalancer", ""), "{}"},
        {GATEWAY("Detach", "main"), "{}"},
        {"ec2.DeleteInternetGateway", "{InternetGatewayId: gateway}", "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_ROUTING), steps);
}

TEST(a_route_has_one_destination_and_one_target)
{
    static const struct step steps[] = {
        {ROUTE("Create", "0.0.0.0/0"), "MissingParameter: target"},
        {ROUTE("Create", "x, GatewayId: igw-1"), "InvalidParameterValue: (x)"},
        {ROUTE("Create", "0.0.0.0/0, GatewayId: igw-1, InstanceId: i-1"),
         "InvalidParameterCombination: target"},
        {ROUTE("Create", "0.0.0.0/0, GatewayId: gateway"),
         "InvalidParameterValue: different networks"},
        {GATEWAY("Attach", "main"), "{}"},
        {ROUTE("Create", "0.0.0.0/0, GatewayId: gateway"), "{}"},
        {ROUTE("Create", "0.0.0.0/0, GatewayId: gateway"), "{}"},
        {ROUTE("Create", "0.0.0.0/0, NatGatewayId: nat-1"), "RouteAlreadyExists: 0.0.0.0/0"},
        {ROUTE("Replace", "0.0.0.0/0, NatGatewayId: nat-1"), "{}"},
        {"ec2.DescribeRouteTables", "{RouteTableId: routes}",
         "{routeTableSet: [{routeSet: [{gatewayId: local}, {gatewayId: null, natGatewayId: "
         "nat-1}]}]}"},
        {ROUTE("Delete", "10.0.0.0/16"), "InvalidParameterValue: local route"},
        {ROUTE("Delete", "0.0.0.0/0"), "{}"},
        {ROUTE("Delete", "0.0.0.0/0"), "InvalidRoute.NotFound: 0.0.0.0/0"},
    };
    CHECK_STEPS(harness_start(GIVEN_ROUTING), steps);
}

TEST(a_subnet_has_one_table_until_it_goes)
{
    static const struct step steps[] = {
        {"ec2.CreateRouteTable", "{VpcId: main, ClientToken: t}",
         "{routeTable: {routeTableId: main/routes}}"},
        {ASSOCIATE("routes", "c"), "InvalidParameterValue: different networks"},
        {ASSOCIATE("routes", "b"), "{}"},
        {ASSOCIATE("routes", "b"), "{}"},
        {ASSOCIATE("main/default", "b"), "Resource.AlreadyAssociated: conflicts"},
        {"ec2.DisassociateRouteTable", "{AssociationId: rtbassoc-8ace3000000000000}",
         "InvalidAssociationID.NotFound: rtbassoc-8ace3"},
        {"ec2.ReplaceRouteTableAssociation", "{AssociationId: b, RouteTableId: main/default}",
         "{}"},
        {"ec2.DisassociateRouteTable", "{AssociationId: b}", "{}"},
        {ASSOCIATE("routes", "b"), "{}"},
        {"ec2.ReplaceRouteTableAssociation", "{AssociationId: b, RouteTableId: routes}", "{}"},
        {"ec2.DeleteRouteTable", "{RouteTableId: routes}", "DependencyViolation: dependencies"},
        {"ec2.DeleteSubnet", "{SubnetId: b}", "{}"},
        {"ec2.DeleteRouteTable", "{RouteTableId: routes}", "{}"},
        {"ec2.DeleteRouteTable", "{RouteTableId: main/default}",
         "DependencyViolation: dependencies"},
    };
    CHECK_STEPS(harness_start(GIVEN_ROUTING), steps);
}
