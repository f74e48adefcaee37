#include "apis/k8s/table/cells.h"
#include "base/text.h"

#define COLUMNS(...) ((const struct column[]){__VA_ARGS__, {0}})
#define NONE "<none>"
#define UNKNOWN "<unknown>"
#define UNSET "<unset>"
#define WIDE .wide = true

/* clang-format off */
#define NAME {"Name", "metadata.name", cell_text}
#define AGE {"Age", "metadata.creationTimestamp", cell_age, UNKNOWN}
#define INTEGER(name, path) {name, path, cell_number, .type = "integer"}
#define PODS(spec) {"Containers", spec, cell_containers, WIDE}, {"Images", spec, cell_images, WIDE}
#define SELECTOR(spec) {"Selector", spec ".selector", cell_selector, NONE, WIDE}

static const struct column name_and_age[] = {NAME, AGE, {0}};

static const struct column created_at[] = {
    NAME, {"Created At", "metadata.creationTimestamp", cell_text, .type = "date"}, {0},
};

static const struct column binding[] = {
    NAME, {"Role", "roleRef", cell_role}, AGE,
    {"Users", "subjects", cell_users, WIDE},
    {"Groups", "subjects", cell_groups, WIDE},
    {"ServiceAccounts", "subjects", cell_service_accounts, WIDE},
    {0},
};

static const struct {
    const char *api_version, *kind;
    const struct column *columns;
} kinds[] = {
    {"rbac.authorization.k8s.io/v1", "Role", created_at},
    {"rbac.authorization.k8s.io/v1", "ClusterRole", created_at},
    {"rbac.authorization.k8s.io/v1", "RoleBinding", binding},
    {"rbac.authorization.k8s.io/v1", "ClusterRoleBinding", binding},
    {"apiextensions.k8s.io/v1", "CustomResourceDefinition", created_at},
    {"v1", "LimitRange", created_at},
    {"v1", "Namespace", COLUMNS(NAME, {"Status", "status.phase", cell_text}, AGE)},
    {"v1", "ServiceAccount", COLUMNS(NAME, {"Secrets", "secrets", cell_count}, AGE)},
    {"v1", "Secret", COLUMNS(NAME, {"Type", "type", cell_text}, {"Data", "data", cell_count}, AGE)},
    {"v1", "ConfigMap", COLUMNS(NAME, {"Data", NULL, cell_map_entries}, AGE)},
    {"coordination.k8s.io/v1", "Lease",
     COLUMNS(NAME, {"Holder", "spec.holderIdentity", cell_text}, AGE)},
    {"v1", "Event", COLUMNS(
        {"Last Seen", NULL, cell_last_seen, UNKNOWN},
        {"Type", "type", cell_text},
        {"Reason", "reason", cell_text},
        {"Object", "involvedObject", cell_event_object},
        {"Subobject", "involvedObject.fieldPath", cell_text, WIDE},
        {"Source", "source", cell_event_source, WIDE},
        {"Message", "message", cell_text},
        {"First Seen", NULL, cell_first_seen, UNKNOWN, WIDE},
        {"Count", "count", cell_event_count, WIDE},
        {"Name", "metadata.name", cell_text, WIDE})},
    {"v1", "Pod", COLUMNS(
        NAME,
        {"Ready", "status.containerStatuses", cell_pod_ready},
        {"Status", "status.phase", cell_pod_status},
        {"Restarts", "status.containerStatuses", cell_restarts},
        AGE,
        {"IP", "status.podIP", cell_text, NONE, WIDE},
        {"Node", "spec.nodeName", cell_text, NONE, WIDE},
        {"Nominated Node", "status.nominatedNodeName", cell_text, NONE, WIDE},
        {"Readiness Gates", "spec.readinessGates", cell_readiness_gates, NONE, WIDE})},
    {"v1", "Service", COLUMNS(
        NAME,
        {"Type", "spec.type", cell_text},
        {"Cluster-IP", "spec.clusterIP", cell_text, NONE},
        {"External-IP", "spec", cell_external_ips, NONE},
        {"Port(s)", "spec.ports", cell_service_ports, NONE},
        AGE,
        {"Selector", "spec.selector", cell_labels, NONE, WIDE})},
    {"v1", "PersistentVolumeClaim", COLUMNS(
        NAME,
        {"Status", "status.phase", cell_text},
        {"Volume", "spec.volumeName", cell_text},
        {"Capacity", "status.capacity.storage", cell_text},
        {"Access Modes", "status.accessModes", cell_access_modes},
        {"StorageClass", "spec.storageClassName", cell_text},
        {"VolumeAttributesClass", "spec.volumeAttributesClassName", cell_text, UNSET},
        AGE,
        {"VolumeMode", "spec.volumeMode", cell_text, UNSET, WIDE})},
    {"apps/v1", "Deployment", COLUMNS(
        NAME,
        {"Ready", NULL, cell_ready_replicas},
        {"Up-to-date", "status.updatedReplicas", cell_number},
        {"Available", "status.availableReplicas", cell_number},
        AGE, PODS("spec"), SELECTOR("spec"))},
    {"apps/v1", "ReplicaSet", COLUMNS(
        NAME,
        INTEGER("Desired", "spec.replicas"),
        INTEGER("Current", "status.replicas"),
        INTEGER("Ready", "status.readyReplicas"),
        AGE, PODS("spec"), SELECTOR("spec"))},
    {"apps/v1", "StatefulSet",
     COLUMNS(NAME, {"Ready", NULL, cell_ready_replicas}, AGE, PODS("spec"))},
    {"apps/v1", "DaemonSet", COLUMNS(
        NAME,
        INTEGER("Desired", "status.desiredNumberScheduled"),
        INTEGER("Current", "status.currentNumberScheduled"),
        INTEGER("Ready", "status.numberReady"),
        INTEGER("Up-to-date", "status.updatedNumberScheduled"),
        INTEGER("Available", "status.numberAvailable"),
        {"Node Selector", "spec.template.spec.nodeSelector", cell_labels, NONE},
        AGE, PODS("spec"), SELECTOR("spec"))},
    {"batch/v1", "Job", COLUMNS(
        NAME,
        {"Status", NULL, cell_job_status},
        {"Completions", "spec.completions", cell_completions},
        {"Duration", "status", cell_job_duration},
        AGE, PODS("spec"), SELECTOR("spec"))},
    {"batch/v1", "CronJob", COLUMNS(
        NAME,
        {"Schedule", "spec.schedule", cell_text},
        {"Timezone", "spec.timeZone", cell_text, NONE},
        {"Suspend", "spec.suspend", cell_flag, .type = "boolean"},
        {"Active", "status.active", cell_count, .type = "integer"},
        {"Last Schedule", "status.lastScheduleTime", cell_age, NONE},
        AGE, PODS("spec.jobTemplate.spec"), SELECTOR("spec.jobTemplate.spec"))},
    {"networking.k8s.io/v1", "Ingress", COLUMNS(
        NAME,
        {"Class", "spec.ingressClassName", cell_text, NONE},
        {"Hosts", "spec.rules", cell_hosts, "*"},
        {"Address", NULL, cell_addresses},
        {"Ports", "spec.tls", cell_ingress_ports},
        AGE)},
    {"networking.k8s.io/v1", "NetworkPolicy",
     COLUMNS(NAME, {"Pod-Selector", "spec.podSelector", cell_selector, NONE}, AGE)},
};
/* clang-format on */

const struct column *columns_of(const char *api_version, const char *kind)
{
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (text_is(kinds[i].kind, kind) && text_is(kinds[i].api_version, api_version))
            return kinds[i].columns;
    return name_and_age;
}
