/* Subnets. */
#pragma once

#include "apis/aws/ec2/blocks.h"

void subnet_draft(const struct entity *vpc, const char *name, const struct cidr *block, size_t zone,
                  struct entity *subnet);
