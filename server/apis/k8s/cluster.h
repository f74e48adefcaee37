/* The state of the Kubernetes API: which resources it serves, and where their objects are.
 *
 * An object's address in its collection is NAMESPACE/NAME, or NAME for a cluster-wide kind. */
#pragma once

#include "apis/k8s/kind.h"

/* One version of a kind in one cluster. It lives as long as the cluster, served or not. */
struct resource {
    struct link link;
    const struct kind *kind;
    struct collection *collection; /* shared by the kind's versions */
    char *api_version;             /* "v1", "apps/v1" */
    char *text_start;              /* how its objects' JSON starts: with kind and apiVersion */
    json_t *operations;            /* their names, once they have been listed */
    bool served;
    /* For a kind that a CustomResourceDefinition or the scenario defines; else NULL. */
    struct definition *definition;
    struct resource *next_namesake; /* of the same plural */
};

struct cluster {
    struct world *world;
    struct auth *auth;
    struct rbac *rbac;
    struct list resources;
    size_t known_at_start; /* how many of those no CRD has added */
    struct map plurals;    /* to the first resource of that name */
    const struct resource *namespaces, *crds;
    json_t *generated_names;                    /* how many have been made from each prefix */
    json_t *allocations;                        /* the addresses and ports that Services hold */
    uint32_t service_range, service_range_size; /* the first cluster IP, and how many there are */
    json_t *last_created;                       /* by collection; see storage.c */
    struct map dependents;                      /* see controllers/collector.c */
    struct map tasks;                           /* see controllers/task.c */
    struct map expiries;                        /* see kinds/event.c */
    /* Told of each change in the store, after the kind's `changed`. */
    void (*on_change)(struct cluster *cluster, const struct resource *resource, json_t *before,
                      json_t *after);
    bool runs_controllers, runs_workload_controllers;
    bool controller_is_writing; /* a task runs that would be a client of a real server */
    json_t *warned_notes;       /* with `notes_as_warnings`, those that have been sent; else NULL */
    bool has_legacy_metadata;   /* objects have a selfLink, and no managedFields */
    int64_t event_ttl_ms;
};

/* Adds a resource, which is served. The kind must outlive the cluster. */
struct resource *cluster_add(struct cluster *cluster, const struct kind *kind);

/* Renews `text_start` and `operations`, for a kind that has been defined anew. */
void resource_name_kind(struct resource *resource);

/* A NULL `version` asks for the first one that is served. NULL if there is none. */
struct resource *cluster_find(const struct cluster *cluster, const char *group, const char *version,
                              const char *plural);

/* The served resource of this apiVersion's group and this Kind, or NULL. */
const struct resource *cluster_find_kind(const struct cluster *cluster, const char *api_version,
                                         const char *kind);

/* For the caller to free: "v1", "apps/v1". */
char *kind_api_version(const struct kind *kind);

void cluster_free(struct cluster *cluster);

/* Both are for the caller to free. */
char *address_of(const char *namespace, const char *name);
char *object_address(json_t *object);

/* Appends the path in a URL of an object, or with the name "" of its collection. The namespace ""
 * stands for "default". */
void resource_add_path(struct buffer *out, const struct resource *resource, const char *namespace,
                       const char *name);

/* The object as the view sees it, or NULL. A NULL view sees the truth. */
json_t *resource_get(const struct resource *resource, struct view *view, const char *namespace,
                     const char *name);

/* The same for an object that was seen earlier: the truth at its address, if that has its uid. */
json_t *resource_refresh(const struct resource *resource, json_t *object);

/* The subresource of this name, or NULL. */
const struct subresource *resource_subresource(const struct resource *resource, const char *name);

static inline bool resource_is(const struct resource *resource, const char *group,
                               const char *plural)
{
    return strcmp(resource->kind->plural, plural) == 0 && strcmp(resource->kind->group, group) == 0;
}

static inline struct subject resource_subject(const struct resource *resource, const char *name)
{
    return (struct subject){resource->kind->group, resource->kind->plural, name};
}
