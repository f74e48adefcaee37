/* Target groups. */
#include "apis/aws/ec2/ids.h"
#include "apis/aws/ec2/placement.h"
#include "apis/aws/elbv2/children.h"
#include "apis/aws/elbv2/health_check.h"
#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/elbv2/targets.h"
#include "apis/aws/tags.h"
#include "core/ids.h"

/* The stored description has no balancers: listeners' references tell which one uses the group. */
static json_t *describe_in(struct call *call, struct view *view, const struct elbv2_resource *group)
{
    json_t *balancer = children_first(call, view, REFERENCES, group->address.name);
    if (balancer == NULL)
        return json_incref(group->description);
    json_t *description = json_copy(group->description), *balancers = json_array();
    json_array_append(balancers, balancer);
    json_object_set_new_nocheck(description, "LoadBalancerArns", balancers);
    return description;
}

static json_t *describe(struct call *call, const struct elbv2_resource *group)
{
    return describe_in(call, &call->view, group);
}

static bool check_traffic(struct call *call, const char *type)
{
    static const struct {
        const char *key, *noun;
    } needs[] = {{"Protocol", "protocol"}, {"Port", "port"}, {"VpcId", "VPC ID"}};
    bool lambda = text_is(type, "lambda");
    for (size_t i = 0; i < COUNT(needs); i++) {
        bool given = json_object_get(call->params, needs[i].key) != NULL;
        if (given && lambda)
            return aws_invalid(call,
                               "A %s cannot be specified for target groups with target type "
                               "'lambda'",
                               needs[i].noun);
        if (!given && !lambda)
            return aws_invalid(call, "A %s must be specified", needs[i].noun);
    }
    const char *protocol = value_text(call->params, "Protocol");
    const char *vpc = value_text(call->params, "VpcId");
    if (!lambda && !ec2_id_is_well_formed(vpc, "vpc-"))
        return aws_invalid(call, "The VPC ID '%s' is not valid", vpc);
    if (!lambda && !placement_sees_vpc(call, vpc))
        return aws_invalid(call, "The VPC ID '%s' is not found", vpc);
    if (text_is(protocol, "GENEVE") && value_integer(call->params, "Port") != GENEVE_PORT)
        return aws_invalid(call, "The port must be '%d' for the GENEVE protocol", GENEVE_PORT);
    if (text_is(type, "alb") && !text_is(protocol, "TCP"))
        return aws_invalid(call, "The protocol must be TCP for target type 'alb'");
    if (!lambda && !text_after(protocol, "HTTP") && value_text(call->params, "ProtocolVersion"))
        return aws_invalid(call, "A protocol version cannot be specified for the %s protocol",
                           protocol);
    return true;
}

static json_t *draft(struct call *call, const struct elbv2_resource *group, const char *type)
{
    const char *name = group->address.name;
    json_t *description = json_pack(
        "{so ss ss s[]}", "TargetGroupArn",
        arn_for_name(call, &group_kind, name, id_of(call->world, group->collection, name)),
        "TargetGroupName", name, "TargetType", type, "LoadBalancerArns");
    value_copy_members(description, call->params,
                       WORDS("Protocol", "Port", "VpcId", "IpAddressType", "TargetControlPort"));
    if (text_after(value_text(description, "Protocol"), "HTTP") != NULL)
        json_object_set_new(description, "ProtocolVersion",
                            json_string(value_text_or(call->params, "ProtocolVersion", "HTTP1")));
    elbv2_set_default(description, "IpAddressType", json_string("ipv4"));
    return description;
}

static bool create_or_repeat(struct call *call, struct elbv2_resource *group, json_t *description)
{
    if (!check_traffic(call, value_text(description, "TargetType")) || !tags_check(call) ||
        !health_check_apply(call, description))
        return false;
    if (group->value != NULL)
        return elbv2_is_repeated(call, group, description, WORDS("TargetGroupArn")) ||
               elbv2_refuse_duplicate(call, &group_kind, group->address.name);
    if (!quota_check(call, QUOTA_GROUPS, (size_t)store_size(group->collection, "") + 1))
        return false;
    elbv2_create(group, json_incref(description), json_object_get(call->params, "Tags"));
    return true;
}

