/* A row of the table of kinds: all that the generic handler needs to know of one. Zeroed members
 * give the most common behaviour, and every hook is optional. */
#pragma once

#include "apis/k8s/names.h"
#include "apis/k8s/status.h"

struct cluster;
struct field_rule;
struct record;
struct resource;
struct task_run;

/* A create or an update on its way to the store. */
struct write {
    struct cluster *cluster;
    struct call *call;
    const struct resource *resource;
    const struct subresource *subresource; /* NULL for the object itself */
    const char *namespace, *name;          /* the namespace is "" for a cluster-wide kind */
    json_t *object;                        /* typed, pruned, and free to change at any depth */
    json_t *old;                           /* the truth, immutable; NULL for a create */
    const struct record *stored;           /* what the write has made, once it has */
    bool dry_run;
};

struct subresource {
    const char *name;
    /* What it takes and returns, if that is not the parent's kind. */
    const struct kind *kind;
    /* Ending in NULL; by default get, patch and update. Other verbs never reach `handle`. */
    const char *const *verbs;
    /* Answers an authorized call. Without it, this is the parent object by another path. */
    void (*handle)(struct call *call);
    /* The dotted path that writes here change, and writes to the parent do not. With none, they
     * change everything but the status. */
    const char *field;
};

#define SUBRESOURCES(...) ((const struct subresource[]){__VA_ARGS__, {0}})
#define SUBRESOURCE_STATUS                                                                         \
    {                                                                                              \
        .name = "status", .field = "status"                                                        \
    }

struct kind {
    const char *group, *version; /* the core group is "" */
    const char *name, *plural;   /* "RoleBinding", "rolebindings" */
    const char *singular;        /* by default the name in lower case */
    const char *const *short_names, *const *categories;
    bool namespaced;
    enum name_rule name_rule;
    const char *const *verbs; /* ending in NULL; by default all */
    const struct subresource *subresources;
    /* Paths beside the name and namespace that a field selector may use, ending in NULL. "*"
     * is any path, and "NAME=PATH" gives one another name. */
    const char *const *selectable_fields;

    /* For a second form of another kind's objects, as HorizontalPodAutoscaler v1 is of v2: the kind
     * that they are stored as, and two conversions that return new objects. */
    const struct kind *stored_as;
    json_t *(*to_stored)(json_t *object), *(*from_stored)(json_t *object);

    /* As JSON, the status of a new object of a kind with that subresource, if it is not empty. */
    const char *first_status;

    bool create_on_update;      /* a PUT may create */
    bool created_with_status;   /* a create sets its status, though an update does not */
    bool has_fixed_spec;        /* `prepare` undoes every change to it */
    bool needs_version;         /* a PUT must carry a resourceVersion */
    bool counts_generations;    /* has metadata.generation */
    bool delete_returns_object; /* rather than a Status */
    bool takes_any_finalizer;   /* even one without a domain */
    bool guards_metadata;       /* a write to its status leaves the metadata alone */
    bool copies_on_write;       /* its hooks copy what they change below the metadata */
    bool orphans_by_default;    /* a delete leaves dependents alone unless it says otherwise */

    /* A write runs these six in order. The first also runs before field ownership is worked out,
     * and `admit` runs again if the mutating webhooks, which follow it, change the object. */
    void (*set_defaults)(json_t *object);
    json_t *(*admit)(const struct write *write); /* returns a refusal or NULL */
    void (*prepare)(const struct write *write);  /* sets what the server decides */
    const struct field_rule *rules;              /* see validation/site.h */
    void (*validate)(const struct write *write, json_t *causes);
    json_t *(*admit_valid)(const struct write *write); /* returns a refusal or NULL */

    /* Whether a client may delete the object: returns a refusal or NULL. */
    json_t *(*admit_deletion)(json_t *object);

    /* Makes every deletion of the kind a gradual one. Changes `object`, a result of object_edit
     * that has just got its deletionTimestamp. */
    void (*begin_termination)(json_t *object);

    /* The status of the object once it has done what its spec asks, or has failed to; NULL to leave
     * it. The readiness controller stores this after each change of the spec. */
    json_t *(*settled_status)(const struct task_run *run);

    /* Runs after each change in the store, whoever made it; one of the two is NULL for a creation
     * or a removal. It may start work (core/work.h), and leaves writing to that work. */
    void (*changed)(struct cluster *cluster, const struct resource *resource, json_t *before,
                    json_t *after);

    /* Runs in the step of a delete whose removal comes later. What `changed` keeps in the store for
     * the object must be written again here, so that a lag on the delete covers it. */
    void (*touch)(struct cluster *cluster, json_t *object);

    /* Makes the kind one that is only created and never stored, such as a review: fills in the
     * object, which is then the reply, or returns a refusal. No other hook but set_defaults runs.
     */
    json_t *(*answer)(struct call *call, json_t *object);
};

/* The verbs that a kind takes, or one of its subresources; ending in NULL. */
const char *const *verbs_of(const struct kind *kind, const struct subresource *subresource);
