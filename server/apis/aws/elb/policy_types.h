/* The types of policy that a classic balancer can have, and the policies that AWS predefines. */
#pragma once

#include "apis/aws/elb/stored.h"

#define DEFAULT_SECURITY_POLICY "ELBSecurityPolicy-2016-08"

#define APP_COOKIE_TYPE "AppCookieStickinessPolicyType"
#define LB_COOKIE_TYPE "LBCookieStickinessPolicyType"

enum { MAX_POLICY_NAMES = 100 };

/* Where a policy can be set. A listener takes one of each use at most. */
enum policy_use {
    POLICY_FOR_STICKINESS,
    POLICY_FOR_NEGOTIATION,
    POLICY_FOR_BACK_END,
    POLICY_FOR_OTHER_POLICIES,
};

/* Of a policy's description. */
enum policy_use policy_use(json_t *policy);

/* A new description from a list of attributes, or NULL if the call is refused. `others` holds the
 * balancer's policies by name. */
json_t *policy_read(struct call *call, const char *name, const char *type, json_t *attributes,
                    json_t *others);

/* A new object of descriptions by name: the predefined policy of that name if there is one, or all
 * of them for NULL. */
json_t *policies_predefined(const char *name);
