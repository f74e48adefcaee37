/* The kinds of the network, but for Services. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/object.h"
#include "apis/k8s/validation/kind_rules.h"

static void set_endpoints_defaults(json_t *endpoints)
{
    defaults_apply(endpoints, DEFAULTS({"subsets.*.ports.*.protocol", TEXT("TCP")}));
}

const struct kind endpoints_kind = {
    "",
    "v1",
    "Endpoints",
    "endpoints",
    .short_names = WORDS("ep"),
    .namespaced = true,
    .create_on_update = true,
    .set_defaults = set_endpoints_defaults,
    .rules = endpoints_rules,
};

static void set_slice_defaults(json_t *slice)
{
    defaults_apply(slice, DEFAULTS({"ports.*.name", TEXT("")}, {"ports.*.protocol", TEXT("TCP")}));
}

/* A slice's labels count as part of its content. */
static void prepare_slice(const struct write *write)
{
    defaults_drop(write->object, WORDS("endpoints.*.deprecatedTopology"));
    if (write->old != NULL &&
        !values_match(object_meta(write->old, "labels"), object_meta(write->object, "labels")))
        object_count_generation(write->object, 1);
}

const struct kind endpoint_slice_kind = {
    "discovery.k8s.io",
    "v1",
    "EndpointSlice",
    "endpointslices",
    .namespaced = true,
    .counts_generations = true,
    .set_defaults = set_slice_defaults,
    .prepare = prepare_slice,
    .rules = endpoint_slice_rules,
};

static void set_class_defaults(json_t *class)
{
    defaults_apply(class, DEFAULTS({"spec.parameters.scope", TEXT("Cluster")}));
}

const struct kind ingress_class_kind = {
    "networking.k8s.io",
    "v1",
    "IngressClass",
    "ingressclasses",
    .counts_generations = true,
    .set_defaults = set_class_defaults,
    .rules = ingress_class_rules,
};

static void prepare_ingress(const struct write *write)
{
    json_t *spec = json_object_get(write->object, "spec");
    if (write->old == NULL && json_object_get(spec, "ingressClassName") == NULL &&
        !json_object_get(object_meta(write->object, "annotations"), "kubernetes.io/ingress.class"))
        json_object_set(spec, "ingressClassName",
                        default_class_name(write->cluster, &ingress_class_kind,
                                           "ingressclass.kubernetes.io/is-default-class"));
}

const struct kind ingress_kind = {
    "networking.k8s.io",
    "v1",
    "Ingress",
    "ingresses",
    .short_names = WORDS("ing"),
    .namespaced = true,
    .subresources = SUBRESOURCES(SUBRESOURCE_STATUS),
    .counts_generations = true,
    .prepare = prepare_ingress,
    .rules = ingress_rules,
    .settled_status = balancer_status,
};

static void set_policy_defaults(json_t *policy)
{
    bool has_egress = value_at(policy, "spec.egress") != NULL;
    defaults_apply(
        json_object_get(policy, "spec"),
        DEFAULTS({"ingress.*.ports.*.protocol", TEXT("TCP")},
                 {"egress.*.ports.*.protocol", TEXT("TCP")},
                 {"policyTypes", has_egress ? "[\"Ingress\",\"Egress\"]" : "[\"Ingress\"]"}));
}

const struct kind network_policy_kind = {
    "networking.k8s.io",
    "v1",
    "NetworkPolicy",
    "networkpolicies",
    .short_names = WORDS("netpol"),
    .namespaced = true,
    .counts_generations = true,
    .set_defaults = set_policy_defaults,
    .rules = network_policy_rules,
};
