#include "apis/aws/support/client.h"

#define ON_NLB(with) "CreateListener", "{LoadBalancerArn: nlb, " with "}"
#define ON_ALB(with) "CreateListener", "{LoadBalancerArn: alb, " with "}"
#define LISTENER(fields) "{Listeners: [{" fields "}]}"
#define TCP(port) "Protocol: TCP, Port: " #port ", " FORWARD("tcp")
#define CERTIFICATE "Certificates: {CertificateArn: 'arn:aws:acm:us-east-1:0:certificate/a'}"
#define TLS(port) "Protocol: TLS, Port: " #port ", " CERTIFICATE ", " FORWARD("tcp")
#define HTTP "Protocol: HTTP, Port: 80, "
#define HTTPS "Protocol: HTTPS, Port: 443, " CERTIFICATE ", "
#define FIXED "{Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}"
#define REDIRECT(with)                                                                             \
    "DefaultActions: {Type: redirect, RedirectConfig: {StatusCode: HTTP_301, " with "}}"
#define SPLIT(groups) "DefaultActions: {Type: forward, ForwardConfig: {TargetGroups: " groups "}}"
#define OIDC                                                                                       \
    "AuthenticateOidcConfig: {Issuer: i, AuthorizationEndpoint: a, TokenEndpoint: t, ClientId: c," \
    " UserInfoEndpoint: u, ClientSecret: hunter2, AuthenticationRequestExtraParams: {k: v}}"

