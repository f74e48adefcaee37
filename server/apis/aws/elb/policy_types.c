#include "apis/aws/elb/policy_types.h"

#include <strings.h>

#include "apis/aws/elb/elb.h"

#define NEGOTIATION_TYPE "SSLNegotiationPolicyType"
#define PUBLIC_KEY_TYPE "PublicKeyPolicyType"
#define REFERENCE "Reference-Security-Policy"

/* Each type has one attribute; the one for negotiation also has a switch for each of `options`. */
static const struct policy_type {
    const char *name;
    enum policy_use use;
    const char *attribute, *attribute_type, *cardinality, *description;
} types[] = {
    {APP_COOKIE_TYPE, POLICY_FOR_STICKINESS, "CookieName", "String", "ONE",
     "Sticky sessions that last as long as a cookie of the application. For HTTP and HTTPS "
     "listeners."},
    {"BackendServerAuthenticationPolicyType", POLICY_FOR_BACK_END, "PublicKeyPolicyName",
     "PolicyName", "ONE_OR_MORE",
     "The public key policies that instances must match. For instance ports that use HTTPS or "
     "SSL."},
    {LB_COOKIE_TYPE, POLICY_FOR_STICKINESS, "CookieExpirationPeriod", "Long", "ZERO_OR_ONE",
     "Sticky sessions that last for a period, or for the browser's session. For HTTP and HTTPS "
     "listeners."},
    {"ProxyProtocolPolicyType", POLICY_FOR_BACK_END, "ProxyProtocol", "Boolean", "ONE",
     "Whether instances are told the client's address in a PROXY header. For instance ports."},
    {PUBLIC_KEY_TYPE, POLICY_FOR_OTHER_POLICIES, "PublicKey", "String", "ONE",
     "A public key to accept from instances. For a back-end server authentication policy."},
    {NEGOTIATION_TYPE, POLICY_FOR_NEGOTIATION, REFERENCE, "String", "ZERO_OR_ONE",
     "The protocols and ciphers to accept. For HTTPS and SSL listeners."},
};

/* A predefined policy has an option on if their masks meet. */
enum {
    TLS_1_0 = 1 << 0,
    TLS_1_1 = 1 << 1,
    TLS_1_2 = 1 << 2,
    TRIPLE_DES = 1 << 3,
    DIFFIE_HELLMAN = 1 << 4,
    SSL_3 = 1 << 5,
    RC4 = 1 << 6,
};

static const struct masked_name {
    const char *name;
    unsigned mask;
} options[] = {
    {"Protocol-SSLv3", SSL_3},
    {"Protocol-TLSv1", TLS_1_0},
    {"Protocol-TLSv1.1", TLS_1_1},
    {"Protocol-TLSv1.2", TLS_1_2},
    {"Server-Defined-Cipher-Order", TLS_1_2},
    {"ECDHE-ECDSA-AES128-GCM-SHA256", TLS_1_2},
    {"ECDHE-RSA-AES128-GCM-SHA256", TLS_1_2},
    {"ECDHE-ECDSA-AES128-SHA256", TLS_1_2},
    {"ECDHE-RSA-AES128-SHA256", TLS_1_2},
    {"ECDHE-ECDSA-AES128-SHA", TLS_1_1},
    {"ECDHE-RSA-AES128-SHA", TLS_1_1},
    {"DHE-RSA-AES128-SHA", DIFFIE_HELLMAN},
    {"ECDHE-ECDSA-AES256-GCM-SHA384", TLS_1_2},
    {"ECDHE-RSA-AES256-GCM-SHA384", TLS_1_2},
    {"ECDHE-ECDSA-AES256-SHA384", TLS_1_2},
    {"ECDHE-RSA-AES256-SHA384", TLS_1_2},
    {"ECDHE-RSA-AES256-SHA", TLS_1_1},
    {"ECDHE-ECDSA-AES256-SHA", TLS_1_1},
    {"AES128-GCM-SHA256", TLS_1_2},
    {"AES128-SHA256", TLS_1_2},
    {"AES128-SHA", TLS_1_0 | TLS_1_1},
    {"AES256-GCM-SHA384", TLS_1_2},
    {"AES256-SHA256", TLS_1_2},
    {"AES256-SHA", TLS_1_0 | TLS_1_1},
    {"DHE-DSS-AES128-SHA", DIFFIE_HELLMAN},
    {"DES-CBC3-SHA", TRIPLE_DES},
    {"RC4-SHA", RC4},
};

