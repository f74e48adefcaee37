/* An apply, unlike other writes, must fit the types of a custom resource's schema before it is
 * merged, and may have no unknown field. */
#pragma once

#include "base/buffer.h"

/* Appends the first misfit, if there is one. `schema` is an openAPIV3Schema, or NULL. */
void custom_check_declared(json_t *schema, json_t *applied, struct buffer *error);
