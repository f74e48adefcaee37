/* Attributes, kept whole as a list of {Key, Value}. */
#pragma once

#include "apis/aws/elbv2/resource.h"

/* A new reference to the defaults for a resource with this description. */
json_t *attributes_initial(const struct aws_kind *kind, json_t *description);

/* After a change of description, adds and drops attributes to suit it. */
void attributes_refit(struct elbv2_resource *resource);

/* The value, or NULL. */
const char *attribute_value(json_t *attributes, const char *key);
