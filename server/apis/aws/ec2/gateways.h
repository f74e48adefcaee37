/* Internet gateways. */
#pragma once

#include "apis/aws/ec2/entity.h"

void gateway_create_attached(const struct entity *vpc, struct entity *gateway);

/* The id of the VPC that a gateway is attached to, or NULL. */
const char *gateway_vpc(const struct entity *gateway);
