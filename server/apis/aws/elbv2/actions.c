#include "apis/aws/elbv2/actions.h"

#include "apis/aws/elbv2/children.h"
#include "apis/aws/form.h"

enum {
    MOST_ACTIONS = 5,
    MOST_GROUPS_AN_ACTION = 5,
    SESSION_SECONDS = 7 * 24 * 60 * 60,
};

/* The member that configures each type of action, and its defaults as names and values in turn. */
static const struct action_type {
    const char *name, *config;
    bool routes; /* it ends a request's way, so it comes last */
    bool has_session;
    const char *const *defaults;
} types[] = {
    {"forward", "ForwardConfig", .routes = true},
    {"redirect", "RedirectConfig", .routes = true,
     .defaults = WORDS("Protocol", "#{protocol}", "Port", "#{port}", "Host", "#{host}", "Path",
                       "/#{path}", "Query", "#{query}")},
    {"fixed-response", "FixedResponseConfig", .routes = true},
    {"authenticate-oidc", "AuthenticateOidcConfig", .has_session = true},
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

struct listening {
    struct call *call;
    const char *balancer_arn, *protocol;
};

static bool is_compatible(const char *listener, const char *group)
{
    for (size_t i = 0; i < COUNT(compatible); i++)
        if (text_is(compatible[i].listener, listener))
            return text_is_among(group, compatible[i].groups);
    return false;
}

static bool check_group(const struct listening *listening, const char *arn)
{
    struct call *call = listening->call;
    struct resource group;
    if (!resource_open(call, arn, &group))
        return false;
    if (!is_compatible(listening->protocol, value_text_or(group.description, "Protocol", "")))
        return aws_refuse(call, "IncompatibleProtocols",
                          "The listener and the following target groups have incompatible "
                          "protocols: %s",
                          arn);
    json_t *user = children_first(call, NULL, REFERENCES, group.address.name);
    return user == NULL || text_is(json_string_value(user), listening->balancer_arn) ||
           aws_refuse(call, "TargetGroupAssociationLimit",
                      "The following target groups cannot be associated with more than one load "
                      "balancer: %s",
                      arn);
}

/* A forward action can name its group in two ways. AWS reports both wherever it can. */
static bool accept_forward(const struct listening *listening, json_t *action)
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
        return aws_invalid(listening->call, "A target group ARN must be specified");
    if (arn != NULL && !json_equal(arn, only))
        return aws_invalid(listening->call, "You cannot specify different target groups in "
                                            "'TargetGroupArn' and 'ForwardConfig'");
    if (only != NULL)
        json_object_set(action, "TargetGroupArn", only);

    bool weighs = text_after(listening->protocol, "HTTP") != NULL || only == NULL;
    size_t index;
    json_array_foreach (tuples, index, tuple) {
        if (!check_group(listening, value_text(tuple, "TargetGroupArn")))
            return false;
        if (weighs)
            member_default(tuple, "Weight", json_integer(1));
    }
    if (weighs)
        member_default(value_ensure(config, "TargetGroupStickinessConfig", json_object), "Enabled",
                       json_false());
    return true;
}

static void set_defaults(json_t *config, const char *const *defaults)
{
    for (; defaults != NULL && *defaults != NULL; defaults += 2)
        member_default(config, defaults[0], json_string(defaults[1]));
}

static bool accept_action(const struct listening *listening, const struct action_type *type,
                          json_t *action)
{
    struct call *call = listening->call;
    if (type == &types[0])
        return accept_forward(listening, action);
    if (text_after(listening->protocol, "HTTP") == NULL)
        return aws_refuse(call, "InvalidLoadBalancerAction",
                          "The action type '%s' is supported only by application load balancers",
                          type->name);
    if (!type->routes && !text_is(listening->protocol, "HTTPS"))
        return aws_refuse(call, "InvalidLoadBalancerAction",
                          "Actions of type '%s' are supported only on HTTPS listeners", type->name);
    json_t *config = json_object_get(action, type->config);
    if (config == NULL)
        return aws_invalid(call, "'%s' must be specified for actions of type '%s'", type->config,
                           type->name);
    json_object_del(action, "TargetGroupArn");
    json_object_del(config, "ClientSecret");
    json_object_del(config, "UseExistingClientSecret");
    set_defaults(config, type->defaults);
    if (type->has_session) {
        set_defaults(config, session_defaults);
        member_default(config, "SessionTimeout", json_integer(SESSION_SECONDS));
    }
    return true;
}

/* Drops the settings of other types, which are not checked and may hold a secret. */
static const struct action_type *narrow_to_type(json_t *action)
{
    const struct action_type *own = types;
    for (const struct action_type *type = types; type < types + COUNT(types); type++) {
        if (text_is(type->name, value_text(action, "Type")))
            own = type;
        else
            json_object_del(action, type->config);
    }
    return own;
}

