/* Budgets, limits, quotas and classes, with Nodes, Leases and requests for certificates. */
#include <openssl/err.h>
#include <openssl/pem.h>

#include "apis/k8s/schema/quantity.h"
#include "apis/k8s/validation/kind_rules.h"
#include "apis/k8s/validation/pod_rules.h"

enum { HIGHEST_USER_PRIORITY = 1000000000 };

static void check_budget(const struct site *spec)
{
    if (site_count_set(spec, WORDS("minAvailable", "maxUnavailable")) == 2)
        site_invalid(spec, "", "minAvailable and maxUnavailable cannot be both set");
}

const struct field_rule disruption_budget_rules[] = {
    {"spec", MEMBERS({"", 0, check_budget}, {"minAvailable", 0, valid_share},
                     {"maxUnavailable", 0, valid_share}, {"selector", 0, valid_label_selector},
                     {"unhealthyPodEvictionPolicy", ONE_OF("AlwaysAllow", "IfHealthyBudget")})},
    {0},
};

static json_t *limit_for(const struct site *limit, const char *list, const char *name)
{
    return json_object_get(site_value(limit, list), name);
}

static void check_limit_order(const struct site *limit)
{
    /* The first may not be above the second, and the error names the third. */
    static const char *const pairs[][3] = {
        {"min", "max", "min"},
        {"min", "defaultRequest", "defaultRequest"},
        {"defaultRequest", "max", "defaultRequest"},
        {"defaultRequest", "default", "defaultRequest"},
        {"min", "default", "default"},
        {"default", "max", "default"},
    };
    for (size_t i = 0; i < COUNT(pairs); i++) {
        const struct site *blamed = SITE_AT(limit, pairs[i][2]);
        SITE_EACH_ENTRY (low, limit, pairs[i][0]) {
            json_t *high = limit_for(limit, pairs[i][1], low->name);
            if (high != NULL && quantity_value(low->value) > quantity_value(high))
                site_invalid(SITE_ENTRY(blamed, low->name, low->value), "",
                             "%s value %s is greater than %s value %s", pairs[i][0],
                             site_text(low, ""), pairs[i][1], json_string_value(high));
        }
    }
    SITE_EACH_ENTRY (ratio, limit, "maxLimitRequestRatio") {
        long double least = quantity_value(limit_for(limit, "min", ratio->name));
        json_t *most = limit_for(limit, "max", ratio->name);
        if (quantity_value(ratio->value) < 1)
            site_invalid(ratio, "", "ratio %s is less than 1", site_text(ratio, ""));
        if (least > 0 && most != NULL &&
            quantity_value(ratio->value) > quantity_value(most) / least)
            site_invalid(ratio, "", "ratio %s is greater than max/min", site_text(ratio, ""));
    }
    SITE_EACH_ENTRY (request, limit, "defaultRequest") {
        json_t *most = limit_for(limit, "default", request->name);
        if (!may_overcommit(request->name) && most != NULL &&
            quantity_value(most) != quantity_value(request->value))
            site_invalid(request, "", "default value must equal to defaultRequest value in %s",
                         request->name);
    }
}

static void check_limit(const struct site *limit)
{
    const char *type = site_text(limit, "type");
    bool is_pod = text_is(type, "Pod"), is_claim = text_is(type, "PersistentVolumeClaim");
    bool holds_containers = is_pod || text_is(type, "Container");
    valid_qualified_name(SITE_AT(limit, "type"));
    if (strchr(type, '/') == NULL && !holds_containers && !is_claim)
        site_invalid(limit, "type", "must be a standard limit type or fully qualified");
    for (const char *const *list =
             WORDS("max", "min", "default", "defaultRequest", "maxLimitRequestRatio");
         *list != NULL; list++) {
        if (is_pod && text_after(*list, "default") != NULL && site_has(limit, *list)) {
            site_forbidden(limit, *list, "may not be specified when `type` is 'Pod'");
            continue;
        }
        SITE_EACH_ENTRY (entry, limit, *list)
            (holds_containers ? valid_container_resource_name : valid_resource_name)(entry);
    }
    if (is_claim && site_count_set(limit, WORDS("min.storage", "max.storage")) == 0)
        site_required(limit, "limits", "either minimum or maximum storage value is required");
    check_limit_order(limit);
}

