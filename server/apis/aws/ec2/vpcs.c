#include "apis/aws/ec2/vpcs.h"

#include <strings.h>

#include "apis/aws/ec2/acls.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/route_tables.h"
#include "apis/aws/ec2/security_groups.h"
#include "apis/aws/ec2/tags.h"
#include "base/hash.h"

/* Beside the description. */
#define ATTRIBUTES "Attributes"

enum { VPC_QUOTA = 5 };

const struct ec2_kind vpc_kind = {
    {"ec2.vpcs", "vpc ID", "vpc", "VpcId", "VpcSet", "InvalidVpcID.NotFound"},
    "vpc-",
    "InvalidVpcID.Malformed",
    (const struct ec2_filter[]){
        {"vpc-id", "VpcId"},
        {"cidr", "CidrBlock"},
        {"cidr-block", "CidrBlock"},
        {"cidrBlock", "CidrBlock"},
        {"cidr-block-association.association-id", "CidrBlockAssociationSet.AssociationId"},
        {"cidr-block-association.cidr-block", "CidrBlockAssociationSet.CidrBlock"},
        {"cidr-block-association.state", "CidrBlockAssociationSet.CidrBlockState.State"},
        {"dhcp-options-id", "DhcpOptionsId"},
        IPV6_BLOCK_FILTERS,
        {"is-default", "IsDefault"},
        {"isDefault", "IsDefault"},
        {"owner-id", "OwnerId"},
        {"state", "State"},
        {0},
    },
};

void vpc_draft(struct aws_region *region, const char *name, const struct cidr *block,
               bool is_default, struct entity *vpc)
{
    json_t *options = ec2_id_from_hash("dopt-", hash_text(region->world->seed, region->name));
    entity_draft(region, &vpc_kind, NULL, name,
                 json_pack("{so ss ss ss sb so}", "CidrBlock", cidr_text(block), "State",
                           "available", "OwnerId", AWS_ACCOUNT, "InstanceTenancy", "default",
                           "IsDefault", is_default, "DhcpOptionsId", options),
                 vpc);
    json_object_set_new(vpc->description, "CidrBlockAssociationSet",
                        json_pack("[{so so s{ss}}]", "AssociationId",
                                  ec2_id_from_hash("vpc-cidr-assoc-", hash_text(4, vpc->id)),
                                  "CidrBlock", cidr_text(block), "CidrBlockState", "State",
                                  "associated"));
    json_object_set_new(vpc->value, ATTRIBUTES,
                        json_pack("{s{sb} s{sb} s{sb}}", "EnableDnsSupport", "Value", true,
                                  "EnableDnsHostnames", "Value", is_default,
                                  "EnableNetworkAddressUsageMetrics", "Value", false));
}

void vpc_create_defaults(const struct entity *vpc, const char *gateway_id)
{
    acl_create_default(vpc);
    route_table_create_main(vpc, gateway_id);
    security_group_create_default(vpc);
}

static const char *new_name(const struct call *call)
{
    return ec2_tags_name(call, value_text(call->params, "CidrBlock"));
}

static void concern_new(struct call *call)
{
    entity_concern_next(call, NULL, new_name(call));
}

static void create_vpc(struct call *call)
{
    struct aws_region *region = aws_detail(call)->region;
    struct cidr block;
    if (!ec2_block_read(call, "InvalidVpc.Range", &block) || !ec2_tags_check(call) ||
        !ec2_check_quota(call, "VpcLimitExceeded", lookup_count(region, &vpc_kind, NULL, NULL) + 1,
                         VPC_QUOTA))
        return;
    struct entity vpc;
    vpc_draft(region, new_name(call), &block, false, &vpc);
    value_copy_members(vpc.description, call->params, WORDS("InstanceTenancy"));
    ec2_tags_apply(call, &vpc);
    if (value_is_true(call->params, "AmazonProvidedIpv6CidrBlock")) {
        /* From the range set aside for documentation. */
        uint64_t hash = hash_text(0, vpc.id);
        ec2_block_add_ipv6(&vpc, &(struct cidr){AF_INET6,
                                                56,
                                                {0x20, 0x01, 0x0d, 0xb8, (uint8_t)hash,
                                                 (uint8_t)(hash >> 8), (uint8_t)(hash >> 16)}});
    }
    entity_save(&vpc);
    vpc_create_defaults(&vpc, NULL);
    aws_reply_with(call, "Vpc", json_incref(vpc.description));
}

static bool is_custom_group(const struct entity *group, UNUSED const char *vpc_id)
{
    return !text_is(entity_text(group, "GroupName"), DEFAULT_NAME);
}

