/* Listeners. */
#pragma once

#include "apis/aws/elbv2/resource.h"

/* Deletes the listeners of the balancer of that name, with their rules. */
void listeners_delete_all(const struct call *call, const char *balancer);
