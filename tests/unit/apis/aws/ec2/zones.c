#include "apis/aws/support/client.h"

#define SUBNET(number, with)                                                                       \
    "ec2.CreateSubnet", "{VpcId: default, CidrBlock: 172.31.20" #number ".0/24, " with "}"

TEST(a_region_lists_its_own_zones_and_accepts_those_of_other_accounts_with_a_note)
{
    static const struct step steps[] = {
        {"ec2.DescribeAvailabilityZones", "{}",
         "{availabilityZoneInfo: [{zoneName: ap-northeast-1a, zoneId: apne1-az4},"
         " {zoneName: ap-northeast-1c, zoneId: apne1-az1},"
         " {zoneName: ap-northeast-1d, zoneId: apne1-az2}]}"},
        {SUBNET(1, "AvailabilityZoneId: apne1-az2"),
         "{subnet: {availabilityZone: ap-northeast-1d}}"},
        {SUBNET(2, "AvailabilityZone: ap-northeast-1b"), "{}"},
        {SUBNET(3, "AvailabilityZone: ap-northeast-1z"),
         "InvalidParameterValue: ap-northeast-1[acd]"},
        {"elb.CreateLoadBalancer",
         "{LoadBalancerName: web, AvailabilityZones: ap-northeast-1d,"
         " Listeners: {Protocol: TCP, LoadBalancerPort: 1, InstancePort: 1}}",
         "{}"},
        {"elb.DescribeLoadBalancers", "{}",
         "{LoadBalancerDescriptions: [{CanonicalHostedZoneNameID: Z14GRHDCWA56QT}]}"},
    };
    struct harness *harness = harness_start("aws: {region: ap-northeast-1}");
    CHECK_STEPS(harness, steps);
    json_t *notes = json_object_get(harness_verdict(harness), "notes");
    CHECK_INT(json_array_size(notes), 1);
    CHECK_CONTAINS(value_text(json_array_get(notes, 0), "message"), "ap-northeast-1b");
}
