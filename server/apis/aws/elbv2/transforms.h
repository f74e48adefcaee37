/* How a rule rewrites a request before it goes to a target. */
#pragma once

#include "apis/aws/elbv2/resource.h"

extern const struct field transform_fields[];

#define TRANSFORMS_FIELD "Transforms", FIELD_STRUCTURE, .list = 2, .members = transform_fields

/* Sets or resets the transforms, as the call asks, in a rule's description that is not stored yet.
 * Or refuses the call. */
bool transforms_apply(struct call *call, json_t *rule, bool for_http);
