#include "apis/k8s/controllers/rollout.h"

#include "apis/k8s/conditions.h"
#include "apis/k8s/controllers/collector.h"
#include "apis/k8s/controllers/pods.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/kinds/defaults.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "base/read.h"
#include "base/text.h"

#define REVISION "deployment.kubernetes.io/revision"

static int64_t revision_of(json_t *set)
{
    int64_t revision = 0;
    text_to_integer(value_text_or(object_meta(set, "annotations"), REVISION, ""), &revision);
    return revision > 0 && revision < INT32_MAX ? revision : 0;
}

static json_t *new_set(const struct task_run *run, const char *name)
{
    json_t *deployment = run->object;
    const char *hash = name + strlen(name) - TEMPLATE_HASH_LENGTH;
    json_t *set = json_pack("{s{ss sO s[o]} s{sO sO}}", "metadata", "name", name, "namespace",
                            object_meta(deployment, "namespace"), "ownerReferences",
                            controller_reference(run->resource, deployment), "spec", "selector",
                            value_at(deployment, "spec.selector"), "template",
                            value_at(deployment, "spec.template"));
    object_add_at(set, "spec.selector.matchLabels", "pod-template-hash", json_string(hash));
    object_add_at(set, "spec.template.metadata.labels", "pod-template-hash", json_string(hash));
    object_set_at(set, "spec.minReadySeconds", value_at(deployment, "spec.minReadySeconds"));
    object_set_at(set, "metadata.labels", value_at(set, "spec.template.metadata.labels"));
    return set;
}

/* `kubectl rollout undo` gives a Deployment the annotations of the set that it returns to. */
static void copy_annotations(json_t *set, json_t *deployment)
{
    json_t *annotations = json_object();
    json_object_update(annotations, object_meta(set, "annotations"));
    json_object_update(annotations, object_meta(deployment, "annotations"));
    json_object_del(annotations, "kubectl.kubernetes.io/last-applied-configuration");
    object_set_new_at(set, "metadata.annotations", annotations);
}

/* Takes over `set`, which fares as its Deployment does. */
static void put_scaled(const struct task_run *run, const struct resource *sets, json_t *set,
                       json_int_t replicas)
{
    json_t *before = value_at(set, "spec.replicas");
    if (before == NULL || json_integer_value(before) != replicas) {
        object_set_new_at(set, "spec.replicas", json_integer(replicas));
        object_count_generation(set, 1);
    }
    struct task_run of_set = {run->cluster, sets, set, run->outcome, run->now};
    json_object_set_new(set, "status", sets->kind->settled_status(&of_set));
    of_set.object = storage_put(run->cluster, sets, set)->value;
    pods_follow_spec(&of_set);
}

static int newest_first(const void *left, const void *right)
{
    return (int)(revision_of(*(json_t *const *)right) - revision_of(*(json_t *const *)left));
}

/* A new array of the Deployment's ReplicaSets, from the latest revision on. */
static json_t *history_of(const struct task_run *run, const struct resource *sets)
{
    json_t *history = json_array();
    for (struct dependents each = dependents_of(run->cluster, run->object); dependents_next(&each);)
        if (each.resource == sets)
            json_array_append(history, each.object);
    value_sort(history, newest_first);
    return history;
}

static void forget_history(const struct task_run *run, const struct resource *sets)
{
    size_t limit = (size_t)json_integer_value(value_at(run->object, "spec.revisionHistoryLimit"));
    json_t *history = history_of(run, sets);
    ITEM_EACH (set, history)
        if (set_index > limit)
            deletion_start(run->cluster, sets, set, PROPAGATE_BACKGROUND);
    json_decref(history);
}

static void roll_out(const struct task_run *run, const struct resource *sets, const char *name)
{
    int64_t revision = 1;
    for (struct dependents each = dependents_of(run->cluster, run->object);
         dependents_next(&each);) {
        if (each.resource != sets || text_is(object_text(each.object, "name"), name))
            continue;
        if (revision_of(each.object) >= revision)
            revision = revision_of(each.object) + 1;
        put_scaled(run, sets, object_edit(each.object), 0);
    }
    json_t *existing = resource_get(sets, NULL, object_text(run->object, "namespace"), name);
    json_t *fresh = new_set(run, name);
    json_t *set = object_edit(existing != NULL ? existing : fresh),
           *edited = object_edit(run->object);
    object_set_at(set, "metadata.ownerReferences", object_meta(fresh, "ownerReferences"));
    json_decref(fresh);
    revision = revision_of(set) > revision ? revision_of(set) : revision;
    copy_annotations(set, run->object);
    object_add_at(set, "metadata.annotations", REVISION, version_new((uint64_t)revision));
    object_add_at(edited, "metadata.annotations", REVISION, version_new((uint64_t)revision));
    put_scaled(run, sets, set, json_integer_value(value_at(run->object, "spec.replicas")));
    storage_put(run->cluster, run->resource, edited);
    forget_history(run, sets);
}

/* A paused Deployment only scales the ReplicaSet that it has last rolled out. Corrects the counts
 * in `status`, and returns whether there are the Pods that it asks for. */
static bool hold(const struct task_run *run, const struct resource *sets, const char *name,
                 json_t *status)
{
    json_t *history = history_of(run, sets), *latest = json_array_get(history, 0);
    json_int_t replicas = json_integer_value(value_at(run->object, "spec.replicas"));
    if (!text_is(object_text(latest, "name"), name))
        json_object_del(status, "updatedReplicas");
    if (latest != NULL)
        put_scaled(run, sets, object_edit(latest), replicas);
    else
        defaults_drop(status, WORDS("replicas", "readyReplicas", "availableReplicas"));
    json_decref(history);
    return latest != NULL || replicas == 0;
}

static json_t *progress_of(const struct task_run *run, const char *name)
{
    json_t *old = json_object_get(run->object, "status");
    bool works = !run->outcome->failed;
    if (value_is_true(json_object_get(run->object, "spec"), "paused"))
        return json_pack("{ss ss sO ss ss}", "type", "Progressing", "status", "Unknown",
                         "lastTransitionTime", run->now, "reason", "DeploymentPaused", "message",
                         "Deployment is paused");
    char *message = xasprintf("ReplicaSet \"%s\" has %s.", name,
                              works ? "successfully progressed" : "timed out progressing");
    struct condition progressing = {"Progressing", works,
                                    works ? "NewReplicaSetAvailable" : "ProgressDeadlineExceeded",
                                    run->outcome->message ? run->outcome->message : message};
    json_t *condition = condition_new(old, run->now, progressing);
    free(message);
    return condition;
}

void rollout_run(const struct task_run *run, json_t *status)
{
    const struct resource *sets = cluster_find(run->cluster, "apps", "v1", "replicasets");
    json_t *name = workload_revision_name(run->object);
    bool works = !run->outcome->failed;
    if (value_is_true(json_object_get(run->object, "spec"), "paused"))
        works &= hold(run, sets, json_string_value(name), status);
    else
        roll_out(run, sets, json_string_value(name));
    struct condition available = {"Available", works,
                                  works ? "MinimumReplicasAvailable" : "MinimumReplicasUnavailable",
                                  works ? "Deployment has minimum availability."
                                        : "Deployment does not have minimum availability."};
    json_object_set_new(
        status, "conditions",
        json_pack("[oo]",
                  condition_new(json_object_get(run->object, "status"), run->now, available),
                  progress_of(run, json_string_value(name))));
    json_decref(name);
}
