/* What a listener or a rule does with traffic, and the target groups that it thereby uses. */
#pragma once

#include "apis/aws/elbv2/resource.h"

extern const struct field action_fields[];

/* More than may be kept, so that too many get their own error code. */
#define ACTION_LIST FIELD_STRUCTURE, .list = 100, .members = action_fields

/* The actions in the description of a listener or a rule. */
json_t *actions_of(json_t *description);

/* A new list of the actions as AWS reports them: with defaults, and without secrets. Or NULL, if
 * they do not suit a listener with this description and the call is refused. */
json_t *actions_accept(struct call *call, json_t *actions, json_t *listener);

/* Refuses the call unless actions that were accepted earlier suit this description too. */
bool actions_check(struct call *call, json_t *actions, json_t *listener);

/* Adds the name of each group that accepted actions forward to, with its ARN, borrowed. */
void actions_collect_groups(const struct call *call, json_t *actions, struct map *groups);
