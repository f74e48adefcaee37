#include "apis/k8s/storage.h"

#include "apis/k8s/object.h"
#include "apis/k8s/versions.h"
#include "base/text.h"
#include "core/ids.h"

enum { BYTES_PER_MEMBER = 100 };

static void use_legacy_metadata(const struct resource *resource, json_t *object)
{
    const struct kind *kind = resource->kind;
    json_object_del(object_metadata(object), "managedFields");
    json_object_set_new(object_metadata(object), "selfLink",
                        json_sprintf("/%s/%s%s%s/%s/%s", *kind->group == '\0' ? "api" : "apis",
                                     resource->api_version, kind->namespaced ? "/namespaces/" : "",
                                     object_text(object, "namespace"), kind->plural,
                                     object_text(object, "name")));
}

void storage_identify(const struct cluster *cluster, const struct resource *resource,
                      json_t *object)
{
    json_t *metadata = object_metadata(object);
    if (json_object_get(metadata, "uid") == NULL) {
        char uid[ID_UUID_SIZE], *address = object_address(object);
        id_uuid(id_of(cluster->world, resource->collection, address), uid);
        json_object_set_new_nocheck(metadata, "uid", json_string_nocheck(uid));
        free(address);
    }
    if (json_object_get(metadata, "creationTimestamp") == NULL)
        json_object_set_new_nocheck(metadata, "creationTimestamp",
                                    timestamp_new(clock_now_ms(&cluster->world->clock)));
    if (resource->kind->counts_generations && json_object_get(metadata, "generation") == NULL)
        json_object_set_new_nocheck(metadata, "generation", json_integer(1));
    if (cluster->has_legacy_metadata)
        use_legacy_metadata(resource, object);
}

/* A new object with the members in the real server's order, on which lists rely as well. */
static json_t *arrange(const struct resource *resource, json_t *object, uint64_t revision)
{
    static const char *const first_keys[] = {"name",
                                             "generateName",
                                             "namespace",
                                             "uid",
                                             "resourceVersion",
                                             "generation",
                                             "creationTimestamp",
                                             "deletionTimestamp",
                                             "deletionGracePeriodSeconds",
                                             "labels",
                                             "annotations",
                                             "ownerReferences",
                                             "finalizers",
                                             NULL};
    json_t *arranged = json_object(), *metadata = json_object(), *given = object_metadata(object);
    json_object_set_new_nocheck(given, "resourceVersion", version_new(revision));
    value_copy_members(metadata, given, first_keys);
    json_object_update_missing(metadata, given);
    json_object_set_new_nocheck(arranged, "kind", json_string_nocheck(resource->kind->name));
    /* A custom resource stays in the version that it has been converted to. */
    json_t *own = resource->definition != NULL ? json_object_get(object, "apiVersion") : NULL;
    json_object_set_new_nocheck(arranged, "apiVersion",
                                own != NULL ? json_incref(own)
                                            : json_string_nocheck(resource->api_version));
    json_object_set_new_nocheck(arranged, "metadata", metadata);
    json_object_update_missing(arranged, object);
    return arranged;
}

/* Objects that follow each other are mostly alike, and a tree of values is large: one that shares
 * its like parts needs half the memory. `object` is not shared itself. */
static void share_members(json_t *object, json_t *model)
{
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        json_t *like = json_object_get(model, json_object_iter_key(at));
        if (value_is_same(json_object_iter_value(at), like))
            json_object_iter_set(object, at, like);
    }
}

static void share_with_last(struct cluster *cluster, const struct resource *resource,
                            json_t *object)
{
    json_t *last = json_object_get(cluster->last_created, resource->collection->kind);
    share_members(object_metadata(object), object_metadata(last));
    share_members(object, last);
    json_object_set_nocheck(cluster->last_created, resource->collection->kind, object);
}

/* A new reference to an equal value that shares its unchanged parts with the earlier version. Adds
 * to `*own_bytes` roughly the memory that the rest takes. */
static json_t *share_with_earlier(json_t *value, json_t *earlier, size_t *own_bytes)
{
    if (values_match(value, earlier))
        return json_incref(earlier);
    *own_bytes += json_string_length(value) +
                  BYTES_PER_MEMBER * (json_object_size(value) + json_array_size(value));
    json_t *shared =
        json_is_object(value) || json_is_array(value) ? json_copy(value) : json_incref(value);
    for (void *at = json_object_iter(shared); at != NULL; at = json_object_iter_next(shared, at))
        json_object_iter_set_new(
            shared, at,
            share_with_earlier(json_object_iter_value(at),
                               json_object_get(earlier, json_object_iter_key(at)), own_bytes));
    ITEM_EACH (item, value)
        json_array_set_new(
            shared, item_index,
            share_with_earlier(item, json_array_get(earlier, item_index), own_bytes));
    return shared;
}

static const struct resource *stored_form(const struct cluster *cluster,
                                          const struct resource *resource)
{
    const struct kind *kind = resource->kind->stored_as;
    return kind != NULL ? cluster_find(cluster, kind->group, kind->version, kind->plural)
                        : resource;
}

static void announce(struct cluster *cluster, const struct resource *resource, json_t *before,
                     json_t *after)
{
    if (resource->kind->changed != NULL)
        resource->kind->changed(cluster, resource, before, after);
    cluster->on_change(cluster, resource, before, after);
}

const struct record *storage_put(struct cluster *cluster, const struct resource *resource,
                                 json_t *object)
{
    if (resource->kind->to_stored != NULL &&
        text_is(value_text(object, "apiVersion"), resource->api_version)) {
        json_t *given = object;
        object = resource->kind->to_stored(given);
        json_decref(given);
    }
    resource = stored_form(cluster, resource);
    char *address = object_address(object);
    const struct record *record = store_get(resource->collection, address);
    json_t *before = record_value(record);
    if (!json_equal(before, object)) {
        if (before != NULL && resource->definition != NULL) {
            json_t *given = object;
            object = custom_refresh(resource, given);
            json_decref(given);
        }
        storage_identify(cluster, resource, object);
        json_t *arranged = arrange(resource, object, cluster->world->store.revision + 1);
        size_t own_bytes = 0;
        if (before == NULL)
            share_with_last(cluster, resource, arranged);
        record = store_put(resource->collection, address,
                           before != NULL ? share_with_earlier(arranged, before, &own_bytes)
                                          : json_incref(arranged));
        store_weigh_last_change(resource->collection, own_bytes);
        json_decref(arranged);
        announce(cluster, resource, before, record->value);
    }
    json_decref(object);
    free(address);
    return record;
}

void storage_remove(struct cluster *cluster, const struct resource *resource, json_t *object)
{
    char *address = object_address(object);
    json_t *before = record_value(store_get(resource->collection, address));
    store_delete(resource->collection, address);
    if (before != NULL)
        announce(cluster, stored_form(cluster, resource), before, NULL);
    free(address);
}
