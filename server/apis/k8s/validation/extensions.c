/* Webhook configurations, admission policies and APIServices. */
#include <ctype.h>

#include "apis/k8s/admission/client_config.h"
#include "apis/k8s/cel/match_conditions.h"
#include "apis/k8s/validation/expression.h"
#include "apis/k8s/validation/formats.h"
#include "apis/k8s/validation/kind_rules.h"

static void check_wildcard(const struct site *at)
{
    if (site_size(at, "") > 1 && value_has_text(at->value, "*"))
        site_invalid(at, "", "if '*' is present, must not specify other %s", at->name);
}

/* `earlier` holds the names before it in the list. */
static void check_is_not_covered(const struct site *resource, json_t *earlier)
{
    const char *name = site_text(resource, ""), *slash = strchr(name, '/');
    if (slash == NULL)
        return;
    char *wider[] = {xasprintf("%.*s/*", (int)(slash - name), name), xasprintf("*%s", slash)};
    for (size_t i = 0; i < COUNT(wider); i++) {
        if (json_object_get(earlier, wider[i]) != NULL)
            site_invalid(resource, "", "if '%s' is present, must not specify %s", wider[i], name);
        free(wider[i]);
    }
    value_count(earlier, name, 1);
}

static void check_resources(const struct site *at)
{
    bool has_other_plain = false, has_all_plain = false;
    json_t *earlier = json_object();
    SITE_EACH (resource, at, "") {
        const char *name = site_text(resource, "");
        if (*name == '\0')
            site_required(resource, "", NULL);
        check_is_not_covered(resource, earlier);
        has_all_plain |= text_is(name, "*");
        has_other_plain |= *name != '\0' && !text_is(name, "*") && strchr(name, '/') == NULL;
    }
    json_decref(earlier);
    if (site_size(at, "") > 1 && value_has_text(at->value, "*/*"))
        site_invalid(at, "", "if '*/*' is present, must not specify other resources");
    if (has_all_plain && has_other_plain)
        site_invalid(at, "",
                     "if '*' is present, must not specify other resources without subresources");
}

static const struct field_rule operation_rules[] = {
    {"resourceNames[]", 0, valid_path_segment},
    {"resourceNames", .unique = ""},
    {"operations", RULE_REQUIRED, check_wildcard},
    {"operations[]", ONE_OF("*", "CONNECT", "CREATE", "DELETE", "UPDATE")},
    {"apiGroups", RULE_REQUIRED, check_wildcard},
    {"apiVersions", RULE_REQUIRED, check_wildcard},
    {"apiVersions[]", RULE_REQUIRED},
    {"resources", RULE_REQUIRED, check_resources},
    {"scope", ONE_OF("*", "Cluster", "Namespaced")},
    {0},
};

static void check_client(const struct site *at)
{
    char *field = site_path(at, "");
    client_config_validate(at->causes, PLACE_MEMBER(NULL, field), at->value);
    free(field);
}

static void check_webhook_conditions(const struct site *at)
{
    char *field = site_path(at, "");
    match_conditions_validate(at->value, field, at->causes);
    free(field);
}

static void check_review_versions(const struct site *at)
{
    SITE_EACH (version, at, "")
        valid_name(version, NAME_DNS_1035_LABEL, site_text(version, ""));
    if (!value_has_text(at->value, "v1") && !value_has_text(at->value, "v1beta1"))
        site_invalid(at, "", "must include at least one of v1, v1beta1");
}

static const struct field_rule condition_rules[] = {
    {"matchConditions", .max_size = 64, .unique = "name"},
    {"matchConditions[]", MEMBERS({"expression", RULE_REQUIRED, valid_policy_expression},
                                  {"name", RULE_REQUIRED, valid_qualified_name})},
    {0},
};

static const struct field_rule selection_rules[] = {
    {"matchPolicy", ONE_OF("Equivalent", "Exact")},
    {"namespaceSelector", 0, valid_label_selector},
    {"objectSelector", 0, valid_label_selector},
    {0},
};

const struct field_rule webhook_configuration_rules[] = {
    {"webhooks[]",
     MEMBERS({"name", RULE_REQUIRED, valid_full_domain}, {"rules[]", .members = operation_rules},
             {"failurePolicy", ONE_OF("Fail", "Ignore")}, {"", .members = selection_rules},
             {"sideEffects", RULE_REQUIRED, ONE_OF("None", "NoneOnDryRun"),
              .detail = "must specify one of None, NoneOnDryRun"},
             {"timeoutSeconds", BETWEEN(1, 30)},
             {"reinvocationPolicy", ONE_OF("IfNeeded", "Never")}, {"clientConfig", 0, check_client},
             {"matchConditions", 0, check_webhook_conditions},
             {"admissionReviewVersions", RULE_REQUIRED, check_review_versions, .unique = "",
              .detail = "must specify one of v1, v1beta1"})},
    {"webhooks", .unique = "name"},
    {0},
};

static const struct field_rule match_rules[] = {
    {"", .members = selection_rules},
    {"resourceRules[]", .members = operation_rules},
    {"excludeResourceRules[]", .members = operation_rules},
    {0},
};

