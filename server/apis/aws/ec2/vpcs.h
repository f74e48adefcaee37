/* VPCs. */
#pragma once

#include "apis/aws/ec2/blocks.h"

/* A part beside the description: each attribute's name, and {Value}. */
#define VPC_ATTRIBUTES "Attributes"

void vpc_draft(struct aws_region *region, const char *name, const struct cidr *block,
               bool is_default, struct entity *vpc);

/* Stores the network ACL, route table and security group that a VPC starts with. The table routes
 * to `gateway_id` unless that is NULL. */
void vpc_create_defaults(const struct entity *vpc, const char *gateway_id);
