/* The garbage collector, and its index of who owns what. */
#pragma once

#include "apis/k8s/cluster.h"

void collector_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                      json_t *after);

struct owner {
    const struct resource *resource; /* NULL if there is no telling whether the owner exists */
    json_t *object;                  /* NULL if it does not */
};

/* What one of a dependent's ownerReferences leads to. */
struct owner owner_find(const struct cluster *cluster, json_t *dependent, json_t *reference);

/* A new ownerReference that names the object as the controller. */
json_t *controller_reference(const struct resource *resource, json_t *object);

/* Visits the objects that name one uid as an owner. Writing on the way is safe. The loop must
 * run to its end.
 *
 *     for (struct dependents each = dependents_of(cluster, owner); dependents_next(&each);)
 */
struct dependents {
    const struct resource *resource;
    json_t *object;

    const struct cluster *cluster;
    struct buffer key;
};

struct dependents dependents_of(const struct cluster *cluster, json_t *owner);
bool dependents_next(struct dependents *each);
