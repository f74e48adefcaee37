#include "apis/aws/support/network.h"

#define ADD(listeners) ON_WEB("CreateLoadBalancerListeners", "Listeners: " listeners)
#define ON_443(with) ADD("{LoadBalancerPort: 443, InstancePort: 8443, " with "}")
#define SET_CERTIFICATE(port, arn)                                                                 \
    ON_WEB("SetLoadBalancerListenerSSLCertificate",                                                \
           "LoadBalancerPort: " #port ", SSLCertificateId: " arn)

TEST(bad_listeners_are_refused)
{
    static const struct step steps[] = {
        {ON_443("Protocol: UDP"), "UnsupportedProtocol: 'UDP'"},
        {ON_443("Protocol: TCP, InstanceProtocol: x"), "UnsupportedProtocol: 'x'"},
        {ON_443("Protocol: TCP, InstanceProtocol: HTTP"), "InvalidConfigurationRequest: HTTP"},
        {ON_443("Protocol: HTTPS"), "ValidationError: SSLCertificateId"},
        {ON_443("Protocol: HTTP, SSLCertificateId: " CERTIFICATE), "ValidationError: only"},
        {ON_443("Protocol: SSL, SSLCertificateId: x"), "CertificateNotFound: for the key: x"},
        {ADD("{Protocol: TCP, LoadBalancerPort: 65536, InstancePort: 1}"),
         "ValidationError: 65535"},
        {ADD("{Protocol: HTTP, LoadBalancerPort: 81, InstanceProtocol: HTTPS, InstancePort: 8080}"),
         "InvalidConfigurationRequest: secure and insecure"},
        {ADD("[{Protocol: TCP, LoadBalancerPort: 1, InstancePort: 1},"
             " {Protocol: HTTP, LoadBalancerPort: 80, InstancePort: 1}]"),
         "DuplicateListener: LoadBalancerPort 80"},
        {SET_CERTIFICATE(443, CERTIFICATE), "ListenerNotFound: 443"},
        {SET_CERTIFICATE(80, CERTIFICATE), "InvalidConfigurationRequest: HTTPS or SSL"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(listeners_are_kept_by_port_and_a_secure_one_gets_a_policy)
{
    static const struct step steps[] = {
        {ON_443("Protocol: ssl, SSLCertificateId: " CERTIFICATE), "{}"},
        {ADD("[{Protocol: tcp, LoadBalancerPort: 25, InstancePort: 25}, " HTTP_80 "]"), "{}"},
        {DESCRIBE_WEB,
         WEB_HAS("Policies: {OtherPolicies: [ELBSecurityPolicy-2016-08]}, ListenerDescriptions: ["
                 "{Listener: {LoadBalancerPort: 25}}, {Listener: {LoadBalancerPort: 80}},"
                 "{Listener: {Protocol: SSL, InstanceProtocol: TCP}, PolicyNames: "
                 "[ELBSecurityPolicy-2016-08]}]")},
        {SET_CERTIFICATE(443, "x"), "CertificateNotFound: x"},
        {ON_WEB("DeleteLoadBalancerListeners", "LoadBalancerPorts: [443, 25, 26]"), "{}"},
        {DESCRIBE_WEB, WEB_HAS("ListenerDescriptions: [{Listener: {LoadBalancerPort: 80}}]")},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(a_balancer_has_a_hundred_listeners_at_most)
{
    struct harness *harness = harness_start(GIVEN_NETWORK);
    for (int count = 2; count <= 101; count++)
        elb_check(harness,
                  (struct step){"elb.CreateLoadBalancerListeners",
                                test_text("{LoadBalancerName: web, Listeners: {Protocol: TCP, "
                                          "LoadBalancerPort: %d, InstancePort: 1}}",
                                          1000 + count),
                                count <= 100 ? "{}" : "InvalidConfigurationRequest: maximum"});
}
