/* The part of JSON Schema that parameters are checked against. */
#pragma once

#include "base/node.h"

/* Reports a keyword that is malformed, or that would constrain values but is not implemented. */
void osb_schema_vet(const struct node *schema, struct problem *problem);

/* NULL if `value` fits a vetted schema, else a message for the caller to free. It starts with
 * `name` and the path from there, and never quotes a value. */
char *osb_schema_check(json_t *schema, json_t *value, const char *name);
