#include "apis/aws/elbv2/attributes.h"

#include <ctype.h>
#include <inttypes.h>

#include "apis/aws/elbv2/operations.h"
#include "apis/aws/tags.h"

/* A flag that can be on only while another attribute is not empty. */
static const struct {
    const char *flag, *needed;
} dependencies[] = {
    {"access_logs.s3.enabled", "access_logs.s3.bucket"},
    {"connection_logs.s3.enabled", "connection_logs.s3.bucket"},
    {"health_check_logs.s3.enabled", "health_check_logs.s3.bucket"},
};

#define ALGORITHM "load_balancing.algorithm.type"
#define MITIGATION "load_balancing.algorithm.anomaly_mitigation"
#define COOKIE_NAME "stickiness.app_cookie.cookie_name"
#define SECONDARY_IPS "secondary_ips.auto_assigned.per_subnet"
#define UNHEALTHY(name) "target_health_state.unhealthy." name
#define NOT_BOTH(first, second)                                                                    \
    "You cannot enable both " first " and " second " algorithm on a target group"

/* Settings that cannot all hold at once. A value that starts with "!" stands for any other. */
static const struct attribute_conflict {
    const char *const *settings; /* keys and values in turn */
    const char *message;
} conflicts[] = {
    {WORDS(ALGORITHM, "least_outstanding_requests", "slow_start.duration_seconds", "!0"),
     NOT_BOTH("slow start", "least outstanding requests")},
    {WORDS(ALGORITHM, "weighted_random", "slow_start.duration_seconds", "!0"),
     NOT_BOTH("slow start", "weighted random")},
    {WORDS(ALGORITHM, "round_robin", MITIGATION, "on"),
     NOT_BOTH("anomaly mitigation", "round robin")},
    {WORDS(ALGORITHM, "least_outstanding_requests", MITIGATION, "on"),
     NOT_BOTH("anomaly mitigation", "least outstanding requests")},
    {WORDS(ALGORITHM, "weighted_random", "stickiness.enabled", "true"),
     "You cannot have both stickiness and weighted random algorithm enabled on the same target "
     "group."},
    {WORDS("stickiness.enabled", "true", "stickiness.type", "app_cookie", COOKIE_NAME, ""),
     "You must set an application cookie name to enable stickiness of type 'app_cookie'"},
    {WORDS("target_failover.on_deregistration", "rebalance", "target_failover.on_unhealthy",
           "!rebalance"),
     "The two 'target_failover' attributes must have the same value"},
    {WORDS("target_failover.on_deregistration", "!rebalance", "target_failover.on_unhealthy",
           "rebalance"),
     "The two 'target_failover' attributes must have the same value"},
};

static json_t *attributes_of(const struct elbv2_resource *resource)
{
    return json_object_get(resource->value, PART_ATTRIBUTES);
}

void attributes_update_keys(struct elbv2_resource *resource)
{
    unsigned category = attribute_category(resource->address.kind, resource->description);
    elbv2_update(resource, PART_ATTRIBUTES, attributes_for(category, attributes_of(resource)));
}

static bool check_value(struct call *call, const struct elbv2_attribute *row, const char *value)
{
    int64_t number;
    if ((row->words == NULL && row->max == 0) ||
        (row->words != NULL && text_is_among(value, row->words)) ||
        (row->max > 0 && text_to_integer(value, &number) && number >= row->min &&
         number <= row->max))
        return true;
    if (row->words == NULL)
        return aws_invalid(call,
                           "'%s' value '%s' must be between '%" PRId64 "-%" PRId64 "' inclusive",
                           row->key, value, row->min, row->max);
    struct buffer allowed = {0};
    for (const char *const *word = row->words; *word != NULL; word++)
        buffer_printf(&allowed, " or '%s'", *word);
    if (row->max > 0)
        buffer_printf(&allowed, " or between '%" PRId64 "-%" PRId64 "' inclusive", row->min,
                      row->max);
    aws_invalid(call, "The value of '%s' must be%s, but was '%s'", row->key,
                buffer_text(&allowed) + strlen(" or"), value);
    buffer_free(&allowed);
    return false;
}

static const struct elbv2_attribute *find_attribute(const char *key, unsigned categories)
{
    for (const struct elbv2_attribute *row = attribute_table; row->key != NULL; row++)
        if ((row->categories & categories) != 0 && text_is(row->key, key))
            return row;
    return NULL;
}

static bool check_changes(struct call *call, const struct elbv2_resource *resource, json_t *changes)
{
    const struct aws_kind *kind = resource->address.kind;
    unsigned category = attribute_category(kind, resource->description);
    size_t index;
    json_t *change;
    json_array_foreach (changes, index, change) {
        const char *key = value_text(change, "Key");
        const struct elbv2_attribute *row = find_attribute(key, category);
        if (row == NULL && text_is(value_text(resource->description, "TargetType"), "lambda") &&
            find_attribute(key, ~0U) != NULL)
            return aws_refuse(
                call, "InvalidConfigurationRequest",
                "A target group with target type 'lambda' does not support the attribute %s", key);
        if (row == NULL)
            return aws_invalid(call, "%c%s attribute key '%s' is not recognized",
                               toupper(*kind->noun), kind->noun + 1, key);
        if (tags_index(changes, key) < index)
            return aws_invalid(call, "Attribute key '%s' has been specified more than once", key);
        if (!check_value(call, row, value_text_or(change, "Value", "")))
            return false;
    }
    return true;
}