static bool accept_all(const struct listening *listening, json_t *actions)
{
    size_t index, routing = 0;
    json_int_t routing_order = 0, last_other_order = -1;
    json_t *action;
    json_array_foreach (actions, index, action) {
        const struct action_type *type = narrow_to_type(action);
        if (!accept_action(listening, type, action))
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
           aws_refuse(listening->call, "InvalidLoadBalancerAction",
                      "There must be exactly one action of type 'forward', 'redirect' or "
                      "'fixed-response', and it must come last");
}

json_t *actions_of(json_t *description)
{
    json_t *actions = json_object_get(description, "Actions");
    return actions != NULL ? actions : json_object_get(description, "DefaultActions");
}

static json_t *accept_copy(struct call *call, json_t *actions, json_t *listener)
{
    json_t *accepted = json_deep_copy(actions);
    if (accept_all(&(struct listening){call, value_text(listener, "LoadBalancerArn"),
                                       value_text_or(listener, "Protocol", "")},
                   accepted))
        return accepted;
    json_decref(accepted);
    return NULL;
}

json_t *actions_accept(struct call *call, json_t *actions, json_t *listener)
{
    if (json_array_size(actions) <= MOST_ACTIONS)
        return accept_copy(call, actions, listener);
    aws_refuse_plainly(call, "TooManyActions");
    return NULL;
}

bool actions_suit(struct call *call, json_t *actions, json_t *listener)
{
    json_t *accepted = accept_copy(call, actions, listener);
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
            struct address address;
            arn_parse(aws_detail(call)->region, arn, &address);
            map_slot(groups, address.name)->value = (void *)arn;
        }
    }
}

static bool is_fixed_status(const char *text)
{
    return strlen(text) == 3 && strspn(text, "0123456789") == 3 && strchr("245", *text) != NULL;
}

static const struct pattern fixed_status = {"^(2|4|5)\\d\\d$", is_fixed_status};

static const struct field tuple_fields[] = {
    GROUP_FIELD, {"Weight", FIELD_INTEGER, .max = 999}, {0}};

static const struct field stickiness_fields[] = {
    {"Enabled", FIELD_BOOLEAN},
    {"DurationSeconds", FIELD_INTEGER, .max = SESSION_SECONDS},
    {0},
};

static const struct field forward_fields[] = {
    {"TargetGroups", FIELD_STRUCTURE, .list = MOST_GROUPS_AN_ACTION, .members = tuple_fields},
    {"TargetGroupStickinessConfig", FIELD_STRUCTURE, .members = stickiness_fields},
    {0},
};

static const struct field redirect_fields[] = {
    {"StatusCode", .required = true, .choices = WORDS("HTTP_301", "HTTP_302")},
    {"Protocol", .choices = WORDS("HTTP", "HTTPS", "#{protocol}")},
    {"Port"},
    {"Host", .min = 1, .max = 128},
    {"Path", .min = 1, .max = 128},
    {"Query", .max = 128},
    {0},
};

static const struct field fixed_response_fields[] = {
    {"StatusCode", .required = true, .pattern = &fixed_status},
    {"ContentType", .max = 32},
    {"MessageBody", .max = 1024},
    {0},
};

static const struct field entry_fields[] = {{"key", .required = true}, {"value"}, {0}};

static const struct field extra_parameter_fields[] = {
    {FORM_MAP_ENTRIES, FIELD_STRUCTURE, .list = 10, .members = entry_fields},
    {0},
};

#define SESSION_FIELDS                                                                             \
    {"SessionCookieName"}, {"Scope"}, {"SessionTimeout", FIELD_INTEGER, .max = INT32_MAX},         \
        {"OnUnauthenticatedRequest", .choices = WORDS("deny", "allow", "authenticate")},           \
    {                                                                                              \
        "AuthenticationRequestExtraParams", FIELD_STRUCTURE, .members = extra_parameter_fields     \
    }

static const struct field oidc_fields[] = {
    {"Issuer", .required = true},
    {"AuthorizationEndpoint", .required = true},
    {"TokenEndpoint", .required = true},
    {"UserInfoEndpoint", .required = true},
    {"ClientId", .required = true},
    {"ClientSecret"},
    {"UseExistingClientSecret", FIELD_BOOLEAN},
    SESSION_FIELDS,
    {0},
};

static const struct field cognito_fields[] = {
    {"UserPoolArn", .required = true},
    {"UserPoolClientId", .required = true},
    {"UserPoolDomain", .required = true},
    SESSION_FIELDS,
    {0},
};

static const struct field claim_fields[] = {
    {"Name", .required = true},
    {"Format", .required = true,
     .choices = WORDS("single-string", "string-array", "space-separated-values")},
    {"Values", .required = true, .list = 10},
    {0},
};

static const struct field jwt_fields[] = {
    {"JwksEndpoint", .required = true},
    {"Issuer", .required = true},
    {"AdditionalClaims", FIELD_STRUCTURE, .list = 10, .members = claim_fields},
    {0},
};

const struct field action_fields[] = {
    {"Type", .required = true,
     .choices = WORDS("forward", "redirect", "fixed-response", "authenticate-oidc",
                      "authenticate-cognito", "jwt-validation")},
    {"Order", FIELD_INTEGER, .min = 1, .max = 50000},
    {"TargetGroupArn", FIELD_ARN, .kind = &group_kind},
    {"ForwardConfig", FIELD_STRUCTURE, .members = forward_fields},
    {"RedirectConfig", FIELD_STRUCTURE, .members = redirect_fields},
    {"FixedResponseConfig", FIELD_STRUCTURE, .members = fixed_response_fields},
    {"AuthenticateOidcConfig", FIELD_STRUCTURE, .members = oidc_fields},
    {"AuthenticateCognitoConfig", FIELD_STRUCTURE, .members = cognito_fields},
    {"JwtValidationConfig", FIELD_STRUCTURE, .members = jwt_fields},
    {0},
};
