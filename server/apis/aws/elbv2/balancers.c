/* Load balancers. */
#include <inttypes.h>

#include "apis/aws/elbv2/attributes.h"
#include "apis/aws/elbv2/elbv2.h"
#include "apis/aws/elbv2/listeners.h"
#include "apis/aws/elbv2/network.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/tags.h"
#include "base/hash.h"
#include "core/ids.h"
#include "core/work.h"

enum { DAILY_CAPACITY_DECREASES = 2 };

static json_t *dns_name(const struct aws_region *region, json_t *balancer, uint64_t id)
{
    const char *name = value_text(balancer, "LoadBalancerName");
    if (text_is(value_text(balancer, "Type"), "network"))
        return json_sprintf("%s-%016" PRIx64 ".elb.%s.%s", name, id, region->name, region->domain);
    return balancing_dns_name(region, name, text_is(value_text(balancer, "Scheme"), "internal"),
                              id);
}

static json_t *draft(struct call *call, const struct resource *balancer, const char *type)
{
    const struct aws_region *region = aws_detail(call)->region;
    const char *name = balancer->address.name;
    bool gateway = text_is(type, "gateway");
    const char *arn_type = gateway ? "gwy" : text_is(type, "network") ? "net" : "app";
    uint64_t id = id_of(call->world, balancer->collection, name);
    uint64_t region_id = hash_text(call->world->seed, region->name);
    json_t *description = json_pack(
        "{so ss ss so so s{ss}}", "LoadBalancerArn", arn_for_balancer(call, arn_type, name, id),
        "LoadBalancerName", name, "Type", type, "CreatedTime", balancing_timestamp(call), "VpcId",
        json_sprintf("vpc-0%016" PRIx64, region_id), "State", "Code", "provisioning");
    value_copy_members(description, call->params, WORDS("Scheme", "CustomerOwnedIpv4Pool"));
    if (gateway)
        return description;
    member_default(description, "Scheme", json_string("internet-facing"));
    json_object_set_new(description, "DNSName", dns_name(region, description, id));
    json_object_set_new(description, "CanonicalHostedZoneId", balancing_hosted_zone(call, type));
    return description;
}

/* `data` is the description as created. The balancer may have gone since, or been made anew. */
static void finish_provisioning(void *collection, json_t *data, const struct work_outcome *outcome)
{
    struct resource balancer;
    if (!resource_in(collection, &balancer_kind, value_text(data, "LoadBalancerName"), &balancer) ||
        !text_is(balancer.arn, value_text(data, "LoadBalancerArn")))
        return;
    const char *reason = outcome->message != NULL ? outcome->message : "Provisioning failed";
    json_t *description = json_copy(balancer.description);
    json_object_set_new(description, "State",
                        outcome->failed ? json_pack("{ss ss}", "Code", "failed", "Reason", reason)
                                        : json_pack("{ss}", "Code", "active"));
    resource_update(&balancer, PART_DESCRIPTION, description);
}

static bool create_or_repeat(struct call *call, struct resource *balancer, json_t *description)
{
    const char *type = value_text(description, "Type");
    if (text_is(type, "gateway") && value_text(description, "Scheme") != NULL)
        return aws_refuse(call, "InvalidScheme", "A gateway load balancer cannot have a scheme");
    if (!tags_check(call) || !network_apply(call, description))
        return false;
    if (balancer->value != NULL)
        return resource_is_repeated(call, balancer, description,
                                    WORDS("CreatedTime", "State", ENFORCE_RULES)) ||
               resource_refuse_duplicate(call, &balancer_kind, balancer->address.name);
    if (!quota_admit_balancer(call, type))
        return false;
    resource_create(balancer, json_incref(description), json_object_get(call->params, "Tags"));
    work_start(call->world, finish_provisioning, balancer->collection, json_incref(description), 0);
    return true;
}

static void create_load_balancer(struct call *call)
{
    struct resource balancer;
    resource_by_name(call, NULL, &balancer_kind, value_text(call->params, "Name"), &balancer);
    json_t *description =
        draft(call, &balancer, value_text_or(call->params, "Type", "application"));
    if (create_or_repeat(call, &balancer, description))
        resource_reply(call, json_incref(balancer.description));
    json_decref(description);
}

static void delete_load_balancer(struct call *call)
{
    struct resource balancer;
    if (!resource_try_open(call, resource_subject(call), &balancer))
        return;
    json_t *attributes = json_object_get(balancer.value, PART_ATTRIBUTES);
    if (text_is(attribute_value(attributes, "deletion_protection.enabled"), "true")) {
        aws_refuse(call, "OperationNotPermitted",
                   "Load balancer '%s' cannot be deleted because deletion protection is enabled",
                   balancer.arn);
        return;
    }
    listeners_delete_all(call, balancer.address.name);
    store_delete(balancer.collection, balancer.address.name);
}

static void describe_load_balancers(struct call *call)
{
    json_t *arns = json_object_get(call->params, "LoadBalancerArns");
    json_t *names = json_object_get(call->params, "Names");
    if (!resource_check_one_filter(call, WORDS("LoadBalancerArns", "Names"),
                                   "Load balancer names and load balancer ARNs cannot be specified "
                                   "at the same time"))
        return;
    if (json_array_size(arns) > 0)
        resource_reply_chosen(call, arns, true, resource_as_stored);
    else if (json_array_size(names) > 0)
        resource_reply_chosen(call, names, false, resource_as_stored);
    else
        resource_reply_page(call, "", resource_as_stored);
}

/* Nothing here reserves capacity, so there never is a reservation. */
static void describe_capacity_reservation(struct call *call)
{
    struct resource balancer;
    if (resource_read(call, resource_subject(call), &balancer))
        aws_reply(call, json_pack("{si s[]}", "DecreaseRequestsRemaining", DAILY_CAPACITY_DECREASES,
                                  "CapacityReservationState"));
}

static const struct field create_input[] = {
    {"Name", .required = true, .kind = &balancer_kind},
    {"Type", .choices = WORDS("application", "network", "gateway")},
    {"Scheme", .choices = WORDS("internet-facing", "internal")},
    {"CustomerOwnedIpv4Pool", .max = 256},
    {SECURITY_GROUPS_FIELD},
    {TAGS_FIELD},
    SUBNET_FIELDS,
    {0},
};

static const struct field describe_input[] = {
    {"LoadBalancerArns", FIELD_ARN, .list = MOST_RESOURCES_A_CALL, .kind = &balancer_kind},
    {"Names", .list = MOST_RESOURCES_A_CALL, .kind = &balancer_kind},
    PAGE_FIELDS,
    {0},
};

static const struct field balancer_input[] = {BALANCER_FIELD, {0}};

const struct aws_operation elb_balancer_operations[] = {
    {"DescribeLoadBalancers", EFFECT_READ, &balancer_kind, describe_input, describe_load_balancers},
    {"CreateLoadBalancer", EFFECT_CREATE, &balancer_kind, create_input, create_load_balancer},
    {"DeleteLoadBalancer", EFFECT_DELETE, &balancer_kind, balancer_input, delete_load_balancer},
    {"DescribeCapacityReservation", EFFECT_READ, &balancer_kind, balancer_input,
     describe_capacity_reservation},
    {0},
};