enum {
    ALL_TLS = TLS_1_0 | TLS_1_1 | TLS_1_2,
    BEFORE_2014 = SSL_3 | TLS_1_0 | TRIPLE_DES | DIFFIE_HELLMAN | RC4,
};

static const struct masked_name predefined[] = {
    {DEFAULT_SECURITY_POLICY, ALL_TLS},
    {"ELBSecurityPolicy-TLS-1-2-2017-01", TLS_1_2},
    {"ELBSecurityPolicy-TLS-1-1-2017-01", TLS_1_1 | TLS_1_2},
    {"ELBSecurityPolicy-2015-05", ALL_TLS | TRIPLE_DES},
    {"ELBSecurityPolicy-2015-03", ALL_TLS | TRIPLE_DES | DIFFIE_HELLMAN},
    {"ELBSecurityPolicy-2015-02", ALL_TLS | DIFFIE_HELLMAN},
    {"ELBSecurityPolicy-2014-10", ALL_TLS | DIFFIE_HELLMAN | RC4},
    {"ELBSecurityPolicy-2014-01", ALL_TLS | SSL_3 | DIFFIE_HELLMAN | RC4},
    {"ELBSecurityPolicy-2011-08", BEFORE_2014},
    {"ELBSample-ELBDefaultNegotiationPolicy", ALL_TLS},
    {"ELBSample-OpenSSLDefaultNegotiationPolicy", BEFORE_2014},
};

static json_t *description_of(const char *name, const char *type, json_t *attributes)
{
    return json_pack("{ss ss so}", "PolicyName", name, "PolicyTypeName", type,
                     "PolicyAttributeDescriptions", attributes);
}

static json_t *attribute_of(const char *name, const char *value)
{
    return json_pack("{ss ss}", "AttributeName", name, "AttributeValue", value);
}

json_t *policies_predefined(const char *name)
{
    json_t *policies = json_object();
    for (const struct masked_name *policy = predefined; policy < predefined + COUNT(predefined);
         policy++) {
        if (name != NULL && !text_is(name, policy->name))
            continue;
        json_t *attributes = json_array();
        for (size_t i = 0; i < COUNT(options); i++)
            json_array_append_new(
                attributes,
                attribute_of(options[i].name, options[i].mask & policy->mask ? "true" : "false"));
        json_object_set_new(policies, policy->name,
                            description_of(policy->name, NEGOTIATION_TYPE, attributes));
    }
    return policies;
}

static const struct policy_type *find_type(const char *name)
{
    for (size_t i = 0; i < COUNT(types); i++)
        if (text_is(types[i].name, name))
            return &types[i];
    return NULL;
}

static bool refuse_type(struct call *call, const char *name)
{
    return aws_refuse(call, "PolicyTypeNotFound", "There is no policy type named '%s'", name);
}

enum policy_use policy_use(json_t *policy)
{
    return find_type(value_text(policy, "PolicyTypeName"))->use;
}

/* AWS knows many more ciphers than are worth listing, so any name like a cipher's will do. */
static bool is_option(const char *name)
{
    for (size_t i = 0; i < COUNT(options); i++)
        if (text_is(options[i].name, name))
            return true;
    return strchr(name, '-') != NULL &&
           name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-")] == '\0';
}

