/* Writes by the server itself, for what exists at first and for controllers. They pass no checks.
 * Clients' writes end here too. */
#pragma once

#include "apis/k8s/cluster.h"

/* Creates or replaces the object that the metadata names, and runs the kind's `changed`. Takes over
 * `object`, whose own members and metadata it sets, so start from object_edit to change a stored
 * one. A new object gets its apiVersion, kind, uid and creationTimestamp unless it has them. An
 * object equal to the stored one changes nothing. Returns the stored version. */
const struct record *storage_put(struct cluster *cluster, const struct resource *resource,
                                 json_t *object);

/* Takes the object out of the store whatever its finalizers say, and runs the kind's `changed`. */
void storage_remove(struct cluster *cluster, const struct resource *resource, json_t *object);

/* Gives an object that is about to be stored what it lacks of uid, creationTimestamp and
 * generation, and applies `legacy_metadata`. storage_put does this too. */
void storage_identify(const struct cluster *cluster, const struct resource *resource,
                      json_t *object);
