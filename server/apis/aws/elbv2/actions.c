#include "apis/aws/elbv2/actions.h"

#include "apis/aws/ec2/entity.h"
#include "apis/aws/elbv2/children.h"

enum { MAX_ACTIONS = 5 };

struct action_context {
    struct call *call;
    const char *balancer_arn, *protocol;
    json_int_t port;
    bool fresh; /* the actions come from the call, not from the store */
};

static bool check_redirect(const struct action_context *context, json_t *config)
{
    const char *protocol = value_text(config, "Protocol"), *port = value_text(config, "Port");
    int64_t number = context->port;
    if (!text_is(port, "#{port}") &&
        (!text_to_integer(port, &number) || number < 1 || number > UINT16_MAX))
        return aws_invalid(context->call, "The redirect port '%s' is not valid", port);
    if (*value_text(config, "Path") != '/')
        return aws_invalid(context->call, "The redirect path must begin with a '/' character");
    if (text_is(protocol, "HTTP") && text_is(context->protocol, "HTTPS"))
        return aws_refuse(context->call, "InvalidLoadBalancerAction",
                          "You cannot redirect HTTPS to HTTP");
    bool loops = (text_is(protocol, "#{protocol}") || text_is(protocol, context->protocol)) &&
                 number == context->port && text_is(value_text(config, "Host"), "#{host}") &&
                 text_is(value_text(config, "Path"), "/#{path}");
    return !loops ||
           aws_refuse(context->call, "InvalidLoadBalancerAction",
                      "The redirect configuration is not valid because it creates a loop");
}

static bool check_content_type(const struct action_context *context, json_t *config)
{
    const char *type = value_text_or(config, "ContentType", "");
    return text_is_among(type, WORDS("", "text/plain", "text/css", "text/html",
                                     "application/javascript", "application/json")) ||
           aws_invalid(context->call,
                       "The content type '%s' must be one of 'text/plain, text/css, "
                       "text/html, application/javascript, application/json'",
                       type);
}

static bool check_secret(const struct action_context *context, json_t *config)
{
    bool reuses =
        value_is_true(config, "UseExistingClientSecret") && context->call->effect != EFFECT_CREATE;
    return !context->fresh || reuses != (*value_text_or(config, "ClientSecret", "") != '\0') ||
           aws_refuse(context->call, "InvalidLoadBalancerAction",
                      "You must either specify a client secret, or keep the existing one with "
                      "'UseExistingClientSecret'");
}

/* The member that configures each type of action, and its defaults as names and values in turn. */
static const struct elbv2_action_type {
    const char *name, *config;
    bool routes; /* it ends a request's way, so it comes last */
    bool has_session;
    const char *const *defaults;
    bool (*check)(const struct action_context *context, json_t *config);
} types[] = {
    {"forward", "ForwardConfig", .routes = true},
    {"redirect", "RedirectConfig", .routes = true, .check = check_redirect,
     .defaults = WORDS("Protocol", "#{protocol}", "Port", "#{port}", "Host", "#{host}", "Path",
                       "/#{path}", "Query", "#{query}")},
    {"fixed-response", "FixedResponseConfig", .routes = true, .check = check_content_type},
    {"authenticate-oidc", "AuthenticateOidcConfig", .has_session = true, .check = check_secret},
    {"authenticate-cognito", "AuthenticateCognitoConfig", .has_session = true},
    {"jwt-validation", "JwtValidationConfig"},
};

static const char *const *const session_defaults =
    WORDS("SessionCookieName", "AWSELBAuthSessionCookie", "Scope", "openid",
          "OnUnauthenticatedRequest", "authenticate");

/* The protocols of the groups that a listener can forward to. "" is a gateway's listener on the
 * left, and a Lambda function's group on the right. */
static const struct {
    const char *listener;
    const char *const *groups;
} compatible[] = {
    {"HTTP", WORDS("HTTP", "HTTPS", "")},
    {"HTTPS", WORDS("HTTP", "HTTPS", "")},
    {"TCP", WORDS("TCP", "TCP_UDP", "TCP_QUIC")},
    {"TLS", WORDS("TCP", "TLS")},
    {"UDP", WORDS("UDP", "TCP_UDP")},
    {"TCP_UDP", WORDS("TCP_UDP")},
    {"QUIC", WORDS("QUIC", "TCP_QUIC")},
    {"TCP_QUIC", WORDS("TCP_QUIC")},
    {"", WORDS("GENEVE")},
};

