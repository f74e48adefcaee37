/* Role and ClusterRole. */
#include "apis/k8s/object.h"
#include "apis/k8s/rbac/aggregation.h"
#include "apis/k8s/rbac/escalation.h"
#include "apis/k8s/rbac/rbac.h"

static bool has(const json_t *rule, const char *key)
{
    return json_array_size(json_object_get(rule, key)) > 0;
}

static void validate_rule(json_t *causes, const json_t *rule, size_t index, bool namespaced)
{
    if (!has(rule, "verbs"))
        cause_required(causes, "verbs must contain at least one value", "rules[%zu].verbs", index);
    if (has(rule, "nonResourceURLs")) {
        const json_t *urls = json_object_get(rule, "nonResourceURLs");
        if (namespaced)
            cause_invalid(causes, urls, "namespaced rules cannot apply to non-resource URLs",
                          "rules[%zu].nonResourceURLs", index);
        if (has(rule, "apiGroups") || has(rule, "resources") || has(rule, "resourceNames"))
            cause_invalid(causes, urls,
                          "rules cannot apply to both regular resources and non-resource URLs",
                          "rules[%zu].nonResourceURLs", index);
        return;
    }
    if (!has(rule, "apiGroups"))
        cause_required(causes, "resource rules must supply at least one api group",
                       "rules[%zu].apiGroups", index);
    if (!has(rule, "resources"))
        cause_required(causes, "resource rules must supply at least one resource",
                       "rules[%zu].resources", index);
}

static void validate_aggregation(json_t *causes, const json_t *aggregation)
{
    if (!has(aggregation, "clusterRoleSelectors"))
        cause_required(causes,
                       "at least one clusterRoleSelector required if aggregationRule is non-nil",
                       "aggregationRule.clusterRoleSelectors");
    json_t *selector;
    size_t index;
    json_array_foreach (json_object_get(aggregation, "clusterRoleSelectors"), index, selector) {
        char *field = xasprintf("aggregationRule.clusterRoleSelectors[%zu]", index);
        size_t known = json_array_size(causes);
        label_selector_check(causes, selector, field);
        if (json_array_size(causes) > known)
            cause_invalid(causes, json_null(), "invalid label selector.", "%s", field);
        free(field);
    }
}

static void validate_role(const struct write *write, json_t *causes)
{
    json_t *rule, *aggregation = json_object_get(write->object, "aggregationRule");
    size_t index;
    for (int pass = 0; pass < rbac_validation_passes(write); pass++) {
        json_array_foreach (json_object_get(write->object, "rules"), index, rule)
            validate_rule(causes, rule, index, write->resource->kind->namespaced);
        if (aggregation != NULL)
            validate_aggregation(causes, aggregation);
    }
}

const struct kind role_kind = {
    .group = RBAC_GROUP,
    .version = "v1",
    .name = "Role",
    .plural = "roles",
    .namespaced = true,
    .name_rule = NAME_PATH_SEGMENT,
    .create_on_update = true,
    .admit = escalation_check_role,
    .validate = validate_role,
};

const struct kind cluster_role_kind = {
    .group = RBAC_GROUP,
    .version = "v1",
    .name = "ClusterRole",
    .plural = "clusterroles",
    .name_rule = NAME_PATH_SEGMENT,
    .create_on_update = true,
    .admit = escalation_check_role,
    .validate = validate_role,
    .changed = aggregation_notice,
};
