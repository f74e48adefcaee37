#include "apis/aws/elbv2/attribute_table.h"

#include <limits.h>
#include <strings.h>

#include "apis/aws/elbv2/arn.h"
#include "apis/aws/tags.h"
#include "base/read.h"

enum {
    PUBLIC_ALB = 1 << 0,
    INTERNAL_ALB = 1 << 1,
    PUBLIC_NLB = 1 << 2,
    INTERNAL_NLB = 1 << 3,
    GWLB = 1 << 4,
    HTTP_GROUP = 1 << 5,
    LAMBDA_GROUP = 1 << 6,
    TCP_GROUP = 1 << 7,
    TCP_IP_GROUP = 1 << 8, /* whose targets are addresses */
    UDP_GROUP = 1 << 9,
    GENEVE_GROUP = 1 << 10,
    HTTP_LISTENER = 1 << 11,
    HTTPS_LISTENER = 1 << 12,
    TCP_LISTENER = 1 << 13,
    GENEVE_LISTENER = 1 << 14,
    OTHER_LISTENER = 1 << 15,

    ALB = PUBLIC_ALB | INTERNAL_ALB,
    NLB = PUBLIC_NLB | INTERNAL_NLB,
    NLB_GROUP = TCP_GROUP | TCP_IP_GROUP | UDP_GROUP,
    VPC_GROUP = HTTP_GROUP | NLB_GROUP | GENEVE_GROUP,
    ALB_LISTENER = HTTP_LISTENER | HTTPS_LISTENER,
};

static unsigned balancer_category(json_t *balancer)
{
    bool internal = text_is(value_text(balancer, "Scheme"), "internal");
    if (text_is(value_text(balancer, "Type"), "application"))
        return internal ? INTERNAL_ALB : PUBLIC_ALB;
    if (text_is(value_text(balancer, "Type"), "network"))
        return internal ? INTERNAL_NLB : PUBLIC_NLB;
    return GWLB;
}

static unsigned group_category(json_t *group, const char *protocol)
{
    if (protocol == NULL)
        return LAMBDA_GROUP;
    if (text_after(protocol, "HTTP") != NULL)
        return HTTP_GROUP;
    if (text_is(protocol, "TCP") || text_is(protocol, "TLS"))
        return text_is(value_text(group, "TargetType"), "ip") ? TCP_IP_GROUP : TCP_GROUP;
    return text_is(protocol, "GENEVE") ? GENEVE_GROUP : UDP_GROUP;
}

unsigned attribute_category(const struct aws_kind *kind, json_t *description)
{
    const char *protocol = value_text(description, "Protocol");
    if (kind == &balancer_kind)
        return balancer_category(description);
    if (kind == &group_kind)
        return group_category(description, protocol);
    if (kind != &listener_kind)
        return 0;
    if (text_after(protocol, "HTTP") != NULL)
        return text_is(protocol, "HTTP") ? HTTP_LISTENER : HTTPS_LISTENER;
    if (protocol == NULL)
        return GENEVE_LISTENER;
    return text_after(protocol, "TCP") != NULL ? TCP_LISTENER : OTHER_LISTENER;
}

#define FLAG WORDS("true", "false")
#define FAILOVER WORDS("rebalance", "no_rebalance")
#define GROUP_HEALTH(name) "target_group_health." name
#define REQUEST_HEADER(name) "routing.http.request.x_amzn_" name ".header_name", HTTPS_LISTENER, ""
#define RESPONSE_HEADER(name) "routing.http.response." name ".header_value", ALB_LISTENER, ""