static bool fits(const struct policy_type *type, const char *name, const char *value,
                 json_t *others)
{
    int64_t number;
    if (!text_is(name, type->attribute) || text_is(type->attribute_type, "Boolean"))
        return strcasecmp(value, "true") == 0 || strcasecmp(value, "false") == 0;
    if (text_is(type->attribute_type, "Long"))
        return text_to_integer(value, &number) && number >= 0;
    if (text_is(type->attribute_type, "PolicyName"))
        return text_is(value_text(json_object_get(others, value), "PolicyTypeName"),
                       PUBLIC_KEY_TYPE);
    if (!text_is(name, REFERENCE))
        return *value != '\0';
    for (size_t i = 0; i < COUNT(predefined); i++)
        if (text_is(predefined[i].name, value))
            return true;
    return false;
}

static bool check_attributes(struct call *call, const struct policy_type *type, json_t *attributes,
                             json_t *others)
{
    size_t index, count = 0;
    json_t *attribute;
    json_array_foreach (attributes, index, attribute) {
        const char *name = value_text(attribute, "AttributeName"),
                   *value = value_text(attribute, "AttributeValue");
        count += text_is(name, type->attribute);
        if (!text_is(name, type->attribute) &&
            !(type->use == POLICY_FOR_NEGOTIATION && is_option(name)))
            return classic_conflict(call, "%s has no attribute '%s'", type->name, name);
        if (!fits(type, name, value, others))
            return classic_conflict(call, "'%s' is not a valid value for the attribute %s", value,
                                    name);
    }
    if (count == 0 && text_after(type->cardinality, "ONE") != NULL)
        return classic_conflict(call, "%s needs the attribute %s", type->name, type->attribute);
    return count <= 1 || text_ends_with(type->cardinality, "MORE") ||
           classic_conflict(call, "The attribute %s is given more than once", type->attribute);
}

json_t *policy_read(struct call *call, const char *name, const char *type_name, json_t *attributes,
                    json_t *others)
{
    const struct policy_type *type = find_type(type_name);
    if (type == NULL ? !refuse_type(call, type_name)
                     : !check_attributes(call, type, attributes, others))
        return NULL;
    json_t *described = json_array();
    json_array_extend(described, attributes);
    if (text_is(type_name, LB_COOKIE_TYPE) && json_array_size(described) == 0)
        json_array_append_new(described, attribute_of("CookieExpirationPeriod", "0"));
    return description_of(name, type_name, described);
}

static json_t *attribute_type_of(const char *name, const char *type, const char *cardinality)
{
    return json_pack("{ss ss ss}", "AttributeName", name, "AttributeType", type, "Cardinality",
                     cardinality);
}

static json_t *describe_type(const struct policy_type *type)
{
    json_t *attributes = json_pack(
        "[o]", attribute_type_of(type->attribute, type->attribute_type, type->cardinality));
    for (size_t i = 0; type->use == POLICY_FOR_NEGOTIATION && i < COUNT(options); i++)
        json_array_append_new(attributes,
                              attribute_type_of(options[i].name, "Boolean", "ZERO_OR_ONE"));
    return json_pack("{ss ss so}", "PolicyTypeName", type->name, "Description", type->description,
                     "PolicyAttributeTypeDescriptions", attributes);
}

static void describe_policy_types(struct call *call)
{
    json_t *names = json_object_get(call->params, "PolicyTypeNames"), *name;
    size_t index;
    json_array_foreach (names, index, name)
        if (find_type(json_string_value(name)) == NULL &&
            !refuse_type(call, json_string_value(name)))
            return;
    json_t *descriptions = json_array();
    for (size_t i = 0; i < COUNT(types); i++)
        if (json_array_size(names) == 0 || value_has_text(names, types[i].name))
            json_array_append_new(descriptions, describe_type(&types[i]));
    aws_reply_with(call, "PolicyTypeDescriptions", descriptions);
}

static const struct field describe_input[] = {{"PolicyTypeNames", .list = MAX_POLICY_NAMES}, {0}};

const struct aws_operation classic_policy_type_operations[] = {
    {"DescribeLoadBalancerPolicyTypes", EFFECT_READ, NULL, describe_input, describe_policy_types},
    {0},
};
