/* Internet gateways. */
#pragma once

#include "apis/aws/ec2/entity.h"

void gateway_create_attached(const struct entity *vpc, struct entity *gateway);
