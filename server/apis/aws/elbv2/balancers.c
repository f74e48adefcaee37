/* Load balancers. */
#include <inttypes.h>

#include "apis/aws/elbv2/children.h"
#include "apis/aws/elbv2/listeners.h"
#include "apis/aws/elbv2/network.h"
#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/tags.h"
#include "base/hash.h"
#include "core/ids.h"
#include "core/work.h"

static json_t *dns_name(const struct aws_region *region, json_t *balancer, uint64_t id)
{
    const char *name = value_text(balancer, "LoadBalancerName");
    if (text_is(value_text(balancer, "Type"), "network"))
        return json_sprintf("%s-%016" PRIx64 ".elb.%s.%s", name, id, region->name, region->domain);
    return balancing_dns_name(region, name, text_is(value_text(balancer, "Scheme"), "internal"),
                              id);
}

static json_t *draft(struct call *call, const struct elbv2_resource *balancer, const char *type)
{
    const struct aws_region *region = aws_detail(call)->region;
    const char *name = balancer->address.name;
    bool gateway = text_is(type, "gateway");
    const char *arn_type = gateway ? "gwy" : text_is(type, "network") ? "net" : "app";
    uint64_t id = id_of(call->world, balancer->collection, name);
    uint64_t region_id = hash_text(call->world->seed, region->name);
    json_t *description = json_pack(
        "{so ss ss so so s{ss}}", "LoadBalancerArn", arn_for_balancer(call, arn_type, name, id),
        "LoadBalancerName", name, "Type", type, "CreatedTime", aws_timestamp(call), "VpcId",
        json_sprintf("vpc-0%016" PRIx64, region_id), "State", "Code", "provisioning");
    value_copy_members(description, call->params, WORDS("Scheme", "CustomerOwnedIpv4Pool"));
    if (gateway)
        return description;
    elbv2_set_default(description, "Scheme", json_string("internet-facing"));
    json_object_set_new(description, "DNSName", dns_name(region, description, id));
    json_object_set_new(description, "CanonicalHostedZoneId",
                        balancing_hosted_zone(region, text_is(type, "network")));
    json_object_set_new(description, "EnablePrefixForIpv6SourceNat", json_string("off"));
    return description;
}

/* `data` is the description as created. */
static void finish_provisioning(void *collection, json_t *data, const struct work_outcome *outcome)
{
    struct elbv2_resource balancer;
    if (elbv2_find_again(collection, &balancer_kind, "LoadBalancerName", data, &balancer))
        elbv2_set_member(&balancer, "State", elbv2_state_after(outcome, "active"));
}

/* There is no IPAM to ask, so any well-formed pool will do. */
static bool apply_pools(struct call *call, json_t *balancer)
{
    bool sets = value_at(call->params, "IpamPools.Ipv4IpamPoolId") != NULL;
    bool removes = json_array_size(json_object_get(call->params, "RemoveIpamPools")) > 0;
    if (sets && removes)
        return aws_invalid(call, "You cannot both set and remove the IPv4 IPAM pool");
    if (sets && !(text_is(value_text(balancer, "Type"), "application") &&
                  text_is(value_text(balancer, "Scheme"), "internet-facing")))
        return aws_invalid(
            call, "IPAM pools are supported only by internet-facing application load balancers");
    if (sets)
        value_copy_members(balancer, call->params, WORDS("IpamPools"));
    if (removes)
        json_object_del(balancer, "IpamPools");
    return true;
}

static void modify_ip_pools(struct call *call)
{
    struct elbv2_resource balancer;
    if (elbv2_open(call, elbv2_subject(call), &balancer) &&
        elbv2_change_description(call, &balancer, apply_pools))
        aws_reply(call,
                  value_copy_members(json_object(), balancer.description, WORDS("IpamPools")));
}

