/* VPCs, and the one network ACL that each has. */
#include "apis/aws/ec2/vpcs.h"

#include <strings.h>

#include "apis/aws/ec2/ec2.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/route_tables.h"
#include "apis/aws/ec2/security_groups.h"
#include "apis/aws/ec2/tags.h"
#include "apis/aws/ec2/zones.h"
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

/* Every subnet of a VPC is associated with its ACL. */
static json_t *describe_acl(struct call *call, const struct entity *acl)
{
    json_t *description = json_copy(acl->description), *associations = json_array();
    struct lookup subnets;
    for (lookup_start(&subnets, acl->region, &call->view, &subnet_kind, "vpc-id",
                      entity_text(acl, "VpcId"));
         lookup_next(&subnets);)
        json_array_append_new(associations,
                              json_pack("{so ss ss}", "NetworkAclAssociationId",
                                        id_from_hash("aclassoc-", hash_text(0, subnets.found.id)),
                                        "NetworkAclId", acl->id, "SubnetId", subnets.found.id));
    json_object_set_new(description, "AssociationSet", associations);
    return description;
}

const struct ec2_kind acl_kind = {
    {"ec2.networkacls", "networkAcl ID", "network-acl", "NetworkAclId", "NetworkAclSet",
     "InvalidNetworkAclID.NotFound"},
    "acl-",
    "InvalidNetworkAclId.Malformed",
    (const struct ec2_filter[]){
        {"network-acl-id", "NetworkAclId"},
        {"vpc-id", "VpcId", true},
        {"association.association-id", "AssociationSet.NetworkAclAssociationId"},
        {"association.network-acl-id", "AssociationSet.NetworkAclId"},
        {"association.subnet-id", "AssociationSet.SubnetId"},
        {"default", "Default"},
        {"owner-id", "OwnerId"},
        {0},
    },
    describe_acl,
};

static void create_acl(const struct entity *vpc)
{
    json_t *entries = json_array();
    for (int egress = 0; egress < 2; egress++)
        for (int denies = 0; denies < 2; denies++)
            json_array_append_new(entries, json_pack("{si ss ss sb ss}", "RuleNumber",
                                                     denies ? 32767 : 100, "Protocol", "-1",
                                                     "RuleAction", denies ? "deny" : "allow",
                                                     "Egress", egress, "CidrBlock", "0.0.0.0/0"));
    struct entity acl;
    entity_draft(vpc->region, &acl_kind, vpc->id, DEFAULT_NAME,
                 json_pack("{ss ss sb so}", "VpcId", vpc->id, "OwnerId", AWS_ACCOUNT, "Default",
                           true, "EntrySet", entries),
                 &acl);
    entity_save(&acl);
}

bool read_network_block(struct call *call, const char *range_error, struct cidr *block)
{
    const char *text = value_text(call->params, "CidrBlock");
    if (!cidr_parse(text, AF_INET, block))
        return aws_invalid(
            call, "Value (%s) for parameter cidrBlock is invalid. This is not a valid CIDR block.",
            text);
    return (block->length >= 16 && block->length <= 28) ||
           aws_refuse(call, range_error, "The CIDR '%s' is invalid.", text);
}

bool network_block(const struct entity *network, int family, struct cidr *block)
{
    json_t *ipv6 = json_object_get(network->description, "Ipv6CidrBlockAssociationSet");
    return cidr_parse(family == AF_INET ? entity_text(network, "CidrBlock")
                                        : value_text(json_array_get(ipv6, 0), "Ipv6CidrBlock"),
                      family, block);
}

void network_add_ipv6(struct entity *draft, const struct cidr *block)
{
    bool is_vpc = draft->kind == &vpc_kind;
    json_t *id =
        id_from_hash(is_vpc ? "vpc-cidr-assoc-" : "subnet-cidr-assoc-", hash_text(6, draft->id));
    json_object_set_new(draft->description, "Ipv6CidrBlockAssociationSet",
                        json_pack("[{so so s{ss} ss* ss*}]", "AssociationId", id, "Ipv6CidrBlock",
                                  cidr_text(block), "Ipv6CidrBlockState", "State", "associated",
                                  "Ipv6Pool", is_vpc ? "Amazon" : NULL, "NetworkBorderGroup",
                                  is_vpc ? draft->region->name : NULL));
}

static void draft_vpc(struct aws_region *region, const char *name, const struct cidr *block,
                      bool is_default, struct entity *vpc)
{
    json_t *options = id_from_hash("dopt-", hash_text(region->world->seed, region->name));
    entity_draft(region, &vpc_kind, NULL, name,
                 json_pack("{so ss ss ss sb so}", "CidrBlock", cidr_text(block), "State",
                           "available", "OwnerId", AWS_ACCOUNT, "InstanceTenancy", "default",
                           "IsDefault", is_default, "DhcpOptionsId", options),
                 vpc);
    json_object_set_new(vpc->description, "CidrBlockAssociationSet",
                        json_pack("[{so so s{ss}}]", "AssociationId",
                                  id_from_hash("vpc-cidr-assoc-", hash_text(4, vpc->id)),
                                  "CidrBlock", cidr_text(block), "CidrBlockState", "State",
                                  "associated"));
    json_object_set_new(vpc->value, ATTRIBUTES,
                        json_pack("{s{sb} s{sb} s{sb}}", "EnableDnsSupport", "Value", true,
                                  "EnableDnsHostnames", "Value", is_default,
                                  "EnableNetworkAddressUsageMetrics", "Value", false));
}

