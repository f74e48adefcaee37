/* The cluster's `dependents` maps "OWNER-UID MARK KIND ADDRESS" to the
 * resource of the dependent at that address, so that no deletion has to look at unrelated objects.
 * The mark puts those first that block their owner's deletion. */
#include "apis/k8s/controllers/collector.h"

#include "apis/k8s/controllers/task.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "base/hash.h"
#include "base/text.h"
#include "core/ids.h"

#define BLOCKS '0'
#define LETS_GO '1'

/* Of a fixed length, whatever a client has written as a uid. */
static char *uid_key(const char *uid, char out[ID_HEX_SIZE])
{
    return id_hex(hash_text(0, uid), out);
}

static bool refers_to(json_t *reference, json_t *owner)
{
    return json_equal(json_object_get(reference, "uid"), object_meta(owner, "uid"));
}

json_t *controller_reference(const struct resource *resource, json_t *object)
{
    return json_pack("{ss ss sO sO sb sb}", "apiVersion", resource->api_version, "kind",
                     resource->kind->name, "name", object_meta(object, "name"), "uid",
                     object_meta(object, "uid"), "controller", true, "blockOwnerDeletion", true);
}

struct owner owner_find(const struct cluster *cluster, json_t *dependent, json_t *reference)
{
    const char *namespace = object_text(dependent, "namespace");
    const struct resource *resource = cluster_find_kind(
        cluster, value_text_or(reference, "apiVersion", ""), value_text_or(reference, "kind", ""));
    if (resource == NULL || (resource->kind->namespaced && *namespace == '\0'))
        return (struct owner){0};
    json_t *object = resource_get(resource, NULL, namespace, value_text_or(reference, "name", ""));
    return (struct owner){resource, refers_to(reference, object) ? object : NULL};
}

/* Not by a reference that leads nowhere, as to another namespace: its going would wake nobody. */
static bool blocks(const struct cluster *cluster, json_t *dependent, json_t *reference)
{
    return value_is_true(reference, "blockOwnerDeletion") &&
           owner_find(cluster, dependent, reference).object != NULL;
}

/* Taking out tries both marks, since the owner may have gone meanwhile. */
static void index_owners(struct cluster *cluster, const struct resource *resource, json_t *object,
                         bool present)
{
    size_t index;
    json_t *reference;
    json_array_foreach (object_meta(object, "ownerReferences"), index, reference) {
        char uid[ID_HEX_SIZE], *address = object_address(object);
        char *key = xasprintf("%s %c %s %s", uid_key(value_text_or(reference, "uid", ""), uid),
                              BLOCKS, resource->collection->kind, address);
        if (!present)
            map_remove(&cluster->dependents, key);
        if (!present || !blocks(cluster, object, reference))
            key[ID_HEX_SIZE] = LETS_GO;
        if (present)
            map_slot(&cluster->dependents, key)->value = (void *)resource;
        else
            map_remove(&cluster->dependents, key);
        free(key);
        free(address);
    }
}

struct dependents dependents_of(const struct cluster *cluster, json_t *owner)
{
    char uid[ID_HEX_SIZE];
    struct dependents each = {.cluster = cluster};
    buffer_add(&each.key, uid_key(object_text(owner, "uid"), uid));
    return each;
}

bool dependents_next(struct dependents *each)
{
    const struct slot *slot = map_seek(&each->cluster->dependents, each->key.data);
    if (slot != NULL && text_is(slot->key, each->key.data))
        slot = slot->next[0];
    if (slot == NULL || strncmp(slot->key, each->key.data, ID_HEX_SIZE - 1) != 0) {
        buffer_free(&each->key);
        return false;
    }
    buffer_truncate(&each->key, 0);
    buffer_add(&each->key, slot->key);
    each->resource = slot->value;
    const char *address = strchr(slot->key + ID_HEX_SIZE + 2, ' ') + 1;
    each->object = record_value(store_get(each->resource->collection, address));
    return true;
}

static bool has_dependents(const struct cluster *cluster, json_t *owner)
{
    if (cluster->dependents.count == 0)
        return false;
    struct dependents each = dependents_of(cluster, owner);
    bool any = dependents_next(&each);
    buffer_free(&each.key);
    return any;
}

static bool awaits_dependents(json_t *owner)
{
    return object_is_terminating(owner) && object_has_finalizer(owner, FINALIZER_FOREGROUND);
}

/* Not if one of them is waiting already: the two may own each other, and would wait for ever. */
static bool can_await_dependents(const struct cluster *cluster, json_t *owner)
{
    bool any = false, circular = false;
    for (struct dependents each = dependents_of(cluster, owner); dependents_next(&each); any = true)
        circular |= awaits_dependents(each.object);
    return any && !circular;
}

