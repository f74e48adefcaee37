/* A classic balancer's policies, and where they are set. */
#include "apis/aws/elb/elb.h"
#include "apis/aws/elb/parts.h"
#include "apis/aws/elb/policy_types.h"

#define BACK_ENDS "BackendServerDescriptions"

enum { POLICY_QUOTA = 100 };

/* Brings the description's summary in line with the policies. */
static void summarize(json_t *balancer)
{
    json_t *by_application = json_array(), *by_balancer = json_array(), *others = json_array(),
           *policy;
    const char *name;
    json_object_foreach (json_object_get(balancer, CLASSIC_POLICIES), name, policy) {
        const char *type = value_text(policy, "PolicyTypeName");
        const char *value =
            value_text(json_array_get(json_object_get(policy, "PolicyAttributeDescriptions"), 0),
                       "AttributeValue");
        int64_t period;
        if (text_is(type, APP_COOKIE_TYPE))
            json_array_append_new(by_application,
                                  json_pack("{ss ss}", "PolicyName", name, "CookieName", value));
        else if (text_is(type, LB_COOKIE_TYPE) && text_to_integer(value, &period))
            json_array_append_new(by_balancer, json_pack("{ss so*}", "PolicyName", name,
                                                         "CookieExpirationPeriod",
                                                         period > 0 ? json_integer(period) : NULL));
        else
            json_array_append_new(others, json_string(name));
    }
    json_object_set_new(classic_part(balancer, CLASSIC_DESCRIPTION), "Policies",
                        json_pack("{so so so}", "AppCookieStickinessPolicies", by_application,
                                  "LBCookieStickinessPolicies", by_balancer, "OtherPolicies",
                                  others));
}

void classic_copy_predefined_policy(json_t *balancer, const char *name)
{
    if (json_object_get(json_object_get(balancer, CLASSIC_POLICIES), name) != NULL)
        return;
    json_object_update_new(classic_part(balancer, CLASSIC_POLICIES), policies_predefined(name));
    summarize(balancer);
}

static bool check_new_name(struct call *call, json_t *balancer, const char *name)
{
    json_t *policies = json_object_get(balancer, CLASSIC_POLICIES);
    if (name[balancing_name_length(name)] != '\0')
        return aws_invalid(
            call, "Policy name '%s' can only contain alphanumeric characters or hyphens(-)", name);
    if (json_object_get(policies, name) != NULL)
        return aws_refuse(call, "DuplicatePolicyName",
                          "Policy %s already exists for LoadBalancer %s", name,
                          classic_name(balancer));
    if (text_after(name, "ELBSecurityPolicy-") != NULL || text_after(name, "ELBSample-") != NULL)
        return classic_conflict(call, "Policy names that start like '%s' are reserved", name);
    return balancing_check_quota(
        call, &(struct account_limit){.most = POLICY_QUOTA, .error = "TooManyPolicies"},
        json_object_size(policies) + 1);
}

/* Takes over `attributes`, which may be NULL. */
static void add_policy(struct call *call, const char *type, json_t *attributes)
{
    const char *name = value_text(call->params, "PolicyName");
    json_t *balancer = classic_edit(call);
    if (balancer != NULL && check_new_name(call, balancer, name)) {
        json_t *policies = classic_part(balancer, CLASSIC_POLICIES);
        json_object_set_new(policies, name, policy_read(call, name, type, attributes, policies));
        summarize(balancer);
    }
    classic_save(call, balancer);
    json_decref(attributes);
}

static void create_policy(struct call *call)
{
    add_policy(call, value_text(call->params, "PolicyTypeName"),
               json_incref(json_object_get(call->params, "PolicyAttributes")));
}

static json_t *one_attribute(const char *name, json_t *value)
{
    return json_pack("[{ss so}]", "AttributeName", name, "AttributeValue", value);
}

static void create_app_cookie_policy(struct call *call)
{
    add_policy(
        call, APP_COOKIE_TYPE,
        one_attribute("CookieName", json_incref(json_object_get(call->params, "CookieName"))));
}

