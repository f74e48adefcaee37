#include "apis/aws/elbv2/health_check.h"

#include <ctype.h>

const struct field matcher_fields[] = {{"HttpCode"}, {"GrpcCode"}, {0}};

/* By the group's protocol: the first row that names it, or the last. */
static const struct health_defaults {
    const char *const *protocols;
    const char *protocol, *port, *codes;
    int interval, timeout, unhealthy_threshold;
    long highest_code;
} all_defaults[] = {
    {WORDS(""), NULL, NULL, "200", 35, 30, 2, 499}, /* a Lambda function's */
    {WORDS("HTTP"), "HTTP", "traffic-port", "200", 30, 5, 2, 499},
    {WORDS("HTTPS"), "HTTPS", "traffic-port", "200", 30, 5, 2, 499},
    {WORDS("GENEVE"), "TCP", "80", "200-399", 10, 5, 2, 399},
    {NULL, "TCP", "traffic-port", "200-399", 30, 10, 2, 599},
};

enum {
    HEALTHY_THRESHOLD = 5,
    NETWORK_HTTP_TIMEOUT = 6,
    HIGHEST_GRPC_CODE = 99,
};

static const struct health_defaults *defaults_for(json_t *group)
{
    const struct health_defaults *row = all_defaults;
    while (row->protocols && !text_is_among(value_text_or(group, "Protocol", ""), row->protocols))
        row++;
    return row;
}

static bool is_grpc(json_t *group)
{
    return text_is(value_text(group, "ProtocolVersion"), "GRPC");
}

static void fill_in(json_t *group, const struct health_defaults *defaults)
{
    elbv2_set_default(group, "HealthCheckEnabled", json_boolean(defaults->protocol != NULL));
    if (defaults->protocol != NULL) {
        bool to_balancer = text_is(value_text(group, "TargetType"), "alb");
        elbv2_set_default(group, "HealthCheckProtocol",
                          json_string(to_balancer ? "HTTP" : defaults->protocol));
        elbv2_set_default(group, "HealthCheckPort", json_string(defaults->port));
    }
    const char *protocol = value_text(group, "HealthCheckProtocol");
    elbv2_set_default(group, "HealthCheckIntervalSeconds", json_integer(defaults->interval));
    json_int_t interval = value_integer(group, "HealthCheckIntervalSeconds");
    json_int_t timeout = defaults->protocols == NULL && text_is(protocol, "HTTP")
                             ? NETWORK_HTTP_TIMEOUT
                             : defaults->timeout;
    elbv2_set_default(group, "HealthCheckTimeoutSeconds",
                      json_integer(timeout <= interval ? timeout : interval - 1));
    elbv2_set_default(group, "HealthyThresholdCount", json_integer(HEALTHY_THRESHOLD));
    elbv2_set_default(group, "UnhealthyThresholdCount",
                      json_integer(defaults->unhealthy_threshold));
    if (text_is(protocol, "TCP")) {
        json_object_del(group, "HealthCheckPath");
        json_object_del(group, "Matcher");
        return;
    }
    elbv2_set_default(group, "HealthCheckPath",
                      json_string(is_grpc(group) ? "/AWS.ALB/healthcheck" : "/"));
    elbv2_set_default(group, "Matcher",
                      is_grpc(group) ? json_pack("{ss}", "GrpcCode", "12")
                                     : json_pack("{ss}", "HttpCode", defaults->codes));
}

/* "200", "200,202" or "200-299" */
static bool are_codes(const char *text, long lowest, long highest)
{
    for (char *rest; isdigit((unsigned char)*text); text = rest + 1) {
        long code = strtol(text, &rest, 10);
        if (code < lowest || code > highest)
            return false;
        if (*rest != ',' && *rest != '-')
            return *rest == '\0';
    }
    return false;
}

static bool check_matcher(struct call *call, json_t *group, const struct health_defaults *defaults)
{
    json_t *matcher = json_object_get(group, "Matcher");
    bool grpc = is_grpc(group);
    const char *codes = value_text_or(matcher, grpc ? "GrpcCode" : "HttpCode", "");
    long lowest = grpc ? 0 : 200, highest = grpc ? HIGHEST_GRPC_CODE : defaults->highest_code;
    return matcher == NULL || are_codes(codes, lowest, highest) ||
           aws_invalid(call, "Health check matcher %s code '%s' must be within '%ld-%ld' inclusive",
                       grpc ? "GRPC" : "HTTP", codes, lowest, highest);
}

static bool check_protocol(struct call *call, json_t *group)
{
    const char *traffic = value_text(group, "Protocol");
    const char *protocol = value_text(group, "HealthCheckProtocol");
    if (traffic == NULL)
        return (protocol == NULL && value_text(group, "HealthCheckPort") == NULL) ||
               aws_invalid(call, "Health check protocol and port cannot be specified for target "
                                 "groups with target type 'lambda'");
    if (!value_is_true(group, "HealthCheckEnabled"))
        return aws_invalid(call,
                           "Health check enabled must be true for target groups with target type "
                           "'%s'",
                           value_text(group, "TargetType"));
    if (text_after(protocol, "HTTP") != NULL)
        return true;
    if (!text_is(protocol, "TCP") || text_after(traffic, "HTTP") != NULL)
        return aws_invalid(call,
                           "Health check protocol '%s' is not supported for target groups with "
                           "the %s protocol",
                           protocol, traffic);
    if (text_is(value_text(group, "TargetType"), "alb"))
        return aws_invalid(call, "Health check protocol 'TCP' is not supported for target groups "
                                 "with target type 'alb'");
    bool has_path = json_object_get(call->params, "HealthCheckPath") != NULL;
    if (has_path || json_object_get(call->params, "Matcher") != NULL)
        return aws_refuse(call, "InvalidConfigurationRequest",
                          "Custom health check %s are not supported for health checks with the TCP "
                          "protocol",
                          has_path ? "paths" : "matchers");
    return true;
}

static bool check_settings(struct call *call, json_t *group)
{
    const char *port = value_text_or(group, "HealthCheckPort", "traffic-port");
    const char *path = value_text_or(group, "HealthCheckPath", "/");
    int64_t number;
    if (!text_is(port, "traffic-port") &&
        (!text_to_integer(port, &number) || number < 1 || number > UINT16_MAX))
        return aws_invalid(
            call, "Health check port '%s' must be 'traffic-port' or between '1-65535'", port);
    if (*path != '/')
        return aws_invalid(call, "Health check path '%s' must begin with a '/' character", path);

    /* Only an application balancer needs the timeout to be strictly the shorter. */
    json_int_t timeout = value_integer(group, "HealthCheckTimeoutSeconds");
    json_int_t interval = value_integer(group, "HealthCheckIntervalSeconds");
    bool strict = text_after(value_text_or(group, "Protocol", "HTTP"), "HTTP") != NULL;
    return timeout + strict <= interval ||
           aws_invalid(call,
                       "Health check timeout '%lld' must be smaller than %sthe interval '%lld'",
                       timeout, strict ? "" : "or equal to ", interval);
}

bool health_check_apply(struct call *call, json_t *group)
{
    const struct health_defaults *defaults = defaults_for(group);
    value_copy_members(group, call->params,
                       WORDS("HealthCheckEnabled", "HealthCheckProtocol", "HealthCheckPort",
                             "HealthCheckPath", "HealthCheckIntervalSeconds",
                             "HealthCheckTimeoutSeconds", "HealthyThresholdCount",
                             "UnhealthyThresholdCount", "Matcher"));
    fill_in(group, defaults);
    return check_protocol(call, group) && check_settings(call, group) &&
           check_matcher(call, group, defaults);
}
