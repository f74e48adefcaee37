#include "apis/k8s/controllers/pods.h"

#include <inttypes.h>

#include "apis/k8s/controllers/collector.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "base/hash.h"
#include "base/read.h"
#include "base/text.h"
#include "core/ids.h"
#include "core/notes.h"

#define REVISION_LABEL "controller-revision-hash"

/* Of one workload. A replica count costs a client nothing, and each Pod takes memory. */
enum { MAX_PODS = 500 };

/* One pass over one workload. */
struct pod_set {
    const struct task_run *run;
    const struct resource *pods;
    json_t *spec;
    char *prefix;     /* of the Pods' names */
    json_t *revision; /* what REVISION_LABEL must be, or NULL for a kind without it */
    bool is_stateful, is_job;
};

json_t *workload_revision_name(json_t *workload)
{
    char hash[ID_HEX_SIZE];
    id_hex(hash_json(0, value_at(workload, "spec.template")), hash);
    return json_sprintf("%s-%.*s", object_text(workload, "name"), TEMPLATE_HASH_LENGTH, hash);
}

static bool has_pods(const struct resource *resource)
{
    return resource_is(resource, "apps", "replicasets") ||
           resource_is(resource, "apps", "statefulsets") ||
           resource_is(resource, "apps", "daemonsets") || resource_is(resource, "batch", "jobs") ||
           resource_is(resource, "", "replicationcontrollers");
}

/* A DaemonSet has one, as on a cluster of one node. A Job that fails does so with its first. */
static int64_t count_wanted(const struct pod_set *set)
{
    json_t *count = value_member(set->spec, set->is_job ? "completions" : "replicas");
    if (set->is_job && value_is_true(set->spec, "suspend"))
        return 0;
    if (set->is_job && count == NULL)
        count = value_member(set->spec, "parallelism");
    return count == NULL || (set->is_job && set->run->outcome->failed) ? 1
                                                                       : json_integer_value(count);
}

/* The name of the Pod at this place: the first of a series that is neither going nor gone. It does
 * not depend on what else has been created. For the caller to free. */
static char *name_at(const struct pod_set *set, int64_t place)
{
    json_t *workload = set->run->object;
    if (set->is_stateful)
        return xasprintf("%s%" PRId64, set->prefix, place);
    uint64_t bits = hash_number(hash_text(0, object_text(workload, "uid")), (uint64_t)place);
    for (;; bits = hash_number(bits, 1)) {
        char *name = name_generate(set->prefix, bits);
        char *address = address_of(object_text(workload, "namespace"), name);
        json_t *pod = record_value(store_get(set->pods->collection, address));
        bool is_usable = pod != NULL ? !object_is_terminating(pod)
                                     : store_generation(set->pods->collection, address) == 0;
        free(address);
        if (is_usable)
            return name;
        free(name);
    }
}

/* Stores an object as the API server would have taken it from a controller. Takes it over. */
static void create(const struct task_run *run, const struct resource *resource, json_t *given)
{
    const struct kind *kind = resource->kind;
    json_t *object = json_deep_copy(given);
    json_decref(given);
    if (kind->set_defaults != NULL)
        kind->set_defaults(object);
    storage_identify(run->cluster, resource, object);
    json_object_set_new(object, "status", json_pack("{ss}", "phase", "Pending"));
    if (kind->prepare != NULL)
        kind->prepare(&(struct write){run->cluster, .resource = resource,
                                      .namespace = object_text(object, "namespace"),
                                      .name = object_text(object, "name"), .object = object});
    json_t *status = kind->settled_status(
        &(struct task_run){run->cluster, resource, object, run->outcome, run->now});
    json_object_update_new(value_member(object, "status"), status != NULL ? status : json_object());
    object_set_at(object, "status.observedGeneration", object_meta(object, "generation"));
    storage_put(run->cluster, resource, object);
}

/* Claims outlive their Pods, so that a Pod of the same name finds its own again. */
static void add_claims(const struct pod_set *set, json_t *pod)
{
    const struct resource *claims =
        cluster_find(set->run->cluster, "", "v1", "persistentvolumeclaims");
    const char *namespace = object_text(pod, "namespace");
    json_t *volumes = json_array(), *names = json_array();
    ITEM_EACH (template, value_member(set->spec, "volumeClaimTemplates")) {
        json_t *name =
            json_sprintf("%s-%s", object_text(template, "name"), object_text(pod, "name"));
        if (resource_get(claims, NULL, namespace, json_string_value(name)) == NULL)
            create(set->run, claims,
                   json_pack("{s{sO ss sO*} sO*}", "metadata", "name", name, "namespace", namespace,
                             "labels", value_at(set->spec, "selector.matchLabels"), "spec",
                             value_member(template, "spec")));
        json_array_append(names, object_meta(template, "name"));
        json_array_append_new(volumes,
                              json_pack("{ss s{so}}", "name", object_text(template, "name"),
                                        "persistentVolumeClaim", "claimName", name));
    }
    ITEM_EACH (volume, value_at(pod, "spec.volumes"))
        if (!value_has_text(names, value_text_or(volume, "name", "")))
            json_array_append(volumes, volume);
    object_set_at(pod, "spec.volumes", json_array_size(volumes) > 0 ? volumes : NULL);
    json_decref(volumes);
    json_decref(names);
}

