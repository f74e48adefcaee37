#include "apis/aws/support/network.h"

#define DELETE_WEB ON_WEB("DeleteLoadBalancer", "")
#define DELETE_GROUP "ec2.DeleteSecurityGroup", "{GroupId: web}"
#define DELETE_SUBNET(name) "ec2.DeleteSubnet", "{SubnetId: " name "}"
#define IN_USE "DependencyViolation: depend"
#define DETACH(name) "ec2.DetachNetworkInterface", "{AttachmentId: " name "}"
#define DELETE(name) "ec2.DeleteNetworkInterface", "{NetworkInterfaceId: " name "}"
#define LIST "ec2.DescribeNetworkInterfaces", "{}"
#define ARE(interfaces) "{networkInterfaceSet: " interfaces "}"
#define WEB_IN_A "main/elb.web.us-east-1a"
#define SETTLE(call, how) GIVEN_NETWORK "faults: [{match: '" call "', settle: " how "}]"

TEST(a_balancer_holds_its_subnets_and_groups_and_lets_go_before_the_next_call)
{
    static const struct step steps[] = {
        {LIST, ARE("[{status: available, attachment: null}]")},
        {DELETE(WEB_IN_A), "InvalidNetworkInterface.InUse: in use"},
        {ON_WEB("RegisterInstancesWithLoadBalancer", "Instances: {InstanceId: i-1}"), "{}"},
        {LIST, ARE("[{networkInterfaceId: " WEB_IN_A
                   ", description: ELB web, status: in-use, subnetId: main/a,"
                   " groupSet: [{groupName: web}], attachment: {instanceOwnerId: amazon-elb}}]")},
        {DELETE_GROUP, IN_USE},
        {DELETE_SUBNET("a"), IN_USE},
        {ON_WEB("ApplySecurityGroupsToLoadBalancer", "SecurityGroups: main/default"), "{}"},
        {DELETE_GROUP, "{}"},
        {DELETE_WEB, "{}"},
        {DELETE_SUBNET("a"), "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(settle_counts_the_calls_that_meet_what_is_left_behind)
{
    static const struct step steps[] = {
        {DELETE_WEB, "{}"},
        {DELETE_GROUP, IN_USE},
        {DELETE_SUBNET("b"), "{}"},
        {DELETE_SUBNET("a"), IN_USE},
        {LIST, ARE("[{status: in-use}]")},
        {DELETE_GROUP, "{}"},
    };
    CHECK_STEPS(harness_start(SETTLE("elb.DeleteLoadBalancer", "{calls: 3}")), steps);
}

TEST(a_subnet_that_is_given_up_and_taken_again_has_two_interfaces_for_a_while)
{
    static const struct step steps[] = {
        {ON_WEB("AttachLoadBalancerToSubnets", "Subnets: b"), "{}"},
        {ON_WEB("DetachLoadBalancerFromSubnets", "Subnets: a"), "{}"},
        {ON_WEB("AttachLoadBalancerToSubnets", "Subnets: a"), "{}"},
        {LIST, ARE("[{networkInterfaceId: " WEB_IN_A "}, {subnetId: main/a}, {subnetId: main/b}]")},
    };
    struct harness *harness = harness_start(SETTLE("elb.Detach*", "1s"));
    CHECK_STEPS(harness, steps);
    harness_wait(harness, 1000);
    elb_check(harness, (struct step){LIST, ARE("[{networkInterfaceId: " WEB_IN_A "~2}, {}]")});
}

TEST(a_client_can_clear_away_only_what_has_been_left_behind)
{
    static const struct step steps[] = {
        {DETACH(WEB_IN_A), "AuthFailure: permission"},
        {DELETE_WEB, "{}"},
        {DELETE(WEB_IN_A), "InvalidNetworkInterface.InUse: in use"},
        {DETACH("eni-attach-8ace3000000000000"), "InvalidAttachmentID.NotFound: 'eni-attach-8ace3"},
        {DETACH(WEB_IN_A), "{}"},
        {LIST, ARE("[{status: available, attachment: null}]")},
        {DELETE_GROUP, IN_USE},
        {DELETE(WEB_IN_A), "{}"},
        {DELETE_GROUP, "{}"},
    };
    CHECK_STEPS(harness_start(SETTLE("elb.DeleteLoadBalancer", "failed")), steps);
}

#define NLB(name, subnet)                                                                          \
    "CreateLoadBalancer", "{Name: " name ", Type: network, SubnetMappings: {SubnetId: " subnet     \
                          ", AllocationId: address}}"
#define RELEASE "ec2.ReleaseAddress", "{AllocationId: address}"

TEST(a_network_balancer_holds_its_elastic_address_through_an_interface_of_aws)
{
    static const struct step steps[] = {
        {DELETE_WEB, "{}"},
        {"ec2.AllocateAddress", "{}", "{allocationId: address}"},
        {NLB("edge", "b"), "{LoadBalancers: [{VpcId: main, SecurityGroups: '', AvailabilityZones: "
                           "[{ZoneName: us-east-1b}]}]}"},
        {NLB("edge", "b"), "{}"},
        {NLB("second", "a"), "ResourceInUse: allocation"},
        {LIST,
         ARE("[{interfaceType: network_load_balancer, association: {allocationId: address}}]")},
        {"ec2.DescribeAddresses", "{}",
         "{addressesSet: [{networkInterfaceId: main/elbv2.edge.us-east-1b}]}"},
        {"DeleteLoadBalancer", "{LoadBalancerArn: edge}", "{}"},
        {RELEASE, "InvalidIPAddress.InUse: in use"},
    };
    struct harness *harness = harness_start(SETTLE("elbv2.DeleteLoadBalancer", "1s"));
    CHECK_STEPS(harness, steps);
    elb_check(harness,
              (struct step){DETACH("elbv2.edge.us-east-1b"), "OperationNotPermitted: ela-attach"});
    harness_wait(harness, 1000);
    elb_check(harness, (struct step){RELEASE, "{}"});
}

#define MAP(with) "SetSubnets", "{LoadBalancerArn: edge, SubnetMappings: " with "}"

TEST(an_elastic_address_is_held_for_as_long_as_a_balancer_names_it)
{
    static const struct step steps[] = {
        {"ec2.AllocateAddress", "{}", "{}"},
        {"ec2.AllocateAddress", "{Tags: {Name: spare}}", "{}"},
        {"CreateLoadBalancer",
         "{Name: edge, Type: network, Scheme: internal, SubnetMappings: {SubnetId: a, "
         "AllocationId: address}}",
         "ValidationError: only by internet-facing network"},
        {"CreateLoadBalancer",
         "{Name: edge, SubnetMappings: [{SubnetId: a, AllocationId: address}, {SubnetId: b}]}",
         "ValidationError: only by internet-facing network"},
        {NLB("edge", "subnet-1"), "{}"},
        {RELEASE, "InvalidIPAddress.InUse: in use"},
        {MAP("[{SubnetId: a, AllocationId: spare}, {SubnetId: b, AllocationId: spare}]"),
         "ValidationError: more than once"},
        {MAP("{SubnetId: subnet-1, AllocationId: spare}"), "{}"},
        {"ec2.ReleaseAddress", "{AllocationId: spare}", "InvalidIPAddress.InUse: in use"},
        {RELEASE, "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(a_group_binds_a_balancer_on_literal_subnets_to_its_vpc)
{
    static const struct step steps[] = {
        {"CreateLoadBalancer", "{Name: app, " APPLICATION ", SecurityGroups: web}", "{}"},
        {"SetSecurityGroups", "{LoadBalancerArn: app, SecurityGroups: far}",
         "InvalidConfigurationRequest: not in the VPC"},
        {"SetSubnets", "{LoadBalancerArn: app, Subnets: [subnet-1, c]}",
         "InvalidConfigurationRequest: not in the VPC"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(lag_reaches_the_vpc_of_a_target_group_and_each_resource_of_a_tagging)
{
    static const struct step steps[] = {
        {"ec2.CreateVpc", "{CidrBlock: 10.0.0.0/16, Tags: {Name: one}}", "{}"},
        {"CreateTargetGroup", "{Name: a, Protocol: TCP, Port: 1, VpcId: one}",
         "ValidationError: is not found"},
        {"CreateTargetGroup", "{Name: a, Protocol: TCP, Port: 1, VpcId: one}", "{}"},
        {"ec2.CreateVpc", "{CidrBlock: 10.0.0.0/16, Tags: {Name: two}}", "{}"},
        {"ec2.CreateVpc", "{CidrBlock: 10.0.0.0/16, Tags: {Name: three}}", "{}"},
        {"ec2.CreateTags", "{ResourceId: [two, three], Tags: {a: b}}",
         "InvalidVpcID.NotFound: exist"},
        {"ec2.CreateTags", "{ResourceId: [two, three], Tags: {a: b}}", "{}"},
    };
    CHECK_STEPS(harness_start("faults: [{match: ec2.CreateVpc, lag: {calls: 1}}]"), steps);
}

TEST(an_application_balancer_needs_two_true_zones_of_one_vpc)
{
    static const struct step steps[] = {
        {"CreateLoadBalancer", "{Name: app, Subnets: [a, c]}",
         "InvalidConfigurationRequest: not in the VPC"},
        {"CreateLoadBalancer", "{Name: app, Subnets: [a, b], SecurityGroups: far}",
         "InvalidConfigurationRequest: invalid"},
        {"CreateLoadBalancer", "{Name: app, Subnets: [a, b]}",
         "{LoadBalancers: [{VpcId: main, SecurityGroups: [main/default]}]}"},
        {DELETE_SUBNET("b"), IN_USE},
        {"SetSubnets", "{LoadBalancerArn: app, Subnets: [a, subnet-1]}", "{}"},
        {DELETE_SUBNET("b"), "{}"},
        {"CreateTargetGroup", "{Name: app, Protocol: HTTP, Port: 80, VpcId: main}",
         "{TargetGroups: [{VpcId: main}]}"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}