static void create_lb_cookie_policy(struct call *call)
{
    json_t *period = json_sprintf("%lld", value_integer(call->params, "CookieExpirationPeriod"));
    add_policy(call, LB_COOKIE_TYPE, one_attribute("CookieExpirationPeriod", period));
}

/* `key` names the description's list of listeners or of back ends. */
static bool is_set_among(json_t *balancer, const char *key, const char *name)
{
    json_t *holders = json_object_get(json_object_get(balancer, CLASSIC_DESCRIPTION), key);
    for (size_t i = 0; i < json_array_size(holders); i++)
        if (value_has_text(json_object_get(json_array_get(holders, i), "PolicyNames"), name))
            return true;
    return false;
}

static void delete_policy(struct call *call)
{
    const char *name = value_text(call->params, "PolicyName");
    json_t *balancer = classic_edit(call);
    if (is_set_among(balancer, "ListenerDescriptions", name) ||
        is_set_among(balancer, BACK_ENDS, name))
        classic_conflict(call,
                         "Cannot delete policy %s of LoadBalancer %s while it is enabled for a "
                         "listener or an instance port",
                         name, classic_name(balancer));
    else if (json_object_del(classic_part(balancer, CLASSIC_POLICIES), name) == 0)
        summarize(balancer);
    classic_save(call, balancer);
}

static bool refuse_missing(struct call *call, const char *name)
{
    return aws_refuse(call, "PolicyNotFound", "There is no policy with name %s", name);
}

static bool suits(enum policy_use use, const char *protocol)
{
    if (protocol == NULL)
        return use == POLICY_FOR_BACK_END;
    return (use == POLICY_FOR_STICKINESS && classic_is_http(protocol)) ||
           (use == POLICY_FOR_NEGOTIATION && classic_is_secure(protocol));
}

/* Fills `names` with the call's policies, for a listener of that protocol or for NULL a back end.
 */
static bool choose_policies(struct call *call, json_t *balancer, const char *protocol,
                            json_t *names)
{
    bool used[POLICY_FOR_OTHER_POLICIES + 1] = {false};
    size_t index;
    json_t *given;
    json_array_foreach (json_object_get(call->params, "PolicyNames"), index, given) {
        const char *name = json_string_value(given);
        if (value_has_text(names, name))
            continue;
        classic_copy_predefined_policy(balancer, name);
        json_t *policy = json_object_get(json_object_get(balancer, CLASSIC_POLICIES), name);
        if (policy == NULL)
            return refuse_missing(call, name);
        enum policy_use use = policy_use(policy);
        if (!suits(use, protocol))
            return classic_conflict(call, "Policy %s of type %s cannot be set for %s%s", name,
                                    value_text(policy, "PolicyTypeName"),
                                    protocol != NULL ? "a listener with protocol "
                                                     : "an instance port",
                                    protocol != NULL ? protocol : "");
        if (used[use] && protocol != NULL)
            return classic_conflict(
                call, "A listener cannot have both %s and another policy for the same purpose",
                name);
        used[use] = true;
        json_array_append(names, given);
    }
    return true;
}

static void set_listener_policies(struct call *call)
{
    json_t *balancer = classic_edit(call);
    json_t *description = balancer != NULL ? classic_edit_listener(call, balancer) : NULL;
    if (description != NULL) {
        json_t *names = json_array();
        json_object_set_new(description, "PolicyNames", names);
        choose_policies(call, balancer, value_text_at(description, "Listener.Protocol"), names);
    }
    classic_save(call, balancer);
}

/* Only ports with policies are listed, in order. */
static void set_back_end_policies(struct call *call)
{
    json_t *balancer = classic_edit(call), *names = json_array();
    if (balancer != NULL && choose_policies(call, balancer, NULL, names)) {
        json_t *back_ends = classic_member(balancer, BACK_ENDS);
        json_int_t port = value_integer(call->params, "InstancePort");
        size_t index = 0;
        while (index < json_array_size(back_ends) &&
               value_integer(json_array_get(back_ends, index), "InstancePort") < port)
            index++;
        if (value_integer(json_array_get(back_ends, index), "InstancePort") == port)
            json_array_remove(back_ends, index);
        if (json_array_size(names) > 0)
            json_array_insert_new(back_ends, index,
                                  json_pack("{sI sO}", "InstancePort", port, "PolicyNames", names));
    }
    classic_save(call, balancer);
    json_decref(names);
}

