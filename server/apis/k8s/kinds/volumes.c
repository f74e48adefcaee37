/* Volumes, claims, and the kinds of storage.k8s.io that have hooks. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/controllers/task.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/object.h"
#include "apis/k8s/schema/quantity.h"
#include "apis/k8s/validation/kind_rules.h"

static const char *protection_of(const struct kind *kind)
{
    return kind == &claim_kind               ? "kubernetes.io/pvc-protection"
           : kind == &persistent_volume_kind ? "kubernetes.io/pv-protection"
                                             : "kubernetes.io/vac-protection";
}

static void protect(const struct write *write)
{
    if (write->old == NULL)
        object_set_finalizer(write->object, protection_of(write->resource->kind), true);
}

static void release(const struct task_run *run)
{
    json_t *edited = object_edit(run->object);
    object_set_finalizer(edited, protection_of(run->resource->kind), false);
    deletion_put(run->cluster, run->resource, edited);
}

/* A real controller would first wait until nothing uses the object. */
static void notice_deletion(struct cluster *cluster, const struct resource *resource,
                            UNUSED json_t *before, json_t *after)
{
    static const struct task unprotect = {"protection", release};
    if (cluster->runs_controllers && object_is_terminating(after) &&
        object_has_finalizer(after, protection_of(resource->kind)))
        task_start(cluster, &unprotect, resource, after);
}

static void set_claim_defaults(json_t *claim)
{
    defaults_apply(claim, DEFAULTS({"spec", .members = claim_spec_defaults},
                                   {"status.phase", TEXT("Pending")}));
}

/* Each of the two ways to name a source fills in the other. The older takes only two kinds. */
static void join_sources(json_t *spec)
{
    json_t *source = json_object_get(spec, "dataSource");
    json_t *reference = json_object_get(spec, "dataSourceRef");
    const char *group = value_text_or(source, "apiGroup", ""), *kind = value_text(source, "kind");
    if (value_member(reference, "namespace") != NULL)
        json_object_del(spec, "dataSourceRef");
    else if (reference != NULL && source == NULL)
        json_object_set(spec, "dataSource", reference);
    if (json_object_get(spec, "dataSourceRef") != NULL || source == NULL)
        return;
    if ((*group == '\0' && text_is(kind, "PersistentVolumeClaim")) ||
        (text_is(group, "snapshot.storage.k8s.io") && text_is(kind, "VolumeSnapshot")))
        json_object_set(spec, "dataSourceRef", source);
    else
        json_object_del(spec, "dataSource");
}

static void prepare_claim(const struct write *write)
{
    json_t *spec = json_object_get(write->object, "spec");
    protect(write);
    join_sources(spec);
    if (write->old == NULL && json_object_get(spec, "storageClassName") == NULL)
        json_object_set(spec, "storageClassName",
                        default_class_name(write->cluster, &storage_class_kind,
                                           "storageclass.kubernetes.io/is-default-class"));
}

static json_t *admit_growth(const struct write *write)
{
    static const char size[] = "spec.resources.requests.storage";
    if (write->old == NULL ||
        quantity_value(value_at(write->object, size)) <= quantity_value(value_at(write->old, size)))
        return NULL;
    const struct resource *classes =
        cluster_find(write->cluster, storage_class_kind.group, "v1", storage_class_kind.plural);
    const char *name = value_text_or(json_object_get(write->old, "spec"), "storageClassName", "");
    if (value_is_true(resource_get(classes, &write->call->view, "", name), "allowVolumeExpansion"))
        return NULL;
    return status_forbidden(resource_subject(write->resource, write->name),
                            "only dynamically provisioned pvc can be resized and the storageclass "
                            "that provisions the pvc must support resize");
}

static json_t *bound_claim(const struct task_run *run)
{
    if (run->outcome->failed)
        return NULL;
    return json_pack("{ss sO* sO*}", "phase", "Bound", "accessModes",
                     value_at(run->object, "spec.accessModes"), "capacity",
                     value_at(run->object, "spec.resources.requests"));
}

