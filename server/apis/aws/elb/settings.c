/* A classic balancer's attributes and its health check. */
#include <ctype.h>
#include <strings.h>

#include "apis/aws/elb/elb.h"
#include "apis/aws/elb/parts.h"

#define ADDITIONAL "AdditionalAttributes"
#define DESYNC_MODE "elb.http.desyncmitigationmode"

enum { MAX_TARGET_LENGTH = 1024 };

void classic_default_settings(const struct call *call, json_t *balancer)
{
    json_t *listener = json_array_get(json_object_get(call->params, "Listeners"), 0);
    json_object_set_new(classic_part(balancer, CLASSIC_DESCRIPTION), "HealthCheck",
                        json_pack("{so si si si si}", "Target",
                                  json_sprintf("TCP:%lld", value_integer(listener, "InstancePort")),
                                  "Interval", 30, "Timeout", 5, "UnhealthyThreshold", 2,
                                  "HealthyThreshold", 10));
    json_object_set_new(balancer, CLASSIC_ATTRIBUTES,
                        json_pack("{s{sb} s{sb} s{sb si} s{si} s[{ss ss}]}",
                                  "CrossZoneLoadBalancing", "Enabled", false, "AccessLog",
                                  "Enabled", false, "ConnectionDraining", "Enabled", false,
                                  "Timeout", 300, "ConnectionSettings", "IdleTimeout", 60,
                                  ADDITIONAL, "Key", DESYNC_MODE, "Value", "defensive"));
}

/* TCP:PORT, SSL:PORT, HTTP:PORT/PATH or HTTPS:PORT/PATH */
static bool is_target(const char *target)
{
    size_t length = strcspn(target, ":");
    bool http = strncasecmp(target, "HTTP:", length + 1) == 0 ||
                strncasecmp(target, "HTTPS:", length + 1) == 0;
    if (!http && strncasecmp(target, "TCP:", length + 1) != 0 &&
        strncasecmp(target, "SSL:", length + 1) != 0)
        return false;
    char *path;
    unsigned long port = strtoul(target + length + 1, &path, 10);
    return isdigit((unsigned char)target[length + 1]) && port >= 1 && port <= 65535 &&
           *path == (http ? '/' : '\0') && strchr(path, ' ') == NULL;
}

static bool check_health_check(struct call *call, json_t *check)
{
    if (!is_target(value_text(check, "Target")))
        return aws_invalid(call,
                           "HealthCheck Target must be TCP:PORT, SSL:PORT, HTTP:PORT/PATH or "
                           "HTTPS:PORT/PATH, not '%s'",
                           value_text(check, "Target"));
    return value_integer(check, "Timeout") < value_integer(check, "Interval") ||
           aws_invalid(call, "HealthCheck timeout must be less than interval.");
}

static void configure_health_check(struct call *call)
{
    if (!check_health_check(call, json_object_get(call->params, "HealthCheck")))
        return;
    json_t *balancer = classic_edit(call);
    value_copy_members(classic_part(balancer, CLASSIC_DESCRIPTION), call->params,
                       WORDS("HealthCheck"));
    classic_reply_member(call, classic_save(call, balancer), "HealthCheck");
}

static bool check_additional(struct call *call, json_t *pairs)
{
    size_t index;
    json_t *pair;
    json_array_foreach (pairs, index, pair) {
        if (!text_is(value_text(pair, "Key"), DESYNC_MODE))
            return aws_refuse(call, "LoadBalancerAttributeNotFound", "There is no attribute '%s'",
                              value_text(pair, "Key"));
        if (!text_is_among(value_text(pair, "Value"), WORDS("monitor", "defensive", "strictest")))
            return classic_conflict(call, "The value of " DESYNC_MODE
                                          " must be monitor, defensive or strictest");
    }
    return true;
}

static bool check_access_log(struct call *call, json_t *log)
{
    json_int_t interval = value_integer(log, "EmitInterval");
    if (!value_is_true(log, "Enabled"))
        return true;
    if (*value_text_or(log, "S3BucketName", "") == '\0')
        return classic_conflict(call, "An S3BucketName is needed to enable the access log");
    return interval == 5 || interval == 60 ||
           classic_conflict(call, "The EmitInterval must be 5 or 60 minutes, not %lld", interval);
}

