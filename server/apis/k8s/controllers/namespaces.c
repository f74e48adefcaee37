#include "apis/k8s/controllers/namespaces.h"

#include "apis/k8s/conditions.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "base/text.h"

#define CONTENT_REMAINING "NamespaceContentRemaining"

static void add_default_account(const struct task_run *run)
{
    const struct resource *accounts = cluster_find(run->cluster, "", "v1", "serviceaccounts");
    const char *namespace = object_text(run->object, "name");
    if (!object_is_terminating(run->object) && !resource_get(accounts, NULL, namespace, "default"))
        storage_put(run->cluster, accounts,
                    json_pack("{s{ss ss}}", "metadata", "name", "default", "namespace", namespace));
}

/* Returns whether anything is left. Nothing new can arrive, so one sweep is enough. What is no
 * longer served does not count, since no client could take its finalizers off. */
static bool empty_out(struct cluster *cluster, json_t *namespace)
{
    bool swept = condition_find(json_object_get(namespace, "status"), CONTENT_REMAINING) != NULL;
    bool remains = false;
    char *prefix = address_of(object_text(namespace, "name"), "");
    LIST_EACH (struct resource, resource, &cluster->resources) {
        if (!resource->kind->namespaced)
            continue;
        if (!swept)
            deletion_sweep(cluster, resource, prefix);
        struct scan scan = view_scan(NULL, resource->collection, prefix);
        remains |= resource->served && scan_next(&scan);
    }
    free(prefix);
    return remains;
}

static void terminate(const struct task_run *run)
{
    json_t *edited = object_edit(run->object);
    if (empty_out(run->cluster, run->object)) {
        condition_set(edited, run->now,
                      (struct condition){CONTENT_REMAINING, true, "SomeResourcesRemain",
                                         "Some resources are remaining: they have finalizers"});
    } else {
        object_set_listed(edited, "spec.finalizers", "kubernetes", false);
    }
    deletion_put(run->cluster, run->resource, edited);
}

void namespaces_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                       json_t *after)
{
    static const struct task account = {"default account", add_default_account};
    static const struct task termination = {"termination", terminate};
    if (resource == cluster->namespaces && before == NULL) {
        task_start(cluster, &account, resource, after);
    } else if (resource == cluster->namespaces) {
        if (object_is_terminating(after) && !object_is_terminating(before))
            task_start(cluster, &termination, resource, after);
    } else if (resource == cluster->crds && after == NULL) {
        for (struct scan scan = view_scan(NULL, cluster->namespaces->collection, "");
             scan_next(&scan);)
            if (object_is_terminating(scan.record->value))
                task_start(cluster, &termination, cluster->namespaces, scan.record->value);
    } else if (after == NULL && resource->kind->namespaced) {
        json_t *namespace =
            resource_get(cluster->namespaces, NULL, "", object_text(before, "namespace"));
        if (object_is_terminating(namespace))
            task_start(cluster, &termination, cluster->namespaces, namespace);
        else if (namespace != NULL && text_is(resource->kind->name, "ServiceAccount"))
            task_start(cluster, &account, cluster->namespaces, namespace);
    }
}
