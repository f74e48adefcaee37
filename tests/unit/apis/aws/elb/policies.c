#include "apis/aws/support/network.h"

#define CREATE(name, type, attributes)                                                             \
    ON_WEB("CreateLoadBalancerPolicy", "PolicyName: " name ", PolicyTypeName: " type               \
                                       "PolicyType, PolicyAttributes: [" attributes "]")
#define IS(name, value) "{AttributeName: " name ", AttributeValue: " value "},"
#define ON_LISTENER(port, names)                                                                   \
    ON_WEB("SetLoadBalancerPoliciesOfListener",                                                    \
           "LoadBalancerPort: " #port ", PolicyNames: [" names "]")
#define ON_BACK_END(port, names)                                                                   \
    ON_WEB("SetLoadBalancerPoliciesForBackendServer",                                              \
           "InstancePort: " #port ", PolicyNames: [" names "]")
#define DELETE(name) ON_WEB("DeleteLoadBalancerPolicy", "PolicyName: " name)
#define STRICT "ELBSecurityPolicy-TLS-1-2-2017-01"

TEST(a_policy_must_fit_its_type)
{
    static const struct step steps[] = {
        {CREATE("a", "No", ""), "PolicyTypeNotFound: 'NoPolicyType'"},
        {CREATE("a_b", "SSLNegotiation", ""), "ValidationError: 'a_b'"},
        {CREATE(STRICT, "SSLNegotiation", ""), "InvalidConfigurationRequest: reserved"},
        {CREATE("a", "ProxyProtocol", ""), "InvalidConfigurationRequest: needs"},
        {CREATE("a", "ProxyProtocol", IS("ProxyProtocol", "maybe")),
         "InvalidConfigurationRequest: 'maybe'"},
        {CREATE("a", "PublicKey", IS("PublicKey", "k") IS("PublicKey", "l")),
         "InvalidConfigurationRequest: more than once"},
        {CREATE("a", "PublicKey", IS("RC4-MD5", "true")),
         "InvalidConfigurationRequest: no attribute"},
        {CREATE("a", "LBCookieStickiness", IS("CookieExpirationPeriod", "-1")),
         "InvalidConfigurationRequest: '-1'"},
        {CREATE("a", "SSLNegotiation", IS("Reference-Security-Policy", "x")),
         "InvalidConfigurationRequest: 'x'"},
        {CREATE("a", "SSLNegotiation", IS("colour", "true")),
         "InvalidConfigurationRequest: 'colour'"},
        {CREATE("a", "BackendServerAuthentication", IS("PublicKeyPolicyName", "key")),
         "InvalidConfigurationRequest: 'key'"},
        {CREATE("key", "PublicKey", IS("PublicKey", "k")), "{}"},
        {CREATE("key", "PublicKey", IS("PublicKey", "k")), "DuplicatePolicyName: key"},
        {CREATE("a", "BackendServerAuthentication", IS("PublicKeyPolicyName", "key")), "{}"},
        {CREATE("b", "SSLNegotiation", IS("Protocol-TLSv1.2", "true") IS("RC4-MD5", "false")),
         "{}"},
        {CREATE("c", "LBCookieStickiness", ""), "{}"},
        {ON_WEB("DescribeLoadBalancerPolicies", "PolicyNames: c"),
         "{PolicyDescriptions: [{PolicyAttributeDescriptions: [" IS("CookieExpirationPeriod",
                                                                    "0") "]}]}"},
        {"elb.DescribeLoadBalancerPolicies", "{PolicyNames: c}", "PolicyNotFound: c"},
        {"elb.DescribeLoadBalancerPolicyTypes", "{PolicyTypeNames: x}", "PolicyTypeNotFound: 'x'"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(a_policy_is_set_where_it_suits_and_cannot_be_deleted_from_there)
{
    static const struct step steps[] = {
        {ON_WEB("CreateLoadBalancerListeners",
                "Listeners: {Protocol: HTTPS, LoadBalancerPort: 443, InstancePort: 1, "
                "SSLCertificateId: " CERTIFICATE "}"),
         "{}"},
        {ON_WEB("CreateLBCookieStickinessPolicy", "PolicyName: lb"), "{}"},
        {ON_WEB("CreateAppCookieStickinessPolicy", "PolicyName: app, CookieName: c"), "{}"},
        {CREATE("proxy", "ProxyProtocol", IS("ProxyProtocol", "true")), "{}"},
        {ON_LISTENER(81, "lb"), "ListenerNotFound: 81"},
        {ON_LISTENER(80, "none"), "PolicyNotFound: none"},
        {ON_LISTENER(80, "proxy"), "InvalidConfigurationRequest: protocol HTTP"},
        {ON_LISTENER(80, STRICT), "InvalidConfigurationRequest: protocol HTTP"},
        {ON_LISTENER(80, "lb, app"), "InvalidConfigurationRequest: same purpose"},
        {ON_BACK_END(1, "lb"), "InvalidConfigurationRequest: an instance port"},
        {ON_LISTENER(443, "lb, lb, " STRICT), "{}"},
        {ON_BACK_END(9, "proxy"), "{}"},
        {ON_BACK_END(1, "proxy"), "{}"},
        {DESCRIBE_WEB,
         WEB_HAS("ListenerDescriptions: [{}, {PolicyNames: [lb, " STRICT
                 "]}], BackendServerDescriptions: [{InstancePort: 1}, {InstancePort: 9}]")},
        {DELETE("lb"), "InvalidConfigurationRequest: enabled"},
        {ON_BACK_END(9, ""), "{}"},
        {DELETE("proxy"), "InvalidConfigurationRequest: enabled"},
        {ON_BACK_END(1, ""), "{}"},
        {ON_LISTENER(443, ""), "{}"},
        {DELETE("proxy"), "{}"},
        {DELETE("lb"), "{}"},
        {DELETE("lb"), "{}"},
        {DESCRIBE_WEB,
         WEB_HAS("BackendServerDescriptions: '', Policies: {LBCookieStickinessPolicies: ''}")},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(the_oldest_predefined_policies_can_be_set)
{
    static const struct step steps[] = {
        {ON_WEB("CreateLoadBalancerListeners",
                "Listeners: {Protocol: SSL, LoadBalancerPort: 1, InstancePort: 1, "
                "SSLCertificateId: " CERTIFICATE "}"),
         "{}"},
        {ON_WEB("SetLoadBalancerPoliciesOfListener",
                "LoadBalancerPort: 1, PolicyNames: ELBSecurityPolicy-2011-08"),
         "{}"},
        {"elb.DescribeLoadBalancerPolicies",
         "{PolicyNames: [ELBSecurityPolicy-2014-10, ELBSecurityPolicy-2014-01, "
         "ELBSample-OpenSSLDefaultNegotiationPolicy]}",
         "{PolicyDescriptions: [{}, {}, {}]}"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}