static void furnish(const struct entity *vpc, const char *gateway_id)
{
    create_acl(vpc);
    route_table_create_main(vpc, gateway_id);
    security_group_create_default(vpc);
}

void default_vpc_provide(struct aws_region *region)
{
    if (region->ec2_names.count > 0)
        return;
    struct cidr block = {AF_INET, 16, {172, 31}};
    struct entity vpc, gateway, subnet;
    draft_vpc(region, DEFAULT_NAME, &block, true, &vpc);
    entity_save(&vpc);
    gateway_create_attached(&vpc, &gateway);
    furnish(&vpc, gateway.id);
    block.length = 20;
    for (size_t zone = 0; zone < zone_count(region); zone++, block.bytes[2] += 16) {
        json_t *name = zone_name(region, zone);
        subnet_draft(&vpc, json_string_value(name), &block, zone, &subnet);
        json_object_set_new(subnet.description, "DefaultForAz", json_true());
        json_object_set_new(subnet.description, "MapPublicIpOnLaunch", json_true());
        entity_save(&subnet);
        json_decref(name);
    }
    store_publish(&region->world->store);
}

bool default_vpc_find(struct aws_region *region, struct view *view, struct entity *vpc)
{
    return entity_find_named(region, view, &vpc_kind, DEFAULT_NAME, vpc) &&
           value_is_true(vpc->description, "IsDefault");
}

static const char *new_name(const struct call *call)
{
    return specified_name(call, value_text(call->params, "CidrBlock"));
}

static void concern_new(struct call *call)
{
    entity_concern_next(call, NULL, new_name(call));
}

static void create_vpc(struct call *call)
{
    struct aws_region *region = aws_detail(call)->region;
    struct cidr block;
    if (!read_network_block(call, "InvalidVpc.Range", &block) || !specified_tags_check(call) ||
        !ec2_admit(call, "VpcLimitExceeded", lookup_count(region, &vpc_kind, NULL, NULL) + 1,
                   VPC_QUOTA))
        return;
    struct entity vpc;
    draft_vpc(region, new_name(call), &block, false, &vpc);
    value_copy_members(vpc.description, call->params, WORDS("InstanceTenancy"));
    specified_tags_apply(call, &vpc);
    if (value_is_true(call->params, "AmazonProvidedIpv6CidrBlock")) {
        /* From the range set aside for documentation. */
        uint64_t hash = hash_text(0, vpc.id);
        network_add_ipv6(&vpc, &(struct cidr){AF_INET6,
                                              56,
                                              {0x20, 0x01, 0x0d, 0xb8, (uint8_t)hash,
                                               (uint8_t)(hash >> 8), (uint8_t)(hash >> 16)}});
    }
    entity_save(&vpc);
    furnish(&vpc, NULL);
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
    if (!check_one_attribute(call) || !entity_open_given(call, &vpc_kind, &vpc))
        return;
    entity_edit(&vpc);
    json_object_update_existing(value_unshare_member(vpc.value, ATTRIBUTES), call->params);
    entity_save(&vpc);
}

bool check_one_attribute(struct call *call)
{
    return json_object_size(call->params) == 2 ||
           aws_refuse(call, "InvalidParameterCombination",
                      "Exactly one attribute must be specified");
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

static const struct field describe_acls_input[] = {
    {"NetworkAclId", IDS_OF(acl_kind)}, LISTING_FIELDS, {0}};

const struct aws_operation ec2_vpc_operations[] = {
    {"CreateVpc", EFFECT_CREATE, &vpc_kind.base, create_input, create_vpc, concern_new},
    {"DescribeVpcs", EFFECT_READ, &vpc_kind.base, describe_input, describe_entities},
    {"DeleteVpc", EFFECT_DELETE, &vpc_kind.base, delete_input, delete_vpc},
    {"DescribeVpcAttribute", EFFECT_READ, &vpc_kind.base, describe_attribute_input,
     describe_vpc_attribute},
    {"ModifyVpcAttribute", EFFECT_UPDATE, &vpc_kind.base, modify_input, modify_vpc_attribute},
    {"DescribeVpcClassicLink", EFFECT_READ, &vpc_kind.base, describe_input, describe_classic_link},
    {"DescribeVpcClassicLinkDnsSupport", EFFECT_READ, &vpc_kind.base, describe_input,
     describe_classic_link},
    {"DescribeNetworkAcls", EFFECT_READ, &acl_kind.base, describe_acls_input, describe_entities},
    {0},
};
