/* Attributes, kept whole as a list of {Key, Value}. */
#pragma once

#include "apis/aws/elbv2/resource.h"

/* After a change of description, adds and drops attributes to suit it. */
void attributes_update_keys(struct elbv2_resource *resource);