static bool create_or_repeat(struct call *call, struct elbv2_resource *balancer,
                             json_t *description)
{
    const char *type = value_text(description, "Type");
    if (text_is(type, "gateway") && value_text(description, "Scheme") != NULL)
        return aws_refuse(call, "InvalidScheme", "A gateway load balancer cannot have a scheme");
    if (!tags_check(call) || !elbv2_apply_network(call, description) ||
        !apply_pools(call, description))
        return false;
    if (balancer->value != NULL)
        return elbv2_is_repeated(call, balancer, description,
                                 WORDS("CreatedTime", "State", ENFORCE_RULES)) ||
               elbv2_refuse_duplicate(call, &balancer_kind, balancer->address.name);
    if (!quota_check_balancer(call, type))
        return false;
    elbv2_create(balancer, json_incref(description), json_object_get(call->params, "Tags"));
    elbv2_sync_interfaces(call, balancer);
    work_start(call->world, finish_provisioning, balancer->collection, json_incref(description), 0);
    return true;
}

static void create_load_balancer(struct call *call)
{
    struct elbv2_resource balancer;
    elbv2_by_name(call, NULL, &balancer_kind, value_text(call->params, "Name"), &balancer);
    json_t *description =
        draft(call, &balancer, value_text_or(call->params, "Type", "application"));
    if (create_or_repeat(call, &balancer, description))
        elbv2_reply(call, json_incref(balancer.description));
    json_decref(description);
}

static void delete_load_balancer(struct call *call)
{
    struct elbv2_resource balancer;
    if (!elbv2_try_open(call, elbv2_subject(call), &balancer))
        return;
    json_t *attributes = json_object_get(balancer.value, PART_ATTRIBUTES);
    if (text_is(attribute_value(attributes, "deletion_protection.enabled"), "true")) {
        aws_refuse(call, "OperationNotPermitted",
                   "Load balancer '%s' cannot be deleted because deletion protection is enabled",
                   balancer.arn);
        return;
    }
    if (children_are_referenced(call, TARGETED, balancer.address.name)) {
        aws_refuse(call, "ResourceInUse",
                   "Load balancer '%s' cannot be deleted because it is a registered target",
                   balancer.arn);
        return;
    }
    listeners_delete_all(call, balancer.address.name);
    elbv2_release_interfaces(call, &balancer);
    store_delete(balancer.collection, balancer.address.name);
}

static void describe_load_balancers(struct call *call)
{
    elbv2_reply_listed(call, "LoadBalancerArns", elbv2_as_stored);
}

static bool is_pool_id(const char *text)
{
    const char *rest = text_after(text, "ipam-pool-");
    return rest != NULL && *rest != '\0' && rest[balancing_name_length(rest)] == '\0' &&
           strchr(rest, '-') == NULL;
}

static const struct pattern pool_id = {"^(ipam-pool-)[a-zA-Z0-9]+$", is_pool_id};

static const struct field pool_fields[] = {
    {"Ipv4IpamPoolId", .max = 1000, .pattern = &pool_id},
    {0},
};

static const struct field create_input[] = {
    {"Name", .required = true, .kind = &balancer_kind},
    {"Type", .choices = BALANCER_TYPES},
    {"Scheme", .choices = WORDS("internet-facing", "internal")},
    {"CustomerOwnedIpv4Pool", .max = 256},
    {"IpamPools", FIELD_STRUCTURE, .members = pool_fields},
    {SECURITY_GROUPS_FIELD},
    {TAGS_FIELD},
    SUBNET_FIELDS,
    {0},
};

static const struct field describe_input[] = {
    {"LoadBalancerArns", FIELD_ARN, .list = MAX_RESOURCES_A_CALL, .kind = &balancer_kind},
    {"Names", .list = MAX_RESOURCES_A_CALL, .kind = &balancer_kind},
    PAGE_FIELDS,
    {0},
};

static const struct field pools_input[] = {
    BALANCER_FIELD,
    {"IpamPools", FIELD_STRUCTURE, .members = pool_fields},
    {"RemoveIpamPools", .list = 1, .choices = WORDS("ipv4")},
    {0},
};

const struct aws_operation elbv2_balancer_operations[] = {
    {"DescribeLoadBalancers", EFFECT_READ, &balancer_kind, describe_input, describe_load_balancers},
    {"CreateLoadBalancer", EFFECT_CREATE, &balancer_kind, create_input, create_load_balancer},
    {"DeleteLoadBalancer", EFFECT_DELETE, &balancer_kind, INPUT(BALANCER_FIELD),
     delete_load_balancer},
    {"ModifyIpPools", EFFECT_UPDATE, &balancer_kind, pools_input, modify_ip_pools},
    {0},
};
