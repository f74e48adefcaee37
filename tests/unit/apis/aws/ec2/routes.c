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

TEST(a_local_route_can_be_redirected_and_reset)
{
    static const struct step steps[] = {
        {ROUTE("Replace", "10.0.0.0/16, VpcEndpointId: vpce-1"), "{}"},
        {ROUTE("Create", "10.1.0.0/16, CoreNetworkArn: 'arn:a'"), "{}"},
        {"ec2.DescribeRouteTables", "{RouteTableId: routes}",
         "{routeTableSet: [{routeSet: [{gatewayId: vpce-1}, {coreNetworkArn: 'arn:a'}]}]}"},
        {ROUTE("Replace", "10.1.0.0/16, LocalTarget: true"), "InvalidParameterValue: local target"},
        {ROUTE("Replace", "10.0.0.0/16, LocalTarget: true"), "{}"},
        {"ec2.DescribeRouteTables", "{RouteTableId: routes}",
         "{routeTableSet: [{routeSet: [{gatewayId: local}, {}]}]}"},
    };
    CHECK_STEPS(harness_start(GIVEN_ROUTING), steps);
}

TEST(an_attached_gateway_can_have_a_table)
{
    static const struct step steps[] = {
        {"ec2.AssociateRouteTable", "{RouteTableId: routes, GatewayId: gateway}",
         "InvalidParameterValue: different networks"},
        {GATEWAY("Attach", "main"), "{}"},
        {"ec2.AssociateRouteTable", "{RouteTableId: routes, GatewayId: gateway}", "{}"},
        {"ec2.DeleteRouteTable", "{RouteTableId: routes}", "DependencyViolation: dependencies"},
        {ON_WEB("DeleteLoadBalancer", ""), "{}"},
        {GATEWAY("Detach", "main"), "{}"},
        {"ec2.DeleteRouteTable", "{RouteTableId: routes}", "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_ROUTING), steps);
}

TEST(a_vpc_has_one_egress_only_gateway_and_a_missing_one_is_not_listed)
{
    static const struct step steps[] = {
        {"ec2.CreateEgressOnlyInternetGateway", "{VpcId: main}",
         "{egressOnlyInternetGateway: {attachmentSet: [{vpcId: main, state: attached}]}}"},
        {"ec2.CreateEgressOnlyInternetGateway", "{VpcId: main}",
         "EgressOnlyInternetGatewayLimitExceeded: already"},
        {"ec2.CreateRoute",
         "{RouteTableId: other/default, DestinationIpv6CidrBlock: '::/0', "
         "EgressOnlyInternetGatewayId: egress}",
         "InvalidParameterValue: different networks"},
        {"ec2.DeleteEgressOnlyInternetGateway", "{EgressOnlyInternetGatewayId: egress}",
         "{returnCode: true}"},
        {"ec2.DescribeEgressOnlyInternetGateways",
         "{EgressOnlyInternetGatewayId: eigw-8ace3000000000000}",
         "{egressOnlyInternetGatewaySet: ''}"},
        {"ec2.DescribeEgressOnlyInternetGateways", "{Filter: {Name: vpc-id, Value: a}}",
         "InvalidParameterValue: filter"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}
