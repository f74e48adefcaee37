#include "apis/aws/elbv2/capacity.h"

#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/quotas.h"
#include "core/work.h"

/* {Units, State, LastModifiedTime, Day, Decreases}: the last two count towards the daily limit. */
#define PART_CAPACITY "Capacity"

enum {
    DAILY_DECREASES = 2,
    DAY_MS = 24 * 60 * 60 * 1000,
    LEAST_UNITS_OF_ALB = 100,
    LEAST_UNITS_A_ZONE = 2750,
};

static json_t *capacity_of(const struct elbv2_resource *balancer)
{
    return json_object_get(balancer->value, PART_CAPACITY);
}

static json_int_t today(const struct call *call)
{
    return clock_now_ms(&call->world->clock) / DAY_MS;
}

static json_int_t decreases_today(const struct call *call, json_t *capacity)
{
    return value_integer(capacity, "Day") == today(call) ? value_integer(capacity, "Decreases") : 0;
}

static void reply(struct call *call, const struct elbv2_resource *balancer)
{
    json_t *capacity = capacity_of(balancer), *state = json_object_get(capacity, "State");
    json_t *zones = json_object_get(balancer->description, "AvailabilityZones"), *zone;
    json_t *states = json_array(), *result = json_object();
    json_int_t units = value_integer(capacity, "Units");
    double share = (double)units / (double)json_array_size(zones);
    bool provisioned = text_is(value_text(state, "Code"), "provisioned");
    size_t index;
    json_array_foreach (units > 0 ? zones : NULL, index, zone)
        json_array_append_new(states,
                              json_pack("{sO sO so*}", "State", state, "AvailabilityZone",
                                        json_object_get(zone, "ZoneName"), "EffectiveCapacityUnits",
                                        provisioned ? json_real(share) : NULL));
    value_copy_members(result, capacity, WORDS("LastModifiedTime"));
    json_object_set_new(result, "DecreaseRequestsRemaining",
                        json_integer(DAILY_DECREASES - decreases_today(call, capacity)));
    if (units > 0)
        json_object_set_new(result, "MinimumLoadBalancerCapacity",
                            json_pack("{sI}", "CapacityUnits", units));
    json_object_set_new(result, "CapacityReservationState", states);
    aws_reply(call, result);
}

bool capacity_check_settled(struct call *call, const struct elbv2_resource *balancer)
{
    return !text_is(value_text_at(capacity_of(balancer), "State.Code"), "pending") ||
           aws_refuse_plainly(call, "CapacityReservationPending");
}

/* `data` is the balancer's description. No other change can have begun meanwhile. */
static void finish_reserving(void *collection, json_t *data, const struct work_outcome *outcome)
{
    struct elbv2_resource balancer;
    if (!elbv2_find_again(collection, &balancer_kind, "LoadBalancerName", data, &balancer))
        return;
    json_t *capacity = json_copy(capacity_of(&balancer));
    json_object_set_new(capacity, "State", elbv2_state_after(outcome, "provisioned"));
    elbv2_update(&balancer, PART_CAPACITY, capacity);
}

static bool check_units(struct call *call, json_t *balancer, json_int_t units)
{
    size_t zones = json_array_size(json_object_get(balancer, "AvailabilityZones"));
    bool application = text_is(value_text(balancer, "Type"), "application");
    json_int_t least = application ? LEAST_UNITS_OF_ALB : LEAST_UNITS_A_ZONE * (json_int_t)zones;
    if (units > 0 && units < least)
        return aws_refuse(call, "InvalidConfigurationRequest",
                          "The capacity units must be at least '%lld'", least);
    return application ? quota_check(call, QUOTA_UNITS_OF_ALB, (size_t)units)
                       : quota_check(call, QUOTA_UNITS_A_ZONE, (size_t)units / zones);
}

static void modify_capacity_reservation(struct call *call)
{
    json_t *asked = value_at(call->params, "MinimumLoadBalancerCapacity.CapacityUnits");
    if ((asked != NULL) == value_is_true(call->params, "ResetCapacityReservation")) {
        aws_invalid(call, "You must specify either a minimum capacity or a reset");
        return;
    }
    struct elbv2_resource balancer;
    json_int_t units = json_integer_value(asked);
    if (!elbv2_open(call, elbv2_subject(call), &balancer) ||
        !check_units(call, balancer.description, units))
        return;
    json_t *earlier = capacity_of(&balancer);
    json_int_t reserved = value_integer(earlier, "Units");
    json_int_t decreases = decreases_today(call, earlier) + (units < reserved);
    /* The retry of a request whose answer was lost changes nothing. */
    if (units != reserved || text_is(value_text_at(earlier, "State.Code"), "failed")) {
        if (!capacity_check_settled(call, &balancer) ||
            (decreases > DAILY_DECREASES &&
             !aws_refuse_plainly(call, "CapacityDecreaseRequestLimitExceeded")))
            return;
        elbv2_update(&balancer, PART_CAPACITY,
                     json_pack("{sI s{ss} so sI sI}", "Units", units, "State", "Code",
                               units > 0 ? "pending" : "provisioned", "LastModifiedTime",
                               aws_timestamp(call), "Day", today(call), "Decreases", decreases));
        if (units > 0)
            work_start(call->world, finish_reserving, balancer.collection,
                       json_incref(balancer.description), 0);
    }
    reply(call, &balancer);
}

static void describe_capacity_reservation(struct call *call)
{
    struct elbv2_resource balancer;
    if (elbv2_read(call, elbv2_subject(call), &balancer))
        reply(call, &balancer);
}

static const struct field minimum_fields[] = {
    {"CapacityUnits", FIELD_INTEGER, .max = INT32_MAX},
    {0},
};

static const struct field modify_input[] = {
    BALANCER_FIELD,
    {"MinimumLoadBalancerCapacity", FIELD_STRUCTURE, .members = minimum_fields},
    {"ResetCapacityReservation", FIELD_BOOLEAN},
    {0},
};

const struct aws_operation elbv2_capacity_operations[] = {
    {"DescribeCapacityReservation", EFFECT_READ, &balancer_kind, INPUT(BALANCER_FIELD),
     describe_capacity_reservation},
    {"ModifyCapacityReservation", EFFECT_UPDATE, &balancer_kind, modify_input,
     modify_capacity_reservation},
    {0},
};
