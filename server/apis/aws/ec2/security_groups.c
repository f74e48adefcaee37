#include "apis/aws/ec2/security_groups.h"

#include "apis/aws/ec2/blocks.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/permissions.h"
#include "apis/aws/ec2/tags.h"

enum { SECURITY_GROUP_QUOTA = 2500 };

static json_t *describe_group(struct call *call, const struct entity *group)
{
    json_t *description = json_copy(group->description);
    json_t *ingress = json_array(), *egress = json_array(), *by_traffic = json_object();
    struct lookup rules;
    for (lookup_start(&rules, group->region, &call->view, &security_rule_kind, "group-id",
                      group->id);
         lookup_next(&rules);)
        permissions_add(value_is_true(rules.found.description, "IsEgress") ? egress : ingress,
                        by_traffic, rules.found.description);
    json_object_set_new_nocheck(description, "IpPermissions", ingress);
    json_object_set_new_nocheck(description, "IpPermissionsEgress", egress);
    json_decref(by_traffic);
    return description;
}

#define PERMISSION_FILTERS(name, path)                                                             \
    {name ".cidr", path ".IpRanges.CidrIp"}, {name ".from-port", path ".FromPort"},                \
        {name ".group-id", path ".Groups.GroupId"},                                                \
        {name ".group-name", path ".Groups.GroupName"},                                            \
        {name ".ipv6-cidr", path ".Ipv6Ranges.CidrIpv6"},                                          \
        {name ".prefix-list-id", path ".PrefixListIds.PrefixListId"},                              \
        {name ".protocol", path ".IpProtocol"}, {name ".to-port", path ".ToPort"},                 \
    {                                                                                              \
        name ".user-id", path ".Groups.UserId"                                                     \
    }

const struct ec2_kind security_group_kind = {
    {"ec2.securitygroups", "security group", "security-group", "GroupId", "SecurityGroupInfo",
     "InvalidGroup.NotFound", "InvalidGroup.Duplicate"},
    "sg-",
    "InvalidGroupId.Malformed",
    (const struct ec2_filter[]){
        {"group-id", "GroupId"},
        {"group-name", "GroupName", true},
        {"vpc-id", "VpcId", true},
        {"description", "GroupDescription"},
        {"owner-id", "OwnerId"},
        PERMISSION_FILTERS("ip-permission", "IpPermissions"),
        PERMISSION_FILTERS("egress.ip-permission", "IpPermissionsEgress"),
        {0},
    },
    describe_group,
};

static void draft_group(struct aws_region *region, const char *vpc_id, const char *name,
                        const char *purpose, struct entity *group)
{
    entity_draft(region, &security_group_kind, vpc_id, name,
                 json_pack("{ss ss ss ss}", "GroupName", name, "GroupDescription", purpose, "VpcId",
                           vpc_id, "OwnerId", AWS_ACCOUNT),
                 group);
    entity_add_arn(group, "SecurityGroupArn");
}

static void add_open_rule(const struct entity *group, bool egress, const char *key, json_t *peer)
{
    struct entity rule;
    security_rule_draft(group,
                        json_pack("{sb ss si si so}", "IsEgress", egress, "IpProtocol", "-1",
                                  "FromPort", -1, "ToPort", -1, key, peer),
                        &rule);
    entity_save(&rule);
}

/* Stores a new group, which lets everything out. `vpc` is NULL for one assumed to exist. */
static void save_new(struct entity *group, const struct entity *vpc)
{
    entity_save(group);
    add_open_rule(group, true, "CidrIpv4", json_string("0.0.0.0/0"));
    struct cidr block;
    if (vpc != NULL && ec2_block_get(vpc, AF_INET6, 0, &block))
        add_open_rule(group, true, "CidrIpv6", json_string("::/0"));
}

void security_group_create_default(const struct entity *vpc)
{
    struct entity group;
    draft_group(vpc->region, vpc->id, DEFAULT_NAME, "default VPC security group", &group);
    save_new(&group, vpc);
    add_open_rule(&group, false, RULE_PEER_GROUP, security_rule_peer_group(group.id));
}

void security_group_delete(const struct entity *group)
{
    struct lookup rules;
    for (lookup_start(&rules, group->region, NULL, &security_rule_kind, "group-id", group->id);
         lookup_next(&rules);)
        entity_delete(&rules.found);
    entity_delete(group);
}

/* Makes the group with the call's GroupName in that VPC its object. */
static void concern_named(struct call *call, const char *vpc_name)
{
    char *name = xasprintf("%s/%s", vpc_name, value_text_or(call->params, "GroupName", ""));
    call_concerns(call, aws_collection(call, security_group_kind.base.collection), name);
    free(name);
}

static void concern_new(struct call *call)
{
    concern_named(call, ec2_id_name(aws_detail(call)->region,
                                    value_text_or(call->params, "VpcId", DEFAULT_NAME)));
}

void security_group_concern(struct call *call)
{
    const char *id = value_text(call->params, "GroupId");
    if (id != NULL)
        call_concerns(call, aws_collection(call, security_group_kind.base.collection),
                      ec2_id_name(aws_detail(call)->region, id));
    else if (value_text(call->params, "GroupName") != NULL)
        concern_named(call, DEFAULT_NAME);
    else
        aws_refuse_absent(call, "GroupName or GroupId");
}

static bool find_default_vpc(struct call *call, struct entity *vpc)
{
    return lookup_default_vpc(aws_detail(call)->region, NULL, vpc) ||
           aws_refuse_plainly(call, "VPCIdNotSpecified");
}

