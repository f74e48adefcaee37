#include "apis/aws/elbv2/attributes.h"

#include "apis/aws/elbv2/attribute_table.h"
#include "apis/aws/support/client.h"

#define ON_GROUP(name, changes)                                                                    \
    "ModifyTargetGroupAttributes", "{TargetGroupArn: " name ", Attributes: " changes "}"
#define ON_BALANCER(name, changes)                                                                 \
    "ModifyLoadBalancerAttributes", "{LoadBalancerArn: " name ", Attributes: " changes "}"

static json_t *value_in(json_t *result, const char *key)
{
    size_t index;
    json_t *pair;
    json_array_foreach (json_object_get(result, "Attributes"), index, pair)
        if (text_is(value_text(pair, "Key"), key))
            return json_object_get(pair, "Value");
    return NULL;
}

TEST(each_resource_has_its_own_attributes)
{
    static const struct {
        const char *kind, *name, *key, *initial, *changed;
    } rows[] = {
        {"LoadBalancer", "alb", "idle_timeout.timeout_seconds", "60", "4000"},
        {"LoadBalancer", "nlb", "load_balancing.cross_zone.enabled", "false", "true"},
        {"TargetGroup", "tcp", "preserve_client_ip.enabled", "false", "true"},
        {"TargetGroup", "http", "stickiness.type", "lb_cookie", "app_cookie"},
        {"TargetGroup", "http", "slow_start.duration_seconds", "0", "30"},
        {"Listener", "nlb/80", "tcp.idle_timeout.seconds", "350", "60"},
    };
    struct harness *harness = harness_start(GIVEN_SITE);
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].key);
        const char *describe = test_text("Describe%sAttributes", rows[i].kind);
        const char *subject = test_text("%sArn: %s", rows[i].kind, rows[i].name);
        const char *with = test_text("{%s}", subject);
        CHECK_JSON(value_in(elb_ask(harness, describe, with), rows[i].key), rows[i].initial);
        json_t *changed =
            elb_ask(harness, test_text("Modify%sAttributes", rows[i].kind),
                    test_text("{%s, Attributes: {%s: %s}}", subject, rows[i].key, rows[i].changed));
        CHECK_JSON(value_in(changed, rows[i].key), rows[i].changed);
        CHECK(json_equal(elb_ask(harness, describe, with), changed));
    }
}

TEST(bad_attributes_are_refused)
{
    static const struct step steps[] = {
        {ON_BALANCER("nlb", "{deletion_protection.enabled: true, routing.http2.enabled: true}"),
         "ValidationError: Load balancer attribute key 'routing.http2.enabled' is not recognized"},
        {ON_BALANCER("alb", "{idle_timeout.timeout_seconds: 0}"), "ValidationError: '1-4000'"},
        {ON_BALANCER("alb", "{routing.http2.enabled: on}"),
         "ValidationError: must be 'true' or 'false', but was 'on'"},
        {ON_BALANCER("alb", "{access_logs.s3.enabled: true}"), "ValidationError: cannot be empty"},
        {ON_GROUP("http", "{slow_start.duration_seconds: 29}"), "ValidationError: '0' or between"},
        {ON_GROUP("tcp", "{stickiness.type: lb_cookie}"),
         "InvalidConfigurationRequest: Stickiness type 'lb_cookie' is not supported for target "
         "groups with the TCP protocol"},
        {ON_GROUP("tcp", "[{Key: stickiness.enabled, Value: true}, {Key: stickiness.enabled}]"),
         "ValidationError: more than once"},
        {ON_GROUP("'" NO_GROUP "'", "[]"), "TargetGroupNotFound: " NO_GROUP},
        {"DescribeListenerAttributes", "{ListenerArn: '" NO_LISTENER "'}",
         "ListenerNotFound: none"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(every_default_is_allowed_and_no_two_rows_overlap)
{
    for (const struct elbv2_attribute *row = attribute_table; row->key != NULL; row++) {
        test_context("%s", row->key);
        int64_t number;
        if (row->words == NULL || !text_is_among(row->initial, row->words))
            CHECK(row->max > 0 ? text_to_integer(row->initial, &number) && number >= row->min &&
                                     number <= row->max
                               : row->words == NULL);
        for (const struct elbv2_attribute *other = attribute_table; other < row; other++)
            CHECK(!text_is(other->key, row->key) || (other->categories & row->categories) == 0);
    }
}

TEST(attributes_that_exclude_each_other_are_refused)
{
#define ON_HTTP(pairs)                                                                             \
    "ModifyTargetGroupAttributes", "{TargetGroupArn: http, Attributes: {" pairs "}}"
    static const struct step steps[] = {
        {ON_HTTP("load_balancing.algorithm.anomaly_mitigation: 'on'"),
         "InvalidConfigurationRequest: You cannot enable both anomaly mitigation and round robin "
         "algorithm on a target group"},
        {ON_HTTP("slow_start.duration_seconds: 30"), "{}"},
        {ON_HTTP("load_balancing.algorithm.type: weighted_random"),
         "InvalidConfigurationRequest: slow start and weighted random"},
        {ON_HTTP("slow_start.duration_seconds: 0, load_balancing.algorithm.type: weighted_random, "
                 "stickiness.enabled: true"),
         "InvalidConfigurationRequest: You cannot have both stickiness and weighted random"},
        {ON_HTTP("stickiness.enabled: true, stickiness.type: app_cookie"),
         "InvalidConfigurationRequest: cookie name"},
        {ON_HTTP("stickiness.app_cookie.cookie_name: AWSALBTG"), "ValidationError: reserved"},
        {ON_HTTP("stickiness.type: source_ip"), "InvalidConfigurationRequest: 'source_ip' is not"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(some_attributes_depend_on_the_protocol_or_on_their_last_value)
{
#define UNHEALTHY "target_health_state.unhealthy."
    static const struct step steps[] = {
        {"CreateTargetGroup", "{Name: tls, Protocol: TLS, Port: 1, VpcId: vpc-1}", "{}"},
        {"CreateTargetGroup", "{Name: udp, Protocol: UDP, Port: 1, VpcId: vpc-1}", "{}"},
        {"CreateTargetGroup", "{Name: code, TargetType: lambda}",
         "{TargetGroups: [{IpAddressType: ipv4}]}"},
        {ON_GROUP("tls", "{stickiness.enabled: true, stickiness.type: lb_cookie}"),
         "InvalidConfigurationRequest: You cannot enable stickiness on target groups with the TLS"},
        {ON_GROUP("tls", "{stickiness.enabled: false, stickiness.type: source_ip}"), "{}"},
        {ON_GROUP("udp", "{" UNHEALTHY "connection_termination.enabled: true}"),
         "ValidationError: must be 'false'"},
        {ON_GROUP("tcp", "{" UNHEALTHY "draining_interval_seconds: 9}"),
         "InvalidConfigurationRequest: only while"},
        {ON_GROUP("tcp", "{" UNHEALTHY "draining_interval_seconds: 9, " UNHEALTHY
                         "connection_termination.enabled: false}"),
         "{}"},
        {ON_GROUP("code", "{deregistration_delay.timeout_seconds: 1}"),
         "InvalidConfigurationRequest: 'lambda' does not support"},
        {ON_BALANCER("nlb", "{secondary_ips.auto_assigned.per_subnet: 2}"), "{}"},
        {ON_BALANCER("nlb", "{secondary_ips.auto_assigned.per_subnet: 1}"),
         "InvalidConfigurationRequest: decreased"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}
