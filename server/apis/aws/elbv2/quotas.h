/* AWS's default quotas, which a scenario can lift. They count the truth. */
#pragma once

#include "apis/aws/service.h"

/* In the order of their names in DescribeAccountLimits, for paging. */
enum quota {
    QUOTA_ALBS,
    QUOTA_CERTIFICATES_OF_ALB,
    QUOTA_CERTIFICATES_OF_NLB,
    QUOTA_CONDITION_VALUES,
    QUOTA_CONDITION_WILDCARDS,
    QUOTA_GATEWAYS,
    QUOTA_LISTENERS_OF_ALB,
    QUOTA_LISTENERS_OF_NLB,
    QUOTA_NLBS,
    QUOTA_UNITS_OF_ALB,
    QUOTA_UNITS_A_ZONE,
    QUOTA_REVOCATIONS,
    QUOTA_RULES,
    QUOTA_GROUPS,
    QUOTA_GROUPS_OF_ALB,
    QUOTA_TARGETS,
    QUOTA_TRUST_STORES,
};

/* Refuses the call if the `total` that it would bring about is past the quota. */
bool quota_check(struct call *call, enum quota quota, size_t total);

/* The same for one more balancer of this Type. */
bool quota_check_balancer(struct call *call, const char *type);