const struct kind claim_kind = {
    "",
    "v1",
    "PersistentVolumeClaim",
    "persistentvolumeclaims",
    .short_names = WORDS("pvc"),
    .namespaced = true,
    .subresources = SUBRESOURCES(SUBRESOURCE_STATUS),
    .first_status = STATUS_PENDING,
    .delete_returns_object = true,
    .set_defaults = set_claim_defaults,
    .prepare = prepare_claim,
    .rules = claim_rules,
    .admit_valid = admit_growth,
    .settled_status = bound_claim,
    .changed = notice_deletion,
};

static void set_volume_defaults(json_t *volume)
{
    defaults_apply(volume, DEFAULTS({"spec", .members = volume_source_defaults},
                                    {"spec.persistentVolumeReclaimPolicy", TEXT("Retain")},
                                    {"spec.volumeMode", TEXT("Filesystem")},
                                    {"status.phase", TEXT("Pending")}));
}

static void prepare_volume(const struct write *write)
{
    protect(write);
    if (write->old == NULL)
        object_set_at(write->object, "status.lastPhaseTransitionTime",
                      object_meta(write->object, "creationTimestamp"));
}

static json_t *available_volume(const struct task_run *run)
{
    return json_pack("{ss sO}", "phase", run->outcome->failed ? "Failed" : "Available",
                     "lastPhaseTransitionTime", run->now);
}

const struct kind persistent_volume_kind = {
    "",
    "v1",
    "PersistentVolume",
    "persistentvolumes",
    .short_names = WORDS("pv"),
    .subresources = SUBRESOURCES(SUBRESOURCE_STATUS),
    .first_status = STATUS_PENDING,
    .delete_returns_object = true,
    .set_defaults = set_volume_defaults,
    .prepare = prepare_volume,
    .rules = persistent_volume_rules,
    .settled_status = available_volume,
    .changed = notice_deletion,
};

static void set_class_defaults(json_t *class)
{
    defaults_apply(class, DEFAULTS({"reclaimPolicy", TEXT("Delete")},
                                   {"volumeBindingMode", TEXT("Immediate")}));
}

const struct kind storage_class_kind = {
    "storage.k8s.io",
    "v1",
    "StorageClass",
    "storageclasses",
    .short_names = WORDS("sc"),
    .delete_returns_object = true,
    .set_defaults = set_class_defaults,
    .rules = storage_class_rules,
};

const struct kind attributes_class_kind = {
    "storage.k8s.io",
    "v1",
    "VolumeAttributesClass",
    "volumeattributesclasses",
    .short_names = WORDS("vac"),
    .delete_returns_object = true,
    .prepare = protect,
    .rules = attributes_class_rules,
    .changed = notice_deletion,
};

static void set_driver_defaults(json_t *driver)
{
    defaults_apply(json_object_get(driver, "spec"),
                   DEFAULTS({"attachRequired", "true"}, {"podInfoOnMount", "false"},
                            {"volumeLifecycleModes", "[\"Persistent\"]"},
                            {"storageCapacity", "false"},
                            {"fsGroupPolicy", TEXT("ReadWriteOnceWithFSType")},
                            {"requiresRepublish", "false"}, {"seLinuxMount", "false"}));
}

/* Its generation is unset until its spec first changes. */
static void prepare_driver(const struct write *write)
{
    defaults_drop(write->object, WORDS("spec.nodeAllocatableUpdatePeriodSeconds"));
    if (write->old != NULL &&
        !json_equal(json_object_get(write->old, "spec"), json_object_get(write->object, "spec")))
        object_count_generation(write->object, 1);
}

const struct kind csi_driver_kind = {
    "storage.k8s.io",
    "v1",
    "CSIDriver",
    "csidrivers",
    .needs_version = true,
    .delete_returns_object = true,
    .set_defaults = set_driver_defaults,
    .prepare = prepare_driver,
    .rules = csi_driver_rules,
};
