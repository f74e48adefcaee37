/* delete and deletecollection. */
#pragma once

#include "apis/k8s/request.h"

json_t *verb_delete(struct call *call);
json_t *verb_delete_collection(struct call *call);

/* An eviction shares these two. `options` are DeleteOptions, and may be NULL. */
json_t *delete_check_preconditions(const struct kind *kind, json_t *object, json_t *options);

/* Deletes a stored object of the request's resource, unless this is a dry run. Returns a new
 * reference to the object as it stays, or NULL if it goes. */
json_t *delete_object(struct call *call, json_t *object, json_t *options);
