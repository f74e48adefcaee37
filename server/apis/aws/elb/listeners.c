/* A classic balancer's listeners, kept in the order of their ports. */
#include <strings.h>

#include "apis/aws/elb/elb.h"
#include "apis/aws/elb/parts.h"
#include "apis/aws/elb/policy_types.h"
#include "apis/aws/iam/certificates.h"

#define LISTENERS "ListenerDescriptions"

const struct field classic_listener_fields[] = {
    {"Protocol", .required = true}, {"LoadBalancerPort", CLASSIC_PORT},
    {"InstanceProtocol"},           {"InstancePort", CLASSIC_PORT},
    {"SSLCertificateId"},           {0},
};

bool classic_is_secure(const char *protocol)
{
    return text_is_among(protocol, WORDS("HTTPS", "SSL"));
}

bool classic_is_http(const char *protocol)
{
    return text_after(protocol, "HTTP") != NULL;
}

/* In upper case, or NULL if the call is refused. */
static const char *read_protocol(struct call *call, const char *given)
{
    static const char *const protocols[] = {"HTTP", "HTTPS", "TCP", "SSL"};
    for (size_t i = 0; i < COUNT(protocols); i++)
        if (strcasecmp(given, protocols[i]) == 0)
            return protocols[i];
    aws_refuse(call, "UnsupportedProtocol",
               "The protocol '%s' is not one of HTTP, HTTPS, TCP and SSL", given);
    return NULL;
}

static bool check_certificate(struct call *call, const char *arn)
{
    bool is_well_formed =
        text_after(arn, "arn:") != NULL &&
        (strstr(arn, ":certificate/") != NULL || strstr(arn, ":server-certificate/") != NULL);
    return (is_well_formed && iam_sees_certificate(call, arn)) ||
           aws_refuse(call, "CertificateNotFound", "Server Certificate not found for the key: %s",
                      arn);
}

static bool check_protocols(struct call *call, const char *front, const char *back,
                            const char *certificate)
{
    if (classic_is_http(front) != classic_is_http(back))
        return classic_conflict(
            call, "Listeners can't talk to InstancePort with %s if their own protocol is %s", back,
            front);
    if (classic_is_secure(front) && *certificate == '\0')
        return aws_invalid(call, "Secure Listeners need to specify a SSLCertificateId");
    if (!classic_is_secure(front) && *certificate != '\0')
        return aws_invalid(call,
                           "An SSLCertificateId can only be used with HTTPS and SSL listeners");
    return *certificate == '\0' || check_certificate(call, certificate);
}

/* A new listener with its defaults, or NULL if the call is refused. */
static json_t *read_listener(struct call *call, json_t *given)
{
    const char *front = read_protocol(call, value_text(given, "Protocol"));
    const char *back = value_text_or(given, "InstanceProtocol", "");
    const char *certificate = value_text_or(given, "SSLCertificateId", "");
    if (front == NULL)
        return NULL;
    back = *back != '\0' ? read_protocol(call, back) : classic_is_http(front) ? "HTTP" : "TCP";
    if (back == NULL || !check_protocols(call, front, back, certificate))
        return NULL;
    return json_pack("{ss sI ss sI ss*}", "Protocol", front, "LoadBalancerPort",
                     value_integer(given, "LoadBalancerPort"), "InstanceProtocol", back,
                     "InstancePort", value_integer(given, "InstancePort"), "SSLCertificateId",
                     *certificate != '\0' ? certificate : NULL);
}

static json_t *listener_at(json_t *descriptions, size_t index)
{
    return json_object_get(json_array_get(descriptions, index), "Listener");
}

/* Leaves in `*index` where the listener on that port is, or belongs. */
static bool find_port(json_t *descriptions, json_int_t port, size_t *index)
{
    for (*index = 0; *index < json_array_size(descriptions); ++*index)
        if (value_integer(listener_at(descriptions, *index), "LoadBalancerPort") >= port)
            return value_integer(listener_at(descriptions, *index), "LoadBalancerPort") == port;
    return false;
}

/* An instance's port speaks TLS to all listeners or to none. */
static bool check_back_end(struct call *call, json_t *descriptions, json_t *listener)
{
    json_int_t port = value_integer(listener, "InstancePort");
    bool secure = classic_is_secure(value_text(listener, "InstanceProtocol"));
    for (size_t i = 0; i < json_array_size(descriptions); i++) {
        json_t *other = listener_at(descriptions, i);
        if (value_integer(other, "InstancePort") == port &&
            classic_is_secure(value_text(other, "InstanceProtocol")) != secure)
            return classic_conflict(call,
                                    "Listeners can't talk to InstancePort %lld with secure and "
                                    "insecure protocols at the same time",
                                    port);
    }
    return true;
}

