/* Network ACLs. */
#pragma once

#include "apis/aws/ec2/entity.h"

void acl_create_default(const struct entity *vpc);
