/* A stored object as one version of its kind shows it. */
#pragma once

#include "apis/k8s/cluster.h"

/* A new reference to a stored object as this version of its kind shows it. NULL gives NULL. */
json_t *resource_convert(const struct resource *resource, json_t *object);

/* The compiled schema of a defined kind, or NULL. */
const struct jsonschema *custom_schema_of(const struct resource *resource);

/* Prunes a custom resource in place, with no warnings. */
void custom_tidy_quietly(const struct resource *resource, json_t *object, bool fills_defaults);

/* Whether the object is of this version, and has been stored since its CRD last changed. */
bool custom_is_current(const struct resource *resource, json_t *object);

/* A new reference to a stored object, pruned and defaulted by the present schema of its own
 * version. `resource` is any version of its kind. */
json_t *custom_refresh(const struct resource *resource, json_t *object);

/* A new object with the apiVersion of `target`, pruned by that version's schema. An object that is
 * to be stored also gets its defaults. */
json_t *custom_recast(const struct resource *target, json_t *object, bool fills_defaults);