static bool add_listener(struct call *call, json_t *balancer, json_t *listener)
{
    json_t *descriptions = classic_member(balancer, LISTENERS);
    json_int_t port = value_integer(listener, "LoadBalancerPort");
    size_t index;
    if (find_port(descriptions, port, &index))
        return json_equal(listener_at(descriptions, index), listener) ||
               aws_refuse(call, "DuplicateListener",
                          "A listener already exists for %s with LoadBalancerPort %lld, but with a "
                          "different InstancePort, Protocol, or SSLCertificateId",
                          classic_name(balancer), port);
    if (!check_back_end(call, descriptions, listener) ||
        !balancing_check_quota(call, &classic_limits[CLASSIC_MAX_LISTENERS],
                               json_array_size(descriptions) + 1))
        return false;
    bool secure = classic_is_secure(value_text(listener, "Protocol"));
    json_array_insert_new(descriptions, index,
                          json_pack("{sO s[s*]}", "Listener", listener, "PolicyNames",
                                    secure ? DEFAULT_SECURITY_POLICY : NULL));
    if (secure)
        classic_copy_predefined_policy(balancer, DEFAULT_SECURITY_POLICY);
    return true;
}

bool classic_add_listeners(struct call *call, json_t *balancer)
{
    json_t *given = json_object_get(call->params, "Listeners");
    bool accepted = true;
    for (size_t i = 0; accepted && i < json_array_size(given); i++) {
        json_t *listener = read_listener(call, json_array_get(given, i));
        accepted = listener != NULL && add_listener(call, balancer, listener);
        json_decref(listener);
    }
    return accepted;
}

json_t *classic_edit_listener(struct call *call, json_t *balancer)
{
    json_t *descriptions = classic_member(balancer, LISTENERS);
    json_int_t port = value_integer(call->params, "LoadBalancerPort");
    size_t index;
    if (!find_port(descriptions, port, &index)) {
        aws_refuse(call, "ListenerNotFound",
                   "Unable to find a listener on LoadBalancerPort %lld for %s", port,
                   classic_name(balancer));
        return NULL;
    }
    json_array_set_new(descriptions, index, json_copy(json_array_get(descriptions, index)));
    return json_array_get(descriptions, index);
}

static void create_listeners(struct call *call)
{
    json_t *balancer = classic_edit(call);
    if (balancer != NULL)
        classic_add_listeners(call, balancer);
    classic_save(call, balancer);
}

static void delete_listeners(struct call *call)
{
    json_t *balancer = classic_edit(call),
           *ports = json_object_get(call->params, "LoadBalancerPorts");
    json_t *descriptions = classic_member(balancer, LISTENERS);
    for (size_t i = 0, index; i < json_array_size(ports); i++)
        if (find_port(descriptions, json_integer_value(json_array_get(ports, i)), &index))
            json_array_remove(descriptions, index);
    classic_save(call, balancer);
}

static void set_certificate(struct call *call)
{
    json_t *balancer = classic_edit(call);
    json_t *description = balancer != NULL ? classic_edit_listener(call, balancer) : NULL;
    json_t *listener = value_unshare_member(description, "Listener");
    if (listener != NULL && !classic_is_secure(value_text(listener, "Protocol")))
        classic_conflict(call, "The listener on port %lld does not use HTTPS or SSL",
                         value_integer(listener, "LoadBalancerPort"));
    else if (listener != NULL &&
             check_certificate(call, value_text(call->params, "SSLCertificateId")))
        value_copy_members(listener, call->params, WORDS("SSLCertificateId"));
    classic_save(call, balancer);
}

static const struct field create_input[] = {{CLASSIC_NAME_FIELD}, {CLASSIC_LISTENERS_FIELD}, {0}};

static const struct field delete_input[] = {
    {CLASSIC_NAME_FIELD},
    {"LoadBalancerPorts", CLASSIC_PORT, .list = 1000},
    {0},
};

static const struct field certificate_input[] = {
    {CLASSIC_NAME_FIELD},
    {"LoadBalancerPort", CLASSIC_PORT},
    {"SSLCertificateId", .required = true},
    {0},
};

const struct aws_operation classic_listener_operations[] = {
    {"CreateLoadBalancerListeners", EFFECT_UPDATE, &classic_kind, create_input, create_listeners,
     .duplicate = "DuplicateListener"},
    {"DeleteLoadBalancerListeners", EFFECT_UPDATE, &classic_kind, delete_input, delete_listeners},
    {"SetLoadBalancerListenerSSLCertificate", EFFECT_UPDATE, &classic_kind, certificate_input,
     set_certificate},
    {0},
};
