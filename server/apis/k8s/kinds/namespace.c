#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "apis/k8s/verbs/metadata.h"
#include "base/text.h"

static void set_defaults(json_t *namespace)
{
    json_t *metadata = object_metadata(namespace);
    if (*object_text(namespace, "name") != '\0')
        json_object_set(value_ensure(metadata, "labels", json_object),
                        "kubernetes.io/metadata.name", json_object_get(metadata, "name"));
    defaults_apply(namespace,
                   DEFAULTS({"spec", "{}"}, {"status", "{}"}, {"status.phase", TEXT("Active")}));
}

static void prepare(const struct write *write)
{
    set_defaults(write->object);
    if (write->old == NULL)
        object_set_listed(write->object, "spec.finalizers", "kubernetes", true);
}

static void validate(const struct write *write, json_t *causes)
{
    size_t index;
    json_t *finalizer;
    json_array_foreach (value_at(write->object, "spec.finalizers"), index, finalizer) {
        const char *name = json_is_string(finalizer) ? json_string_value(finalizer) : "";
        name_validate(causes, NAME_QUALIFIED, name, "spec.finalizers");
        metadata_check_finalizer(causes, name, "spec.finalizers");
    }
    if (write->old != NULL && write->subresource == NULL)
        return;
    const char *phase = value_text_at(write->object, "status.phase");
    if (object_is_terminating(write->object) && !text_is(phase, "Terminating"))
        cause_invalid_text(causes, phase,
                           "may only be 'Terminating' if `deletionTimestamp` is not empty",
                           "status.Phase");
    if (!object_is_terminating(write->object) && !text_is(phase, "Active"))
        cause_invalid_text(causes, phase, "may only be 'Active' if `deletionTimestamp` is empty",
                           "status.Phase");
}

static json_t *admit_deletion(json_t *namespace)
{
    const char *name = object_text(namespace, "name");
    if (text_is(name, "default") || text_is(name, "kube-system") || text_is(name, "kube-public"))
        return status_forbidden((struct subject){"", "namespaces", name},
                                "this namespace may not be deleted");
    return NULL;
}

static void begin_termination(json_t *namespace)
{
    json_object_del(object_metadata(namespace), "deletionGracePeriodSeconds");
    object_set_new_at(namespace, "status.phase", json_string("Terminating"));
}

const struct kind namespace_kind = {
    "",
    "v1",
    "Namespace",
    "namespaces",
    .short_names = WORDS("ns"),
    .name_rule = NAME_DNS_LABEL,
    .verbs = WORDS("create", "delete", "get", "list", "patch", "update", "watch"),
    .subresources =
        SUBRESOURCES({.name = "finalize", .verbs = WORDS("update"), .field = "spec.finalizers"},
                     SUBRESOURCE_STATUS),
    .selectable_fields = WORDS("status.phase"),
    .delete_returns_object = true,
    .set_defaults = set_defaults,
    .prepare = prepare,
    .validate = validate,
    .admit_deletion = admit_deletion,
    .begin_termination = begin_termination,
};

void namespaces_add_first(struct cluster *cluster)
{
    const char *const *name = WORDS("default", "kube-node-lease", "kube-public", "kube-system");
    for (; *name != NULL; name++) {
        json_t *namespace = json_pack("{s{ss}}", "metadata", "name", *name);
        prepare(&(struct write){.object = namespace});
        storage_put(cluster, cluster->namespaces, namespace);
    }
}

json_t *namespaces_admit_content(const struct write *write)
{
    const struct resource *namespaces = write->cluster->namespaces;
    if (!write->resource->kind->namespaced)
        return NULL;
    json_t *namespace = resource_get(namespaces, &write->call->view, "", write->namespace);
    if (namespace == NULL)
        return status_not_found(resource_subject(namespaces, write->namespace));
    if (!object_is_terminating(namespace))
        return NULL;
    const char *name = *write->name ? write->name : object_text(write->object, "generateName");
    json_t *status = status_forbidden(
        resource_subject(write->resource, *name != '\0' ? name : "Unknown"),
        "unable to create new content in namespace %s because it is being terminated",
        write->namespace);
    char *message = xasprintf("namespace %s is being terminated", write->namespace);
    cause_add(status_causes(status), "NamespaceTerminating", message, "metadata.namespace");
    free(message);
    return status;
}
