/* The merge keys, sets and atomic maps of the built-in kinds. */
#include "apis/k8s/schema/layout.h"
#include "base/text.h"

#define ROWS(...) ((const struct layout_row[]){__VA_ARGS__, {0}})
#define ALWAYS LAYOUT_ALWAYS
#define ATOMIC LAYOUT_ATOMIC

/* clang-format off */
#define METADATA {"metadata", ALWAYS, metadata}
#define STATUS {"status", ALWAYS, status}
#define SPEC(...) {"spec", ALWAYS, ROWS(__VA_ARGS__)}
#define SELECTOR {"selector", ATOMIC | ALWAYS}
#define TEMPLATE {"template", ALWAYS, template}

static const struct layout_row metadata[] = {
    {"finalizers", LAYOUT_SET},
    {"ownerReferences", LAYOUT_ATOMIC_ITEMS, .key = "uid"},
    {0},
};

static const struct layout_row status[] = {
    {"conditions", .key = "type"},
    {"loadBalancer", ALWAYS},
    {"podIPs", .key = "ip"},
    {0},
};

static const struct layout_row value_source[] = {
    {"fieldRef", ATOMIC}, {"resourceFieldRef", ATOMIC}, {"configMapKeyRef", ATOMIC},
    {"secretKeyRef", ATOMIC}, {"fileKeyRef", ATOMIC},
    {0},
};

static const struct layout_row container[] = {
    {"env", 0, ROWS({"valueFrom", 0, value_source}), "name"},
    {"ports", 0, NULL, "containerPort", "protocol", "TCP"},
    {"volumeMounts", .key = "mountPath"},
    {"volumeDevices", .key = "devicePath"},
    {"resources", ALWAYS, ROWS({"claims", LAYOUT_APPLY_ONLY, .key = "name"})},
    {0},
};

static const struct layout_row pod_spec[] = {
    {"containers", ALWAYS, container, "name"},
    {"initContainers", 0, container, "name"},
    {"ephemeralContainers", 0, container, "name"},
    {"volumes", .key = "name"},
    {"imagePullSecrets", LAYOUT_ATOMIC_ITEMS, .key = "name"},
    {"hostAliases", .key = "ip"},
    {"resourceClaims", .key = "name"},
    {"schedulingGates", .key = "name"},
    {"topologySpreadConstraints", 0, ROWS({"labelSelector", ATOMIC}),
     "topologyKey", "whenUnsatisfiable", ""},
    {"nodeSelector", ATOMIC},
    {"affinity", 0, ROWS({"nodeAffinity", 0,
                          ROWS({"requiredDuringSchedulingIgnoredDuringExecution", ATOMIC})})},
    {0},
};

static const struct layout_row template[] = {METADATA, {"spec", ALWAYS, pod_spec}, {0}};

static const struct layout_row workload[] = {
    METADATA, STATUS,
    SPEC(SELECTOR, TEMPLATE, {"strategy", ALWAYS}, {"updateStrategy", ALWAYS},
         {"serviceName", ALWAYS}),
    {0},
};

static const struct layout_row binding[] = {METADATA, {"roleRef", ATOMIC}, {0}};
static const struct layout_row with_status[] = {METADATA, {"spec", ALWAYS}, STATUS, {0}};

static const struct layout_row webhooks[] = {
    METADATA,
    {"webhooks", 0, ROWS({"namespaceSelector", ATOMIC}, {"objectSelector", ATOMIC},
                         {"matchConditions", .key = "name"}), "name"},
    {0},
};

/* A row's name is its kind. */
static const struct {
    const char *api_version;
    struct layout_row row;
} kinds[] = {
    {"rbac.authorization.k8s.io/v1", {"RoleBinding", 0, binding}},
    {"rbac.authorization.k8s.io/v1", {"ClusterRoleBinding", 0, binding}},
    {"v1", {"Namespace", 0, with_status}},
    {"v1", {"ServiceAccount", 0, ROWS(METADATA, {"secrets", LAYOUT_ATOMIC_ITEMS, .key = "name"})}},
    {"v1", {"Event", 0, ROWS(METADATA, {"involvedObject", ATOMIC}, {"related", ATOMIC})}},
    {"v1", {"Pod", 0, ROWS(METADATA, {"spec", ALWAYS, pod_spec}, STATUS)}},
    {"v1", {"PodTemplate", 0, ROWS(METADATA, TEMPLATE)}},
    {"v1", {"ReplicationController", 0, workload}},
    {"v1", {"Service", 0,
            ROWS(METADATA, SPEC(SELECTOR, {"ports", 0, NULL, "port", "protocol", "TCP"}), STATUS)}},
    {"v1", {"PersistentVolumeClaim", 0,
            ROWS(METADATA, SPEC(SELECTOR, {"resources", ALWAYS}, {"dataSource", ATOMIC}), STATUS)}},
    {"v1", {"PersistentVolume", 0, with_status}},
    {"v1", {"ResourceQuota", 0, ROWS(METADATA, SPEC({"scopeSelector", ATOMIC}), STATUS)}},
    {"v1", {"LimitRange", 0, with_status}},
    {"v1", {"Node", 0, ROWS(METADATA, SPEC({"podCIDRs", LAYOUT_SET}), STATUS)}},
    {"apps/v1", {"Deployment", 0, workload}},
    {"apps/v1", {"ReplicaSet", 0, workload}},
    {"apps/v1", {"StatefulSet", 0, workload}},
    {"apps/v1", {"DaemonSet", 0, workload}},
    {"batch/v1", {"Job", 0, ROWS(METADATA, SPEC(SELECTOR, TEMPLATE), {"status", ALWAYS,
                                 ROWS({"conditions", LAYOUT_PATCH_ONLY, .key = "type"})})}},
    {"batch/v1", {"CronJob", 0, ROWS(METADATA, SPEC({"jobTemplate", ALWAYS, workload}), STATUS)}},
    {"autoscaling/v2", {"HorizontalPodAutoscaler", 0, with_status}},
    {"networking.k8s.io/v1", {"Ingress", 0, with_status}},
    {"networking.k8s.io/v1", {"NetworkPolicy", 0, ROWS(METADATA, SPEC({"podSelector", ATOMIC}))}},
    {"policy/v1", {"PodDisruptionBudget", 0,
                   ROWS(METADATA, SPEC({"selector", ATOMIC | LAYOUT_APPLY_ONLY}), STATUS)}},
    {"admissionregistration.k8s.io/v1", {"MutatingWebhookConfiguration", 0, webhooks}},
    {"admissionregistration.k8s.io/v1", {"ValidatingWebhookConfiguration", 0, webhooks}},
    {"apiextensions.k8s.io/v1", {"CustomResourceDefinition", 0,
        ROWS(METADATA, SPEC({"names", ALWAYS}), {"status", ALWAYS,
             ROWS({"acceptedNames", ALWAYS}, {"conditions", LAYOUT_APPLY_ONLY, .key = "type"})})}},
};

const struct layout_row layout_of_any_kind = {"", 0, ROWS(METADATA)};
/* clang-format on */

const struct layout_row *layout_rows_of(const char *api_version, const char *kind)
{
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (text_is(kinds[i].row.name, kind) && text_is(kinds[i].api_version, api_version))
            return &kinds[i].row;
    return NULL;
}
