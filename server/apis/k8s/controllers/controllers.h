/* What a cluster's controllers do in answer to writes. They read and write the truth. */
#pragma once

#include "apis/k8s/controllers/task.h"

/* Each is told of every change in the store, as a kind's `changed` is. The first tells the others.
 */
void controllers_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                        json_t *after);
void collector_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                      json_t *after);
void namespaces_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                       json_t *after);
void readiness_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                      json_t *after);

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
