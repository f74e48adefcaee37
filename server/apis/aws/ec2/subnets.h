/* Subnets. */
#pragma once

#include "apis/aws/ec2/blocks.h"

/* `block` is NULL for a subnet that has only IPv6. `zone` is a letter. */
void subnet_draft(const struct entity *vpc, const char *name, const struct cidr *block, char zone,
                  struct entity *subnet);

/* Reads the call's Ipv6CidrBlock, which must be free in the VPC, or refuses the call. */
bool subnet_read_ipv6_block(struct call *call, const struct entity *vpc, struct cidr *block);