static void add_identity(const struct pod_set *set, json_t *pod, int64_t ordinal)
{
    json_t *name = object_meta(pod, "name"), *service = value_member(set->spec, "serviceName");
    object_add_at(pod, "metadata.labels", "statefulset.kubernetes.io/pod-name", json_incref(name));
    object_add_at(pod, "metadata.labels", "apps.kubernetes.io/pod-index",
                  json_sprintf("%" PRId64, ordinal));
    object_set_at(pod, "spec.hostname", name);
    object_set_at(pod, "spec.subdomain", json_string_length(service) > 0 ? service : NULL);
    add_claims(set, pod);
}

static void create_pod(const struct pod_set *set, const char *name, int64_t place)
{
    const struct task_run *run = set->run;
    json_t *template = value_member(set->spec, "template");
    json_t *pod = json_pack("{s{ss ss sO s[o]} sO*}", "metadata", "name", name, "generateName",
                            set->prefix, "namespace", object_meta(run->object, "namespace"),
                            "ownerReferences", controller_reference(run->resource, run->object),
                            "spec", value_member(template, "spec"));
    value_copy_members(object_metadata(pod), object_metadata(template),
                       WORDS("labels", "annotations", "finalizers"));
    if (set->revision != NULL)
        object_add_at(pod, "metadata.labels", REVISION_LABEL, json_incref(set->revision));
    if (set->is_stateful)
        add_identity(set, pod, place);
    create(run, set->pods, pod);
}

static bool is_outdated(const struct pod_set *set, json_t *pod)
{
    if (set->is_job)
        return false;
    return (!set->run->outcome->failed && text_is(value_text_at(pod, "status.phase"), "Failed")) ||
           (set->revision != NULL &&
            !text_is(value_text_at(set->spec, "updateStrategy.type"), "OnDelete") &&
            !json_equal(value_member(object_meta(pod, "labels"), REVISION_LABEL), set->revision));
}

/* Pods that a client has made for the workload are left alone. `wanted` gets the names. */
static void delete_pods(const struct pod_set *set,
                        bool (*must_go)(const struct pod_set *, json_t *), json_t *wanted)
{
    const struct task_run *run = set->run;
    for (struct dependents each = dependents_of(run->cluster, run->object); dependents_next(&each);)
        if (each.resource == set->pods &&
            text_is(object_text(each.object, "generateName"), set->prefix) &&
            (must_go != NULL ? must_go(set, each.object)
                             : value_member(wanted, object_text(each.object, "name")) == NULL))
            deletion_start(run->cluster, set->pods, each.object, PROPAGATE_BACKGROUND);
}

static void follow(const struct task_run *run, bool renews)
{
    json_t *workload = run->object, *spec = value_member(workload, "spec");
    struct pod_set set = {run,
                          cluster_find(run->cluster, "", "v1", "pods"),
                          spec,
                          xasprintf("%s-", object_text(workload, "name")),
                          .is_stateful = resource_is(run->resource, "apps", "statefulsets"),
                          .is_job = resource_is(run->resource, "batch", "jobs")};
    if (set.is_stateful || resource_is(run->resource, "apps", "daemonsets"))
        set.revision = workload_revision_name(workload);
    if (renews)
        delete_pods(&set, is_outdated, NULL);

    int64_t count = count_wanted(&set);
    int64_t first = set.is_stateful ? json_integer_value(value_at(spec, "ordinals.start")) : 0;
    if (count > MAX_PODS)
        world_note(run->cluster->world, NOTE_RUN, "a %s got only its first %d Pods",
                   run->resource->kind->name, MAX_PODS);
    json_t *wanted = json_object();
    for (int64_t i = 0; i < count && i < MAX_PODS; i++) {
        char *name = name_at(&set, first + i);
        json_object_set_new(wanted, name, json_null());
        if (resource_get(set.pods, NULL, object_text(workload, "namespace"), name) == NULL)
            create_pod(&set, name, first + i);
        free(name);
    }
    if (renews)
        delete_pods(&set, NULL, wanted);
    json_decref(wanted);
    json_decref(set.revision);
    free(set.prefix);
}

void pods_follow_spec(const struct task_run *run)
{
    if (has_pods(run->resource))
        follow(run, true);
}

static void replace(const struct task_run *run)
{
    if (!object_is_terminating(run->object))
        follow(run, false);
}

void pods_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                 json_t *after)
{
    static const struct task replacement = {"replacement", replace};
    if (!resource_is(resource, "", "pods") || (after != NULL && !object_is_terminating(after)))
        return;
    ITEM_EACH (reference, object_meta(before, "ownerReferences")) {
        struct owner owner = owner_find(cluster, before, reference);
        if (owner.object != NULL && has_pods(owner.resource) &&
            !resource_is(owner.resource, "batch", "jobs"))
            task_start(cluster, &replacement, owner.resource, owner.object);
    }
}