const struct field_rule limit_range_rules[] = {
    {"spec", MEMBERS({"limits[]", 0, check_limit}, {"limits", .unique = "type"})},
    {0},
};

static void check_hard_limits(const struct site *at)
{
    SITE_EACH_ENTRY (entry, at, "") {
        valid_quota_resource_name(entry);
        valid_resource_amount(entry);
    }
}

/* Whether a quota of this scope can count the resource. */
static bool fits_scope(const char *scope, const char *name)
{
    if (strchr(name, '/') != NULL)
        return true;
    if (text_is(scope, "VolumeAttributesClass"))
        return text_is(name, "persistentvolumeclaims") || text_is(name, "requests.storage");
    return text_is(name, "pods") ||
           (!text_is(scope, "BestEffort") &&
            (text_ends_with(name, "cpu") || text_ends_with(name, "memory")));
}

static void check_scope(const struct site *at, const struct site *name, json_t *seen)
{
    const char *scope = site_text(name, "");
    static const char *const opposites[][2] = {{"BestEffort", "NotBestEffort"},
                                               {"Terminating", "NotTerminating"}};
    if (!text_is_among(scope, WORDS("Terminating", "NotTerminating", "BestEffort", "NotBestEffort",
                                    "PriorityClass", "CrossNamespacePodAffinity",
                                    "VolumeAttributesClass"))) {
        site_invalid(name, "", "unsupported scope");
        return;
    }
    if (value_count(seen, scope, 1) > 1)
        return;
    SITE_EACH_ENTRY (entry, site_above(at, "spec"), "hard")
        if (!fits_scope(scope, entry->name))
            site_invalid(at, "", "unsupported scope applied to resource");
    for (size_t i = 0; i < COUNT(opposites); i++)
        if (json_object_get(seen, opposites[i][0]) && json_object_get(seen, opposites[i][1]))
            site_invalid(at, "", "conflicting scopes");
}

static void check_scopes(const struct site *at)
{
    json_t *seen = json_object();
    SITE_EACH (scope, at, "")
        check_scope(at, SITE_AS(at, "", scope->value), seen);
    json_decref(seen);
}

static void check_scope_selector(const struct site *list)
{
    json_t *seen = json_object();
    SITE_EACH (item, list, "") {
        const struct site *at = SITE_AS(list, "", item->value);
        const char *scope = site_text(at, "scopeName"), *operation = site_text(at, "operator");
        bool lists = text_is(operation, "In") || text_is(operation, "NotIn");
        check_scope(list, SITE_AT(at, "scopeName"), seen);
        if (text_is_among(scope, WORDS("BestEffort", "NotBestEffort", "Terminating",
                                       "NotTerminating", "CrossNamespacePodAffinity")) &&
            !text_is(operation, "Exists"))
            site_invalid(at, "operator", "must be 'Exists' when scope is %s", scope);
        if (!lists && !text_is(operation, "Exists") && !text_is(operation, "DoesNotExist"))
            site_invalid(at, "operator", "not a valid selector operator");
        else if (lists != site_has(at, "values"))
            site_invalid(at, "values", "must be set exactly when `operator` is 'In' or 'NotIn'");
    }
    json_decref(seen);
}

const struct field_rule quota_rules[] = {
    {"spec", MEMBERS({"hard", 0, check_hard_limits}, {"scopes", RULE_IMMUTABLE, check_scopes},
                     {"scopeSelector.matchExpressions", 0, check_scope_selector})},
    {0},
};

static void check_priority(const struct site *at)
{
    if (text_after(site_text(at, "metadata.name"), "system-") != NULL)
        site_forbidden(
            at, "metadata.name",
            "priority class names with 'system-' prefix are reserved for system use only");
    else if (at->write->old == NULL && site_integer(at, "value") > HIGHEST_USER_PRIORITY)
        site_forbidden(at, "value",
                       "maximum allowed value of a user defined priority is 1000000000");
    if (site_is_changed(at, "value"))
        site_forbidden(at, "value", "may not be changed in an update.");
}

const struct field_rule priority_class_rules[] = {
    {"", 0, check_priority},
    {"preemptionPolicy", RULE_IMMUTABLE, ONE_OF("PreemptLowerPriority", "Never")},
    {0},
};

