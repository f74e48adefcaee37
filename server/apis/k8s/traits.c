#include "apis/k8s/traits.h"

#include "apis/k8s/verbs/verbs.h"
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
    {"k8s.certificatesigningrequests", "@(spec.request|status.certificate)"},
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

/* NULL if that depends on the group, or on a CRD that is yet to come. */
static const char *form_for_plural(const struct cluster *cluster, const char *plural)
{
    const struct resource *first = map_get(&cluster->plurals, plural);
    for (const struct resource *other = first; other != NULL; other = other->next_namesake)
        if (!other->served || other->kind->answer != NULL ||
            other->kind->namespaced != first->kind->namespaced)
            return NULL;
    return first == NULL ? NULL : first->kind->namespaced ? "NAMESPACE/NAME" : "NAME";
}

/* A call on a whole collection concerns its namespace, or the one object that it selects. */
static const char *object_form(void *state, const char *name)
{
    const char *rest = text_after(name, "k8s.");
    if (rest == NULL)
        return NULL;
    if (text_is_among(rest, WORDS("discovery", "openapi", "version", "health")))
        return OBJECT_FORM_PATH;
    const struct verb *verb = verb_named(strrchr(name, '.') + 1);
    if (verb != NULL && !verb->names_object && verb->effect != EFFECT_CREATE)
        return NULL;
    char *plural = xstrndup(rest, strcspn(rest, "./"));
    const char *form = form_for_plural(state, plural);
    free(plural);
    return form;
}

/* A dry run and a review count as reads. */
static unsigned effects(UNUSED void *state, const char *operation)
{
    const struct verb *verb = verb_named(strrchr(operation, '.') + 1);
    return 1U << EFFECT_READ | (verb != NULL ? 1U << verb->effect : 0);
}

const struct api_traits k8s_traits = {
    .kinds = kinds,
    .ignored_fields = ignored_fields,
    .transient_error = API_ERROR_UNAVAILABLE,
    .competing_write = competing_write,
    .object_form = object_form,
    .effects = effects,
    .operations_name_kinds = true,
};
