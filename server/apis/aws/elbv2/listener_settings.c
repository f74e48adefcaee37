#include "apis/aws/elbv2/listener_settings.h"

#include "apis/aws/elbv2/ssl_policies.h"
#include "apis/aws/elbv2/trust_stores.h"

#define DEFAULT_SSL_POLICY "ELBSecurityPolicy-2016-08"
#define SECURE_SETTINGS WORDS("Certificates", "SslPolicy", "AlpnPolicy", "MutualAuthentication")

const struct field mutual_authentication_fields[] = {
    {"Mode", .choices = WORDS("off", "passthrough", "verify")},
    {"TrustStoreArn", FIELD_ARN, .kind = &trust_store_kind},
    {"IgnoreClientCertificateExpiry", FIELD_BOOLEAN},
    {"AdvertiseTrustStoreCaNames", .choices = WORDS("on", "off")},
    {0},
};

static bool check_protocol(struct call *call, json_t *listener)
{
    const char *protocol = value_text(listener, "Protocol");
    const char *balancer = strchr(value_text(listener, "LoadBalancerArn"), '/');
    bool has_port = json_object_get(listener, "Port") != NULL;
    if (text_after(balancer, "/gwy/") != NULL)
        return (protocol == NULL && !has_port) ||
               aws_invalid(call, "A protocol or port cannot be specified for gateway listeners");
    if (protocol == NULL || !has_port)
        return aws_invalid(call, "A listener %s must be specified", has_port ? "protocol" : "port");
    bool application = text_after(balancer, "/app/") != NULL;
    return (application == (text_after(protocol, "HTTP") != NULL) &&
            !text_is(protocol, "GENEVE")) ||
           aws_invalid(call, "Listener protocol '%s' must be one of '%s'", protocol,
                       application ? "HTTP, HTTPS" : "TCP, TLS, UDP, TCP_UDP, QUIC, TCP_QUIC");
}

static bool is_given(json_t *value)
{
    return json_array_size(value) > 0 || json_string_length(value) > 0 ||
           !text_is(value_text_or(value, "Mode", "off"), "off");
}

/* A listener that stops being secure loses these settings, but a call cannot bring them along. */
static bool accept_plain(struct call *call, json_t *listener, const char *protocol)
{
    for (const char *const *key = SECURE_SETTINGS; *key != NULL; key++) {
        if (is_given(json_object_get(call->params, *key)))
            return aws_invalid(call, "'%s' cannot be specified for %s listeners", *key, protocol);
        json_object_del(listener, *key);
    }
    return true;
}

static bool accept_mutual(struct call *call, json_t *listener, const char *protocol)
{
    json_t *given = json_object_get(call->params, "MutualAuthentication");
    const char *mode = value_text_or(given, "Mode", "off");
    const char *trust_store = value_text(given, "TrustStoreArn");
    bool verifies = text_is(mode, "verify");
    if (verifies != (trust_store != NULL))
        return aws_invalid(call, "A trust store %s be specified when the mode is '%s'",
                           verifies ? "must" : "cannot", mode);
    if (!text_is(protocol, "HTTPS"))
        return text_is(mode, "off") ||
               aws_invalid(call, "'MutualAuthentication' cannot be specified for TLS listeners");
    if (given == NULL && json_object_get(listener, "MutualAuthentication") != NULL)
        return true;
    json_t *mutual = json_pack("{ss}", "Mode", mode);
    json_object_set_new(listener, "MutualAuthentication", mutual);
    if (!verifies)
        return true;
    json_object_update(mutual, given);
    elbv2_set_default(mutual, "IgnoreClientCertificateExpiry", json_false());
    elbv2_set_default(mutual, "AdvertiseTrustStoreCaNames", json_string("off"));
    return elbv2_check_trust_store(call, trust_store);
}

static bool accept_secure(struct call *call, json_t *listener, const char *protocol)
{
    value_copy_members(listener, call->params, WORDS("Certificates", "SslPolicy", "AlpnPolicy"));
    if (!is_given(json_object_get(listener, "SslPolicy")))
        json_object_set_new(listener, "SslPolicy", json_string(DEFAULT_SSL_POLICY));
    const char *policy = value_text(listener, "SslPolicy");
    size_t certificates = json_array_size(json_object_get(listener, "Certificates"));
    const char *alpn =
        json_string_value(json_array_get(json_object_get(listener, "AlpnPolicy"), 0));
    if (certificates == 0)
        return aws_invalid(call, "A certificate must be specified for %s listeners", protocol);
    if (certificates > 1)
        return aws_refuse(call, "TooManyCertificates",
                          "Up to '1' certificate ARNs can be specified, but '%zu' were specified",
                          certificates);
    if (!listener_check_certificates(call) || !accept_mutual(call, listener, protocol))
        return false;
    if (!ssl_policy_exists(policy))
        return aws_refuse(call, "SSLPolicyNotFound", "SSL policy '%s' not found", policy);
    if (alpn != NULL && !text_is(protocol, "TLS"))
        return aws_invalid(call, "'AlpnPolicy' cannot be specified for %s listeners", protocol);
    return alpn == NULL ||
           text_is_among(
               alpn, WORDS("HTTP1Only", "HTTP2Only", "HTTP2Optional", "HTTP2Preferred", "None")) ||
           aws_refuse(call, "ALPNPolicyNotFound", "ALPN policy '%s' not found", alpn);
}

bool listener_settings_apply(struct call *call, json_t *listener)
{
    value_copy_members(listener, call->params, WORDS("Port", "Protocol"));
    const char *protocol = value_text(listener, "Protocol");
    bool secure = listener_ends_tls(listener);
    if (!check_protocol(call, listener) ||
        !(secure ? accept_secure : accept_plain)(call, listener, protocol ? protocol : "gateway"))
        return false;
    /* Actions that stay are checked again, since the protocol may have changed under them. */
    json_t *actions = json_object_get(call->params, "DefaultActions");
    if (json_array_size(actions) == 0)
        return actions_check(call, actions_of(listener), listener);
    actions = actions_accept(call, actions, listener);
    return json_object_set_new(listener, "DefaultActions", actions) == 0;
}
