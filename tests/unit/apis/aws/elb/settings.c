#include "apis/aws/support/network.h"

#define CHECK_EVERY(interval, target)                                                              \
    ON_WEB("ConfigureHealthCheck", "HealthCheck: {Target: '" target "', Interval: " #interval      \
                                   ", Timeout: 5, HealthyThreshold: 2, UnhealthyThreshold: 2}")
#define MODIFY(with) ON_WEB("ModifyLoadBalancerAttributes", "LoadBalancerAttributes: {" with "}")

TEST(a_health_check_needs_a_well_formed_target_and_time_to_answer)
{
    static const struct step steps[] = {
        {CHECK_EVERY(6, "SSL:443"), "{HealthCheck: {Target: 'SSL:443'}}"},
        {CHECK_EVERY(6, "https:65535/a?b"), "{}"},
        {CHECK_EVERY(5, "TCP:80"), "ValidationError: less than interval"},
        {CHECK_EVERY(301, "TCP:80"), "ValidationError: 300"},
        {CHECK_EVERY(6, "HTTP:80"), "ValidationError: Target"},
        {CHECK_EVERY(6, "TCP:80/"), "ValidationError: Target"},
        {CHECK_EVERY(6, "TCP:0"), "ValidationError: Target"},
        {CHECK_EVERY(6, "TCP:+80"), "ValidationError: Target"},
        {CHECK_EVERY(6, "TCP"), "ValidationError: Target"},
        {CHECK_EVERY(6, "UDP:80"), "ValidationError: Target"},
        {CHECK_EVERY(6, ""), "ValidationError: Target"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(attributes_keep_what_a_call_leaves_out)
{
    static const struct step steps[] = {
        {MODIFY("ConnectionDraining: {Enabled: true, Timeout: 7}"), "{}"},
        {MODIFY("ConnectionDraining: {Enabled: false}"),
         "{LoadBalancerAttributes: {ConnectionDraining: {Enabled: false, Timeout: 7}, AccessLog: "
         "null}}"},
        {MODIFY("AccessLog: {Enabled: true}"), "InvalidConfigurationRequest: S3BucketName"},
        {MODIFY("AccessLog: {Enabled: true, S3BucketName: b, EmitInterval: 6}"),
         "InvalidConfigurationRequest: 5 or 60"},
        {MODIFY("AccessLog: {Enabled: true, S3BucketName: b}"),
         "{LoadBalancerAttributes: {AccessLog: {EmitInterval: 60}}}"},
        {MODIFY("AdditionalAttributes: {colour: red}"), "LoadBalancerAttributeNotFound: 'colour'"},
        {MODIFY("AdditionalAttributes: {elb.http.desyncmitigationmode: lax}"),
         "InvalidConfigurationRequest: strictest"},
        {MODIFY("ConnectionSettings: {IdleTimeout: 0}"), "ValidationError: idleTimeout"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}