/* Takes over `references`. */
static void set_owners(struct cluster *cluster, const struct resource *resource, json_t *dependent,
                       json_t *references)
{
    json_t *edited = object_edit(dependent);
    object_set_at(object_metadata(edited), "ownerReferences",
                  json_array_size(references) > 0 ? references : NULL);
    json_decref(references);
    storage_put(cluster, resource, edited);
}

/* Deletes a dependent that has no owner left, or else drops its references to lost ones. `gone` is
 * an owner known to be lost, even if its kind has gone with it; or NULL. */
static void judge(struct cluster *cluster, const struct resource *resource, json_t *dependent,
                  json_t *gone)
{
    json_t *references = object_meta(dependent, "ownerReferences"), *reference;
    if (json_array_size(references) == 0 || object_is_terminating(dependent))
        return;
    json_t *solid = json_array();
    bool awaited = false;
    size_t index;
    json_array_foreach (references, index, reference) {
        struct owner owner = owner_find(cluster, dependent, reference);
        if (awaits_dependents(owner.object))
            awaited = true;
        else if (owner.object != NULL || (owner.resource == NULL && !refers_to(reference, gone)))
            json_array_append(solid, reference);
    }
    if (json_array_size(solid) > 0) {
        set_owners(cluster, resource, dependent, solid);
        return;
    }
    json_decref(solid);
    deletion_start(cluster, resource, dependent,
                   awaited && can_await_dependents(cluster, dependent) ? PROPAGATE_FOREGROUND
                                                                       : PROPAGATE_AS_MARKED);
}

static void judge_dependent(const struct task_run *run)
{
    judge(run->cluster, run->resource, run->object, NULL);
}

static void judge_dependents(const struct task_run *run)
{
    for (struct dependents each = dependents_of(run->cluster, run->object); dependents_next(&each);)
        judge(run->cluster, each.resource, each.object, run->object);
}

static void drop_finalizer(const struct task_run *run, const char *finalizer)
{
    json_t *owner = resource_refresh(run->resource, run->object);
    if (!object_has_finalizer(owner, finalizer))
        return;
    json_t *edited = object_edit(owner);
    object_set_finalizer(edited, finalizer, false);
    deletion_put(run->cluster, run->resource, edited);
}

static void release_if_unblocked(const struct task_run *run)
{
    struct dependents first = dependents_of(run->cluster, run->object);
    bool is_blocked = dependents_next(&first) && first.key.data[ID_HEX_SIZE] == BLOCKS;
    buffer_free(&first.key);
    if (!is_blocked)
        drop_finalizer(run, FINALIZER_FOREGROUND);
}

static void delete_in_foreground(const struct task_run *run)
{
    judge_dependents(run);
    release_if_unblocked(run);
}

static void orphan_dependents(const struct task_run *run)
{
    for (struct dependents each = dependents_of(run->cluster, run->object);
         dependents_next(&each);) {
        json_t *others = json_array(), *reference;
        size_t index;
        json_array_foreach (object_meta(each.object, "ownerReferences"), index, reference)
            if (!refers_to(reference, run->object))
                json_array_append(others, reference);
        set_owners(run->cluster, each.resource, each.object, others);
    }
    drop_finalizer(run, FINALIZER_ORPHAN);
}

static void notice_owners(struct cluster *cluster, const struct resource *resource, json_t *before,
                          json_t *after)
{
    static const struct task judging = {"judge", judge_dependent};
    static const struct task release = {"release", release_if_unblocked};
    index_owners(cluster, resource, before, false);
    index_owners(cluster, resource, after, true);
    if (object_meta(after, "ownerReferences") != NULL)
        task_start(cluster, &judging, resource, after);
    size_t index;
    json_t *reference;
    json_array_foreach (object_meta(before, "ownerReferences"), index, reference) {
        struct owner owner = owner_find(cluster, before, reference);
        if (awaits_dependents(owner.object))
            task_start(cluster, &release, owner.resource, owner.object);
    }
}

static bool begins_waiting_for(const char *finalizer, json_t *before, json_t *after)
{
    return object_is_terminating(after) && object_has_finalizer(after, finalizer) &&
           !(object_is_terminating(before) && object_has_finalizer(before, finalizer));
}

void collector_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                      json_t *after)
{
    static const struct task background = {"background", judge_dependents, .posthumous = true};
    static const struct task foreground = {"foreground", delete_in_foreground};
    static const struct task orphaning = {"orphan", orphan_dependents};
    if (!values_match(object_meta(before, "ownerReferences"),
                      object_meta(after, "ownerReferences")))
        notice_owners(cluster, resource, before, after);
    if (after == NULL && has_dependents(cluster, before))
        task_start(cluster, &background, resource, before);
    if (begins_waiting_for(FINALIZER_FOREGROUND, before, after))
        task_start(cluster, &foreground, resource, after);
    if (begins_waiting_for(FINALIZER_ORPHAN, before, after))
        task_start(cluster, &orphaning, resource, after);
}
