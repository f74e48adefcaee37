/* Sets of DHCP options. */
#pragma once

#include "apis/aws/region.h"

/* Stores the set that a region starts with. */
void dhcp_options_create_default(struct aws_region *region);

/* What a new VPC has as its DhcpOptionsId: that set's id, or "default" if it has been deleted. */
const char *dhcp_options_default_id(struct aws_region *region);
