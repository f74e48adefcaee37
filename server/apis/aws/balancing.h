/* What both versions of Elastic Load Balancing have in common. Each json_t result is new. */
#pragma once

#include "apis/aws/service.h"

enum { ELB_MAX_NAME_LENGTH = 32 };

extern const struct aws_paging balancing_paging;

/* How many characters at the start of `text` may stand in a name. */
size_t balancing_name_length(const char *text);

/* AWS's words for what is wrong with a resource's name, as in "cannot be empty"; or NULL. */
const char *balancing_name_problem(const char *name, bool of_balancer);

/* Of a classic or an application balancer. */
json_t *balancing_dns_name(const struct aws_region *region, const char *name, bool internal,
                           uint64_t id);

/* The id of a region's hosted zone for network balancers, or else for the other types. */
json_t *balancing_hosted_zone(const struct aws_region *region, bool for_network);

struct account_limit {
    const char *name;
    size_t most;
    const char *error;   /* the code for going past it, with its stock words unless... */
    const char *message; /* ...these are given */
};

/* Refuses the call if the `total` that it would bring about is past the limit, and quotas hold. */
bool balancing_check_quota(struct call *call, const struct account_limit *limit, size_t total);

/* Answers DescribeAccountLimits from a table in name order. */
void balancing_reply_limits(struct call *call, const struct account_limit *limits, size_t count);
