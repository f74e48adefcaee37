/* Classic load balancers. */
#include "apis/aws/ec2/default_vpc.h"
#include "apis/aws/ec2/placement.h"
#include "apis/aws/elb/elb.h"
#include "apis/aws/elb/parts.h"
#include "apis/aws/tags.h"
#include "core/ids.h"

enum { MAX_NAMES = 20 };

static json_t *draft(const struct call *call, const char *name, const char *scheme)
{
    bool internal = text_is(scheme, "internal");
    json_t *dns_name = balancing_dns_name(aws_detail(call)->region, name, internal,
                                          id_of(call->world, classic_collection(call), name));
    json_t *description = json_pack(
        "{ss so sO* so ss so s[] s{s[] s[] s[]} s[] s[]}", "LoadBalancerName", name, "DNSName",
        dns_name, "CanonicalHostedZoneName", internal ? NULL : dns_name,
        "CanonicalHostedZoneNameID", balancing_hosted_zone(aws_detail(call)->region, false),
        "Scheme", scheme, "CreatedTime", aws_timestamp(call), "ListenerDescriptions", "Policies",
        "AppCookieStickinessPolicies", "LBCookieStickinessPolicies", "OtherPolicies",
        "BackendServerDescriptions", "Instances");
    return json_pack("{so so s{} s{} s{}}", CLASSIC_DESCRIPTION, description, CLASSIC_TAGS,
                     tags_merge(NULL, json_object_get(call->params, "Tags")), CLASSIC_POLICIES,
                     CLASSIC_INSTANCES, CLASSIC_PLACEMENT);
}

static bool same_at(json_t *value, json_t *other, const char *path)
{
    return json_equal(value_at(value, path), value_at(other, path));
}

/* Whether a create asks for what the balancer is now, and for no tag that it lacks. */
static bool is_repeat(json_t *existing, json_t *wanted)
{
    json_t *had = value_at(existing, CLASSIC_DESCRIPTION ".ListenerDescriptions");
    json_t *asked = value_at(wanted, CLASSIC_DESCRIPTION ".ListenerDescriptions");
    json_t *tags = json_object_get(existing, CLASSIC_TAGS);
    json_t *merged = tags_merge(tags, json_object_get(wanted, CLASSIC_TAGS));
    bool same = json_equal(tags, merged) && json_array_size(had) == json_array_size(asked) &&
                same_at(existing, wanted, CLASSIC_DESCRIPTION ".Scheme") &&
                same_at(existing, wanted, CLASSIC_DESCRIPTION ".Subnets") &&
                same_at(existing, wanted, CLASSIC_DESCRIPTION ".SecurityGroups");
    json_decref(merged);
    for (size_t i = 0; same && i < json_array_size(had); i++)
        same = same_at(json_array_get(had, i), json_array_get(asked, i), "Listener");
    return same;
}

static void concern_new(struct call *call)
{
    ec2_ensure_default_vpc(aws_detail(call)->region);
}

static void create_load_balancer(struct call *call)
{
    const char *name = value_text(call->params, "LoadBalancerName");
    const char *scheme = value_text_or(call->params, "Scheme", "internet-facing");
    if (!text_is_among(scheme, WORDS("internet-facing", "internal"))) {
        aws_refuse(call, "InvalidScheme",
                   "Invalid scheme '%s'. Valid values are internet-facing and internal.", scheme);
        return;
    }
    if (!tags_check(call))
        return;
    json_t *balancer = draft(call, name, scheme);
    json_t *stored = record_value(store_get(classic_collection(call), name));
    classic_default_settings(call, balancer);
    if (classic_add_listeners(call, balancer) && classic_place(call, balancer)) {
        size_t count = (size_t)store_size(classic_collection(call), "");
        if (stored != NULL && !is_repeat(stored, balancer))
            classic_refuse_duplicate(call, name);
        if (stored == NULL &&
            balancing_check_quota(call, &classic_limits[CLASSIC_MAX_BALANCERS], count + 1))
            classic_sync_interfaces(call, stored = classic_save(call, json_incref(balancer)));
    }
    classic_reply_member(call, call->error == NULL ? stored : NULL, "DNSName");
    json_decref(balancer);
}

static void delete_load_balancer(struct call *call)
{
    const char *name = value_text(call->params, "LoadBalancerName");
    struct collection *balancers = classic_collection(call);
    json_t *stored = record_value(store_get(balancers, name));
    if (view_get(&call->view, balancers, name) == NULL || stored == NULL)
        return;
    classic_release_interfaces(call, stored);
    classic_delete(call, stored);
}

static void describe_named(struct call *call)
{
    json_t *found = classic_read_all(call);
    for (size_t i = 0; i < json_array_size(found); i++)
        json_array_set(found, i, json_object_get(json_array_get(found, i), CLASSIC_DESCRIPTION));
    if (found != NULL)
        aws_reply_with(call, classic_kind.list_key, found);
}

static void describe_load_balancers(struct call *call)
{
    struct aws_page page;
    if (json_array_size(json_object_get(call->params, "LoadBalancerNames")) > 0) {
        describe_named(call);
    } else if (aws_page_open(&page, call)) {
        for (struct scan scan =
                 view_scan_after(&call->view, classic_collection(call), "", page.after);
             scan_next(&scan) && aws_page_admit(&page, scan.name);)
            json_array_append(page.items, json_object_get(scan.record->value, CLASSIC_DESCRIPTION));
        aws_page_reply(&page, classic_kind.list_key);
    }
}

static void describe_account_limits(struct call *call)
{
    balancing_reply_limits(call, classic_limits, COUNT(classic_limits));
}

static const struct field create_input[] = {
    {CLASSIC_NAME_FIELD},
    {CLASSIC_LISTENERS_FIELD},
    {CLASSIC_ZONES_FIELD},
    {SUBNETS_FIELD},
    {SECURITY_GROUPS_FIELD},
    {"Scheme"},
    {TAGS_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {"LoadBalancerNames", .list = MAX_NAMES, .kind = &classic_kind},
    PAGE_FIELDS,
    {0},
};

static const struct field delete_input[] = {{CLASSIC_NAME_FIELD}, {0}};
static const struct field limits_input[] = {PAGE_FIELDS, {0}};

const struct aws_operation classic_balancer_operations[] = {
    {"DescribeLoadBalancers", EFFECT_READ, &classic_kind, describe_input, describe_load_balancers},
    {"CreateLoadBalancer", EFFECT_CREATE, &classic_kind, create_input, create_load_balancer,
     concern_new},
    {"DeleteLoadBalancer", EFFECT_DELETE, &classic_kind, delete_input, delete_load_balancer},
    {"DescribeAccountLimits", EFFECT_READ, NULL, limits_input, describe_account_limits},
    {0},
};
