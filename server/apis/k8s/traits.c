#include "apis/k8s/traits.h"

#include "base/read.h"
#include "base/text.h"

#define OTHER_WRITER_MARK "raceway.test/other-writer"

#define K8S_FIELDS                                                                                 \
    "metadata.resourceVersion", "metadata.generation", "metadata.deletionTimestamp",               \
        "metadata.labels", "metadata.finalizers", "metadata.ownerReferences.kind",                 \
        "metadata.ownerReferences.name", "spec.replicas", "status.phase", "status.replicas",       \
        "status.readyReplicas", "status.observedGeneration", "status.conditions.type",             \
        "status.conditions.status", "status.conditions.reason"
#define ROLE_FIELDS WORDS(K8S_FIELDS, "rules", "aggregationRule")
#define BINDING_FIELDS                                                                             \
    WORDS(K8S_FIELDS, "roleRef.kind", "roleRef.name", "subjects.kind", "subjects.name",            \
          "subjects.namespace")
#define CATALOG_FIELDS                                                                             \
    WORDS(K8S_FIELDS, "status.asyncOpInProgress", "status.currentOperation",                       \
          "status.orphanMitigationInProgress", "status.reconciledGeneration")

static const struct kind_traits kinds[] = {
    {"k8s.grants-by-subject"},
    {"k8s.roles", "role", ROLE_FIELDS},
    {"k8s.clusterroles", "cluster role", ROLE_FIELDS},
    {"k8s.rolebindings", "role binding", BINDING_FIELDS},
    {"k8s.clusterrolebindings", "cluster role binding", BINDING_FIELDS},
    {"k8s.serviceinstances", "service instance", CATALOG_FIELDS},
    {"k8s.servicebindings", "service binding", CATALOG_FIELDS},
    {"k8s.serviceaccounts", "service account", WORDS(K8S_FIELDS, "secrets.name")},
    {"k8s.secrets", "secret", WORDS(K8S_FIELDS, "type")},
    {"k8s.configmaps", "config map", WORDS(K8S_FIELDS)},
    {"k8s.customresourcedefinitions", "custom resource definition", WORDS(K8S_FIELDS)},
    {"k8s.*", NULL, WORDS(K8S_FIELDS)},
    {0},
};

static const struct ignored_field ignored_fields[] = {
    {"k8s.@(events|leases)", "*"},
    {"k8s.*", "metadata.@(resourceVersion|generation|managedFields.*)"},
    {"k8s.*", "metadata.annotations." OTHER_WRITER_MARK},
    {"k8s.*", "status.?(*.)@(*Generation|message)"},
    {"k8s.services", "spec.@(clusterIP?(s)|ports.nodePort|healthCheckNodePort)"},
    {0},
};

static json_t *competing_write(const char *operation)
{
    if (!text_ends_with(operation, ".update"))
        return NULL;
    const char *resource = text_after(operation, "k8s.");
    return json_pack("{s{so s{s{ss ss s{ss}}}}}", "interleave", "call",
                     json_sprintf("k8s.%.*s.patch", (int)strcspn(resource, "./"), resource), "with",
                     "metadata", "name", "${object.name}", "namespace", "${object.namespace}",
                     "annotations", OTHER_WRITER_MARK, "was here");
}

const struct api_traits k8s_traits = {
    .kinds = kinds,
    .ignored_fields = ignored_fields,
    .transient_error = API_ERROR_UNAVAILABLE,
    .competing_write = competing_write,
    .operations_name_kinds = true,
};