const struct elbv2_attribute attribute_table[] = {
    {"deletion_protection.enabled", ALB | NLB | GWLB, "false", FLAG},
    {"load_balancing.cross_zone.enabled", ALB, "true", WORDS("true")},
    {"load_balancing.cross_zone.enabled", NLB | GWLB, "false", FLAG},
    {"access_logs.s3.enabled", ALB | NLB, "false", FLAG},
    {"access_logs.s3.bucket", ALB | NLB, ""},
    {"access_logs.s3.prefix", ALB | NLB, ""},
    {"ipv6.deny_all_igw_traffic", PUBLIC_ALB | PUBLIC_NLB, "false", FLAG},
    {"ipv6.deny_all_igw_traffic", INTERNAL_ALB | INTERNAL_NLB, "true", FLAG},
    {"zonal_shift.config.enabled", ALB | NLB, "false", FLAG},
    {"idle_timeout.timeout_seconds", ALB, "60", NULL, 1, 4000},
    {"client_keep_alive.seconds", ALB, "3600", NULL, 60, WEEK_SECONDS},
    {"connection_logs.s3.enabled", ALB, "false", FLAG},
    {"connection_logs.s3.bucket", ALB, ""},
    {"connection_logs.s3.prefix", ALB, ""},
    {"health_check_logs.s3.enabled", ALB, "false", FLAG},
    {"health_check_logs.s3.bucket", ALB, ""},
    {"health_check_logs.s3.prefix", ALB, ""},
    {"routing.http.desync_mitigation_mode", ALB, "defensive",
     WORDS("monitor", "defensive", "strictest")},
    {"routing.http.drop_invalid_header_fields.enabled", ALB, "false", FLAG},
    {"routing.http.preserve_host_header.enabled", ALB, "false", FLAG},
    {"routing.http.x_amzn_tls_version_and_cipher_suite.enabled", ALB, "false", FLAG},
    {"routing.http.xff_client_port.enabled", ALB, "false", FLAG},
    {"routing.http.xff_header_processing.mode", ALB, "append",
     WORDS("append", "preserve", "remove")},
    {"routing.http2.enabled", ALB, "true", FLAG},
    {"waf.fail_open.enabled", ALB, "false", FLAG},
    {"dns_record.client_routing_policy", NLB, "any_availability_zone",
     WORDS("availability_zone_affinity", "partial_availability_zone_affinity",
           "any_availability_zone")},
    {"secondary_ips.auto_assigned.per_subnet", NLB, "0", NULL, 0, 7},

    {"deregistration_delay.timeout_seconds", VPC_GROUP, "300", NULL, 0, 3600},
    {"stickiness.enabled", VPC_GROUP, "false", FLAG},
    {"stickiness.type", HTTP_GROUP, "lb_cookie", WORDS("lb_cookie", "app_cookie")},
    {"stickiness.type", NLB_GROUP, "source_ip", WORDS("source_ip")},
    {"stickiness.type", GENEVE_GROUP, "source_ip_dest_ip_proto",
     WORDS("source_ip_dest_ip", "source_ip_dest_ip_proto")},
    {"load_balancing.cross_zone.enabled", HTTP_GROUP | NLB_GROUP, "use_load_balancer_configuration",
     WORDS("true", "false", "use_load_balancer_configuration")},
    {GROUP_HEALTH("dns_failover.minimum_healthy_targets.count"), HTTP_GROUP | NLB_GROUP, "1",
     WORDS("off"), 1, INT32_MAX},
    {GROUP_HEALTH("dns_failover.minimum_healthy_targets.percentage"), HTTP_GROUP | NLB_GROUP, "off",
     WORDS("off"), 1, 100},
    {GROUP_HEALTH("unhealthy_state_routing.minimum_healthy_targets.count"), HTTP_GROUP | NLB_GROUP,
     "1", NULL, 1, INT32_MAX},
    {GROUP_HEALTH("unhealthy_state_routing.minimum_healthy_targets.percentage"),
     HTTP_GROUP | NLB_GROUP, "off", WORDS("off"), 1, 100},
    {"load_balancing.algorithm.type", HTTP_GROUP, "round_robin",
     WORDS("round_robin", "least_outstanding_requests", "weighted_random")},
    {"load_balancing.algorithm.anomaly_mitigation", HTTP_GROUP, "off", WORDS("on", "off")},
    {"slow_start.duration_seconds", HTTP_GROUP, "0", WORDS("0"), 30, 900},
    {"stickiness.app_cookie.cookie_name", HTTP_GROUP, ""},
    {"stickiness.app_cookie.duration_seconds", HTTP_GROUP, "86400", NULL, 1, WEEK_SECONDS},
    {"stickiness.lb_cookie.duration_seconds", HTTP_GROUP, "86400", NULL, 1, WEEK_SECONDS},
    {"lambda.multi_value_headers.enabled", LAMBDA_GROUP, "false", FLAG},
    {"deregistration_delay.connection_termination.enabled", TCP_GROUP | TCP_IP_GROUP, "false",
     FLAG},
    {"deregistration_delay.connection_termination.enabled", UDP_GROUP, "true", FLAG},
    {"preserve_client_ip.enabled", TCP_GROUP, "true", FLAG},
    {"preserve_client_ip.enabled", TCP_IP_GROUP, "false", FLAG},
    {"preserve_client_ip.enabled", UDP_GROUP, "true", WORDS("true")},
    {"proxy_protocol_v2.enabled", NLB_GROUP, "false", FLAG},
    {"target_health_state.unhealthy.connection_termination.enabled", TCP_GROUP | TCP_IP_GROUP,
     "true", FLAG},
    {"target_health_state.unhealthy.connection_termination.enabled", UDP_GROUP, "false",
     WORDS("false")},
    {"target_health_state.unhealthy.draining_interval_seconds", NLB_GROUP, "0", NULL, 0, 360000},
    {"target_failover.on_deregistration", GENEVE_GROUP, "no_rebalance", FAILOVER},
    {"target_failover.on_unhealthy", GENEVE_GROUP, "no_rebalance", FAILOVER},
    {"send_tcp_reset.on_deregistration.enabled", GENEVE_GROUP, "false", FLAG},
    {"send_tcp_reset.on_unhealthy.enabled", GENEVE_GROUP, "false", FLAG},

    {"tcp.idle_timeout.seconds", TCP_LISTENER | GENEVE_LISTENER, "350", NULL, 60, 6000},
    {"send_tcp_reset.on_idle_timeout.enabled", GENEVE_LISTENER, "false", FLAG},
    {"routing.http.response.server.enabled", ALB_LISTENER, "true", FLAG},
    {REQUEST_HEADER("mtls_clientcert")},
    {REQUEST_HEADER("mtls_clientcert_issuer")},
    {REQUEST_HEADER("mtls_clientcert_leaf")},
    {REQUEST_HEADER("mtls_clientcert_serial_number")},
    {REQUEST_HEADER("mtls_clientcert_subject")},
    {REQUEST_HEADER("mtls_clientcert_validity")},
    {REQUEST_HEADER("tls_cipher_suite")},
    {REQUEST_HEADER("tls_version")},
    {RESPONSE_HEADER("access_control_allow_credentials")},
    {RESPONSE_HEADER("access_control_allow_headers")},
    {RESPONSE_HEADER("access_control_allow_methods")},
    {RESPONSE_HEADER("access_control_allow_origin")},
    {RESPONSE_HEADER("access_control_expose_headers")},
    {RESPONSE_HEADER("access_control_max_age")},
    {RESPONSE_HEADER("content_security_policy")},
    {RESPONSE_HEADER("strict_transport_security")},
    {RESPONSE_HEADER("x_content_type_options")},
    {RESPONSE_HEADER("x_frame_options")},
    {0},
};

const char *attribute_value(json_t *attributes, const char *key)
{
    return value_text(json_array_get(attributes, tags_index(attributes, key)), "Value");
}

json_t *attributes_for(unsigned category, json_t *earlier)
{
    json_t *attributes = json_array();
    for (const struct elbv2_attribute *row = attribute_table; row->key != NULL; row++) {
        if ((row->categories & category) == 0)
            continue;
        const char *kept = attribute_value(earlier, row->key);
        json_array_append_new(attributes, json_pack("{ss ss}", "Key", row->key, "Value",
                                                    kept != NULL ? kept : row->initial));
    }
    return attributes;
}

/* Made once for each category and shared, which spares a create most of its time and memory. */
json_t *attributes_initial(const struct aws_kind *kind, json_t *description)
{
    static json_t *defaults[CHAR_BIT * sizeof(unsigned)];
    unsigned category = attribute_category(kind, description);
    json_t **shared = &defaults[ffs((int)category)];
    if (*shared == NULL)
        *shared = attributes_for(category, NULL);
    return json_incref(*shared);
}
