/* Targets and their health. */
#pragma once

#include "apis/aws/elbv2/resource.h"

void targets_delete_all(const struct call *call, const struct elbv2_resource *group);
