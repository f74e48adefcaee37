#include "apis/aws/elbv2/quotas.h"

#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/resource.h"

static const struct account_limit limits[] = {
    [QUOTA_ALBS] = {"application-load-balancers", 50, "TooManyLoadBalancers"},
    [QUOTA_CERTIFICATES_OF_ALB] = {"certificates-per-application-load-balancer", 25,
                                   "TooManyCertificates"},
    [QUOTA_CERTIFICATES_OF_NLB] = {"certificates-per-network-load-balancer", 25,
                                   "TooManyCertificates"},
    [QUOTA_CONDITION_VALUES] = {"condition-values-per-alb-rule", 5, "ValidationError",
                                "A rule can only have '5' condition values"},
    [QUOTA_CONDITION_WILDCARDS] = {"condition-wildcards-per-alb-rule", 6, "ValidationError",
                                   "A rule can only have '6' wildcards"},
    [QUOTA_GATEWAYS] = {"gateway-load-balancers", 100, "TooManyLoadBalancers"},
    [QUOTA_LISTENERS_OF_ALB] = {"listeners-per-application-load-balancer", 50, "TooManyListeners"},
    [QUOTA_LISTENERS_OF_NLB] = {"listeners-per-network-load-balancer", 50, "TooManyListeners"},
    [QUOTA_NLBS] = {"network-load-balancers", 50, "TooManyLoadBalancers"},
    [QUOTA_UNITS_OF_ALB] = {"reserved-capacity-units-per-application-load-balancer", 15000,
                            "CapacityUnitsLimitExceeded"},
    [QUOTA_UNITS_A_ZONE] = {"reserved-capacity-units-per-availability-zone", 45000,
                            "CapacityUnitsLimitExceeded"},
    [QUOTA_REVOCATIONS] = {"revocation-lists-per-trust-store", 30,
                           "TooManyTrustStoreRevocationEntries"},
    [QUOTA_RULES] = {"rules-per-application-load-balancer", 100, "TooManyRules"},
    [QUOTA_GROUPS] = {"target-groups", 3000, "TooManyTargetGroups"},
    [QUOTA_GROUPS_OF_ALB] = {"target-groups-per-application-load-balancer", 100,
                             "TooManyUniqueTargetGroupsPerLoadBalancer"},
    [QUOTA_TARGETS] = {"targets-per-target-group", 1000, "TooManyTargets"},
    [QUOTA_TRUST_STORES] = {"trust-stores", 20, "TooManyTrustStores"},
};

bool quota_check(struct call *call, enum quota quota, size_t total)
{
    return balancing_check_quota(call, &limits[quota], total);
}

/* The quotas themselves keep this scan short. */
bool quota_check_balancer(struct call *call, const char *type)
{
    size_t total = 1;
    for (struct scan scan = view_scan(NULL, aws_collection(call, balancer_kind.collection), "");
         aws_quotas_apply(call) && scan_next(&scan);)
        total += text_is(value_text_at(scan.record->value, PART_DESCRIPTION ".Type"), type);
    if (text_is(type, "gateway"))
        return quota_check(call, QUOTA_GATEWAYS, total);
    return quota_check(call, text_is(type, "network") ? QUOTA_NLBS : QUOTA_ALBS, total);
}

static void describe_account_limits(struct call *call)
{
    balancing_reply_limits(call, limits, COUNT(limits));
}

static const struct field describe_input[] = {PAGE_FIELDS, {0}};

const struct aws_operation elbv2_quota_operations[] = {
    {"DescribeAccountLimits", EFFECT_READ, NULL, describe_input, describe_account_limits},
    {0},
};