static bool is_compatible(const char *listener, const char *group)
{
    for (size_t i = 0; i < COUNT(compatible); i++)
        if (text_is(compatible[i].listener, listener))
            return text_is_among(group, compatible[i].groups);
    return false;
}

/* Of a network that is assumed to exist, nothing can be said. */
static bool is_in_other_vpc(const struct action_context *context,
                            const struct elbv2_resource *group)
{
    struct elbv2_resource balancer;
    elbv2_by_arn(context->call, NULL, context->balancer_arn, &balancer);
    const char *own = value_text_or(group->description, "VpcId", "");
    const char *other = value_text(balancer.description, "VpcId");
    return ec2_id_is_own(own) && ec2_id_is_own(other) && !text_is(own, other);
}

static bool check_group(const struct action_context *context, const char *arn)
{
    struct call *call = context->call;
    struct elbv2_resource group;
    if (!elbv2_open(call, arn, &group))
        return false;
    bool leads_to_balancer = text_is(value_text(group.description, "TargetType"), "alb");
    if (!is_compatible(context->protocol, value_text_or(group.description, "Protocol", "")) ||
        (leads_to_balancer && !text_is(context->protocol, "TCP")))
        return aws_refuse(call, "IncompatibleProtocols",
                          "The listener and the following target groups have incompatible "
                          "protocols: %s",
                          arn);
    if (is_in_other_vpc(context, &group))
        return aws_refuse(call, "InvalidConfigurationRequest",
                          "The following target groups are in a different VPC than load balancer "
                          "'%s': %s",
                          context->balancer_arn, arn);
    const char *version = value_text_or(group.description, "ProtocolVersion", "HTTP1");
    if (!text_is(version, "HTTP1") && !text_is(context->protocol, "HTTPS"))
        return aws_refuse(call, "InvalidLoadBalancerAction",
                          "Listener protocol '%s' is not supported with a target group with the "
                          "protocol-version '%s'",
                          context->protocol, version);
    json_t *user = children_first(call, NULL, REFERENCES, group.address.name);
    return user == NULL || text_is(json_string_value(user), context->balancer_arn) ||
           aws_refuse(call, "TargetGroupAssociationLimit",
                      "The following target groups cannot be associated with more than one load "
                      "balancer: %s",
                      arn);
}

/* A forward action can name its group in two ways. AWS reports both wherever it can. */
static bool accept_forward(const struct action_context *context, json_t *action)
{
    json_t *arn = json_object_get(action, "TargetGroupArn"), *tuple;
    json_t *config = value_ensure(action, "ForwardConfig", json_object);
    json_t *tuples = value_ensure(config, "TargetGroups", json_array);
    if (arn != NULL && json_array_size(tuples) == 0)
        json_array_append_new(tuples, json_pack("{sO}", "TargetGroupArn", arn));
    json_t *only = json_array_size(tuples) == 1
                       ? json_object_get(json_array_get(tuples, 0), "TargetGroupArn")
                       : NULL;
    if (json_array_size(tuples) == 0)
        return aws_invalid(context->call, "A target group ARN must be specified");
    if (arn != NULL && !json_equal(arn, only))
        return aws_invalid(context->call, "You cannot specify different target groups in "
                                          "'TargetGroupArn' and 'ForwardConfig'");
    if (only != NULL)
        json_object_set(action, "TargetGroupArn", only);

    bool weighs = text_after(context->protocol, "HTTP") != NULL || only == NULL;
    size_t index;
    json_array_foreach (tuples, index, tuple) {
        if (!check_group(context, value_text(tuple, "TargetGroupArn")))
            return false;
        for (size_t i = 0; i < index; i++)
            if (json_equal(json_object_get(tuple, "TargetGroupArn"),
                           json_object_get(json_array_get(tuples, i), "TargetGroupArn")))
                return aws_invalid(context->call, "A target group is listed more than once");
        if (weighs)
            elbv2_set_default(tuple, "Weight", json_integer(1));
    }
    if (weighs)
        elbv2_set_default(value_ensure(config, "TargetGroupStickinessConfig", json_object),
                          "Enabled", json_false());
    json_t *stickiness = json_object_get(config, "TargetGroupStickinessConfig");
    return !value_is_true(stickiness, "Enabled") ||
           value_integer(stickiness, "DurationSeconds") > 0 ||
           text_after(context->protocol, "HTTP") == NULL ||
           aws_invalid(context->call, "Target group stickiness needs a duration");
}

