/* Listeners, and the record of which ports and target groups they hold. */
#pragma once

#include "apis/aws/elbv2/resource.h"

/* Deletes the listeners of the balancer of that name. */
void listeners_delete_all(const struct call *call, const char *balancer);
