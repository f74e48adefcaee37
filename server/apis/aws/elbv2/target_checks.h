/* Which targets suit a group. */
#pragma once

#include "apis/aws/elbv2/resource.h"

/* Refuses the call unless a TargetDescription could name a target of the group. */
bool target_check_identity(struct call *call, json_t *group, json_t *target);

/* The further checks of a registration. `target` has its port by now. */
bool target_check_registration(struct call *call, json_t *group, json_t *target);
