/* A row of the table of kinds: all that the generic handler needs to know of one. Zeroed members
 * give the most common behaviour, and every hook is optional. */
#pragma once

#include "apis/k8s/names.h"
#include "apis/k8s/status.h"

struct cluster;
struct resource;

/* A create or an update on its way to the store. */
struct write {
    struct cluster *cluster;
    struct call *call; /* NULL when the server itself writes */
    const struct resource *resource;
    const struct subresource *subresource; /* NULL for the object itself */
    const char *namespace, *name;          /* the namespace is "" for a cluster-wide kind */
    json_t *object;                        /* typed, pruned, and free to change at any depth */
    json_t *old;                           /* the truth, immutable; NULL for a create */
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
    const struct subresource *subresources;
    /* Paths beside the name and namespace that a field selector may use, ending in NULL. */
    const char *const *selectable_fields;

    bool create_on_update;      /* a PUT may create */
    bool needs_version;         /* a PUT must carry a resourceVersion */
    bool counts_generations;    /* has metadata.generation */
    bool delete_returns_object; /* rather than a Status */

    /* A write runs these four in order; the first also runs before field ownership is worked out.
     */
    void (*set_defaults)(json_t *object);
    json_t *(*admit)(const struct write *write); /* returns a refusal or NULL */
    void (*prepare)(const struct write *write);  /* sets what the server decides */
    void (*validate)(const struct write *write, json_t *causes);

    /* Runs after each change in the store, whoever made it; one of the two is NULL for a creation
     * or a removal. It may start work (core/work.h), and leaves writing to that work. */
    void (*changed)(struct cluster *cluster, const struct resource *resource, json_t *before,
                    json_t *after);

    /* Makes the kind one that is only created and never stored, such as a review: fills in the
     * object, which is then the reply, or returns a refusal. No other hook but set_defaults runs.
     */
    json_t *(*answer)(struct call *call, json_t *object);
};
