#include "apis/k8s/controllers/readiness.h"

#include "apis/k8s/controllers/collector.h"
#include "apis/k8s/controllers/pods.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"

static void settle(const struct task_run *run)
{
    if (object_is_terminating(run->object))
        return;
    json_t *status = run->resource->kind->settled_status(run);
    if (status == NULL)
        return;
    pods_follow_spec(run);
    json_t *edited = object_edit(resource_refresh(run->resource, run->object));
    json_object_set_new(edited, "status", status);
    storage_put(run->cluster, run->resource, edited);
}

static const struct task readiness = {"readiness", settle, .can_fail = true};

/* A Deployment undoes it when a client scales one of its ReplicaSets, or deletes one that has Pods.
 */
static void notice_replica_set(struct cluster *cluster, json_t *before, json_t *after)
{
    if (cluster->controller_is_writing || json_integer_value(value_at(before, "spec.replicas")) ==
                                              json_integer_value(value_at(after, "spec.replicas")))
        return;
    ITEM_EACH (reference, object_meta(before, "ownerReferences")) {
        struct owner owner = owner_find(cluster, before, reference);
        if (owner.object != NULL && resource_is(owner.resource, "apps", "deployments"))
            task_start(cluster, &readiness, owner.resource, owner.object);
    }
}

void readiness_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                      json_t *after)
{
    if (cluster->runs_workload_controllers && resource_is(resource, "apps", "replicasets"))
        notice_replica_set(cluster, before, after);
    if (resource->kind->settled_status == NULL || after == NULL || object_is_terminating(after))
        return;
    if (!cluster->runs_workload_controllers && value_at(after, "spec.template") != NULL)
        return;
    /* A spec that comes with its status is a controller's own work. */
    json_t *observed = value_at(after, "status.observedGeneration");
    if (json_equal(observed, object_meta(after, "generation")))
        return;
    if (before == NULL ||
        !values_match(object_meta(before, "generation"), object_meta(after, "generation")) ||
        !values_match(json_object_get(before, "spec"), json_object_get(after, "spec")))
        task_start(cluster, &readiness, resource, after);
}