/* Sets what the call gives, and keeps the rest. Returns a new object of the attributes touched. */
static json_t *merge_attributes(json_t *attributes, json_t *given)
{
    json_t *touched = json_object(), *change;
    const char *key;
    json_object_foreach (given, key, change) {
        json_t *attribute = value_unshare_member(attributes, key);
        if (json_is_object(change))
            json_object_update(attribute, change);
        else if (json_array_size(change) > 0)
            json_array_set(attribute, 0, json_array_get(change, json_array_size(change) - 1));
        json_object_set(touched, key, attribute);
    }
    json_t *log = json_object_get(touched, "AccessLog");
    if (value_is_true(log, "Enabled") && json_object_get(log, "EmitInterval") == NULL)
        json_object_set_new(log, "EmitInterval", json_integer(60));
    return touched;
}

static void modify_attributes(struct call *call)
{
    json_t *given = json_object_get(call->params, "LoadBalancerAttributes");
    json_t *balancer =
        check_additional(call, json_object_get(given, ADDITIONAL)) ? classic_edit(call) : NULL;
    if (balancer == NULL)
        return;
    json_t *touched = merge_attributes(classic_part(balancer, CLASSIC_ATTRIBUTES), given);
    if (check_access_log(call, json_object_get(touched, "AccessLog")))
        aws_reply(call, json_pack("{ss sO}", "LoadBalancerName", classic_name(balancer),
                                  "LoadBalancerAttributes", touched));
    json_decref(touched);
    classic_save(call, balancer);
}

static void describe_attributes(struct call *call)
{
    json_t *balancer = classic_read(call);
    if (balancer != NULL)
        aws_reply_with(call, "LoadBalancerAttributes",
                       json_incref(json_object_get(balancer, CLASSIC_ATTRIBUTES)));
}

#define ENABLED_FIELD "Enabled", FIELD_BOOLEAN, .required = true
#define REQUIRED_INTEGER FIELD_INTEGER, .required = true

static const struct field health_check_fields[] = {
    {"Target", .required = true, .max = MAX_TARGET_LENGTH},
    {"Interval", REQUIRED_INTEGER, .min = 5, .max = 300},
    {"Timeout", REQUIRED_INTEGER, .min = 2, .max = 60},
    {"UnhealthyThreshold", REQUIRED_INTEGER, .min = 2, .max = 10},
    {"HealthyThreshold", REQUIRED_INTEGER, .min = 2, .max = 10},
    {0},
};

static const struct field access_log_fields[] = {
    {ENABLED_FIELD},
    {"S3BucketName"},
    {"S3BucketPrefix"},
    {"EmitInterval", FIELD_INTEGER, .max = INT32_MAX},
    {0},
};

static const struct field cross_zone_fields[] = {{ENABLED_FIELD}, {0}};
static const struct field draining_fields[] = {
    {ENABLED_FIELD}, {"Timeout", FIELD_INTEGER, .min = 1, .max = 3600}, {0}};
static const struct field connection_fields[] = {
    {"IdleTimeout", REQUIRED_INTEGER, .min = 1, .max = 4000}, {0}};
static const struct field pair_fields[] = {
    {"Key", .required = true, .max = 256}, {"Value", .required = true, .max = 256}, {0}};

static const struct field attribute_fields[] = {
    {"CrossZoneLoadBalancing", FIELD_STRUCTURE, .members = cross_zone_fields},
    {"AccessLog", FIELD_STRUCTURE, .members = access_log_fields},
    {"ConnectionDraining", FIELD_STRUCTURE, .members = draining_fields},
    {"ConnectionSettings", FIELD_STRUCTURE, .members = connection_fields},
    {ADDITIONAL, FIELD_STRUCTURE, .list = 10, .members = pair_fields},
    {0},
};

static const struct field health_check_input[] = {
    {CLASSIC_NAME_FIELD},
    {"HealthCheck", FIELD_STRUCTURE, .required = true, .members = health_check_fields},
    {0},
};

static const struct field modify_input[] = {
    {CLASSIC_NAME_FIELD},
    {"LoadBalancerAttributes", FIELD_STRUCTURE, .required = true, .members = attribute_fields},
    {0},
};

static const struct field describe_input[] = {{CLASSIC_NAME_FIELD}, {0}};

const struct aws_operation classic_setting_operations[] = {
    {"ConfigureHealthCheck", EFFECT_UPDATE, &classic_kind, health_check_input,
     configure_health_check},
    {"ModifyLoadBalancerAttributes", EFFECT_UPDATE, &classic_kind, modify_input, modify_attributes},
    {"DescribeLoadBalancerAttributes", EFFECT_READ, &classic_kind, describe_input,
     describe_attributes},
    {0},
};
