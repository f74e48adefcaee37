/* AWS's default quotas, which a scenario can lift. They count the truth. */
#pragma once

#include "apis/aws/service.h"

/* Each refuses the call if it would go past its quota. `type` is a balancer's Type. */
bool quota_admit_balancer(struct call *call, const char *type);
bool quota_admit_group(struct call *call);
bool quota_admit_listener(struct call *call, const char *type, const char *balancer);
bool quota_admit_targets(struct call *call, const char *group, size_t added);