TEST(listeners_are_created_found_and_deleted)
{
    static const struct step steps[] = {
        {ON_NLB(TCP(80)), LISTENER("ListenerArn: listener/net/nlb, Port: 80, DefaultActions: "
                                   "[{TargetGroupArn: targetgroup/tcp, ForwardConfig: "
                                   " {TargetGroups: [{TargetGroupArn: targetgroup/tcp}]}}]")},
        {ON_NLB("Protocol: TLS, Port: 80, " CERTIFICATE ", " FORWARD("tcp")),
         "DuplicateListener: already exists on this port"},
        {ON_NLB(TLS(81) ", AlpnPolicy: HTTP2Only"), "{}"},
        {ON_NLB(TLS(81)), "DuplicateListener: already exists on this port"},
        {"DescribeListeners", "{LoadBalancerArn: nlb}", "{Listeners: [{Port: 80}, {Port: 81}]}"},
        {"DescribeListeners", "{ListenerArns: nlb/81}", LISTENER("Port: 81")},
        {"DescribeListeners", "{}", "ValidationError: either listener ARNs or"},
        {"DescribeListeners", "{ListenerArns: '" NO_LISTENER "'}", "ListenerNotFound: One or more"},
        {"DescribeListeners", "{LoadBalancerArn: '" NO_BALANCER "'}", "LoadBalancerNotFound: not"},
        {"DeleteListener", "{ListenerArn: nlb/80}", "{}"},
        {"DeleteTargetGroup", "{TargetGroupArn: tcp}", "ResourceInUse: in use"},
        {"DeleteListener", "{ListenerArn: nlb/81}", "{}"},
        {"DeleteTargetGroup", "{TargetGroupArn: tcp}", "{}"},
        {"DeleteListener", "{ListenerArn: '" NO_LISTENER "'}", "ListenerNotFound: not found"},
        {"CreateLoadBalancer", "{Name: g, Type: gateway, Subnets: subnet-1}", "{}"},
        {"CreateTargetGroup", "{Name: g, Protocol: GENEVE, Port: 6081, VpcId: vpc-1}", "{}"},
        {"CreateListener", "{LoadBalancerArn: g, Port: 1, " FORWARD("g") "}",
         "ValidationError: gateway listeners"},
        {"CreateListener", "{LoadBalancerArn: g, " FORWARD("g") "}", LISTENER("Port: null")},
        {"DeleteListener", "{ListenerArn: g/6081}", "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(bad_listeners_are_refused)
{
    static const struct step steps[] = {
        {ON_NLB("Port: 1, " FORWARD("tcp")), "ValidationError: A listener protocol must be"},
        {ON_NLB("Protocol: TCP, " FORWARD("tcp")), "ValidationError: A listener port must be"},
        {ON_ALB(TCP(1)), "ValidationError: 'TCP' must be one of 'HTTP, HTTPS'"},
        {ON_NLB("Protocol: HTTP, Port: 1, " FORWARD("http")), "ValidationError: one of 'TCP, TLS"},
        {ON_NLB("Protocol: UDP, Port: 1, " FORWARD("tcp")),
         "IncompatibleProtocols: targetgroup/tcp"},
        {ON_NLB("Protocol: TCP, Port: 1, DefaultActions: " FIXED),
         "InvalidLoadBalancerAction: only by application"},
        {ON_NLB(TCP(1) ", " CERTIFICATE), "ValidationError: 'Certificates' cannot be specified"},
        {ON_NLB("Protocol: TLS, Port: 1, " CERTIFICATE ", AlpnPolicy: h3, " FORWARD("tcp")),
         "ALPNPolicyNotFound: 'h3'"},
        {ON_ALB("Protocol: HTTPS, Port: 1, " FORWARD("http")),
         "ValidationError: A certificate must"},
        {ON_ALB("Protocol: HTTPS, Port: 1, Certificates: {CertificateArn: x}, " FORWARD("http")),
         "ValidationError: Certificate ARN 'x' is not valid"},
        {ON_ALB(HTTPS "SslPolicy: best, " FORWARD("http")), "SSLPolicyNotFound: 'best'"},
        {ON_ALB(HTTPS "AlpnPolicy: None, " FORWARD("http")), "ValidationError: 'AlpnPolicy'"},
        {ON_ALB(HTTP FORWARD("'" NO_GROUP "'")), "TargetGroupNotFound: " NO_GROUP},
        {ON_ALB(HTTP FORWARD("'arn:x'")), "ValidationError: not a valid target group ARN"},
        {ON_ALB(HTTP "DefaultActions: []"), "ValidationError: greater than or equal to 1"},
        {ON_ALB(HTTP "DefaultActions: {Type: forward}"), "ValidationError: ARN must be specified"},
        {ON_ALB(HTTP "DefaultActions: {Type: forward, TargetGroupArn: http,"
                     " ForwardConfig: {TargetGroups: {TargetGroupArn: tcp}}}"),
         "ValidationError: different target groups"},
        {ON_ALB(HTTP "DefaultActions: {Type: redirect}"), "ValidationError: 'RedirectConfig' must"},
        {ON_ALB(HTTP
                "DefaultActions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 302}}"),
         "ValidationError: regular expression"},
        {ON_ALB(HTTP "DefaultActions: {Type: fixed-response,"
                     " FixedResponseConfig: {StatusCode: 200, ContentType: text/xml}}"),
         "ValidationError: content type 'text/xml'"},
        {ON_ALB(HTTP "DefaultActions: [" FIXED ", " FIXED "]"),
         "InvalidLoadBalancerAction: exactly one"},
        {ON_ALB(HTTPS "DefaultActions: [" FIXED ", {Type: authenticate-oidc, " OIDC "}]"),
         "InvalidLoadBalancerAction: must come last"},
        {ON_ALB(HTTP "DefaultActions: [{Type: authenticate-oidc, " OIDC "}, " FIXED "]"),
         "InvalidLoadBalancerAction: only on HTTPS"},
        {ON_ALB(HTTP REDIRECT("Query: a")), "InvalidLoadBalancerAction: creates a loop"},
        {ON_ALB(HTTP REDIRECT("Protocol: HTTP, Port: 80")), "InvalidLoadBalancerAction: a loop"},
        {ON_ALB(HTTPS REDIRECT("Protocol: HTTP")), "InvalidLoadBalancerAction: HTTPS to HTTP"},
        {ON_ALB(HTTP REDIRECT("Port: 0")), "ValidationError: port '0'"},
        {ON_ALB(HTTP REDIRECT("Path: a")), "ValidationError: must begin with a '/'"},
        {ON_ALB(HTTPS "SslPolicy: ELBSecurityPolicy-2016-09, " FORWARD("http")),
         "SSLPolicyNotFound: 2016-09"},
        {ON_ALB(HTTP SPLIT("[{TargetGroupArn: http}, {TargetGroupArn: http}]")),
         "ValidationError: more than once"},
        {ON_ALB(HTTP SPLIT("{TargetGroupArn: http}, TargetGroupStickinessConfig: {Enabled: true}")),
         "ValidationError: needs a duration"},
        {ON_ALB(HTTPS "DefaultActions: [{Type: authenticate-oidc, AuthenticateOidcConfig: {"
                      "Issuer: i, AuthorizationEndpoint: a, TokenEndpoint: t, ClientId: c, "
                      "UserInfoEndpoint: u, UseExistingClientSecret: true}}, " FIXED "]"),
         "InvalidLoadBalancerAction: client secret"},
        {"CreateTargetGroup", "{Name: grpc, ProtocolVersion: GRPC, " HTTP_GROUP "}", "{}"},
        {ON_ALB(HTTP FORWARD("grpc")), "InvalidLoadBalancerAction: protocol-version 'GRPC'"},
        {"CreateListener", "{LoadBalancerArn: '" NO_BALANCER "', " TCP(1) "}",
         "LoadBalancerNotFound: " NO_BALANCER},
        {"CreateLoadBalancer", "{Name: other, " NETWORK "}", "{}"},
        {"CreateListener", "{LoadBalancerArn: other, " TCP(1) "}",
         "TargetGroupAssociationLimit: more than one load balancer"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(a_listener_is_modified_and_lets_go_of_what_it_no_longer_uses)
{
    static const struct step steps[] = {
        {ON_ALB(HTTPS FORWARD("http")),
         LISTENER(
             "SslPolicy: ELBSecurityPolicy-2016-08, DefaultActions: [{ForwardConfig: "
             "{TargetGroups: [{Weight: 1}], TargetGroupStickinessConfig: {Enabled: false}}}]")},
        {"ModifyListener", "{ListenerArn: alb/443, Protocol: HTTP}",
         LISTENER("Port: 443, SslPolicy: null, Certificates: null")},
        {"ModifyListenerAttributes",
         "{ListenerArn: alb/443, Attributes: {routing.http.request.x_amzn_tls_version.header_name: "
         "a}}",
         "ValidationError: not recognized"},
        {"DeleteTargetGroup", "{TargetGroupArn: http}", "ResourceInUse: in use"},
        {"ModifyListener",
         "{ListenerArn: alb/443, DefaultActions: {Type: redirect, RedirectConfig: {StatusCode: "
         "HTTP_301, Port: 8}}}",
         LISTENER("DefaultActions: [{RedirectConfig: {Port: 8, Host: '#{host}'}}]")},
        {"DeleteTargetGroup", "{TargetGroupArn: http}", "{}"},
        {"ModifyListener", "{ListenerArn: nlb/80, Protocol: UDP}", "IncompatibleProtocols: tcp"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(a_listener_that_moves_keeps_its_name_and_frees_its_port)
{
    static const struct step steps[] = {
        {"ModifyListener", "{ListenerArn: nlb/80, Port: 81}", LISTENER("Port: 81")},
        {ON_NLB(TCP(81)), "{}"},
        {ON_NLB(TCP(80)), "{}"},
        {"DescribeListeners", "{LoadBalancerArn: nlb}", "{Listeners: [{Port: 81}, {Port: 80}]}"},
        {"ModifyListener", "{ListenerArn: nlb/80~2, Port: 81}", "DuplicateListener: this port"},
        {"DeleteListener", "{ListenerArn: nlb/80}", "{}"},
        {"ModifyListener", "{ListenerArn: nlb/80~2, Port: 81}", LISTENER("Port: 81")},
        {"DeleteLoadBalancer", "{LoadBalancerArn: nlb}", "{}"},
    };
    struct harness *harness = harness_start(GIVEN_SITE);
    CHECK_STEPS(harness, steps);
    CHECK_FITS(harness_state(harness),
               "{elbv2.listeners@us-east-1: null, elbv2.ports@us-east-1: null,"
               " elbv2.references@us-east-1: null}");
}

TEST(a_client_secret_is_kept_nowhere)
{
    struct harness *harness = harness_start(GIVEN_SITE);
    elb_check(harness,
              (struct step){ON_ALB(HTTPS "DefaultActions: [{Type: authenticate-oidc, " OIDC
                                         "}, {Type: forward, TargetGroupArn: http, " OIDC "}]"),
                            LISTENER("DefaultActions: [{AuthenticateOidcConfig: {Scope: "
                                     "openid, ClientSecret: null,"
                                     "AuthenticationRequestExtraParams: [{key: k, value: v}]}},"
                                     "{AuthenticateOidcConfig: null}]")});
    CHECK(!strstr(answer_text(harness_send(harness, "GET", "/_raceway/state", NULL, NULL)),
                  "hunter2"));
    CHECK(!strstr(answer_text(harness_send(harness, "GET", "/_raceway/journal", NULL, NULL)),
                  "hunter2"));
}
