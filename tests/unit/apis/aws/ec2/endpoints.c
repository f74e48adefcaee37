#include "apis/aws/support/network.h"

#define GIVEN_TABLE GIVEN_NETWORK "- {call: ec2.CreateRouteTable, with: {VpcId: main}}\n"
#define CREATE(service, with)                                                                      \
    "ec2.CreateVpcEndpoint",                                                                       \
        "{VpcId: main, ServiceName: com.amazonaws.us-east-1." service ", " with "}"
#define INTERFACE "VpcEndpointType: Interface, PrivateDnsEnabled: false, "
#define MODIFY(with) "ec2.ModifyVpcEndpoint", "{VpcEndpointId: endpoint, " with "}"
#define DELETE "ec2.DeleteVpcEndpoints", "{VpcEndpointId: endpoint}"
#define HAS(members) "ec2.DescribeVpcEndpoints", "{}", "{vpcEndpointSet: [{" members "}]}"
#define ROUTES(table, routes)                                                                      \
    "ec2.DescribeRouteTables", "{RouteTableId: " table "}",                                        \
        "{routeTableSet: [{routeSet: " routes "}]}"

TEST(a_gateway_endpoint_is_a_route_in_each_of_its_tables)
{
    static const struct step steps[] = {
        {CREATE("s3", "RouteTableId: routes"), "{vpcEndpoint: {state: pending}}"},
        {HAS("state: available, vpcEndpointType: Gateway, routeTableIdSet: [main/routes]")},
        {ROUTES("routes", "[{}, {gatewayId: main/endpoint}]")},
        {CREATE("s3", "RouteTableId: routes"), "RouteAlreadyExists: pl-"},
        {MODIFY("AddRouteTableId: main/default"), "{}"},
        {MODIFY("RemoveRouteTableId: routes"), "{}"},
        {ROUTES("routes", "[{}]")},
        {HAS("routeTableIdSet: [main/default]")},
        {DELETE, "{unsuccessful: ''}"},
        {ROUTES("main/default", "[{}]")},
        {"ec2.DeleteVpcEndpoints", "{VpcEndpointId: vpce-8ace3000000000000}",
         "{unsuccessful: [{error: {code: InvalidVpcEndpoint.NotFound}}]}"},
    };
    CHECK_STEPS(harness_start(GIVEN_TABLE), steps);
}

TEST(an_interface_endpoint_holds_its_subnets_and_groups)
{
    static const struct step steps[] = {
        {CREATE("sqs", INTERFACE "SubnetId: b, SubnetConfiguration: {SubnetId: b, Ipv4: 10.0.1.9}"),
         "{vpcEndpoint: {groupSet: [{groupName: default}], subnetIdSet: [main/b]}}"},
        {"ec2.DescribeNetworkInterfaces", "{Filter: {Name: interface-type, Value: vpc_endpoint}}",
         "{networkInterfaceSet: [{privateIpAddress: 10.0.1.9}]}"},
        {"ec2.DeleteSubnet", "{SubnetId: b}", "DependencyViolation: dependencies"},
        {MODIFY("AddSubnetId: a, RemoveSubnetId: b, AddSecurityGroupId: web,"
                " RemoveSecurityGroupId: main/default"),
         "{}"},
        {HAS("subnetIdSet: [main/a], groupSet: [{groupId: main/web}],"
             " networkInterfaceIdSet: [main/vpc-endpoint.endpoint.us-east-1a]")},
        {"ec2.DeleteSubnet", "{SubnetId: b}", "{}"},
        {ON_WEB("DeleteLoadBalancer", ""), "{}"},
        {"ec2.DeleteSecurityGroup", "{GroupId: web}", "DependencyViolation: dependent"},
        {DELETE, "{}"},
        {"ec2.DeleteSecurityGroup", "{GroupId: web}", "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_TABLE), steps);
}

TEST(a_gateway_balancers_endpoint_is_a_target_for_routes)
{
    static const struct step steps[] = {
        {"ec2.CreateVpcEndpoint",
         "{VpcId: main, VpcEndpointType: GatewayLoadBalancer, SubnetId: b,"
         " ServiceName: com.amazonaws.vpce.us-east-1.vpce-svc-0123}",
         "{}"},
        {"ec2.CreateRoute",
         "{RouteTableId: routes, DestinationCidrBlock: 0.0.0.0/0, VpcEndpointId: endpoint}", "{}"},
        {ROUTES("routes", "[{}, {gatewayId: main/endpoint}]")},
        {HAS("routeTableIdSet: ''")},
        {DELETE, "{unsuccessful: [{resourceId: main/endpoint}]}"},
        {"ec2.DeleteRouteTable", "{RouteTableId: routes}", "{}"},
        {DELETE, "{unsuccessful: ''}"},
    };
    CHECK_STEPS(harness_start(GIVEN_TABLE), steps);
}

TEST(bad_endpoints_are_refused)
{
    static const struct step steps[] = {
        {"ec2.CreateVpcEndpoint", "{VpcId: main, ServiceName: s3}", "InvalidServiceName: 's3'"},
        {CREATE("sqs", ""), "InvalidParameter: Endpoint type (Gateway)"},
        {CREATE("s3", "SubnetId: a"), "InvalidParameter: Subnet IDs"},
        {CREATE("s3", "PolicyDocument: nonsense"), "InvalidPolicyDocument: JSON"},
        {CREATE("s3", INTERFACE "RouteTableId: routes"), "InvalidParameter: Route table IDs"},
        {CREATE("s3", INTERFACE "SubnetId: c"), "InvalidParameter: does not belong"},
        {CREATE("sqs", "VpcEndpointType: Interface"), "InvalidParameter: enableDnsHostnames"},
        {"ec2.CreateSubnet", "{VpcId: main, CidrBlock: 10.0.6.0/24, Tags: {Name: a2}}", "{}"},
        {CREATE("sqs", INTERFACE "SubnetId: [a, a2]"), "DuplicateSubnetsInSameZone: zone"},
    };
    CHECK_STEPS(harness_start(GIVEN_TABLE), steps);
}

TEST(a_service_is_described_once_for_each_type_that_it_offers)
{
    static const struct step steps[] = {
        {"ec2.DescribeVpcEndpointServices", "{ServiceName: com.amazonaws.us-east-1.s3}",
         "{serviceNameSet: [com.amazonaws.us-east-1.s3], serviceDetailSet:"
         " [{serviceType: [{serviceType: Gateway}]}, {privateDnsName: "
         "s3.us-east-1.amazonaws.com}]}"},
        {"ec2.DescribeVpcEndpointServices",
         "{Filter: {Name: service-name, Value: com.amazonaws.us-east-1.glue}}",
         "{serviceDetailSet: [{serviceType: [{serviceType: Interface}]}]}"},
        {"ec2.DescribeVpcEndpointServices", "{ServiceName: com.amazonaws.eu-west-1.s3}",
         "InvalidServiceName: eu-west-1"},
        {"ec2.DescribePrefixLists", "{Filter: {Name: prefix-list-name, Value: '*.dynamodb'}}",
         "{prefixListSet: [{cidrSet: [203.0.113.0/26]}]}"},
        {"ec2.DescribePrefixLists", "{PrefixListId: pl-1}", "InvalidPrefixListId.NotFound: pl-1"},
    };
    CHECK_STEPS(harness_start(""), steps);
}
