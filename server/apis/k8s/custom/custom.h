/* Holding a custom resource to the schema of its version: when it is decoded, checked, stored and
 * read. */
#pragma once

#include "apis/k8s/cluster.h"

/* Prunes `object`, a deep copy of `decoded`, and fills in its defaults. A failure goes to the
 * request's decoding. */
void custom_decode(struct call *call, json_t *decoded, json_t *object);

/* The kind's hooks. */
void custom_prepare(const struct write *write);
void custom_validate(const struct write *write, json_t *causes);

/* Whether the object is of this version, and has been stored since its CRD last changed. */
bool custom_is_current(const struct resource *resource, json_t *object);

/* A new reference to a stored object, pruned and defaulted by the present schema of its own
 * version. `resource` is any version of its kind. */
json_t *custom_refresh(const struct resource *resource, json_t *object);

/* A new object with the apiVersion of `target`, pruned by that version's schema. An object that is
 * to be stored also gets its defaults. */
json_t *custom_recast(const struct resource *target, json_t *object, bool fills_defaults);

/* What resource_convert does for a custom resource. */
json_t *custom_convert(const struct resource *target, json_t *object);
