#include "apis/k8s/controllers/rollout.h"

#include "apis/k8s/conditions.h"
#include "apis/k8s/controllers/collector.h"
#include "apis/k8s/controllers/pods.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "base/text.h"

#define REVISION "deployment.kubernetes.io/revision"

static int64_t revision_of(json_t *set)
{
    int64_t revision = 0;
    text_to_integer(value_text_or(object_meta(set, "annotations"), REVISION, ""), &revision);
    return revision < INT32_MAX ? revision : 0;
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
    object_set_at(set, "metadata.labels", value_at(set, "spec.template.metadata.labels"));
    return set;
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

static void forget_history(const struct task_run *run, const struct resource *sets,
                           int64_t revision)
{
    json_int_t limit = json_integer_value(value_at(run->object, "spec.revisionHistoryLimit"));
    for (struct dependents each = dependents_of(run->cluster, run->object); dependents_next(&each);)
        if (each.resource == sets && limit >= 0 && revision_of(each.object) < revision - limit)
            deletion_start(run->cluster, sets, each.object, PROPAGATE_BACKGROUND);
}

static void roll_out(const struct task_run *run, const char *name)
{
    const struct resource *sets = cluster_find(run->cluster, "apps", "v1", "replicasets");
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
    object_add_at(set, "metadata.annotations", REVISION, version_new((uint64_t)revision));
    object_add_at(edited, "metadata.annotations", REVISION, version_new((uint64_t)revision));
    put_scaled(run, sets, set, json_integer_value(value_at(run->object, "spec.replicas")));
    storage_put(run->cluster, run->resource, edited);
    forget_history(run, sets, revision);
}

json_t *rollout_run(const struct task_run *run)
{
    json_t *name = workload_revision_name(run->object),
           *old = json_object_get(run->object, "status");
    roll_out(run, json_string_value(name));
    bool works = !run->outcome->failed;
    char *progress = xasprintf("ReplicaSet \"%s\" has %s.", json_string_value(name),
                               works ? "successfully progressed" : "timed out progressing");
    struct condition available = {"Available", works,
                                  works ? "MinimumReplicasAvailable" : "MinimumReplicasUnavailable",
                                  works ? "Deployment has minimum availability."
                                        : "Deployment does not have minimum availability."};
    struct condition progressing = {"Progressing", works,
                                    works ? "NewReplicaSetAvailable" : "ProgressDeadlineExceeded",
                                    run->outcome->message ? run->outcome->message : progress};
    json_t *conditions = json_pack("[oo]", condition_new(old, run->now, available),
                                   condition_new(old, run->now, progressing));
    free(progress);
    json_decref(name);
    return conditions;
}