/* The real server names the list twice. */
static void check_class_tolerations(const struct site *at)
{
    site_check(SITE_AS(at, "tolerations", at->value), RULES({"[]", 0, valid_toleration}));
}

const struct field_rule runtime_class_rules[] = {
    {"handler", RULE_IMMUTABLE, valid_dns_label},
    {"overhead.podFixed", 0, valid_overhead, .shown_as = "overhead"},
    {"scheduling",
     MEMBERS({"nodeSelector", 0, valid_labels}, {"tolerations", 0, check_class_tolerations},
             {"tolerations", .unique = ""})},
    {0},
};

static void check_taints(const struct site *at)
{
    json_t *seen = json_object();
    SITE_EACH (taint, at, "") {
        json_t *pair = json_sprintf("%s:%s", site_text(taint, "key"), site_text(taint, "effect"));
        site_check(taint, RULES({"key", 0, valid_qualified_name}, {"value", 0, valid_label_value},
                                {"effect", RULE_REQUIRED,
                                 ONE_OF("NoSchedule", "PreferNoSchedule", "NoExecute")}));
        if (site_is_repeated(seen, pair))
            site_duplicate(taint, "");
        json_decref(pair);
    }
    json_decref(seen);
}

static void check_is_set_once(const struct site *at)
{
    if (site_old_value(at, "") != NULL && site_is_changed(at, ""))
        site_forbidden(at, "", "node updates may not change %s except from \"\" to valid",
                       at->name);
}

static void check_node_resources(const struct site *at)
{
    SITE_EACH_ENTRY (entry, at, "")
        valid_resource_amount(SITE_AS(at, entry->name, entry->value));
}

const struct field_rule node_rules[] = {
    {"spec.taints", 0, check_taints, .shown_as = "metadata.taints"},
    {"spec", MEMBERS({"podCIDRs[]", 0, valid_cidr}, {"podCIDRs", 0, valid_families},
                     {"podCIDRs", RULE_IF_UNSET, check_is_set_once},
                     {"externalID", RULE_IF_UNSET, valid_unchanged},
                     {"providerID", RULE_IF_UNSET, check_is_set_once})},
    {"status",
     MEMBERS({"capacity", 0, check_node_resources}, {"allocatable", 0, check_node_resources})},
    {0},
};

const struct field_rule lease_rules[] = {
    {"spec", MEMBERS({"leaseDurationSeconds", 0, valid_positive},
                     {"leaseTransitions", 0, valid_not_negative})},
    {0},
};

static void check_request(const struct site *at)
{
    struct buffer text = {0};
    base64_decode(&text, site_text(at, ""));
    BIO *input = allocated(BIO_new_mem_buf(buffer_text(&text), (int)text.length));
    X509_REQ *request = PEM_read_bio_X509_REQ(input, NULL, NULL, "");
    if (request == NULL)
        site_invalid(at, "", "PEM block type must be CERTIFICATE REQUEST");
    ERR_clear_error();
    X509_REQ_free(request);
    BIO_free(input);
    buffer_free(&text);
}

static void check_signer(const struct site *at)
{
    const char *name = site_text(at, ""), *slash = strchr(name, '/');
    if (slash == NULL || slash != strrchr(name, '/') || memchr(name, '.', slash - name) == NULL)
        site_invalid(at, "",
                     "must be a fully qualified domain and path of the form "
                     "'example.com/signer-name'");
    else
        valid_prefixed_path(at);
}

static void check_lifetime(const struct site *at)
{
    if (site_integer(at, "") < 600)
        site_invalid(at, "", "may not specify a duration less than 600 seconds (10 minutes)");
}

const struct field_rule signing_request_rules[] = {
    {"spec",
     MEMBERS(
         {"request", RULE_IF_UNSET, check_request}, {"usages", RULE_REQUIRED, .unique = ""},
         {"usages[]",
          ONE_OF("any", "cert sign", "client auth", "code signing", "content commitment",
                 "crl sign", "decipher only", "digital signature", "email protection",
                 "encipher only", "ipsec end system", "ipsec tunnel", "ipsec user", "key agreement",
                 "key encipherment", "data encipherment", "microsoft sgc", "netscape sgc",
                 "ocsp signing", "s/mime", "server auth", "signing", "timestamping")},
         {"signerName", RULE_REQUIRED, check_signer}, {"expirationSeconds", 0, check_lifetime})},
    {0},
};
