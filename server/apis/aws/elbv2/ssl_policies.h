/* The security policies that AWS predefines for listeners. */
#pragma once

#include <stdbool.h>

/* True for those that DescribeSSLPolicies lists. AWS keeps adding to the TLS 1.3 family, so any
 * name of that form is accepted. */
bool ssl_policy_exists(const char *name);