static bool all_hold(json_t *attributes, const char *const *settings)
{
    for (; *settings != NULL; settings += 2) {
        const char *value = attribute_value(attributes, settings[0]);
        bool negated = *settings[1] == '!';
        if (value == NULL || text_is(value, settings[1] + negated) == negated)
            return false;
    }
    return true;
}

/* AWS judges stickiness by the group's protocol before it looks at any key or value. */
static bool check_stickiness(struct call *call, json_t *group, json_t *changes)
{
    const char *protocol = value_text(group, "Protocol"),
               *type = attribute_value(changes, "stickiness.type");
    bool is_http = text_after(protocol, "HTTP") != NULL;
    if (text_is(protocol, "TLS") && text_is(attribute_value(changes, "stickiness.enabled"), "true"))
        return aws_refuse(call, "InvalidConfigurationRequest",
                          "You cannot enable stickiness on target groups with the TLS protocol");
    if (protocol != NULL && !text_is(protocol, "GENEVE") &&
        text_is_among(type, is_http ? WORDS("source_ip") : WORDS("lb_cookie", "app_cookie")))
        return aws_refuse(
            call, "InvalidConfigurationRequest",
            "Stickiness type '%s' is not supported for target groups with the %s protocol", type,
            protocol);
    return text_after(attribute_value(changes, COOKIE_NAME), "AWSALB") == NULL ||
           aws_invalid(call, "Cookie names that start with 'AWSALB' are reserved");
}

static int64_t number_in(json_t *attributes, const char *key)
{
    const char *text = attribute_value(attributes, key);
    int64_t number;
    return text != NULL && text_to_integer(text, &number) ? number : 0;
}

/* What depends on the change itself, and not only on its outcome. */
static bool check_transition(struct call *call, json_t *before, json_t *changes, json_t *after)
{
    if (number_in(after, SECONDARY_IPS) < number_in(before, SECONDARY_IPS))
        return aws_refuse(call, "InvalidConfigurationRequest",
                          "The value of '" SECONDARY_IPS "' cannot be decreased");
    return number_in(changes, UNHEALTHY("draining_interval_seconds")) == 0 ||
           !text_is(attribute_value(after, UNHEALTHY("connection_termination.enabled")), "true") ||
           aws_refuse(
               call, "InvalidConfigurationRequest",
               "A draining interval for unhealthy targets can be set only while '%s' is 'false'",
               UNHEALTHY("connection_termination.enabled"));
}

static bool check_dependencies(struct call *call, json_t *attributes)
{
    for (size_t i = 0; i < COUNT(dependencies); i++)
        if (text_is(attribute_value(attributes, dependencies[i].flag), "true") &&
            text_is(attribute_value(attributes, dependencies[i].needed), ""))
            return aws_invalid(call, "The value of '%s' cannot be empty", dependencies[i].needed);
    for (const struct attribute_conflict *row = conflicts; row < conflicts + COUNT(conflicts);
         row++)
        if (all_hold(attributes, row->settings))
            return aws_refuse(call, "InvalidConfigurationRequest", "%s", row->message);
    return true;
}

static void modify_attributes(struct call *call)
{
    json_t *changes = json_object_get(call->params, "Attributes");
    struct elbv2_resource resource;
    if (!elbv2_open(call, elbv2_subject(call), &resource) ||
        (resource.address.kind == &group_kind &&
         !check_stickiness(call, resource.description, changes)) ||
        !check_changes(call, &resource, changes))
        return;
    json_t *attributes = tags_merge(attributes_of(&resource), changes);
    if (check_dependencies(call, attributes) &&
        check_transition(call, attributes_of(&resource), changes, attributes)) {
        elbv2_update(&resource, PART_ATTRIBUTES, json_incref(attributes));
        aws_reply_with(call, "Attributes", json_incref(attributes));
    }
    json_decref(attributes);
}

static void describe_attributes(struct call *call)
{
    struct elbv2_resource resource;
    if (elbv2_read(call, elbv2_subject(call), &resource))
        aws_reply_with(call, "Attributes", json_incref(attributes_of(&resource)));
}

static const struct field attribute_fields[] = {
    {"Key", .required = true, .max = 256},
    {"Value", .max = 1024},
    {0},
};

#define CHANGES(most)                                                                              \
    {                                                                                              \
        "Attributes", FIELD_STRUCTURE, .required = true, .list = (most),                           \
                                       .members = attribute_fields                                 \
    }

const struct aws_operation elbv2_attribute_operations[] = {
    {"DescribeLoadBalancerAttributes", EFFECT_READ, &balancer_kind, INPUT(BALANCER_FIELD),
     describe_attributes},
    {"DescribeTargetGroupAttributes", EFFECT_READ, &group_kind, INPUT(GROUP_FIELD),
     describe_attributes},
    {"DescribeListenerAttributes", EFFECT_READ, &listener_kind, INPUT(LISTENER_FIELD),
     describe_attributes},
    {"ModifyLoadBalancerAttributes", EFFECT_UPDATE, &balancer_kind,
     INPUT(BALANCER_FIELD, CHANGES(20)), modify_attributes},
    {"ModifyTargetGroupAttributes", EFFECT_UPDATE, &group_kind, INPUT(GROUP_FIELD, CHANGES(100)),
     modify_attributes},
    {"ModifyListenerAttributes", EFFECT_UPDATE, &listener_kind, INPUT(LISTENER_FIELD, CHANGES(100)),
     modify_attributes},
    {0},
};
