/* The table of built-in kinds. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/auth/auth.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/kinds/conversion.h"
#include "apis/k8s/kinds/hooks.h"
#include "apis/k8s/object.h"
#include "apis/k8s/validation/kind_rules.h"

#define WITH_STATUS .subresources = SUBRESOURCES(SUBRESOURCE_STATUS)

/* Of a reference to a Secret, only the name is kept. */
static void prepare_account(const struct write *write)
{
    json_t *secrets = json_object_get(write->object, "secrets"), *secret;
    size_t index;
    json_array_foreach (secrets, index, secret)
        json_array_set_new(secrets, index,
                           json_pack("{sO*}", "name", json_object_get(secret, "name")));
}

static json_t *noted_quota(const struct task_run *run)
{
    return json_pack("{sO*}", "hard", value_at(run->object, "spec.hard"));
}

static json_t *observed_budget(const struct task_run *run)
{
    json_t *status =
        json_pack("{sO}", "observedGeneration", object_meta(run->object, "generation"));
    json_object_update_missing(status, json_object_get(run->object, "status"));
    return status;
}

#define AUTOSCALER(version)                                                                        \
    "autoscaling", version, "HorizontalPodAutoscaler", "horizontalpodautoscalers",                 \
        .short_names = WORDS("hpa"), .categories = WORDS("all"), .namespaced = true, WITH_STATUS

static const struct kind autoscaler_kind = {
    AUTOSCALER("v2"), .set_defaults = autoscaler_set_defaults, .prepare = autoscaler_prepare,
    .rules = autoscaler_rules};

#define KIND(...) (&(const struct kind){__VA_ARGS__})
#define ADMISSION_KIND(...)                                                                        \
    KIND("admissionregistration.k8s.io", "v1", __VA_ARGS__, .takes_any_finalizer = true,           \
         .categories = WORDS("api-extensions"), .needs_version = true, .counts_generations = true)
#define DEVICE_KIND(...)                                                                           \
    KIND("resource.k8s.io", "v1", __VA_ARGS__, .delete_returns_object = true,                      \
         .prepare = devices_prepare)

