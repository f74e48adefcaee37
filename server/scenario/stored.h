/* The objects that a `state` expectation picks from the store. */
#pragma once

#include "core/services.h"

/* A new object of dotted paths, each with a checksum or null; NULL if the node is. */
json_t *stored_read_checksums(const struct node *node, struct problem *problem);

/* A new array of {"kind", "object"}: what now exists, fits `where` and has these field
 * checksums. Both tests may be NULL. */
json_t *stored_list(const struct services *services, json_t *where, json_t *checksums);
