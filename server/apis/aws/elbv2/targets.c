#include "apis/aws/elbv2/targets.h"

#include "apis/aws/elbv2/children.h"
#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/elbv2/target_checks.h"

enum { MAX_TARGETS_A_CALL = 1000 };

struct target_health {
    const char *state, *reason, *description;
};

static const struct target_health initial = {"initial", "Elb.RegistrationInProgress",
                                             "Target registration is in progress"};
static const struct target_health healthy = {"healthy"};
static const struct target_health unhealthy = {"unhealthy", "Target.FailedHealthChecks",
                                               "Health checks failed"};
static const struct target_health draining = {"draining", "Target.DeregistrationInProgress",
                                              "Target deregistration is in progress"};
static const struct target_health unregistered = {"unused", "Target.NotRegistered",
                                                  "Target is not registered to the target group"};
static const struct target_health not_in_use = {
    "unused", "Target.NotInUse",
    "Target group is not configured to receive traffic from the load balancer"};
static const struct target_health unchecked = {"unavailable", "Target.HealthCheckDisabled",
                                               "Health checks are disabled"};

/* A target as it is stored. */
static json_t *with_health(json_t *target, struct target_health health)
{
    return json_pack("{sO s{ss ss* ss*}}", "Target", target, "TargetHealth", "State", health.state,
                     "Reason", health.reason, "Description", health.description);
}

static bool is_draining(json_t *stored)
{
    return text_is(value_text_at(stored, "TargetHealth.State"), draining.state);
}

/* A new object of the call's targets, each with its port, by their names in the store. Or NULL if
 * the call is refused. */
static json_t *read_targets(struct call *call, const struct elbv2_resource *group)
{
    json_t *targets = json_object(), *port = json_object_get(group->description, "Port"), *given;
    size_t index;
    json_array_foreach (json_object_get(call->params, "Targets"), index, given) {
        const char *id = value_text(given, "Id");
        if (!target_check_identity(call, group->description, given)) {
            json_decref(targets);
            return NULL;
        }
        json_t *target = json_copy(given);
        struct buffer name = {0};
        buffer_printf(&name, "%s/%s", group->address.name, id);
        if (port != NULL) {
            elbv2_set_default(target, "Port", json_incref(port));
            buffer_printf(&name, ":%lld", value_integer(target, "Port"));
        }
        json_object_set_new(targets, name.data, target);
        buffer_free(&name);
    }
    return targets;
}

/* `data` names the version that the work began with: if another has come, the work is moot. A
 * failed draining leaves the target draining for good. */
static void finish_transition(void *targets, json_t *data, const struct work_outcome *outcome)
{
    const char *name = value_text(data, "name");
    const struct record *record = store_get(targets, name);
    if (record == NULL || record->revision != (uint64_t)value_integer(data, "revision"))
        return;
    struct target_health health = outcome->failed ? unhealthy : healthy;
    if (outcome->failed && outcome->message != NULL)
        health.description = outcome->message;
    if (!is_draining(record->value))
        store_put(targets, name, with_health(json_object_get(record->value, "Target"), health));
    else if (!outcome->failed)
        store_delete(targets, name);
}

/* Keeps TARGETED in step with the targets that are balancers and are not on their way out. */
static void mark_balancer(const struct call *call, const struct elbv2_resource *group,
                          json_t *target, bool targeted)
{
    struct elbv2_address balancer;
    if (!arn_parse(aws_detail(call)->region, value_text(target, "Id"), &balancer))
        return;
    char *name =
        xasprintf("%s/%lld/%s", balancer.name, value_integer(target, "Port"), group->address.name);
    if (targeted)
        store_put(aws_collection(call, TARGETED), name, json_string(group->arn));
    else
        store_delete(aws_collection(call, TARGETED), name);
    free(name);
}

void targets_delete_all(const struct call *call, const struct elbv2_resource *group)
{
    struct collection *targets = aws_collection(call, TARGETS);
    struct elbv2_prefix prefix;
    for (struct scan scan = children_scan(NULL, targets, group->address.name, &prefix);
         scan_next(&scan);) {
        mark_balancer(call, group, json_object_get(scan.record->value, "Target"), false);
        store_delete(targets, scan.name);
    }
}

static void begin_transition(struct call *call, const struct elbv2_resource *group,
                             const char *name, json_t *target, struct target_health health)
{
    mark_balancer(call, group, target, health.state != draining.state);
    struct collection *targets = aws_collection(call, TARGETS);
    const struct record *record = store_put(targets, name, with_health(target, health));
    work_start(call->world, finish_transition, targets,
               json_pack("{ss sI}", "name", name, "revision", (json_int_t)record->revision), 0);
}

/* A group of functions or of application balancers holds one target. */
static bool check_only_target(struct call *call, const struct elbv2_resource *group,
                              json_t *targets)
{
    const char *type = value_text(group->description, "TargetType");
    if (!text_is(type, "lambda") && !text_is(type, "alb"))
        return true;
    size_t count = json_object_size(targets);
    struct elbv2_prefix prefix;
    for (struct scan scan =
             children_scan(NULL, aws_collection(call, TARGETS), group->address.name, &prefix);
         scan_next(&scan);)
        count += !is_draining(scan.record->value) && json_object_get(targets, scan.name) == NULL;
    return count <= 1 ||
           aws_refuse(call, "TooManyTargets",
                      "A target group with target type '%s' can have only one target", type);
}

