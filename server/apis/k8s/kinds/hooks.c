#include "apis/k8s/kinds/hooks.h"

#include "apis/k8s/kinds/conversion.h"
#include "apis/k8s/kinds/defaults.h"
#include "apis/k8s/object.h"
#include "apis/k8s/request.h"
#include "base/read.h"
#include "base/text.h"

void node_set_defaults(json_t *node)
{
    json_t *spec = json_object_get(node, "spec"), *status = json_object_get(node, "status");
    json_t *range = json_object_get(spec, "podCIDR");
    json_t *first = json_array_get(json_object_get(spec, "podCIDRs"), 0);
    if (range != NULL && !json_equal(range, first))
        json_object_set_new(spec, "podCIDRs", json_pack("[O]", range));
    else
        json_object_set(spec, "podCIDR", first);
    if (json_object_get(status, "allocatable") == NULL)
        json_object_set(status, "allocatable", json_object_get(status, "capacity"));
}

void node_prepare(const struct write *write)
{
    static const char not_ready[] = "node.kubernetes.io/not-ready";
    json_t *spec = json_object_get(write->object, "spec");
    defaults_drop(write->object, WORDS("spec.configSource", "status.config"));
    ITEM_EACH (taint, json_object_get(spec, "taints"))
        if (text_is(value_text(taint, "key"), not_ready) &&
            text_is(value_text(taint, "effect"), "NoSchedule"))
            return;
    if (write->old == NULL)
        json_array_append_new(value_ensure(spec, "taints", json_array),
                              json_pack("{ss ss}", "key", not_ready, "effect", "NoSchedule"));
}

void autoscaler_v1_set_defaults(json_t *autoscaler)
{
    defaults_apply(autoscaler, DEFAULTS({"spec.minReplicas", "1"}));
    if (value_at(autoscaler, "spec.targetCPUUtilizationPercentage") == NULL &&
        value_member(object_meta(autoscaler, "annotations"), AUTOSCALER_ANNOTATION "metrics") ==
            NULL)
        object_set_new_at(autoscaler, "spec.targetCPUUtilizationPercentage",
                          json_integer(AUTOSCALER_CPU_PERCENT));
}

#define PER_15_SECONDS(type, value)                                                                \
    "{\"type\":\"" type "\",\"value\":" value ",\"periodSeconds\":15}"

void autoscaler_set_defaults(json_t *autoscaler)
{
    json_t *spec = json_object_get(autoscaler, "spec");
    defaults_apply(spec, DEFAULTS({"minReplicas", "1"}));
    if (json_object_get(spec, "metrics") == NULL)
        json_object_set_new(spec, "metrics",
                            json_pack("[o]", autoscaler_cpu_metric(AUTOSCALER_CPU_PERCENT)));
    defaults_apply(
        json_object_get(spec, "behavior"),
        DEFAULTS({"scaleUp", "{}",
                  DEFAULTS({"stabilizationWindowSeconds", "0"}, {"selectPolicy", TEXT("Max")},
                           {"policies", "[" PER_15_SECONDS("Pods", "4") "," PER_15_SECONDS(
                                            "Percent", "100") "]"})},
                 {"scaleDown", "{}",
                  DEFAULTS({"selectPolicy", TEXT("Max")},
                           {"policies", "[" PER_15_SECONDS("Percent", "100") "]"})}));
}

void autoscaler_prepare(const struct write *write)
{
    defaults_drop(value_at(write->object, "spec.behavior"),
                  WORDS("scaleUp.tolerance", "scaleDown.tolerance"));
}

static void fill_from(json_t *limit, const char *list, const char *source)
{
    if (json_object_get(limit, source) != NULL)
        json_object_update_missing(value_ensure(limit, list, json_object),
                                   json_object_get(limit, source));
}

void limit_range_set_defaults(json_t *range)
{
    ITEM_EACH (limit, value_at(range, "spec.limits")) {
        if (!text_is(value_text(limit, "type"), "Container"))
            continue;
        fill_from(limit, "default", "max");
        fill_from(limit, "defaultRequest", "default");
        fill_from(limit, "defaultRequest", "min");
    }
}

void priority_class_set_defaults(json_t *class)
{
    defaults_apply(class, DEFAULTS({"preemptionPolicy", TEXT("PreemptLowerPriority")}));
}

/* Its generation never rises. */
void priority_class_prepare(const struct write *write)
{
    if (write->old == NULL)
        json_object_set_new(object_metadata(write->object), "generation", json_integer(1));
}

json_t *priority_class_admit(const struct write *write)
{
    if (!value_is_true(write->object, "globalDefault"))
        return NULL;
    for (struct scan scan = view_scan(NULL, write->resource->collection, ""); scan_next(&scan);) {
        const char *name = object_text(scan.record->value, "name");
        if (value_is_true(scan.record->value, "globalDefault") &&
            (write->old == NULL || !text_is(name, write->name)))
            return status_forbidden(
                resource_subject(write->resource, write->name),
                "PriorityClass %s is already marked as default. Only one default can exist", name);
    }
    return NULL;
}

