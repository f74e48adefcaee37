/* The instances behind a classic balancer, and their health. */
#include "apis/aws/ec2/ids.h"
#include "apis/aws/elb/elb.h"
#include "apis/aws/elb/parts.h"
#include "core/work.h"

enum { MAX_INSTANCES_A_CALL = 1000 };

struct instance_health {
    const char *state, *reason, *description;
};

#define DEREGISTERING "Instance deregistration currently in progress."

static const struct instance_health registering = {"OutOfService", "ELB",
                                                   "Instance registration is still in progress."};
static const struct instance_health healthy = {"InService", "N/A", "N/A"};
static const struct instance_health unhealthy = {
    "OutOfService", "Instance",
    "Instance has failed at least the UnhealthyThreshold number of health checks consecutively."};
static const struct instance_health draining = {"InService", "N/A", DEREGISTERING};
static const struct instance_health leaving = {"OutOfService", "ELB", DEREGISTERING};
static const struct instance_health unregistered = {
    "OutOfService", "ELB", "Instance is not currently registered with the LoadBalancer."};

static json_t *state_of(const char *id, struct instance_health health)
{
    return json_pack("{ss ss ss ss}", "InstanceId", id, "State", health.state, "ReasonCode",
                     health.reason, "Description", health.description);
}

static bool is_registered(json_t *state)
{
    return state != NULL && !text_is(value_text(state, "Description"), DEREGISTERING);
}

static const char *given_id(const struct call *call, size_t index)
{
    return value_text(json_array_get(json_object_get(call->params, "Instances"), index),
                      "InstanceId");
}

static bool check_ids(struct call *call)
{
    const char *id;
    for (size_t i = 0; (id = given_id(call, i)) != NULL; i++)
        if (!ec2_id_is_well_formed(id, "i-"))
            return aws_refuse(call, "InvalidInstance", "Invalid id: \"%s\" (expecting \"i-...\")",
                              id);
    return true;
}

/* `data` holds the very states that one call stored: where a later call has put another, the work
 * is moot. A failed deregistration leaves the instances draining for good. */
static void finish_transition(void *balancers, json_t *data, const struct work_outcome *outcome)
{
    const char *name = value_text(data, "name"), *id;
    json_t *stored = record_value(store_get(balancers, name)), *balancer = json_copy(stored),
           *state;
    json_t *states = classic_part(balancer, CLASSIC_INSTANCES);
    struct instance_health health = outcome->failed ? unhealthy : healthy;
    if (outcome->failed && outcome->message != NULL)
        health.description = outcome->message;
    json_object_foreach (json_object_get(data, "states"), id, state) {
        if (json_object_get(states, id) != state)
            continue;
        if (is_registered(state))
            json_object_set_new(states, id, state_of(id, health));
        else if (!outcome->failed)
            json_object_del(states, id);
    }
    if (balancer != NULL && !json_equal(stored, balancer))
        store_put(balancers, name, json_incref(balancer));
    json_decref(balancer);
}

/* What an instance turns to when it is registered or deregistered, or NULL if it stays as it is. */
static const struct instance_health *next_health(json_t *balancer, json_t *state, bool registers)
{
    if (registers == is_registered(state))
        return NULL;
    if (registers)
        return &registering;
    bool drains =
        json_is_true(value_at(balancer, CLASSIC_ATTRIBUTES ".ConnectionDraining.Enabled"));
    return drains && text_is(value_text(state, "State"), healthy.state) ? &draining : &leaving;
}

static void change_instances(struct call *call, bool registers)
{
    json_t *balancer = check_ids(call) ? classic_edit(call) : NULL;
    if (balancer == NULL)
        return;
    json_t *states = classic_part(balancer, CLASSIC_INSTANCES), *changed = json_object();
    const char *id;
    for (size_t i = 0; (id = given_id(call, i)) != NULL; i++) {
        const struct instance_health *health =
            next_health(balancer, json_object_get(states, id), registers);
        if (health != NULL)
            json_object_set_new(changed, id, state_of(id, *health));
    }
    json_object_update(states, changed);
    json_t *listed = json_array(), *state;
    json_object_foreach (states, id, state)
        if (is_registered(state))
            json_array_append_new(listed,
                                  value_copy_members(json_object(), state, WORDS("InstanceId")));
    json_object_set_new(classic_part(balancer, CLASSIC_DESCRIPTION), "Instances", listed);
    if (balancing_check_quota(call, &classic_limits[CLASSIC_MAX_INSTANCES],
                              json_array_size(listed)) &&
        json_object_size(changed) > 0)
        work_start(call->world, finish_transition, classic_collection(call),
                   json_pack("{ss sO}", "name", classic_name(balancer), "states", changed), 0);
    json_decref(changed);
    balancer = classic_save(call, balancer);
    if (balancer != NULL)
        classic_sync_interfaces(call, balancer);
    classic_reply_member(call, balancer, "Instances");
}

static void register_instances(struct call *call)
{
    change_instances(call, true);
}

static void deregister_instances(struct call *call)
{
    change_instances(call, false);
}

static void describe_instance_health(struct call *call)
{
    json_t *balancer = check_ids(call) ? classic_read(call) : NULL;
    if (balancer == NULL)
        return;
    json_t *states = json_object_get(balancer, CLASSIC_INSTANCES), *result = json_array(), *state;
    const char *id;
    for (size_t i = 0; (id = given_id(call, i)) != NULL; i++) {
        state = json_object_get(states, id);
        json_array_append_new(result,
                              state != NULL ? json_incref(state) : state_of(id, unregistered));
    }
    json_object_foreach (given_id(call, 0) == NULL ? states : NULL, id, state)
        json_array_append(result, state);
    aws_reply_with(call, "InstanceStates", result);
}

static const struct field instance_fields[] = {{"InstanceId", .required = true}, {0}};

#define INSTANCES_FIELD                                                                            \
    "Instances", FIELD_STRUCTURE, .list = MAX_INSTANCES_A_CALL, .members = instance_fields

static const struct field change_input[] = {
    {CLASSIC_NAME_FIELD}, {INSTANCES_FIELD, .required = true, .filled = true}, {0}};
static const struct field describe_input[] = {{CLASSIC_NAME_FIELD}, {INSTANCES_FIELD}, {0}};

const struct aws_operation classic_instance_operations[] = {
    {"DescribeInstanceHealth", EFFECT_READ, &classic_kind, describe_input,
     describe_instance_health},
    {"RegisterInstancesWithLoadBalancer", EFFECT_UPDATE, &classic_kind, change_input,
     register_instances},
    {"DeregisterInstancesFromLoadBalancer", EFFECT_UPDATE, &classic_kind, change_input,
     deregister_instances},
    {0},
};