static void register_targets(struct call *call)
{
    struct elbv2_resource group;
    json_t *targets = NULL, *target;
    if (!elbv2_open(call, elbv2_subject(call), &group) ||
        (targets = read_targets(call, &group)) == NULL)
        return;
    const struct collection *collection = aws_collection(call, TARGETS);
    const char *name;
    size_t total = children_count(call, TARGETS, group.address.name);
    bool suited = true;
    json_object_foreach (targets, name, target) {
        total += store_get(collection, name) == NULL;
        suited = suited && target_check_registration(call, group.description, target);
    }
    if (suited && check_only_target(call, &group, targets) &&
        quota_check(call, QUOTA_TARGETS, total)) {
        json_object_foreach (targets, name, target) {
            json_t *stored = record_value(store_get(collection, name));
            if (stored == NULL || is_draining(stored))
                begin_transition(call, &group, name, target, initial);
        }
    }
    json_decref(targets);
}

static void deregister_targets(struct call *call)
{
    struct elbv2_resource group;
    if (!elbv2_open(call, elbv2_subject(call), &group))
        return;
    json_t *targets = read_targets(call, &group), *target;
    const char *name;
    json_object_foreach (targets, name, target) {
        json_t *stored = record_value(store_get(aws_collection(call, TARGETS), name));
        if (stored != NULL && !is_draining(stored))
            begin_transition(call, &group, name, json_object_get(stored, "Target"), draining);
    }
    json_decref(targets);
}

/* `override` is the health that the target shows unless it drains, or NULL. `stored` is NULL for a
 * target that is not registered. */
static json_t *describe(json_t *group, json_t *stored, json_t *target,
                        const struct target_health *override)
{
    json_t *port = json_object_get(group, "HealthCheckPort");
    json_t *description = override == NULL || is_draining(stored) ? json_copy(stored)
                                                                  : with_health(target, *override);
    if (text_is(json_string_value(port), "traffic-port"))
        port = json_object_get(target, "Port");
    if (port != NULL)
        json_object_set_nocheck(description, "HealthCheckPort", port);
    return description;
}

static void describe_target_health(struct call *call)
{
    struct elbv2_resource group;
    json_t *targets = NULL, *target;
    if (!elbv2_read(call, elbv2_subject(call), &group) ||
        (targets = read_targets(call, &group)) == NULL)
        return;
    const struct target_health *override = NULL;
    if (children_first(call, &call->view, REFERENCES, group.address.name) == NULL)
        override = &not_in_use;
    else if (!value_is_true(group.description, "HealthCheckEnabled"))
        override = &unchecked;

    const struct collection *collection = aws_collection(call, TARGETS);
    json_t *descriptions = json_array();
    const char *name;
    json_object_foreach (targets, name, target) {
        json_t *stored = record_value(view_get(&call->view, collection, name));
        json_array_append_new(descriptions, describe(group.description, stored, target,
                                                     stored != NULL ? override : &unregistered));
    }
    struct elbv2_prefix prefix;
    for (struct scan scan = children_scan(&call->view, collection, group.address.name, &prefix);
         json_object_size(targets) == 0 && scan_next(&scan);)
        json_array_append_new(descriptions,
                              describe(group.description, scan.record->value,
                                       json_object_get(scan.record->value, "Target"), override));
    size_t index;
    bool anomalies = json_array_size(json_object_get(call->params, "Include")) > 0 &&
                     text_after(value_text(group.description, "Protocol"), "HTTP") != NULL;
    json_array_foreach (anomalies ? descriptions : NULL, index, target)
        json_object_set_new(target, "AnomalyDetection",
                            json_pack("{ss ss}", "Result", "normal", "MitigationInEffect", "no"));
    aws_reply_with(call, "TargetHealthDescriptions", descriptions);
    json_decref(targets);
}

static const struct field target_fields[] = {
    {"Id", .required = true},
    {"Port", FIELD_INTEGER, PORT_RANGE},
    {"AvailabilityZone"},
    {"QuicServerId"},
    {0},
};

#define TARGETS_FIELD                                                                              \
    "Targets", FIELD_STRUCTURE, .list = MAX_TARGETS_A_CALL, .members = target_fields

static const struct field change_input[] = {
    GROUP_FIELD,
    {TARGETS_FIELD, .required = true, .filled = true},
    {0},
};

static const struct field describe_input[] = {
    GROUP_FIELD,
    {TARGETS_FIELD},
    {"Include", .list = 2, .choices = WORDS("AnomalyDetection", "All")},
    {0},
};

const struct aws_operation elbv2_target_operations[] = {
    {"DescribeTargetHealth", EFFECT_READ, &group_kind, describe_input, describe_target_health},
    {"RegisterTargets", EFFECT_UPDATE, &group_kind, change_input, register_targets},
    {"DeregisterTargets", EFFECT_UPDATE, &group_kind, change_input, deregister_targets},
    {0},
};
