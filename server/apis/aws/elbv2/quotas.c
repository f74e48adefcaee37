#include "apis/aws/elbv2/quotas.h"

#include "apis/aws/elbv2/children.h"
#include "apis/aws/elbv2/elbv2.h"

/* In name order, for paging. */
static const struct quota {
    const char *name, *error;
    const char *type; /* of the balancers that it applies to, or NULL */
    size_t most;
} quotas[] = {
    {"application-load-balancers", "TooManyLoadBalancers", "application", 50},
    {"gateway-load-balancers", "TooManyLoadBalancers", "gateway", 100},
    {"listeners-per-application-load-balancer", "TooManyListeners", "application", 50},
    {"listeners-per-network-load-balancer", "TooManyListeners", "network", 50},
    {"network-load-balancers", "TooManyLoadBalancers", "network", 50},
    {"target-groups", "TooManyTargetGroups", NULL, 3000},
    {"targets-per-target-group", "TooManyTargets", NULL, 1000},
};

static const struct quota *find_quota(const char *error, const char *type)
{
    for (const struct quota *quota = quotas; quota < quotas + COUNT(quotas); quota++)
        if (text_is(quota->error, error) && (quota->type == NULL || text_is(quota->type, type)))
            return quota;
    return NULL;
}

/* Counts what `scan` finds; with `by_type`, only the balancers of the quota's type. */
static bool admit(struct call *call, const struct quota *quota, const struct collection *collection,
                  struct scan scan, size_t added, bool by_type)
{
    /* Entries outnumber objects, if anything, so most creates need no count. */
    if (quota == NULL || !aws_settings(call)->quotas ||
        collection->entries.count + added <= quota->most)
        return true;
    while (scan_next(&scan))
        added += !by_type ||
                 text_is(value_text_at(scan.record->value, PART_DESCRIPTION ".Type"), quota->type);
    return added <= quota->most || aws_refuse_plainly(call, quota->error);
}

static bool admit_in_region(struct call *call, const struct quota *quota,
                            const struct aws_kind *kind)
{
    const struct collection *collection = aws_collection(call, kind->collection);
    return admit(call, quota, collection, view_scan(NULL, collection, ""), 1,
                 kind == &balancer_kind);
}

static bool admit_children(struct call *call, const struct quota *quota, const char *kind,
                           const char *parent, size_t added)
{
    const struct collection *collection = aws_collection(call, kind);
    struct prefix prefix;
    return admit(call, quota, collection, children_scan(NULL, collection, parent, &prefix), added,
                 false);
}

bool quota_admit_balancer(struct call *call, const char *type)
{
    return admit_in_region(call, find_quota("TooManyLoadBalancers", type), &balancer_kind);
}

bool quota_admit_group(struct call *call)
{
    return admit_in_region(call, find_quota("TooManyTargetGroups", NULL), &group_kind);
}

bool quota_admit_listener(struct call *call, const char *type, const char *balancer)
{
    return admit_children(call, find_quota("TooManyListeners", type), listener_kind.collection,
                          balancer, 1);
}

bool quota_admit_targets(struct call *call, const char *group, size_t added)
{
    return admit_children(call, find_quota("TooManyTargets", NULL), TARGETS, group, added);
}

static void describe_account_limits(struct call *call)
{
    struct page page;
    if (!page_open(&page, call))
        return;
    for (const struct quota *quota = quotas; quota < quotas + COUNT(quotas); quota++) {
        size_t most = aws_settings(call)->quotas ? quota->most : INT32_MAX;
        if (strcmp(quota->name, page.after) > 0 && page_admit(&page, quota->name))
            json_array_append_new(page.items, json_pack("{ss so}", "Name", quota->name, "Max",
                                                        json_sprintf("%zu", most)));
    }
    page_reply(&page, "Limits");
}

static const struct field describe_input[] = {PAGE_FIELDS, {0}};

const struct aws_operation elb_quota_operations[] = {
    {"DescribeAccountLimits", EFFECT_READ, NULL, describe_input, describe_account_limits},
    {0},
};