/* The id of the default VPC's group of that name, or NULL if the call is refused. */
static const char *id_for_name(struct call *call, const char *name)
{
    struct entity vpc, group;
    if (!find_default_vpc(call, &vpc))
        return NULL;
    if (lookup_security_group(vpc.region, &call->view, vpc.id, name, &group))
        return group.id;
    aws_refuse(call, "InvalidGroup.NotFound",
               "The security group '%s' does not exist in default VPC '%s'", name, vpc.id);
    return NULL;
}

bool security_group_open(struct call *call, struct entity *group)
{
    const char *id = value_text(call->params, "GroupId");
    if (id == NULL)
        id = id_for_name(call, value_text(call->params, "GroupName"));
    return id != NULL && entity_open(call, &security_group_kind, id, group);
}

static bool check_new_name(struct call *call, const char *vpc_id, const char *name)
{
    struct entity existing;
    if (text_after(name, "sg-") != NULL)
        return aws_invalid(call,
                           "Value (%s) for parameter GroupName is invalid. Group names may not be "
                           "in the format sg-*.",
                           name);
    if (text_is(name, DEFAULT_NAME))
        return aws_invalid(call, "Cannot use reserved security group name: default");
    if (lookup_security_group(aws_detail(call)->region, NULL, vpc_id, name, &existing))
        return aws_refuse(call, "InvalidGroup.Duplicate",
                          "The security group '%s' already exists for VPC '%s'", name, vpc_id);
    return security_text_check(call, "security group name", name);
}

static void create_security_group(struct call *call)
{
    struct aws_region *region = aws_detail(call)->region;
    const char *name = value_text(call->params, "GroupName"),
               *vpc_id = value_text(call->params, "VpcId");
    const char *purpose = value_text(call->params, "GroupDescription");
    bool is_literal = vpc_id != NULL && !ec2_id_is_own(vpc_id);
    struct entity vpc = {.id = vpc_id}, group;
    if (!is_literal && !(vpc_id != NULL ? entity_open(call, &vpc_kind, vpc_id, &vpc)
                                        : find_default_vpc(call, &vpc)))
        return;
    if (!check_new_name(call, vpc.id, name) ||
        !security_text_check(call, "security group description", purpose) ||
        !ec2_tags_check(call) ||
        !ec2_check_quota(call, "SecurityGroupLimitExceeded",
                         lookup_count(region, &security_group_kind, NULL, NULL) + 1,
                         SECURITY_GROUP_QUOTA))
        return;
    draft_group(region, vpc.id, name, purpose, &group);
    ec2_tags_apply(call, &group);
    save_new(&group, is_literal ? NULL : &vpc);
    aws_reply(call, value_copy_members(json_object(), group.description,
                                       WORDS("GroupId", "TagSet", "SecurityGroupArn")));
}

static void describe_security_groups(struct call *call)
{
    json_t *ids = json_array(), *names = json_object_get(call->params, "GroupName");
    json_array_extend(ids, json_object_get(call->params, "GroupId"));
    for (size_t i = 0; call->error == NULL && i < json_array_size(names); i++)
        json_array_append_new(
            ids, json_string(id_for_name(call, json_string_value(json_array_get(names, i)))));
    if (call->error == NULL)
        ec2_describe_ids(call, ids);
    json_decref(ids);
}

static bool is_of_another_group(const struct entity *rule, const void *group_id)
{
    return !text_is(entity_text(rule, "GroupId"), group_id);
}

static void delete_security_group(struct call *call)
{
    struct entity group;
    if (!security_group_open(call, &group))
        return;
    if (text_is(entity_text(&group, "GroupName"), DEFAULT_NAME)) {
        aws_refuse(call, "CannotDelete",
                   "the specified group: \"%s\" name: \"default\" cannot be deleted by a user",
                   group.id);
    } else if (lookup_finds_user(call, &interface_kind, "group-id", group.id) ||
               lookup_finds_user_where(call, &security_rule_kind, RULE_PEER_FILTER, group.id,
                                       is_of_another_group, group.id)) {
        entity_refuse_in_use(call, &security_group_kind, group.id);
    } else {
        aws_reply(call, json_pack("{sb ss}", "Return", true, "GroupId", group.id));
        security_group_delete(&group);
    }
}

static const struct field create_input[] = {
    {"GroupName", .required = true, .min = 1, .max = EC2_MAX_TEXT_LENGTH},
    {"GroupDescription", .required = true, .min = 1, .max = EC2_MAX_TEXT_LENGTH},
    {"VpcId", ID_OF(vpc_kind), .literal = true},
    {TAG_SPECIFICATION_FIELD("security-group")},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {"GroupId", IDS_OF(security_group_kind)},
    {"GroupName", .list = MAX_IDS_A_CALL, .max = EC2_MAX_TEXT_LENGTH},
    LISTING_FIELDS,
    {0},
};

static const struct field delete_input[] = {SECURITY_GROUP_FIELDS, {0}};

const struct aws_operation ec2_security_group_operations[] = {
    {"CreateSecurityGroup", EFFECT_CREATE, &security_group_kind.base, create_input,
     create_security_group, concern_new},
    {"DescribeSecurityGroups", EFFECT_READ, &security_group_kind.base, describe_input,
     describe_security_groups},
    {"DeleteSecurityGroup", EFFECT_DELETE, &security_group_kind.base, delete_input,
     delete_security_group, security_group_concern},
    {0},
};
