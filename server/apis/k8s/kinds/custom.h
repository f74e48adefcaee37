/* Holding a custom resource to its CRD's openAPIV3Schema. */
#pragma once

#include "apis/k8s/kind.h"

/* Drops the fields that the schema does not know, and fills in its defaults, in place. Adds to
 * `*remarks` as schema/failure.h does. False if the object and schema together are too large. */
bool custom_tidy(json_t *schema, json_t *object, json_t **remarks);

/* Checks types, required fields, enums and bounds, but only where a write changes something. */
void custom_validate(const struct write *write, json_t *causes);