void lease_prepare(const struct write *write)
{
    defaults_drop(write->object, WORDS("spec.strategy", "spec.preferredHolder"));
}

/* The spec says who asked, and never changes. */
void signing_request_prepare(const struct write *write)
{
    json_t *spec = json_object_get(write->object, "spec");
    if (write->old != NULL) {
        json_object_set(write->object, "spec", json_object_get(write->old, "spec"));
        return;
    }
    const char *const *identity = WORDS("username", "uid", "groups", "extra");
    defaults_drop(spec, identity);
    value_copy_members(spec, request_of(write->call)->user.info, identity);
}

static const struct default_value match_defaults[] = {
    {"matchPolicy", TEXT("Equivalent")},
    {"namespaceSelector", "{}"},
    {"objectSelector", "{}"},
    {"rules.*.scope", TEXT("*")},
    {"resourceRules.*.scope", TEXT("*")},
    {"excludeResourceRules.*.scope", TEXT("*")},
    {0},
};

void webhooks_set_defaults(json_t *configuration)
{
    defaults_apply(configuration, DEFAULTS({"webhooks.*", .members = match_defaults},
                                           {"webhooks.*.failurePolicy", TEXT("Fail")},
                                           {"webhooks.*.timeoutSeconds", "10"},
                                           {"webhooks.*.clientConfig.service.port", "443"}));
    if (text_is(value_text(configuration, "kind"), "MutatingWebhookConfiguration"))
        defaults_apply(configuration, DEFAULTS({"webhooks.*.reinvocationPolicy", TEXT("Never")}));
}

void admission_policy_set_defaults(json_t *policy)
{
    defaults_apply(policy, DEFAULTS({"spec.failurePolicy", TEXT("Fail")},
                                    {"spec.matchConstraints", .members = match_defaults}));
}

void policy_binding_set_defaults(json_t *binding)
{
    defaults_apply(binding, DEFAULTS({"spec.matchResources", .members = match_defaults}));
}

void api_service_set_defaults(json_t *service)
{
    defaults_apply(service, DEFAULTS({"spec.service.port", "443"}));
}

static void set_precedence(json_t *spec)
{
    if (value_integer(spec, "matchingPrecedence") == 0)
        json_object_set_new(spec, "matchingPrecedence", json_integer(1000));
}

void flow_schema_set_defaults(json_t *schema)
{
    set_precedence(json_object_get(schema, "spec"));
}

static void set_queuing(json_t *queuing)
{
    static const struct {
        const char *name;
        int value;
    } sizes[] = {{"queues", 64}, {"handSize", 8}, {"queueLengthLimit", 50}};
    for (size_t i = 0; i < COUNT(sizes); i++)
        if (value_integer(queuing, sizes[i].name) == 0)
            json_object_set_new(queuing, sizes[i].name, json_integer(sizes[i].value));
}

void priority_level_set_defaults(json_t *level)
{
    defaults_apply(
        json_object_get(level, "spec"),
        DEFAULTS({"limited.nominalConcurrencyShares", "30"}, {"limited.lendablePercent", "0"},
                 {"limited.limitResponse.queuing", .set = set_queuing},
                 {"exempt.nominalConcurrencyShares", "0"}, {"exempt.lendablePercent", "0"}));
}

static void set_demand_defaults(json_t *demand)
{
    defaults_apply(demand, DEFAULTS({"allocationMode", TEXT("ExactCount")},
                                    {"tolerations.*.operator", TEXT("Equal")}));
    if (text_is(value_text(demand, "allocationMode"), "ExactCount"))
        defaults_apply(demand, DEFAULTS({"count", "1"}));
}

/* Of a ResourceClaim, or of a template for one. */
static json_t *devices_of(json_t *object)
{
    json_t *in_template = value_at(object, "spec.spec.devices");
    return in_template != NULL ? in_template : value_at(object, "spec.devices");
}

void device_claim_set_defaults(json_t *claim)
{
    defaults_apply(devices_of(claim),
                   DEFAULTS({"requests.*.exactly", .set = set_demand_defaults},
                            {"requests.*.firstAvailable.*", .set = set_demand_defaults}));
}

void devices_prepare(const struct write *write)
{
    /* A slice's generation counts even a change to a field that is dropped. */
    if (write->old != NULL && text_is(write->resource->kind->name, "ResourceSlice") &&
        !json_equal(json_object_get(write->old, "spec"), json_object_get(write->object, "spec")))
        object_count_generation(write->object, 1);
    defaults_drop(json_object_get(write->object, "spec"),
                  WORDS("extendedResourceName", "perDeviceNodeSelection", "sharedCounters"));
    defaults_drop(value_at(write->object, "spec.devices"),
                  WORDS("*.taints", "*.consumesCounters", "*.nodeName", "*.nodeSelector",
                        "*.allNodes", "*.bindsToNode", "*.bindingConditions",
                        "*.bindingFailureConditions", "*.allowMultipleAllocations"));
    defaults_drop(devices_of(write->object),
                  WORDS("requests.*.exactly.capacity", "requests.*.firstAvailable.*.capacity"));
}
