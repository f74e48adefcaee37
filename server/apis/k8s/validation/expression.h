/* Expressions in CEL that Raceway stores and does not evaluate. They must compile. */
#pragma once

#include "apis/k8s/validation/site.h"

void valid_policy_expression(const struct site *at);
void valid_device_expression(const struct site *at);