static void reply_policies(struct call *call, json_t *policies)
{
    json_t *names = json_object_get(call->params, "PolicyNames"), *item;
    size_t index;
    json_array_foreach (names, index, item)
        if (json_object_get(policies, json_string_value(item)) == NULL &&
            !refuse_missing(call, json_string_value(item)))
            return;
    json_t *descriptions = json_array();
    const char *name;
    json_object_foreach (policies, name, item)
        if (json_array_size(names) == 0 || value_has_text(names, name))
            json_array_append(descriptions, item);
    aws_reply_with(call, "PolicyDescriptions", descriptions);
}

static void describe_policies(struct call *call)
{
    json_t *policies = value_text(call->params, "LoadBalancerName") != NULL
                           ? json_incref(json_object_get(classic_read(call), CLASSIC_POLICIES))
                           : policies_predefined(NULL);
    if (policies != NULL)
        reply_policies(call, policies);
    json_decref(policies);
}

#define POLICY_FIELD "PolicyName", .required = true, .min = 1, .max = 255
#define POLICIES_FIELD "PolicyNames", .list = MAX_POLICY_NAMES

static const struct field attribute_fields[] = {
    {"AttributeName", .required = true},
    {"AttributeValue", .required = true, .max = 8192},
    {0},
};

static const struct field create_input[] = {
    {CLASSIC_NAME_FIELD},
    {POLICY_FIELD},
    {"PolicyTypeName", .required = true},
    {"PolicyAttributes", FIELD_STRUCTURE, .list = 200, .members = attribute_fields},
    {0},
};

static const struct field app_cookie_input[] = {
    {CLASSIC_NAME_FIELD}, {POLICY_FIELD}, {"CookieName", .required = true}, {0}};
static const struct field lb_cookie_input[] = {
    {CLASSIC_NAME_FIELD},
    {POLICY_FIELD},
    {"CookieExpirationPeriod", FIELD_INTEGER, .max = INT64_MAX},
    {0}};
static const struct field delete_input[] = {{CLASSIC_NAME_FIELD}, {POLICY_FIELD}, {0}};
static const struct field describe_input[] = {
    {"LoadBalancerName", .kind = &classic_kind}, {POLICIES_FIELD}, {0}};
static const struct field listener_input[] = {{CLASSIC_NAME_FIELD},
                                              {"LoadBalancerPort", CLASSIC_PORT},
                                              {POLICIES_FIELD, .required = true},
                                              {0}};
static const struct field back_end_input[] = {
    {CLASSIC_NAME_FIELD}, {"InstancePort", CLASSIC_PORT}, {POLICIES_FIELD, .required = true}, {0}};

#define CREATES(input, handler)                                                                    \
    EFFECT_UPDATE, &classic_kind, input, handler, .duplicate = "DuplicatePolicyName"

const struct aws_operation classic_policy_operations[] = {
    {"CreateLoadBalancerPolicy", CREATES(create_input, create_policy)},
    {"CreateAppCookieStickinessPolicy", CREATES(app_cookie_input, create_app_cookie_policy)},
    {"CreateLBCookieStickinessPolicy", CREATES(lb_cookie_input, create_lb_cookie_policy)},
    {"DeleteLoadBalancerPolicy", EFFECT_UPDATE, &classic_kind, delete_input, delete_policy},
    {"DescribeLoadBalancerPolicies", EFFECT_READ, &classic_kind, describe_input, describe_policies},
    {"SetLoadBalancerPoliciesOfListener", EFFECT_UPDATE, &classic_kind, listener_input,
     set_listener_policies},
    {"SetLoadBalancerPoliciesForBackendServer", EFFECT_UPDATE, &classic_kind, back_end_input,
     set_back_end_policies},
    {0},
};
