/* The capacity that a balancer has reserved. */
#pragma once

#include "apis/aws/elbv2/resource.h"

/* Refuses the call while a change of the reservation is pending. */
bool capacity_check_settled(struct call *call, const struct elbv2_resource *balancer);
