/* The VPC that a region starts with. */
#pragma once

#include "apis/aws/region.h"

/* Makes the region's default VPC the first time that anything asks about its network. It is there
 * before any call, so this publishes it at once, and must not run inside a handler. */
void ec2_ensure_default_vpc(struct aws_region *region);