static void set_defaults(json_t *config, const char *const *defaults)
{
    for (; defaults != NULL && *defaults != NULL; defaults += 2)
        elbv2_set_default(config, defaults[0], json_string(defaults[1]));
}

static bool accept_action(const struct action_context *context,
                          const struct elbv2_action_type *type, json_t *action)
{
    struct call *call = context->call;
    if (type == &types[0])
        return accept_forward(context, action);
    if (text_after(context->protocol, "HTTP") == NULL)
        return aws_refuse(call, "InvalidLoadBalancerAction",
                          "The action type '%s' is supported only by application load balancers",
                          type->name);
    if (!type->routes && !text_is(context->protocol, "HTTPS"))
        return aws_refuse(call, "InvalidLoadBalancerAction",
                          "Actions of type '%s' are supported only on HTTPS listeners", type->name);
    json_t *config = json_object_get(action, type->config);
    if (config == NULL)
        return aws_invalid(call, "'%s' must be specified for actions of type '%s'", type->config,
                           type->name);
    json_object_del(action, "TargetGroupArn");
    set_defaults(config, type->defaults);
    if (type->check != NULL && !type->check(context, config))
        return false;
    json_object_del(config, "ClientSecret");
    json_object_del(config, "UseExistingClientSecret");
    if (type->has_session) {
        set_defaults(config, session_defaults);
        elbv2_set_default(config, "SessionTimeout", json_integer(WEEK_SECONDS));
    }
    return true;
}

/* Drops the settings of other types, which are not checked and may hold a secret. */
static const struct elbv2_action_type *narrow_to_type(json_t *action)
{
    const struct elbv2_action_type *own = types;
    for (const struct elbv2_action_type *type = types; type < types + COUNT(types); type++) {
        if (text_is(type->name, value_text(action, "Type")))
            own = type;
        else
            json_object_del(action, type->config);
    }
    return own;
}

static bool accept_all(const struct action_context *context, json_t *actions)
{
    size_t index, routing = 0;
    json_int_t routing_order = 0, last_other_order = -1;
    json_t *action;
    json_array_foreach (actions, index, action) {
        const struct elbv2_action_type *type = narrow_to_type(action);
        if (!accept_action(context, type, action))
            return false;
        json_int_t order = value_integer(action, "Order");
        order = order > 0 ? order : (json_int_t)index + 1;
        routing += type->routes;
        if (type->routes)
            routing_order = order;
        else if (order > last_other_order)
            last_other_order = order;
    }
    return (routing == 1 && routing_order > last_other_order) ||
           aws_refuse(context->call, "InvalidLoadBalancerAction",
                      "There must be exactly one action of type 'forward', 'redirect' or "
                      "'fixed-response', and it must come last");
}

json_t *actions_of(json_t *description)
{
    json_t *actions = json_object_get(description, "Actions");
    return actions != NULL ? actions : json_object_get(description, "DefaultActions");
}

static json_t *accept_copy(struct call *call, json_t *actions, json_t *listener, bool fresh)
{
    json_t *accepted = json_deep_copy(actions);
    if (accept_all(&(struct action_context){call, value_text(listener, "LoadBalancerArn"),
                                            value_text_or(listener, "Protocol", ""),
                                            value_integer(listener, "Port"), fresh},
                   accepted))
        return accepted;
    json_decref(accepted);
    return NULL;
}

json_t *actions_accept(struct call *call, json_t *actions, json_t *listener)
{
    if (json_array_size(actions) <= MAX_ACTIONS)
        return accept_copy(call, actions, listener, true);
    aws_refuse_plainly(call, "TooManyActions");
    return NULL;
}

bool actions_check(struct call *call, json_t *actions, json_t *listener)
{
    json_t *accepted = accept_copy(call, actions, listener, false);
    json_decref(accepted);
    return accepted != NULL;
}

void actions_collect_groups(const struct call *call, json_t *actions, struct map *groups)
{
    size_t action_index, index;
    json_t *action, *tuple;
    json_array_foreach (actions, action_index, action) {
        json_array_foreach (value_at(action, "ForwardConfig.TargetGroups"), index, tuple) {
            const char *arn = value_text(tuple, "TargetGroupArn");
            struct elbv2_address address;
            arn_parse(aws_detail(call)->region, arn, &address);
            map_slot(groups, address.name)->value = (void *)arn;
        }
    }
}
