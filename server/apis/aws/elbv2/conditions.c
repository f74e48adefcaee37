#include "apis/aws/elbv2/conditions.h"

#include <ctype.h>
#include <strings.h>

#include "apis/aws/elbv2/quotas.h"
#include "base/cidr.h"

static bool is_made_of(const char *text, const char *signs)
{
    while (isalnum((unsigned char)*text) || (*text != '\0' && strchr(signs, *text) != NULL))
        text++;
    return *text == '\0';
}

static bool is_host(const char *text)
{
    return is_made_of(text, "-_.*?");
}

static bool is_path(const char *text)
{
    return is_made_of(text, "_-.$/~\"'@:+&*?%=!,;()");
}

static bool is_method(const char *text)
{
    return text[strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-_")] == '\0';
}

static bool is_block(const char *text)
{
    struct cidr block;
    return cidr_parse(text, AF_INET, &block) || cidr_parse(text, AF_INET6, &block);
}

static const struct elbv2_condition_type {
    const char *field, *config;
    bool (*fits)(const char *value);
    bool repeats;   /* a rule may have several */
    bool shorthand; /* Values may stand beside Field, and AWS reports them in both places */
    bool regexes;
} types[] = {
    {"host-header", "HostHeaderConfig", is_host, .shorthand = true, .regexes = true},
    {"path-pattern", "PathPatternConfig", is_path, .shorthand = true, .regexes = true},
    {"http-header", "HttpHeaderConfig", .repeats = true, .regexes = true},
    {"query-string", "QueryStringConfig", .repeats = true},
    {"http-request-method", "HttpRequestMethodConfig", is_method},
    {"source-ip", "SourceIpConfig", is_block},
};

struct condition_counts {
    size_t values, wildcards, conditions[COUNT(types)];
};

static size_t count_wildcards(const char *text)
{
    size_t count = 0;
    for (; text != NULL && *text != '\0'; text++) {
        if (*text == '\\' && text[1] != '\0')
            text++;
        else
            count += *text == '*' || *text == '?';
    }
    return count;
}

static bool check_values(struct call *call, const struct elbv2_condition_type *type, json_t *config,
                         struct condition_counts *tally)
{
    json_t *values = json_object_get(config, "Values"), *value;
    size_t regexes = json_array_size(json_object_get(config, "RegexValues")), index;
    if ((json_array_size(values) > 0) == (regexes > 0))
        return aws_invalid(call, "A '%s' condition must have %s", type->field,
                           type->regexes ? "either values or regular expressions" : "values");
    tally->values += json_array_size(values) + regexes;
    json_array_foreach (values, index, value) {
        const char *text = value_text_or(value, "Value", json_string_value(value));
        if (type->fits != NULL && !type->fits(text))
            return aws_invalid(call, "The value '%s' is not valid for a '%s' condition", text,
                               type->field);
        tally->wildcards += count_wildcards(text) + count_wildcards(value_text(value, "Key"));
    }
    const char *header = value_text(config, "HttpHeaderName");
    return header == NULL ||
           (is_made_of(header, "!#$%&'*+-.^_`|~") && strcasecmp(header, "host") != 0) ||
           aws_invalid(call, "The header name '%s' is not valid for a '%s' condition", header,
                       type->field);
}

/* Moves what stands beside Field into the type's own member. */
static bool gather(struct call *call, const struct elbv2_condition_type *type, json_t *condition)
{
    for (const struct elbv2_condition_type *other = types; other < types + COUNT(types); other++)
        if (other != type && json_object_get(condition, other->config) != NULL)
            return aws_invalid(call, "You cannot provide '%s' for a condition of type '%s'",
                               other->config, type->field);
    json_t *config = value_ensure(condition, type->config, json_object);
    for (const char *const *key = WORDS("Values", "RegexValues"); *key != NULL; key++) {
        json_t *given = json_object_get(condition, *key);
        if (json_array_size(given) > 0) {
            if (!(text_is(*key, "Values") ? type->shorthand : type->regexes))
                return aws_invalid(call, "You cannot provide '%s' for a condition of type '%s'",
                                   *key, type->field);
            if (json_array_size(json_object_get(config, *key)) > 0)
                return aws_invalid(call,
                                   "You cannot provide '%s' and '%s' for a condition of type '%s'",
                                   *key, type->config, type->field);
            json_object_set(config, *key, given);
        }
        json_object_del(condition, *key);
        if (type->shorthand)
            value_copy_members(condition, config, WORDS(*key));
    }
    return !text_is(type->field, "http-header") || value_text(config, "HttpHeaderName") != NULL ||
           aws_invalid(call, "A header name must be specified for a '%s' condition", type->field);
}

static bool accept_condition(struct call *call, json_t *condition, bool for_http,
                             struct condition_counts *tally)
{
    const struct elbv2_condition_type *type = types;
    while (type < types + COUNT(types) - 1 && !text_is(type->field, value_text(condition, "Field")))
        type++;
    if (++tally->conditions[type - types] > 1 && !type->repeats)
        return aws_invalid(call, "A rule can only have one '%s' condition", type->field);
    if (!gather(call, type, condition))
        return false;
    json_t *config = json_object_get(condition, type->config);
    bool by_family = json_object_get(config, "IpAddressType") != NULL;
    if (!for_http)
        return (by_family && json_array_size(json_object_get(config, "Values")) == 0) ||
               aws_invalid(call, "Network load balancers support only a 'source-ip' condition "
                                 "with an 'IpAddressType'");
    if (by_family)
        return aws_invalid(call, "'IpAddressType' is supported only by network load balancers");
    return check_values(call, type, config, tally);
}

bool conditions_apply(struct call *call, json_t *rule, bool for_http)
{
    json_t *conditions = json_object_get(call->params, "Conditions"), *condition;
    if (json_array_size(conditions) == 0)
        return true;
    conditions = json_deep_copy(conditions);
    json_object_set_new(rule, "Conditions", conditions);
    struct condition_counts tally = {0};
    size_t index;
    json_array_foreach (conditions, index, condition)
        if (!accept_condition(call, condition, for_http, &tally))
            return false;
    return quota_check(call, QUOTA_CONDITION_VALUES, tally.values) &&
           quota_check(call, QUOTA_CONDITION_WILDCARDS, tally.wildcards);
}

#define TEXTS(longest) .list = 100, .min = 1, .max = (longest)

static const struct field pattern_fields[] = {
    {"Values", TEXTS(128)},
    {"RegexValues", TEXTS(128)},
    {0},
};

static const struct field header_fields[] = {
    {"HttpHeaderName", .min = 1, .max = 40},
    {"Values", TEXTS(128)},
    {"RegexValues", TEXTS(128)},
    {0},
};

static const struct field query_pair_fields[] = {
    {"Key", .max = 128},
    {"Value", .required = true, .min = 1, .max = 128},
    {0},
};

static const struct field query_fields[] = {
    {"Values", FIELD_STRUCTURE, .list = 100, .members = query_pair_fields},
    {0},
};

static const struct field method_fields[] = {{"Values", TEXTS(40)}, {0}};

static const struct field source_fields[] = {
    {"Values", TEXTS(128)},
    {"IpAddressType", .choices = WORDS("ipv4", "ipv6")},
    {0},
};

const struct field condition_fields[] = {
    {"Field", .required = true,
     .choices = WORDS("host-header", "path-pattern", "http-header", "query-string",
                      "http-request-method", "source-ip")},
    {"Values", TEXTS(128)},
    {"RegexValues", TEXTS(128)},
    {"HostHeaderConfig", FIELD_STRUCTURE, .members = pattern_fields},
    {"PathPatternConfig", FIELD_STRUCTURE, .members = pattern_fields},
    {"HttpHeaderConfig", FIELD_STRUCTURE, .members = header_fields},
    {"QueryStringConfig", FIELD_STRUCTURE, .members = query_fields},
    {"HttpRequestMethodConfig", FIELD_STRUCTURE, .members = method_fields},
    {"SourceIpConfig", FIELD_STRUCTURE, .members = source_fields},
    {0},
};
