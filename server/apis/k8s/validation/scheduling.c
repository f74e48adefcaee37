/* Where a pod may run: affinity, tolerations and spread. */
#include "apis/k8s/validation/pod_rules.h"

#define REQUIRED_TERMS "requiredDuringSchedulingIgnoredDuringExecution"
#define PREFERRED_TERMS "preferredDuringSchedulingIgnoredDuringExecution[]"

static void check_node_requirement(const struct site *at)
{
    const char *operation = site_text(at, "operator");
    size_t count = site_size(at, "values");
    if (text_is(operation, "In") || text_is(operation, "NotIn")) {
        if (count == 0)
            site_required(at, "values", "must be specified when `operator` is 'In' or 'NotIn'");
    } else if (text_is(operation, "Exists") || text_is(operation, "DoesNotExist")) {
        if (count > 0)
            site_forbidden(at, "values",
                           "may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
    } else if (!text_is(operation, "Gt") && !text_is(operation, "Lt")) {
        site_invalid(at, "operator", "not a valid selector operator");
    } else if (count != 1) {
        site_required(at, "values",
                      "must be specified single value when `operator` is 'Lt' or 'Gt'");
    }
    valid_qualified_name(SITE_AT(at, "key"));
    /* A preference may name any value. */
    if (!text_is(at->parent->parent->name, "preference"))
        SITE_EACH (value, at, "values")
            valid_label_value(value);
}

static void check_field_requirement(const struct site *at)
{
    if (!site_is(at, "operator", "In") && !site_is(at, "operator", "NotIn"))
        site_invalid(at, "operator", "not a valid selector operator");
    else if (site_size(at, "values") != 1)
        site_required(at, "values",
                      "must be only one value when `operator` is 'In' or 'NotIn' for node field "
                      "selector");
    if (site_is(at, "key", "metadata.name"))
        site_check(at, RULES({"values[]", 0, valid_dns_subdomain}));
    else
        site_invalid(at, "key", "not a valid field selector key");
}

const struct field_rule node_selector_term_rules[] = {
    {"matchExpressions[]", 0, check_node_requirement},
    {"matchFields[]", 0, check_field_requirement},
    {0},
};

const struct field_rule node_selector_rules[] = {
    {"nodeSelectorTerms", RULE_REQUIRED, .detail = "must have at least one node selector term"},
    {"nodeSelectorTerms[]", .members = node_selector_term_rules},
    {0},
};

static void check_label_keys(const struct site *at)
{
    if (!site_has(at->parent, "labelSelector"))
        site_forbidden(at, "", "must not be specified when labelSelector is not set");
    else
        site_check(at, RULES({"[]", 0, valid_qualified_name}));
}

/* A Pod's selector has got one requirement for each of its keys, so a second one is too many. */
static void check_matched_keys(const struct site *at)
{
    const struct site *term = at->parent;
    json_t *selected = json_object(), *mismatched = json_object();
    check_label_keys(at);
    SITE_EACH_ENTRY (label, term, "labelSelector.matchLabels")
        value_count(selected, label->name, 1);
    SITE_EACH (requirement, term, "labelSelector.matchExpressions")
        value_count(selected, site_text(requirement, "key"), 1);
    SITE_EACH (key, term, "mismatchLabelKeys")
        value_count(mismatched, site_text(key, ""), 1);
    SITE_EACH (key, at, "") {
        if (value_integer(selected, site_text(key, "")) > 1)
            site_invalid(SITE_ITEM(term, key->index, key->value), "",
                         "exists in both matchLabelKeys and labelSelector");
        if (value_integer(mismatched, site_text(key, "")) > 0)
            site_invalid(key, "", "exists in both matchLabelKeys and mismatchLabelKeys");
    }
    json_decref(selected);
    json_decref(mismatched);
}

static void check_namespaces(const struct site *at)
{
    SITE_EACH (name, at, "")
        valid_dns_label(SITE_AS(at->parent, "namespace", name->value));
}

static const struct field_rule pod_term_rules[] = {
    {"labelSelector", 0, valid_label_selector},
    {"namespaceSelector", 0, valid_label_selector},
    {"namespaces", 0, check_namespaces},
    {"matchLabelKeys", 0, check_matched_keys},
    {"mismatchLabelKeys", 0, check_label_keys},
    {"topologyKey", RULE_REQUIRED, valid_qualified_name, .detail = "can not be empty"},
    {0},
};

static const struct field_rule pod_affinity_rules[] = {
    {REQUIRED_TERMS "[]", .members = pod_term_rules},
    {PREFERRED_TERMS,
     MEMBERS({"weight", BETWEEN(1, 100)}, {"podAffinityTerm", .members = pod_term_rules})},
    {0},
};

const struct field_rule affinity_rules[] = {
    {"nodeAffinity",
     MEMBERS({REQUIRED_TERMS, .members = node_selector_rules},
             {PREFERRED_TERMS, MEMBERS({"weight", BETWEEN(1, 100)},
                                       {"preference", .members = node_selector_term_rules})})},
    {"podAffinity", .members = pod_affinity_rules},
    {"podAntiAffinity", .members = pod_affinity_rules},
    {0},
};

void valid_toleration(const struct site *at)
{
    bool needs_no_value = site_is(at, "operator", "Exists");
    site_check(at, RULES({"key", 0, valid_qualified_name}, {"operator", ONE_OF("Equal", "Exists")},
                         {"effect", ONE_OF("NoSchedule", "PreferNoSchedule", "NoExecute")}));
    if (!site_has(at, "key") && !needs_no_value)
        site_invalid(at, "operator",
                     "operator must be Exists when `key` is empty, which means \"match all values "
                     "and all keys\"");
    if (site_has(at, "tolerationSeconds") && !site_is(at, "effect", "NoExecute"))
        site_invalid(at, "effect", "effect must be 'NoExecute' when `tolerationSeconds` is set");
    if (needs_no_value && site_has(at, "value"))
        site_invalid(at, "operator", "value must be empty when `operator` is 'Exists'");
    else if (site_is(at, "operator", "") || site_is(at, "operator", "Equal"))
        valid_label_value(SITE_AS(at, "operator", site_value(at, "value")));
}

static void check_min_domains(const struct site *at)
{
    valid_positive(at);
    if (!site_is(at->parent, "whenUnsatisfiable", "DoNotSchedule"))
        site_invalid(at, "", "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not %s",
                     site_text(at->parent, "whenUnsatisfiable"));
}

static const struct field_rule spread_rules[] = {
    {"maxSkew", 0, valid_positive},
    {"topologyKey", RULE_REQUIRED, .detail = "can not be empty"},
    {"whenUnsatisfiable", ONE_OF("DoNotSchedule", "ScheduleAnyway")},
    {"minDomains", 0, check_min_domains},
    {"nodeAffinityPolicy", ONE_OF("Honor", "Ignore")},
    {"nodeTaintsPolicy", ONE_OF("Honor", "Ignore")},
    {"matchLabelKeys", 0, check_matched_keys},
    {"labelSelector", 0, valid_label_selector},
    {0},
};

/* Of two that are alike, the real server blames the first. */
void valid_spread_constraints(const struct site *at)
{
    json_t *later = json_object();
    for (int pass = 0; pass < 2; pass++) {
        SITE_EACH (constraint, at, "") {
            json_t *pair = json_sprintf("{%s, %s}", site_text(constraint, "topologyKey"),
                                        site_text(constraint, "whenUnsatisfiable"));
            if (value_count(later, json_string_value(pair), pass == 0 ? 1 : -1) > 0 && pass == 1)
                site_duplicate(SITE_AS(constraint, "{topologyKey, whenUnsatisfiable}", pair), "");
            if (pass == 1)
                site_check(constraint, spread_rules);
            json_decref(pair);
        }
    }
    json_decref(later);
}
