#include "apis/aws/ec2/vpcs.h"

#include <strings.h>

#include "apis/aws/ec2/acls.h"
#include "apis/aws/ec2/create.h"
#include "apis/aws/ec2/dhcp_options.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/route_tables.h"
#include "apis/aws/ec2/security_groups.h"
#include "apis/aws/ec2/tags.h"

enum { VPC_QUOTA = 5 };

const struct ec2_kind vpc_kind = {
    {"ec2.vpcs", "vpc ID", "vpc", "VpcId", "VpcSet", "InvalidVpcID.NotFound"},
    "vpc-",
    "InvalidVpcID.Malformed",
    (const struct ec2_filter[]){
        {"vpc-id", "VpcId"},
        {BY_IPV4_ASSOCIATION, "CidrBlockAssociationSet.AssociationId", true},
        {IPV6_BLOCK_FILTER("association-id", "AssociationId"), true},
        {"dhcp-options-id", "DhcpOptionsId", true},
        {"cidr", "CidrBlock"},
        {"cidr-block", "CidrBlock"},
        {"cidrBlock", "CidrBlock"},
        {"cidr-block-association.cidr-block", "CidrBlockAssociationSet.CidrBlock"},
        {"cidr-block-association.state", "CidrBlockAssociationSet.CidrBlockState.State"},
        {IPV6_BLOCK_FILTER("ipv6-pool", "Ipv6Pool")},
        {IPV6_BLOCK_FILTER("ipv6-cidr-block", "Ipv6CidrBlock")},
        {IPV6_BLOCK_FILTER("state", "Ipv6CidrBlockState.State")},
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
    entity_draft(region, &vpc_kind, NULL, name,
                 json_pack("{so ss ss ss sb ss}", "CidrBlock", cidr_text(block), "State",
                           "available", "OwnerId", AWS_ACCOUNT, "InstanceTenancy", "default",
                           "IsDefault", is_default, "DhcpOptionsId",
                           dhcp_options_default_id(region)),
                 vpc);
    ec2_block_add(vpc, block);
    json_object_set_new(vpc->value, VPC_ATTRIBUTES,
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

static void create_vpc(struct call *call)
{
    struct aws_region *region = aws_detail(call)->region;
    struct cidr block;
    if (!ec2_block_read(call, "InvalidVpc.Range", &block) || !ec2_tags_check(call) ||
        !ec2_check_quota(call, "VpcLimitExceeded", lookup_count(region, &vpc_kind, NULL, NULL) + 1,
                         VPC_QUOTA))
        return;
    struct entity vpc;
    vpc_draft(region, ec2_new_name(call), &block, false, &vpc);
    value_copy_members(vpc.description, call->params, WORDS("InstanceTenancy"));
    ec2_tags_apply(call, &vpc);
    if (value_is_true(call->params, "AmazonProvidedIpv6CidrBlock")) {
        block = ec2_block_from_amazon(&vpc);
        ec2_block_add(&vpc, &block);
    }
    entity_save(&vpc);
    vpc_create_defaults(&vpc, NULL);
    aws_reply_with(call, "Vpc", json_incref(vpc.description));
}

static bool is_custom(const struct entity *part, UNUSED const void *context)
{
    if (part->kind == &route_table_kind)
        return !route_table_is_main(part);
    if (part->kind == &nat_gateway_kind)
        return !text_is(entity_text(part, "State"), "failed");
    return !value_is_true(part->description, "Default") &&
           !text_is(entity_text(part, "GroupName"), DEFAULT_NAME);
}

/* What a VPC can hold. Unless one of them is custom, they are deleted along with it. */
static const struct ec2_kind *const parts[] = {
    &interface_kind, &subnet_kind,      &security_group_kind, &route_table_kind,
    &acl_kind,       &nat_gateway_kind, &egress_gateway_kind, &vpc_endpoint_kind};

static void delete_vpc(struct call *call)
{
    struct entity vpc;
    if (!entity_open_given(call, &vpc_kind, &vpc))
        return;
    bool in_use = lookup_finds_user(call, &gateway_kind, "attachment.vpc-id", vpc.id);
    for (size_t i = 0; !in_use && i < COUNT(parts); i++)
        in_use = lookup_finds_user_where(call, parts[i], "vpc-id", vpc.id, is_custom, NULL);
    if (in_use) {
        entity_refuse_in_use(call, &vpc_kind, vpc.id);
        return;
    }
    for (size_t i = 0; i < COUNT(parts); i++) {
        struct lookup lookup;
        lookup_start(&lookup, vpc.region, NULL, parts[i], "vpc-id", vpc.id);
        while (lookup_next(&lookup))
            (parts[i] == &security_group_kind ? security_group_delete
                                              : entity_delete)(&lookup.found);
    }
    entity_delete(&vpc);
}

static void describe_vpc_attribute(struct call *call)
{
    struct entity vpc;
    if (!entity_read(call, &vpc_kind, value_text(call->params, "VpcId"), &vpc))
        return;
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(vpc.value, VPC_ATTRIBUTES), key, value)
        if (strcasecmp(key, value_text(call->params, "Attribute")) == 0)
            aws_reply(call, json_pack("{ss sO}", "VpcId", vpc.id, key, value));
}

static void modify_vpc_attribute(struct call *call)
{
    struct entity vpc;
    if (!ec2_check_one_attribute(call) || !entity_open_given(call, &vpc_kind, &vpc))
        return;
    entity_edit(&vpc);
    json_object_update_existing(value_unshare_member(vpc.value, VPC_ATTRIBUTES), call->params);
    entity_save(&vpc);
}

/* Old clients ask about this with every VPC, and know only this refusal as a "no". */
static void describe_classic_link(struct call *call)
{
    aws_refuse_plainly(call, "UnsupportedOperation");
}

static const struct field create_input[] = {
    {"CidrBlock", .max = EC2_MAX_TEXT_LENGTH},
    {"InstanceTenancy", .choices = WORDS("default", "dedicated")},
    {"AmazonProvidedIpv6CidrBlock", FIELD_BOOLEAN},
    {"Ipv4IpamPoolId", .unsupported = true},
    {"Ipv6IpamPoolId", .unsupported = true},
    {"Ipv6Pool", .unsupported = true},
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
    {"CreateVpc", EFFECT_CREATE, &vpc_kind.base, create_input, create_vpc, ec2_concern_new},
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