static void create_target_group(struct call *call)
{
    struct elbv2_resource group;
    elbv2_by_name(call, NULL, &group_kind, value_text(call->params, "Name"), &group);
    json_t *description =
        draft(call, &group, value_text_or(call->params, "TargetType", "instance"));
    if (create_or_repeat(call, &group, description))
        elbv2_reply(call, describe_in(call, NULL, &group));
    json_decref(description);
}

static void modify_target_group(struct call *call)
{
    struct elbv2_resource group;
    if (elbv2_open(call, elbv2_subject(call), &group) &&
        elbv2_change_description(call, &group, health_check_apply))
        elbv2_reply(call, describe_in(call, NULL, &group));
}

static void delete_target_group(struct call *call)
{
    struct elbv2_resource group;
    if (!elbv2_try_open(call, elbv2_subject(call), &group))
        return;
    if (children_are_referenced(call, REFERENCES, group.address.name)) {
        elbv2_refuse_in_use(call, group.arn);
        return;
    }
    targets_delete_all(call, &group);
    store_delete(group.collection, group.address.name);
}

static void describe_groups_of(struct call *call, const char *balancer_arn)
{
    struct elbv2_resource balancer, group;
    struct aws_page page;
    if (!elbv2_read(call, balancer_arn, &balancer) || !aws_page_open(&page, call))
        return;
    /* A group is named once for each user, and a page ends with the last of them. */
    struct elbv2_prefix prefix;
    const char *previous = NULL;
    bool listed = false;
    for (struct scan scan =
             view_scan_after(&call->view, aws_collection(call, USES),
                             children_prefix(balancer.address.name, &prefix), page.after);
         scan_next(&scan);) {
        const char *arn = json_string_value(scan.record->value);
        if (!text_is(arn, previous)) {
            previous = arn;
            listed = elbv2_by_arn(call, &call->view, arn, &group);
            if (listed && !aws_page_admit(&page, scan.name))
                break;
            if (listed)
                json_array_append_new(page.items, describe(call, &group));
        }
        if (listed)
            page.last = scan.name;
    }
    aws_page_reply(&page, group_kind.list_key);
}

static void describe_target_groups(struct call *call)
{
    const char *balancer = value_text(call->params, "LoadBalancerArn");
    if (!elbv2_check_one_filter(call, WORDS("LoadBalancerArn", "TargetGroupArns", "Names"),
                                "Only one of a load balancer ARN, target group ARNs and target "
                                "group names can be specified"))
        return;
    if (balancer != NULL)
        describe_groups_of(call, balancer);
    else
        elbv2_reply_listed(call, "TargetGroupArns", describe);
}

static const struct field create_input[] = {
    {"Name", .required = true, .kind = &group_kind},
    {"TargetType", .choices = WORDS("instance", "ip", "lambda", "alb")},
    {"Protocol", .choices = PROTOCOLS},
    {"ProtocolVersion", .choices = WORDS("HTTP1", "HTTP2", "GRPC")},
    {"Port", FIELD_INTEGER, PORT_RANGE},
    {"TargetControlPort", FIELD_INTEGER, PORT_RANGE},
    {"VpcId", .refers = &vpc_kind.base},
    {"IpAddressType", .choices = WORDS("ipv4", "ipv6")},
    {TAGS_FIELD},
    HEALTH_CHECK_FIELDS,
    {0},
};

static const struct field describe_input[] = {
    {"LoadBalancerArn", FIELD_ARN, .kind = &balancer_kind},
    {"TargetGroupArns", FIELD_ARN, .list = MAX_RESOURCES_A_CALL, .kind = &group_kind},
    {"Names", .list = MAX_RESOURCES_A_CALL, .kind = &group_kind},
    PAGE_FIELDS,
    {0},
};

static const struct field modify_input[] = {GROUP_FIELD, HEALTH_CHECK_FIELDS, {0}};
static const struct field delete_input[] = {GROUP_FIELD, {0}};

const struct aws_operation elbv2_group_operations[] = {
    {"DescribeTargetGroups", EFFECT_READ, &group_kind, describe_input, describe_target_groups},
    {"CreateTargetGroup", EFFECT_CREATE, &group_kind, create_input, create_target_group},
    {"ModifyTargetGroup", EFFECT_UPDATE, &group_kind, modify_input, modify_target_group},
    {"DeleteTargetGroup", EFFECT_DELETE, &group_kind, delete_input, delete_target_group},
    {0},
};
