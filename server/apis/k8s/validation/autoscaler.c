/* HorizontalPodAutoscalers. */
#include <ctype.h>

#include "apis/k8s/kinds/conversion.h"
#include "apis/k8s/validation/kind_rules.h"
#include "apis/k8s/validation/pod_rules.h"

static void check_version(const struct site *at)
{
    const char *version = site_text(at, "");
    bool is_target = text_is(at->parent->name, "scaleTargetRef");
    if (strchr(version, '/') != strrchr(version, '/'))
        site_invalid(at, "", "unexpected GroupVersion string: %s", version);
    else if (is_target && strchr(version, '/') == NULL &&
             !site_is(at->parent, "kind", "ReplicationController"))
        site_invalid(at, "", "apiVersion must specify API group");
}

static const struct field_rule reference_rules[] = {
    {"kind", RULE_REQUIRED, valid_path_segment},
    {"name", RULE_REQUIRED, valid_path_segment},
    {"apiVersion", RULE_IF_UNSET, check_version},
    {0},
};

static void check_target(const struct site *at)
{
    const char *source = at->parent->name;
    bool is_resource = text_ends_with(source, "esource");
    /* A target has either of two values, but that of `pods` has only the average. */
    const char *other = is_resource ? "averageUtilization" : "value";
    size_t given = site_count_set(at, WORDS("averageValue", other));
    if (text_is(source, "pods") ? !site_has(at, "averageValue") : given == 0)
        site_required(at, is_resource ? other : "averageValue", "must set a target value");
    if (given == 2 && (is_resource || text_is(source, "external")))
        site_forbidden(at, is_resource ? "averageValue" : other, "may not set both target values");
    if (!text_is_among(site_text(at, "type"), WORDS("Utilization", "Value", "AverageValue")))
        site_invalid(at, "type", "must be either Utilization, Value, or AverageValue");
    site_check(at, RULES({"value", 0, valid_positive_amount},
                         {"averageValue", 0, valid_positive_amount},
                         {"averageUtilization", 0, valid_positive}));
}

static void check_container_resource(const struct site *at)
{
    if (site_is(at, "name", ""))
        return;
    size_t known = json_array_size(at->causes);
    valid_container_resource_name(SITE_ENTRY(at, site_text(at, "name"), NULL));
    if (json_array_size(at->causes) == known)
        return;
    while (json_array_size(at->causes) > known)
        json_array_remove(at->causes, known);
    site_invalid(at, "name", "must be a standard resource for containers");
}

static const struct field_rule source_rules[] = {
    {"describedObject", .members = reference_rules},
    {"metric", MEMBERS({"name", RULE_REQUIRED, valid_path_segment})},
    {"name", 0, .members = RULES({"", RULE_REQUIRED, .detail = "must specify a resource name"})},
    {"container", 0, .members = RULES({"", RULE_REQUIRED, valid_dns_label})},
    {"target", 0, check_target},
    {0},
};

static void check_metric(const struct site *at)
{
    const char *const *types = WORDS("ContainerResource", "External", "Object", "Pods", "Resource");
    char *expected = xstrdup(site_text(at, "type"));
    *expected = (char)tolower((unsigned char)*expected);
    bool is_known = text_is_among(site_text(at, "type"), types);
    size_t present = 0;
    site_check(at, RULES({"type", RULE_REQUIRED, .values = types}));
    if (is_known && !site_has(at, expected))
        site_required(at, expected, "must populate information for the given metric source");
    for (const char *const *source =
             WORDS("object", "external", "pods", "resource", "containerResource");
         *source != NULL; source++) {
        if (!site_has(at, *source))
            continue;
        if (present++ == 0)
            site_check(SITE_AT(at, *source), source_rules);
        if (present == 1 && text_is(*source, "containerResource"))
            check_container_resource(SITE_AT(at, *source));
        if (site_size(at, "") > 2 && !text_is(*source, expected))
            site_forbidden(at, *source, "must populate the given metric source only");
    }
    free(expected);
}

static const struct field_rule scaling_rules[] = {
    {"stabilizationWindowSeconds", BETWEEN(0, 3600)},
    {"selectPolicy", ONE_OF("Disabled", "Max", "Min")},
    {"policies", RULE_REQUIRED, .detail = "must specify at least one Policy"},
    {"policies[]", MEMBERS({"type", ONE_OF("Percent", "Pods")}, {"value", 0, valid_positive},
                           {"periodSeconds", BETWEEN(1, 1800)})},
    {0},
};

static void check_bounds(const struct site *spec)
{
    bool has_outside_metric = false;
    SITE_EACH (metric, spec, "metrics")
        has_outside_metric |=
            site_is(metric, "type", "Object") || site_is(metric, "type", "External");
    if (site_integer(spec, "minReplicas") < 1)
        site_invalid(spec, "minReplicas", "must be greater than or equal to 1");
    valid_positive(SITE_AT(spec, "maxReplicas"));
    if (site_integer(spec, "maxReplicas") < site_integer(spec, "minReplicas"))
        site_invalid(spec, "maxReplicas", "must be greater than or equal to `minReplicas`");
    if (site_integer(spec, "minReplicas") == 0 && !has_outside_metric)
        site_forbidden(spec, "metrics",
                       "must specify at least one Object or External metric to support scaling to "
                       "zero replicas");
}

const struct field_rule autoscaler_rules[] = {
    {"spec", MEMBERS({"", 0, check_bounds}, {"scaleTargetRef", .members = reference_rules},
                     {"metrics[]", 0, check_metric},
                     {"behavior", MEMBERS({"scaleUp", .members = scaling_rules},
                                          {"scaleDown", .members = scaling_rules})})},
    {0},
};

static void check_as_v2(const struct site *at)
{
    json_t *converted = autoscaler_from_v1(at->value);
    site_check(SITE_AS(at, "", converted), autoscaler_rules);
    json_decref(converted);
}

const struct field_rule autoscaler_v1_rules[] = {{"", 0, check_as_v2}, {0}};