static bool is_custom_table(const struct entity *table, UNUSED const char *vpc_id)
{
    return !route_table_is_main(table);
}

static void delete_vpc(struct call *call)
{
    struct entity vpc;
    if (!entity_open_given(call, &vpc_kind, &vpc))
        return;
    if (lookup_finds_user(call, &interface_kind, "vpc-id", vpc.id, NULL) ||
        lookup_finds_user(call, &subnet_kind, "vpc-id", vpc.id, NULL) ||
        lookup_finds_user(call, &gateway_kind, "attachment.vpc-id", vpc.id, NULL) ||
        lookup_finds_user(call, &security_group_kind, "vpc-id", vpc.id, is_custom_group) ||
        lookup_finds_user(call, &route_table_kind, "vpc-id", vpc.id, is_custom_table)) {
        entity_refuse_in_use(call, &vpc_kind, vpc.id);
        return;
    }
    struct lookup parts;
    for (lookup_start(&parts, vpc.region, NULL, &security_group_kind, "vpc-id", vpc.id);
         lookup_next(&parts);)
        security_group_delete(&parts.found);
    for (lookup_start(&parts, vpc.region, NULL, &route_table_kind, "vpc-id", vpc.id);
         lookup_next(&parts);)
        entity_delete(&parts.found);
    for (lookup_start(&parts, vpc.region, NULL, &acl_kind, "vpc-id", vpc.id); lookup_next(&parts);)
        entity_delete(&parts.found);
    entity_delete(&vpc);
}

static void describe_vpc_attribute(struct call *call)
{
    struct entity vpc;
    if (!entity_read(call, &vpc_kind, value_text(call->params, "VpcId"), &vpc))
        return;
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(vpc.value, ATTRIBUTES), key, value)
        if (strcasecmp(key, value_text(call->params, "Attribute")) == 0)
            aws_reply(call, json_pack("{ss sO}", "VpcId", vpc.id, key, value));
}

static void modify_vpc_attribute(struct call *call)
{
    struct entity vpc;
    if (!ec2_check_one_attribute(call) || !entity_open_given(call, &vpc_kind, &vpc))
        return;
    entity_edit(&vpc);
    json_object_update_existing(value_unshare_member(vpc.value, ATTRIBUTES), call->params);
    entity_save(&vpc);
}

/* Old clients ask about this with every VPC, and know only this refusal as a "no". */
static void describe_classic_link(struct call *call)
{
    aws_refuse_plainly(call, "UnsupportedOperation");
}

static const struct field create_input[] = {
    {"CidrBlock", .required = true, .max = EC2_MAX_TEXT_LENGTH},
    {"InstanceTenancy", .choices = WORDS("default", "dedicated")},
    {"AmazonProvidedIpv6CidrBlock", FIELD_BOOLEAN},
    {TAG_SPECIFICATION_FIELD("vpc")},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field describe_input[] = {{"VpcId", IDS_OF(vpc_kind)}, LISTING_FIELDS, {0}};
static const struct field delete_input[] = {{VPC_FIELD}, {DRY_RUN_FIELD}, {0}};

static const struct field describe_attribute_input[] = {
    {VPC_FIELD},
    {"Attribute", .required = true,
     .choices =
         WORDS("enableDnsSupport", "enableDnsHostnames", "enableNetworkAddressUsageMetrics")},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field modify_input[] = {
    {VPC_FIELD},
    {"EnableDnsSupport", SWITCH},
    {"EnableDnsHostnames", SWITCH},
    {"EnableNetworkAddressUsageMetrics", SWITCH},
    {0},
};

const struct aws_operation ec2_vpc_operations[] = {
    {"CreateVpc", EFFECT_CREATE, &vpc_kind.base, create_input, create_vpc, concern_new},
    {"DescribeVpcs", EFFECT_READ, &vpc_kind.base, describe_input, ec2_describe},
    {"DeleteVpc", EFFECT_DELETE, &vpc_kind.base, delete_input, delete_vpc},
    {"DescribeVpcAttribute", EFFECT_READ, &vpc_kind.base, describe_attribute_input,
     describe_vpc_attribute},
    {"ModifyVpcAttribute", EFFECT_UPDATE, &vpc_kind.base, modify_input, modify_vpc_attribute},
    {"DescribeVpcClassicLink", EFFECT_READ, &vpc_kind.base, describe_input, describe_classic_link},
    {"DescribeVpcClassicLinkDnsSupport", EFFECT_READ, &vpc_kind.base, describe_input,
     describe_classic_link},
    {0},
};
