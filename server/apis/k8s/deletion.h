/* How objects go: at once if nothing holds them, else by way of being marked as terminating. */
#pragma once

#include "apis/k8s/cluster.h"

#define FINALIZER_ORPHAN "orphan"
#define FINALIZER_FOREGROUND "foregroundDeletion"

/* What becomes of the dependents. */
enum propagation {
    PROPAGATE_AS_MARKED, /* as the object's finalizers say, or else in the background */
    PROPAGATE_BACKGROUND,
    PROPAGATE_FOREGROUND,
    PROPAGATE_ORPHAN,
};

/* A new version of the object, marked as terminating; NULL if it can go at once. The grace period
 * replaces an earlier one. */
json_t *deletion_mark(const struct cluster *cluster, const struct resource *resource,
                      json_t *object, enum propagation propagation, int64_t grace_seconds);

/* Stores that version, which it takes over, and returns what is stored. If there is a grace period
 * and the controllers run, it ends as background work, as if a node had stopped the Pod. */
json_t *deletion_put_marked(struct cluster *cluster, const struct resource *resource,
                            json_t *marked);

/* Deletes a stored object on the server's behalf. */
void deletion_start(struct cluster *cluster, const struct resource *resource, json_t *object,
                    enum propagation propagation);

/* Deletes every object whose address starts with `prefix`. */
void deletion_sweep(struct cluster *cluster, const struct resource *resource, const char *prefix);

/* Removes an object that nothing holds, as background work. For as long as that work is kept from
 * ending, the object stays as a terminating one. */
void deletion_remove_soon(struct cluster *cluster, const struct resource *resource, json_t *object);

/* Whether the object is terminating by a grace period rather than by finalizers. */
bool deletion_is_graceful(json_t *object);

/* Like storage_put, but a terminating object that nothing holds any more is removed instead, and
 * the result is NULL. */
const struct record *deletion_put(struct cluster *cluster, const struct resource *resource,
                                  json_t *object);
