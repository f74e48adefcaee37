/* What a listener does with traffic, and the target groups that it thereby uses. */
#pragma once

#include "apis/aws/elbv2/resource.h"

extern const struct field action_fields[];

/* A new list of the actions as AWS reports them: with defaults, and without secrets. Or NULL, if
 * they do not suit a listener with this protocol (NULL on a gateway) and the call is refused. */
json_t *actions_accept(struct call *call, json_t *actions, const char *balancer_arn,
                       const char *protocol);

/* Adds the name of each group that accepted actions forward to, with its ARN, borrowed. */
void actions_collect_groups(const struct call *call, json_t *actions, struct map *groups);
