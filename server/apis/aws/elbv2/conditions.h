/* Which requests a rule applies to. */
#pragma once

#include "apis/aws/elbv2/resource.h"

extern const struct field condition_fields[];

#define CONDITIONS_FIELD "Conditions", FIELD_STRUCTURE, .list = 100, .members = condition_fields

/* Sets the call's conditions, if it has any, in a rule's description that is not stored yet. Or
 * refuses the call. A listener that is not `for_http` can tell only IPv4 from IPv6. */
bool conditions_apply(struct call *call, json_t *rule, bool for_http);
