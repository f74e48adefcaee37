#include "apis/k8s/cluster.h"

#include "apis/k8s/object.h"
#include "base/text.h"

enum {
    /* How many changes of one kind a watch or a paged list may fall behind. */
    HISTORY_LIMIT = 1000,
};

static char *join(const char *first, const char *last)
{
    size_t first_length = strlen(first), last_size = strlen(last) + 1;
    char *joined = xmalloc(first_length + 1 + last_size), *end = stpcpy(joined, first);
    if (first_length > 0)
        *end++ = '/';
    memcpy(end, last, last_size);
    return joined;
}

char *kind_api_version(const struct kind *kind)
{
    return join(kind->group, kind->version);
}

char *address_of(const char *namespace, const char *name)
{
    return join(namespace, name);
}

char *object_address(json_t *object)
{
    return join(object_text(object, "namespace"), object_text(object, "name"));
}

/* The first group to use a plural gets the plain name; versions of one group share a collection. */
static struct collection *collection_for(struct cluster *cluster, const struct kind *kind)
{
    const struct resource *first = map_get(&cluster->plurals, kind->plural);
    for (const struct resource *other = first; other != NULL; other = other->next_namesake)
        if (text_is(other->kind->group, kind->group) || other->kind == kind->stored_as)
            return other->collection;
    char *name = first == NULL ? xasprintf("k8s.%s", kind->plural)
                               : xasprintf("k8s.%s.%s", kind->plural, kind->group);
    struct collection *collection = store_collection(&cluster->world->store, name);
    collection->history_limit = HISTORY_LIMIT;
    free(name);
    return collection;
}

void resource_name_kind(struct resource *resource)
{
    json_decref(resource->operations);
    resource->operations = NULL;
    free(resource->text_start);
    resource->text_start = xasprintf("{\"kind\":\"%s\",\"apiVersion\":\"%s\",",
                                     resource->kind->name, resource->api_version);
}

struct resource *cluster_add(struct cluster *cluster, const struct kind *kind)
{
    struct resource *resource = NEW(struct resource);
    resource->kind = kind;
    resource->collection = collection_for(cluster, kind);
    resource->api_version = kind_api_version(kind);
    resource_name_kind(resource);
    resource->served = true;
    list_append(&cluster->resources, &resource->link);

    struct slot *slot = map_slot(&cluster->plurals, kind->plural);
    struct resource *last = slot->value;
    while (last != NULL && last->next_namesake != NULL)
        last = last->next_namesake;
    if (last != NULL)
        last->next_namesake = resource;
    else
        slot->value = resource;
    return resource;
}

struct resource *cluster_find(const struct cluster *cluster, const char *group, const char *version,
                              const char *plural)
{
    struct resource *resource = map_get(&cluster->plurals, plural);
    for (; resource != NULL; resource = resource->next_namesake)
        if (text_is(resource->kind->group, group) &&
            (version != NULL ? text_is(resource->kind->version, version) : resource->served))
            break;
    return resource;
}

const struct resource *cluster_find_kind(const struct cluster *cluster, const char *api_version,
                                         const char *kind)
{
    size_t length = strchr(api_version, '/') != NULL ? strcspn(api_version, "/") : 0;
    LIST_EACH (struct resource, resource, &cluster->resources) {
        const char *group = resource->kind->group;
        if (resource->served && text_is(resource->kind->name, kind) && strlen(group) == length &&
            strncmp(group, api_version, length) == 0)
            return resource;
    }
    return NULL;
}

void cluster_free(struct cluster *cluster)
{
    LIST_EACH (struct resource, resource, &cluster->resources) {
        free(resource->api_version);
        free(resource->text_start);
        json_decref(resource->operations);
        free(resource);
    }
    map_clear(&cluster->plurals, NULL);
    map_clear(&cluster->dependents, NULL);
    json_decref(cluster->generated_names);
    json_decref(cluster->warned_notes);
    json_decref(cluster->allocations);
    json_decref(cluster->last_created);
    free(cluster);
}

void resource_add_path(struct buffer *out, const struct resource *resource, const char *namespace,
                       const char *name)
{
    buffer_printf(out, "/api%s/%s", *resource->kind->group != '\0' ? "s" : "",
                  resource->api_version);
    if (resource->kind->namespaced) {
        buffer_add(out, "/namespaces/");
        url_encode(out, *namespace != '\0' ? namespace : "default");
    }
    buffer_printf(out, "/%s%s", resource->kind->plural, *name != '\0' ? "/" : "");
    url_encode(out, name);
}

json_t *resource_get(const struct resource *resource, struct view *view, const char *namespace,
                     const char *name)
{
    char *address = join(resource->kind->namespaced ? namespace : "", name);
    const struct record *record = view_get(view, resource->collection, address);
    free(address);
    return record_value(record);
}

json_t *resource_refresh(const struct resource *resource, json_t *object)
{
    json_t *current =
        resource_get(resource, NULL, object_text(object, "namespace"), object_text(object, "name"));
    return json_equal(object_meta(current, "uid"), object_meta(object, "uid")) ? current : NULL;
}

const struct subresource *resource_subresource(const struct resource *resource, const char *name)
{
    const struct subresource *subresource = resource->kind->subresources;
    for (; subresource != NULL && subresource->name != NULL; subresource++)
        if (text_is(subresource->name, name))
            return subresource;
    return NULL;
}
