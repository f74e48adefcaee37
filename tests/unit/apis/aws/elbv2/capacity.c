#include "apis/aws/support/client.h"

#define MODIFY(with) "ModifyCapacityReservation", "{LoadBalancerArn: alb, " with "}"
#define RESERVE(units) MODIFY("MinimumLoadBalancerCapacity: {CapacityUnits: " #units "}")
#define RESET MODIFY("ResetCapacityReservation: true")
#define LOOK "DescribeCapacityReservation", "{LoadBalancerArn: alb}"
#define ZONES(fields) "{CapacityReservationState: [{" fields "}, {" fields "}]}"

TEST(a_reservation_can_shrink_twice_a_day)
{
    static const struct step steps[] = {
        {MODIFY(""), "ValidationError: either"},
        {RESERVE(99), "InvalidConfigurationRequest: at least '100'"},
        {RESERVE(15001), "CapacityUnitsLimitExceeded: quota"},
        {RESERVE(401), ZONES("State: {Code: pending}")},
        {LOOK, ZONES("State: {Code: provisioned}, EffectiveCapacityUnits: '200.5'")},
        {RESERVE(300), "{DecreaseRequestsRemaining: 1}"},
        {RESERVE(200), "{DecreaseRequestsRemaining: 0}"},
        {RESERVE(200), "{}"},
        {RESET, "CapacityDecreaseRequestLimitExceeded: today"},
    };
    struct harness *harness = harness_start("clock: manual\n" GIVEN_SITE);
    CHECK_STEPS(harness, steps);
    harness_wait(harness, (int64_t)24 * 60 * 60 * 1000);
    elb_check(harness, (struct step){RESET, "{DecreaseRequestsRemaining: 1, "
                                            "MinimumLoadBalancerCapacity: null}"});
}

TEST(a_pending_reservation_blocks_another_and_can_fail)
{
    static const struct step steps[] = {
        {RESERVE(100), "{}"},
        {RESERVE(200), "CapacityReservationPending: pending"},
        {LOOK, ZONES("State: {Code: failed, Reason: Full}")},
        {RESERVE(100), "{}"},
        {LOOK, ZONES("State: {Code: provisioned}")},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE "faults: [{match: elbv2.ModifyCapacityReservation, settle:"
                                         " {outcome: failed, message: Full,"
                                         " until: {match: elbv2.DescribeCapacityReservation}}}]"),
                steps);
}
