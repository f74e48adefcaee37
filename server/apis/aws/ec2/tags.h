/* The tags that a create asks for in its TagSpecification. */
#pragma once

#include "apis/aws/ec2/entity.h"

/* Refuses the call if they are too many or reserved. */
bool ec2_tags_check(struct call *call);

/* Puts them in a draft. */
void ec2_tags_apply(const struct call *call, struct entity *draft);

/* The value of their Name tag, or else `fallback`. */
const char *ec2_tags_name(const struct call *call, const char *fallback);
