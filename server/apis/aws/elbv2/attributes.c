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

/* Two settings that cannot hold at once: the first as given, and the second as anything but. */
static const struct attribute_conflict {
    const char *key, *value, *other, *needed;
} conflicts[] = {
    {"load_balancing.algorithm.type", "least_outstanding_requests", "slow_start.duration_seconds",
     "0"},
    {"load_balancing.algorithm.type", "weighted_random", "slow_start.duration_seconds", "0"},
    {"load_balancing.algorithm.anomaly_mitigation", "on", "load_balancing.algorithm.type",
     "weighted_random"},
    {"target_failover.on_deregistration", "rebalance", "target_failover.on_unhealthy", "rebalance"},
    {"target_failover.on_unhealthy", "rebalance", "target_failover.on_deregistration", "rebalance"},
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
    struct buffer allowed = {0};
    for (const char *const *word = row->words; word != NULL && *word != NULL; word++)
        buffer_printf(&allowed, " or '%s'", *word);
    if (row->max > 0)
        buffer_printf(&allowed, " or between '%" PRId64 "-%" PRId64 "' inclusive", row->min,
                      row->max);
    aws_invalid(call, "The value of '%s' must be%s, but was '%s'", row->key,
                buffer_text(&allowed) + strlen(" or"), value);
    buffer_free(&allowed);
    return false;
}

static bool check_changes(struct call *call, const struct elbv2_resource *resource, json_t *changes)
{
    const struct aws_kind *kind = resource->address.kind;
    unsigned category = attribute_category(kind, resource->description);
    size_t index;
    json_t *change;
    json_array_foreach (changes, index, change) {
        const char *key = value_text(change, "Key");
        const struct elbv2_attribute *row = attribute_table;
        while (row->key != NULL && ((row->categories & category) == 0 || !text_is(row->key, key)))
            row++;
        if (row->key == NULL)
            return aws_invalid(call, "%c%s attribute key '%s' is not recognized",
                               toupper(*kind->noun), kind->noun + 1, key);
        if (tags_index(changes, key) < index)
            return aws_invalid(call, "Attribute key '%s' has been specified more than once", key);
        if (!check_value(call, row, value_text_or(change, "Value", "")))
            return false;
    }
    return true;
}

static bool check_dependencies(struct call *call, json_t *attributes)
{
    for (size_t i = 0; i < COUNT(dependencies); i++)
        if (text_is(attribute_value(attributes, dependencies[i].flag), "true") &&
            text_is(attribute_value(attributes, dependencies[i].needed), ""))
            return aws_invalid(call, "The value of '%s' cannot be empty", dependencies[i].needed);
    for (const struct attribute_conflict *row = conflicts; row < conflicts + COUNT(conflicts);
         row++)
        if (text_is(attribute_value(attributes, row->key), row->value) &&
            !text_is(attribute_value(attributes, row->other), row->needed))
            return aws_refuse(call, "InvalidConfigurationRequest",
                              "The value of '%s' must be '%s' while '%s' is '%s'", row->other,
                              row->needed, row->key, row->value);
    return true;
}

static void modify_attributes(struct call *call)
{
    json_t *changes = json_object_get(call->params, "Attributes");
    struct elbv2_resource resource;
    if (!elbv2_open(call, elbv2_subject(call), &resource) ||
        !check_changes(call, &resource, changes))
        return;
    json_t *attributes = tags_merge(attributes_of(&resource), changes);
    if (check_dependencies(call, attributes)) {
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