static const struct kind *const kinds[] = {
    KIND("", "v1", "ComponentStatus", "componentstatuses", .short_names = WORDS("cs"),
         .verbs = WORDS("get", "list")),
    &config_map_kind,
    &endpoints_kind,
    &event_kind,
    KIND("", "v1", "LimitRange", "limitranges", .short_names = WORDS("limits"), .namespaced = true,
         .create_on_update = true, .set_defaults = limit_range_set_defaults,
         .rules = limit_range_rules),
    &namespace_kind,
    KIND("", "v1", "Node", "nodes", .short_names = WORDS("no"), WITH_STATUS,
         .selectable_fields = WORDS("spec.unschedulable"), .created_with_status = true,
         .set_defaults = node_set_defaults, .prepare = node_prepare, .rules = node_rules),
    &claim_kind,
    &persistent_volume_kind,
    &pod_kind,
    &pod_template_kind,
    &replication_controller_kind,
    KIND("", "v1", "ResourceQuota", "resourcequotas", .short_names = WORDS("quota"),
         .namespaced = true, WITH_STATUS, .delete_returns_object = true, .rules = quota_rules,
         .settled_status = noted_quota),
    &secret_kind,
    KIND("", "v1", "ServiceAccount", "serviceaccounts", .short_names = WORDS("sa"),
         .namespaced = true, .delete_returns_object = true, .prepare = prepare_account,
         .subresources =
             SUBRESOURCES({"token", &token_request_kind, WORDS("create"), auth_request_token})),
    &service_kind,

    KIND("apps", "v1", "ControllerRevision", "controllerrevisions", .namespaced = true,
         .rules = revision_rules),
    &daemon_set_kind,
    &deployment_kind,
    &replica_set_kind,
    &stateful_set_kind,

    &newer_event_kind,
    &autoscaler_kind,
    KIND(AUTOSCALER("v1"), .stored_as = &autoscaler_kind, .to_stored = autoscaler_from_v1,
         .from_stored = autoscaler_to_v1, .set_defaults = autoscaler_v1_set_defaults,
         .rules = autoscaler_v1_rules),
    &cron_job_kind,
    &job_kind,
    KIND("certificates.k8s.io", "v1", "CertificateSigningRequest", "certificatesigningrequests",
         .short_names = WORDS("csr"), .name_rule = NAME_PATH_SEGMENT,
         .subresources =
             SUBRESOURCES({.name = "approval", .field = "status.conditions"}, SUBRESOURCE_STATUS),
         .selectable_fields = WORDS("spec.signerName"), .has_fixed_spec = true,
         .prepare = signing_request_prepare, .rules = signing_request_rules),
    &ingress_class_kind,
    &ingress_kind,
    KIND("networking.k8s.io", "v1", "IPAddress", "ipaddresses", .short_names = WORDS("ip"),
         .name_rule = NAME_PATH_SEGMENT, .rules = ip_address_rules),
    &network_policy_kind,
    /* The real server lets any write change its status. */
    KIND("networking.k8s.io", "v1", "ServiceCIDR", "servicecidrs",
         .subresources = SUBRESOURCES({"status"}), .created_with_status = true,
         .rules = service_cidr_rules),
    KIND("policy", "v1", "PodDisruptionBudget", "poddisruptionbudgets", .short_names = WORDS("pdb"),
         .name_rule = NAME_PATH_SEGMENT, .namespaced = true, WITH_STATUS, .needs_version = true,
         .counts_generations = true, .takes_any_finalizer = true, .rules = disruption_budget_rules,
         .settled_status = observed_budget),
    &csi_driver_kind,
    KIND("storage.k8s.io", "v1", "CSINode", "csinodes", .needs_version = true,
         .delete_returns_object = true, .rules = csi_node_rules),
    KIND("storage.k8s.io", "v1", "CSIStorageCapacity", "csistoragecapacities", .namespaced = true,
         .needs_version = true, .rules = storage_capacity_rules),
    &storage_class_kind,
    KIND("storage.k8s.io", "v1", "VolumeAttachment", "volumeattachments", WITH_STATUS,
         .needs_version = true, .delete_returns_object = true, .rules = attachment_rules),
    &attributes_class_kind,
    ADMISSION_KIND("MutatingWebhookConfiguration", "mutatingwebhookconfigurations",
                   .set_defaults = webhooks_set_defaults, .rules = webhook_configuration_rules),
    ADMISSION_KIND("ValidatingAdmissionPolicy", "validatingadmissionpolicies", WITH_STATUS,
                   .set_defaults = admission_policy_set_defaults, .rules = admission_policy_rules),
    ADMISSION_KIND("ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings",
                   .set_defaults = policy_binding_set_defaults, .rules = policy_binding_rules),
    ADMISSION_KIND("ValidatingWebhookConfiguration", "validatingwebhookconfigurations",
                   .set_defaults = webhooks_set_defaults, .rules = webhook_configuration_rules),
    &crd_kind,
    KIND("apiregistration.k8s.io", "v1", "APIService", "apiservices",
         .categories = WORDS("api-extensions"), .name_rule = NAME_PATH_SEGMENT, WITH_STATUS,
         .needs_version = true, .takes_any_finalizer = true,
         .set_defaults = api_service_set_defaults, .rules = api_service_rules),
    KIND("scheduling.k8s.io", "v1", "PriorityClass", "priorityclasses", .short_names = WORDS("pc"),
         .set_defaults = priority_class_set_defaults, .prepare = priority_class_prepare,
         .rules = priority_class_rules, .admit_valid = priority_class_admit),
    KIND("coordination.k8s.io", "v1", "Lease", "leases", .namespaced = true,
         .create_on_update = true, .needs_version = true, .takes_any_finalizer = true,
         .prepare = lease_prepare, .rules = lease_rules),
    &endpoint_slice_kind,
    KIND("node.k8s.io", "v1", "RuntimeClass", "runtimeclasses", .create_on_update = true,
         .needs_version = true, .takes_any_finalizer = true, .rules = runtime_class_rules),
    DEVICE_KIND("DeviceClass", "deviceclasses", .counts_generations = true,
                .rules = device_class_rules),
    DEVICE_KIND("ResourceClaim", "resourceclaims", .namespaced = true, WITH_STATUS,
                .set_defaults = device_claim_set_defaults, .rules = resource_claim_rules),
    DEVICE_KIND("ResourceClaimTemplate", "resourceclaimtemplates", .namespaced = true,
                .set_defaults = device_claim_set_defaults, .rules = resource_claim_template_rules),
    DEVICE_KIND("ResourceSlice", "resourceslices",
                .selectable_fields = WORDS("spec.nodeName", "spec.driver"),
                .counts_generations = true, .rules = resource_slice_rules),
    KIND("flowcontrol.apiserver.k8s.io", "v1", "FlowSchema", "flowschemas", WITH_STATUS,
         .counts_generations = true, .set_defaults = flow_schema_set_defaults,
         .rules = flow_schema_rules),
    KIND("flowcontrol.apiserver.k8s.io", "v1", "PriorityLevelConfiguration",
         "prioritylevelconfigurations", WITH_STATUS, .counts_generations = true,
         .set_defaults = priority_level_set_defaults, .rules = priority_level_rules),
};

json_t *default_class_name(const struct cluster *cluster, const struct kind *classes,
                           const char *annotation)
{
    const struct resource *resource =
        cluster_find(cluster, classes->group, classes->version, classes->plural);
    const struct record *newest = NULL;
    for (struct scan scan = view_scan(NULL, resource->collection, ""); scan_next(&scan);)
        if (text_is(value_text(object_meta(scan.record->value, "annotations"), annotation),
                    "true") &&
            (newest == NULL || scan.record->born > newest->born))
            newest = scan.record;
    return object_meta(record_value(newest), "name");
}

void kinds_check_immutable(const struct write *write, const char *path, json_t *causes)
{
    site_validate(write, RULES({path, RULE_IMMUTABLE}), causes);
}

void kinds_add(struct cluster *cluster)
{
    for (size_t i = 0; i < COUNT(kinds); i++)
        cluster_add(cluster, kinds[i]);
    cluster->namespaces = cluster_find(cluster, "", "v1", "namespaces");
    cluster->crds = cluster_find(cluster, crd_kind.group, crd_kind.version, crd_kind.plural);
}