static void check_parameter_kind(const struct site *at)
{
    char *kind = text_lower(site_text(at, "kind")), *group = xstrdup(site_text(at, "apiVersion"));
    char *slash = strchr(group, '/');
    site_check(at, RULES({"apiVersion", RULE_REQUIRED}, {"kind", RULE_REQUIRED}));
    if (*kind != '\0')
        valid_name(SITE_AT(at, "kind"), NAME_DNS_1035_LABEL, kind);
    if (*group != '\0')
        valid_name(SITE_AT(at, "apiVersion"), NAME_DNS_1035_LABEL, slash ? slash + 1 : group);
    if (slash != NULL && slash != group) {
        *slash = '\0';
        valid_name(SITE_AT(at, "apiVersion"), NAME_DNS_SUBDOMAIN, group);
    }
    free(kind);
    free(group);
}

static void check_identifier(const struct site *at)
{
    const char *name = site_text(at, ""), *rest = name;
    while (isalnum((unsigned char)*rest) || *rest == '_')
        rest++;
    if (*rest != '\0' || isdigit((unsigned char)*name))
        site_invalid(at, "", "must be a valid CEL identifier");
}

static void check_policy(const struct site *spec)
{
    if (site_count_set(spec, WORDS("validations", "auditAnnotations")) > 0)
        return;
    site_required(spec, "validations",
                  "validations or auditAnnotations must contain at least one item");
    site_required(spec, "auditAnnotations",
                  "validations or auditAnnotations must contain at least one item");
}

const struct field_rule admission_policy_rules[] = {
    {"spec", 0, check_policy,
     MEMBERS({"failurePolicy", ONE_OF("Fail", "Ignore")}, {"paramKind", 0, check_parameter_kind},
             {"matchConstraints", RULE_REQUIRED,
              MEMBERS({"", .members = match_rules}, {"resourceRules", RULE_REQUIRED})},
             {"", .members = condition_rules},
             {"variables[]", MEMBERS({"name", RULE_REQUIRED, check_identifier},
                                     {"expression", RULE_REQUIRED, valid_policy_expression})},
             {"validations[]",
              MEMBERS({"expression", RULE_REQUIRED, valid_policy_expression},
                      {"messageExpression", 0, valid_policy_expression},
                      {"reason",
                       ONE_OF("Forbidden", "Invalid", "RequestEntityTooLarge", "Unauthorized")})},
             {"auditAnnotations[]",
              MEMBERS({"key", 0, valid_qualified_name},
                      {"valueExpression", RULE_REQUIRED, valid_policy_expression})},
             {"auditAnnotations", .max_size = 20, .unique = "key"})},
    {0},
};

static void check_parameter_reference(const struct site *at)
{
    size_t ways = site_count_set(at, WORDS("name", "selector"));
    if (ways == 0)
        site_required(at, "", "one of name or selector must be specified");
    for (const char *const *key = WORDS("name", "selector"); ways == 2 && *key != NULL; key++)
        site_forbidden(at, *key, "name and selector are mutually exclusive");
}

static void check_actions(const struct site *at)
{
    if (value_has_text(at->value, "Deny") && value_has_text(at->value, "Warn"))
        site_invalid(at, "", "must not contain both Deny and Warn");
}

const struct field_rule policy_binding_rules[] = {
    {"spec",
     MEMBERS({"policyName", RULE_REQUIRED, valid_dns_subdomain},
             {"paramRef", 0, check_parameter_reference,
              MEMBERS({"name", 0, valid_path_segment}, {"selector", 0, valid_label_selector},
                      {"parameterNotFoundAction", RULE_REQUIRED, ONE_OF("Deny", "Allow")})},
             {"matchResources", .members = match_rules},
             {"validationActions", RULE_REQUIRED, check_actions, .unique = ""},
             {"validationActions[]", ONE_OF("Audit", "Deny", "Warn")})},
    {0},
};

static void check_api_service(const struct site *spec)
{
    char *name = xasprintf("%s.%s", site_text(spec, "version"), site_text(spec, "group"));
    bool skips_check = site_is_true(spec, "insecureSkipTLSVerify");
    for (const char *const *path = WORDS("metadata.generateName", "metadata.name"); *path != NULL;
         path++)
        if (site_has(spec->parent, *path) && !site_is(spec->parent, *path, name))
            site_invalid(spec->parent, *path, "must be `spec.version+\".\"+spec.group`: \"%s\"",
                         name);
    if (!site_has(spec, "group") && !site_is(spec, "version", "v1"))
        site_required(spec, "group",
                      "only v1 may have an empty group and it better be legacy kube");
    valid_name(SITE_AT(spec, "version"), NAME_DNS_1035_LABEL, site_text(spec, "version"));
    if (!site_has(spec, "service") && site_has(spec, "caBundle"))
        site_invalid(spec, "caBundle", "local APIs may not have a caBundle");
    if (skips_check && (!site_has(spec, "service") || site_has(spec, "caBundle")))
        site_invalid(spec, "insecureSkipTLSVerify",
                     "may not be true for a local API or with a caBundle");
    free(name);
}

const struct field_rule api_service_rules[] = {
    {"spec", 0, check_api_service,
     MEMBERS({"group", 0, valid_dns_subdomain}, {"groupPriorityMinimum", BETWEEN(1, 20000)},
             {"versionPriority", BETWEEN(1, 1000)},
             {"service", MEMBERS({"namespace", RULE_REQUIRED}, {"name", RULE_REQUIRED},
                                 {"port", 0, valid_port})})},
    {0},
};
