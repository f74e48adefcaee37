#include "apis/aws/support/network.h"

#define ONE "Instances: {InstanceId: i-1}"
#define REGISTER ON_WEB("RegisterInstancesWithLoadBalancer", ONE)
#define DEREGISTER ON_WEB("DeregisterInstancesFromLoadBalancer", ONE)
#define HEALTH ON_WEB("DescribeInstanceHealth", "")
#define IS(members) "{InstanceStates: [{InstanceId: i-1, " members "}]}"
#define DEREGISTERING "Description: Instance deregistration currently in progress."
#define SETTLE(call, how)                                                                          \
    GIVEN_NETWORK "faults: [{match: elb." call "*, times: always, settle: " how "}]"

TEST(an_instance_is_in_service_until_it_is_deregistered)
{
    static const struct step steps[] = {
        {ON_WEB("RegisterInstancesWithLoadBalancer",
                "Instances: [{InstanceId: i-1}, {InstanceId: x}]"),
         "InvalidInstance: \"x\""},
        {REGISTER, "{Instances: [{InstanceId: i-1}]}"},
        {REGISTER, "{Instances: [{InstanceId: i-1}]}"},
        {HEALTH, IS("State: InService, ReasonCode: N/A")},
        {DEREGISTER, "{Instances: ''}"},
        {DEREGISTER, "{Instances: ''}"},
        {HEALTH, "{InstanceStates: ''}"},
        {ON_WEB("DescribeInstanceHealth", ONE),
         IS("State: OutOfService, Description: Instance is not currently registered with the "
            "LoadBalancer.")},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(a_registration_can_take_time_and_fail)
{
    static const struct step steps[] = {
        {REGISTER, "{}"},
        {HEALTH, IS("State: OutOfService, ReasonCode: ELB")},
        {HEALTH, IS("State: OutOfService, ReasonCode: Instance, Description: Down")},
    };
    CHECK_STEPS(harness_start(SETTLE("Register", "{calls: 1, outcome: failed, message: Down}")),
                steps);
}

TEST(an_instance_drains_in_service_only_if_draining_is_enabled)
{
    static const struct step steps[] = {
        {REGISTER, "{}"},
        {DEREGISTER, "{}"},
        {HEALTH, IS("State: OutOfService, " DEREGISTERING)},
        {ON_WEB("ModifyLoadBalancerAttributes",
                "LoadBalancerAttributes: {ConnectionDraining: {Enabled: true}}"),
         "{}"},
        {REGISTER, "{}"},
        {DEREGISTER, "{Instances: ''}"},
        {HEALTH, IS("State: InService, " DEREGISTERING)},
        {HEALTH, "{InstanceStates: ''}"},
    };
    CHECK_STEPS(harness_start(SETTLE("Deregister", "{calls: 1}")), steps);
}

TEST(the_end_of_a_draining_spares_an_instance_that_has_come_back)
{
    static const struct step steps[] = {{REGISTER, "{}"}, {DEREGISTER, "{}"}, {REGISTER, "{}"}};
    struct harness *harness = harness_start(SETTLE("Deregister", "1s"));
    CHECK_STEPS(harness, steps);
    harness_wait(harness, 1000);
    elb_check(harness, (struct step){HEALTH, IS("State: InService, Description: N/A")});
    elb_check(harness, (struct step){DEREGISTER, "{}"});
    elb_check(harness, (struct step){ON_WEB("DeleteLoadBalancer", ""), "{}"});
    harness_wait(harness, 1000);
    elb_check(harness, (struct step){HEALTH, "LoadBalancerNotFound: web"});
}
