#include "apis/k8s/deletion.h"

#include "apis/k8s/controllers/task.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"

enum { GRACE_SECONDS = 30 };

static bool is_held(const struct cluster *cluster, const struct resource *resource, json_t *object)
{
    return json_array_size(object_meta(object, "finalizers")) > 0 ||
           (resource == cluster->namespaces &&
            json_array_size(value_at(object, "spec.finalizers")) > 0);
}

bool deletion_is_graceful(json_t *object)
{
    return value_integer(object_metadata(object), "deletionGracePeriodSeconds") > 0;
}

static void set_terminating(const struct cluster *cluster, json_t *object, int64_t grace_seconds)
{
    json_t *metadata = object_metadata(object);
    bool is_first = !object_is_terminating(object);
    int64_t deadline_ms = clock_now_ms(&cluster->world->clock) + grace_seconds * 1000;
    json_object_set_new(metadata, "deletionTimestamp", timestamp_new(deadline_ms));
    json_object_set_new(metadata, "deletionGracePeriodSeconds", json_integer(grace_seconds));
    if (is_first && value_integer(metadata, "generation") > 0)
        object_count_generation(object, 1);
}

json_t *deletion_mark(const struct cluster *cluster, const struct resource *resource,
                      json_t *object, enum propagation propagation, int64_t grace_seconds)
{
    json_t *marked = object_edit(object);
    if (propagation != PROPAGATE_AS_MARKED) {
        object_set_finalizer(marked, FINALIZER_ORPHAN, propagation == PROPAGATE_ORPHAN);
        object_set_finalizer(marked, FINALIZER_FOREGROUND, propagation == PROPAGATE_FOREGROUND);
    }
    if (!object_is_terminating(object) || deletion_is_graceful(object))
        set_terminating(cluster, marked, grace_seconds);
    if (!object_is_terminating(object) && resource->kind->begin_termination != NULL)
        resource->kind->begin_termination(marked);
    if (grace_seconds > 0 || is_held(cluster, resource, marked))
        return marked;
    json_decref(marked);
    return NULL;
}

void deletion_start(struct cluster *cluster, const struct resource *resource, json_t *object,
                    enum propagation propagation)
{
    if (deletion_is_graceful(object))
        return;
    json_t *marked = deletion_mark(cluster, resource, object, propagation, 0);
    if (marked != NULL)
        storage_put(cluster, resource, marked);
    else
        storage_remove(cluster, resource, object);
}

void deletion_sweep(struct cluster *cluster, const struct resource *resource, const char *prefix)
{
    for (struct scan scan = view_scan(NULL, resource->collection, prefix); scan_next(&scan);)
        deletion_start(cluster, resource, scan.record->value, PROPAGATE_BACKGROUND);
}

const struct record *deletion_put(struct cluster *cluster, const struct resource *resource,
                                  json_t *object)
{
    if (!object_is_terminating(object) || deletion_is_graceful(object) ||
        is_held(cluster, resource, object))
        return storage_put(cluster, resource, object);
    storage_remove(cluster, resource, object);
    json_decref(object);
    return NULL;
}

static void end_grace_period(const struct task_run *run)
{
    json_t *stopped = object_edit(run->object);
    object_set_new_at(stopped, "metadata.deletionGracePeriodSeconds", json_integer(0));
    deletion_put(run->cluster, run->resource, stopped);
}

json_t *deletion_put_marked(struct cluster *cluster, const struct resource *resource,
                            json_t *marked)
{
    static const struct task stopping = {"stopping", end_grace_period};
    json_t *stored = storage_put(cluster, resource, marked)->value;
    if (deletion_is_graceful(stored) && cluster->runs_controllers)
        task_start(cluster, &stopping, resource, stored);
    return stored;
}

static void linger(const struct task_run *run)
{
    if (object_is_terminating(run->object))
        return;
    json_t *marked = object_edit(run->object);
    set_terminating(run->cluster, marked, GRACE_SECONDS);
    storage_put(run->cluster, run->resource, marked);
}

static void finish_removal(const struct task_run *run)
{
    if (run->outcome->failed)
        linger(run);
    else
        storage_remove(run->cluster, run->resource, run->object);
}

void deletion_remove_soon(struct cluster *cluster, const struct resource *resource, json_t *object)
{
    static const struct task removal = {"removal", finish_removal, .when_held = linger,
                                        .can_fail = true, .finishes_call = true};
    /* The deletion dates from this step, so this step writes: the same value, which no watch
     * reports. Whoever is kept from seeing this write does not see the removal either. */
    char *address = object_address(object);
    store_put(resource->collection, address, json_incref(object));
    free(address);
    if (resource->kind->touch != NULL)
        resource->kind->touch(cluster, object);
    task_start(cluster, &removal, resource, object);
}
