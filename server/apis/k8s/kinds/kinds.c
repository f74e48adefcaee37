/* The table of built-in kinds. A kind that is only stored needs nothing but its row here. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/auth/auth.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/kinds/conversion.h"
#include "apis/k8s/object.h"
#include "apis/k8s/verbs/verbs.h"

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

static void set_claim_defaults(json_t *claim)
{
    defaults_apply(claim,
                   (const struct default_value[]){{"spec.volumeMode", "\"Filesystem\""}, {0}});
}

static json_t *bound_claim(const struct task_run *run)
{
    if (run->outcome->failed)
        return NULL;
    return json_pack("{ss sO* sO*}", "phase", "Bound", "accessModes",
                     value_at(run->object, "spec.accessModes"), "capacity",
                     value_at(run->object, "spec.resources.requests"));
}

static json_t *available_volume(const struct task_run *run)
{
    return json_pack("{ss}", "phase", run->outcome->failed ? "Failed" : "Available");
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

static const struct kind autoscaler_kind = {"autoscaling",
                                            "v2",
                                            "HorizontalPodAutoscaler",
                                            "horizontalpodautoscalers",
                                            .short_names = WORDS("hpa"),
                                            .categories = WORDS("all"),
                                            .namespaced = true,
                                            WITH_STATUS};

#define KIND(...) (&(const struct kind){__VA_ARGS__})

static const struct kind *const kinds[] = {
    KIND("", "v1", "ComponentStatus", "componentstatuses", .short_names = WORDS("cs"),
         .verbs = WORDS("get", "list")),
    &config_map_kind,
    KIND("", "v1", "Endpoints", "endpoints", .short_names = WORDS("ep"), .namespaced = true,
         .create_on_update = true),
    &event_kind,
    KIND("", "v1", "LimitRange", "limitranges", .short_names = WORDS("limits"), .namespaced = true,
         .create_on_update = true),
    &namespace_kind,
    KIND("", "v1", "Node", "nodes", .short_names = WORDS("no"), WITH_STATUS,
         .selectable_fields = WORDS("spec.unschedulable")),
    KIND("", "v1", "PersistentVolumeClaim", "persistentvolumeclaims", .short_names = WORDS("pvc"),
         .namespaced = true, WITH_STATUS, .delete_returns_object = true,
         .set_defaults = set_claim_defaults, .first_status = STATUS_PENDING,
         .settled_status = bound_claim),
    KIND("", "v1", "PersistentVolume", "persistentvolumes", .short_names = WORDS("pv"), WITH_STATUS,
         .delete_returns_object = true, .set_defaults = set_claim_defaults,
         .first_status = STATUS_PENDING, .settled_status = available_volume),
    &pod_kind,
    KIND("", "v1", "PodTemplate", "podtemplates", .namespaced = true, .counts_generations = true,
         .delete_returns_object = true),
    KIND("", "v1", "ReplicationController", "replicationcontrollers", .short_names = WORDS("rc"),
         .categories = WORDS("all"), .namespaced = true,
         .subresources = SUBRESOURCES(SUBRESOURCE_SCALE, SUBRESOURCE_STATUS),
         .counts_generations = true, .selectable_fields = WORDS("status.replicas"),
         .orphans_by_default = true, .first_status = STATUS_NO_REPLICAS,
         .settled_status = replica_set_status),
    KIND("", "v1", "ResourceQuota", "resourcequotas", .short_names = WORDS("quota"),
         .namespaced = true, WITH_STATUS, .delete_returns_object = true,
         .settled_status = noted_quota),
    &secret_kind,
    KIND("", "v1", "ServiceAccount", "serviceaccounts", .short_names = WORDS("sa"),
         .namespaced = true, .delete_returns_object = true, .prepare = prepare_account,
         .subresources =
             SUBRESOURCES({"token", &token_request_kind, WORDS("create"), auth_request_token})),
    &service_kind,

    KIND("apps", "v1", "ControllerRevision", "controllerrevisions", .namespaced = true),
    &daemon_set_kind,
    &deployment_kind,
    &replica_set_kind,
    &stateful_set_kind,

    &newer_event_kind,
    &autoscaler_kind,
    KIND("autoscaling", "v1", "HorizontalPodAutoscaler", "horizontalpodautoscalers",
         .short_names = WORDS("hpa"), .categories = WORDS("all"), .namespaced = true, WITH_STATUS,
         .stored_as = &autoscaler_kind, .to_stored = autoscaler_from_v1,
         .from_stored = autoscaler_to_v1),
    &cron_job_kind,
    &job_kind,
    KIND("certificates.k8s.io", "v1", "CertificateSigningRequest", "certificatesigningrequests",
         .short_names = WORDS("csr"), .name_rule = NAME_PATH_SEGMENT,
         .subresources =
             SUBRESOURCES({.name = "approval", .field = "status.conditions"}, SUBRESOURCE_STATUS),
         .selectable_fields = WORDS("spec.signerName")),
    KIND("networking.k8s.io", "v1", "IngressClass", "ingressclasses", .counts_generations = true),
    &ingress_kind,
    KIND("networking.k8s.io", "v1", "IPAddress", "ipaddresses", .short_names = WORDS("ip"),
         .name_rule = NAME_PATH_SEGMENT),
    &network_policy_kind,
    KIND("networking.k8s.io", "v1", "ServiceCIDR", "servicecidrs", WITH_STATUS),
    KIND("policy", "v1", "PodDisruptionBudget", "poddisruptionbudgets", .short_names = WORDS("pdb"),
         .namespaced = true, WITH_STATUS, .needs_version = true, .counts_generations = true,
         .first_status = "{\"disruptionsAllowed\":0,\"currentHealthy\":0,\"desiredHealthy\":0,"
                         "\"expectedPods\":0}",
         .settled_status = observed_budget),
    KIND("storage.k8s.io", "v1", "CSIDriver", "csidrivers", .delete_returns_object = true),
    KIND("storage.k8s.io", "v1", "CSINode", "csinodes", .delete_returns_object = true),
    KIND("storage.k8s.io", "v1", "CSIStorageCapacity", "csistoragecapacities", .namespaced = true),
    KIND("storage.k8s.io", "v1", "VolumeAttachment", "volumeattachments", WITH_STATUS,
         .delete_returns_object = true),
    KIND("storage.k8s.io", "v1", "VolumeAttributesClass", "volumeattributesclasses",
         .short_names = WORDS("vac"), .delete_returns_object = true),
    KIND("storage.k8s.io", "v1", "StorageClass", "storageclasses", .short_names = WORDS("sc"),
         .delete_returns_object = true),
    KIND("admissionregistration.k8s.io", "v1", "MutatingWebhookConfiguration",
         "mutatingwebhookconfigurations", .categories = WORDS("api-extensions"),
         .needs_version = true, .counts_generations = true),
    KIND("admissionregistration.k8s.io", "v1", "ValidatingAdmissionPolicy",
         "validatingadmissionpolicies", .categories = WORDS("api-extensions"), WITH_STATUS,
         .needs_version = true, .counts_generations = true),
    KIND("admissionregistration.k8s.io", "v1", "ValidatingAdmissionPolicyBinding",
         "validatingadmissionpolicybindings", .categories = WORDS("api-extensions"),
         .needs_version = true, .counts_generations = true),
    KIND("admissionregistration.k8s.io", "v1", "ValidatingWebhookConfiguration",
         "validatingwebhookconfigurations", .categories = WORDS("api-extensions"),
         .needs_version = true, .counts_generations = true),
    &crd_kind,
    KIND("apiregistration.k8s.io", "v1", "APIService", "apiservices",
         .categories = WORDS("api-extensions"), .name_rule = NAME_PATH_SEGMENT, WITH_STATUS,
         .needs_version = true),
    KIND("scheduling.k8s.io", "v1", "PriorityClass", "priorityclasses", .short_names = WORDS("pc"),
         .counts_generations = true),
    &lease_kind,
    KIND("discovery.k8s.io", "v1", "EndpointSlice", "endpointslices", .namespaced = true,
         .counts_generations = true),
    KIND("node.k8s.io", "v1", "RuntimeClass", "runtimeclasses"),
    KIND("resource.k8s.io", "v1", "DeviceClass", "deviceclasses", .counts_generations = true),
    KIND("resource.k8s.io", "v1", "ResourceClaim", "resourceclaims", .namespaced = true,
         WITH_STATUS),
    KIND("resource.k8s.io", "v1", "ResourceClaimTemplate", "resourceclaimtemplates",
         .namespaced = true),
    KIND("resource.k8s.io", "v1", "ResourceSlice", "resourceslices", .counts_generations = true),
    KIND("flowcontrol.apiserver.k8s.io", "v1", "FlowSchema", "flowschemas", WITH_STATUS,
         .counts_generations = true),
    KIND("flowcontrol.apiserver.k8s.io", "v1", "PriorityLevelConfiguration",
         "prioritylevelconfigurations", WITH_STATUS, .counts_generations = true),
};

void kinds_add(struct cluster *cluster)
{
    for (size_t i = 0; i < COUNT(kinds); i++)
        cluster_add(cluster, kinds[i]);
    cluster->namespaces = cluster_find(cluster, "", "v1", "namespaces");
    cluster->crds = cluster_find(cluster, crd_kind.group, crd_kind.version, crd_kind.plural);
}
