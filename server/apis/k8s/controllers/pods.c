#include "apis/k8s/controllers/pods.h"

#include <inttypes.h>

#include "apis/k8s/controllers/collector.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/object.h"
#include "apis/k8s/selector.h"
#include "apis/k8s/storage.h"
#include "base/hash.h"
#include "base/read.h"
#include "base/text.h"
#include "core/ids.h"
#include "core/notes.h"

#define REVISION_LABEL "controller-revision-hash"

/* Of one workload. A replica count costs a client nothing, and each Pod takes memory. */
enum { MAX_PODS = 500, MAX_POD_BYTES = 16 << 20 };

/* One pass over one workload. */
struct pod_set {
    const struct task_run *run;
    const struct resource *pods;
    json_t *spec;
    char *prefix;     /* of the Pods' names */
    json_t *revision; /* what REVISION_LABEL must be, or NULL for a kind without it */
    bool is_stateful, is_job;
};

/* A new string. */
static json_t *template_hash(json_t *workload)
{
    char hash[ID_HEX_SIZE];
    return json_stringn(id_hex(hash_json(0, value_at(workload, "spec.template")), hash),
                        TEMPLATE_HASH_LENGTH);
}

json_t *workload_revision_name(json_t *workload)
{
    json_t *hash = template_hash(workload);
    json_t *name = json_sprintf("%s-%s", object_text(workload, "name"), json_string_value(hash));
    json_decref(hash);
    return name;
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

/* The name of the Pod at this place: the first of a series that is neither going nor gone, nor
 * `taken` by an earlier place. It does not depend on what else has been created. For the caller to
 * free. */
static char *name_at(const struct pod_set *set, int64_t place, json_t *taken)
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
        if (is_usable && value_member(taken, name) == NULL)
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

static const struct resource *claims_of(const struct pod_set *set)
{
    return cluster_find(set->run->cluster, "", "v1", "persistentvolumeclaims");
}

/* A new string. */
static json_t *claim_name(json_t *template, const char *pod)
{
    return json_sprintf("%s-%s", object_text(template, "name"), pod);
}

static json_t *find_claim(const struct pod_set *set, json_t *template, const char *pod)
{
    json_t *name = claim_name(template, pod);
    json_t *claim = resource_get(claims_of(set), NULL, object_text(set->run->object, "namespace"),
                                 json_string_value(name));
    json_decref(name);
    return claim;
}

static void create_claim(const struct pod_set *set, json_t *template, const char *pod)
{
    json_t *labels = json_object();
    json_object_update(labels, object_meta(template, "labels"));
    json_object_update(labels, value_at(set->spec, "selector.matchLabels"));
    create(set->run, claims_of(set),
           json_pack("{s{so sO so sO*} sO*}", "metadata", "name", claim_name(template, pod),
                     "namespace", object_meta(set->run->object, "namespace"), "labels", labels,
                     "annotations", object_meta(template, "annotations"), "spec",
                     value_member(template, "spec")));
}

/* Claims outlive their Pods, so that a Pod of the same name finds its own again. */
static void add_claims(const struct pod_set *set, json_t *pod)
{
    const char *name = object_text(pod, "name");
    json_t *volumes = json_array(), *claimed = json_object();
    ITEM_EACH (template, value_member(set->spec, "volumeClaimTemplates")) {
        if (find_claim(set, template, name) == NULL)
            create_claim(set, template, name);
        if (value_count(claimed, object_text(template, "name"), 1) == 1)
            json_array_append_new(volumes,
                                  json_pack("{ss s{so}}", "name", object_text(template, "name"),
                                            "persistentVolumeClaim", "claimName",
                                            claim_name(template, name)));
    }
    ITEM_EACH (volume, value_at(pod, "spec.volumes"))
        if (value_member(claimed, value_text(volume, "name")) == NULL)
            json_array_append(volumes, volume);
    object_set_at(pod, "spec.volumes", json_array_size(volumes) > 0 ? volumes : NULL);
    json_decref(volumes);
    json_decref(claimed);
}

/* Makes the workload the owner of an object that has none, or takes that back. */
static void set_owned(const struct task_run *run, const struct resource *resource, json_t *object,
                      bool is_owned)
{
    json_t *own = json_pack("[o]", controller_reference(run->resource, run->object));
    if (object != NULL && !object_is_terminating(object) &&
        values_match(object_meta(object, "ownerReferences"), is_owned ? NULL : own)) {
        json_t *edited = object_edit(object);
        object_set_at(edited, "metadata.ownerReferences", is_owned ? own : NULL);
        storage_put(run->cluster, resource, edited);
    }
    json_decref(own);
}

static bool deletes_claims(const struct pod_set *set, const char *when)
{
    return text_is(
        value_text(value_member(set->spec, "persistentVolumeClaimRetentionPolicy"), when),
        "Delete");
}

static void own_claims(const struct pod_set *set, const char *pod)
{
    ITEM_EACH (template, value_member(set->spec, "volumeClaimTemplates"))
        set_owned(set->run, claims_of(set), find_claim(set, template, pod),
                  deletes_claims(set, "whenDeleted"));
}

static void delete_claims(const struct pod_set *set, const char *pod)
{
    ITEM_EACH (template, value_member(set->spec, "volumeClaimTemplates")) {
        json_t *claim = find_claim(set, template, pod);
        if (claim != NULL)
            deletion_start(set->run->cluster, claims_of(set), claim, PROPAGATE_BACKGROUND);
    }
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

/* Deletes the Pods that are not `wanted`, or for NULL those that are outdated. Pods that a client
 * has made for the workload are left alone. */
static void delete_pods(const struct pod_set *set, json_t *wanted)
{
    const struct task_run *run = set->run;
    for (struct dependents each = dependents_of(run->cluster, run->object);
         dependents_next(&each);) {
        const char *name = object_text(each.object, "name");
        if (each.resource != set->pods ||
            !text_is(object_text(each.object, "generateName"), set->prefix) ||
            (wanted != NULL ? value_member(wanted, name) != NULL : !is_outdated(set, each.object)))
            continue;
        if (wanted != NULL && deletes_claims(set, "whenScaled"))
            delete_claims(set, name);
        deletion_start(run->cluster, set->pods, each.object, PROPAGATE_BACKGROUND);
    }
}

/* A StatefulSet that is created again, as to change its claims, takes back the Pods that it left.
 */
static void adopt_pods(const struct pod_set *set)
{
    char *prefix = address_of(object_text(set->run->object, "namespace"), set->prefix);
    for (struct scan scan = view_scan(NULL, set->pods->collection, prefix); scan_next(&scan);) {
        json_t *pod = scan.record->value;
        if (text_is(object_text(pod, "generateName"), set->prefix) &&
            label_selector_admits(value_member(set->spec, "selector"), object_meta(pod, "labels")))
            set_owned(set->run, set->pods, pod, true);
    }
    free(prefix);
}

/* Each Pod and claim is a copy of a part of the spec. */
static int64_t count_allowed(const struct pod_set *set)
{
    int64_t count = count_wanted(set), most = (int64_t)(MAX_POD_BYTES / value_size(set->spec));
    most = most < MAX_PODS ? most : MAX_PODS;
    if (count <= most)
        return count;
    world_note(set->run->cluster->world, NOTE_RUN, "a %s got only its first %d Pods",
               set->run->resource->kind->name, (int)most);
    return most;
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
    if (set.is_stateful)
        set.revision = workload_revision_name(workload);
    else if (resource_is(run->resource, "apps", "daemonsets"))
        set.revision = template_hash(workload);
    if (renews && set.is_stateful)
        adopt_pods(&set);
    if (renews)
        delete_pods(&set, NULL);

    int64_t count = count_allowed(&set);
    int64_t first = set.is_stateful ? json_integer_value(value_at(spec, "ordinals.start")) : 0;
    json_t *wanted = json_object();
    for (int64_t i = 0; i < count; i++) {
        char *name = name_at(&set, first + i, wanted);
        json_object_set_new(wanted, name, json_null());
        if (resource_get(set.pods, NULL, object_text(workload, "namespace"), name) == NULL)
            create_pod(&set, name, first + i);
        own_claims(&set, name);
        free(name);
    }
    if (renews)
        delete_pods(&set, wanted);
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
