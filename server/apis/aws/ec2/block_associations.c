/* The calls that give a VPC or a subnet another CIDR block, and take one away. */
#include "apis/aws/ec2/acls.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/route_tables.h"
#include "apis/aws/ec2/subnets.h"

enum { BLOCK_QUOTA = 5 }; /* of each family, in a VPC */

/* Takes over `association`. */
static void reply(struct call *call, const struct entity *network, int family, json_t *association)
{
    const char *key = family == AF_INET ? "CidrBlockAssociation" : "Ipv6CidrBlockAssociation";
    aws_reply(call,
              json_pack("{ss so}", network->kind->base.arn_key, network->id, key, association));
}

static void associate(struct call *call, struct entity *network, const struct cidr *block)
{
    entity_edit(network);
    reply(call, network, block->family, json_incref(ec2_block_add(network, block)));
    entity_save(network);
}

static bool read_secondary(struct call *call, const struct entity *vpc, struct cidr *block)
{
    const char *text = value_text(call->params, "CidrBlock");
    struct cidr primary;
    if (!ec2_block_read(call, "InvalidVpc.Range", block))
        return false;
    if (ec2_block_overlaps(vpc, block))
        return aws_refuse(call, "CidrConflict",
                          "The CIDR '%s' conflicts with another CIDR block of the VPC", text);
    ec2_block_get(vpc, AF_INET, 0, &primary);
    const struct cidr *range = cidr_private_range(block);
    return range == NULL || range == cidr_private_range(&primary) ||
           aws_refuse(call, "InvalidVpc.Range",
                      "The CIDR '%s' is restricted. Use a CIDR from the same private address range "
                      "as the current VPC CIDR, or use a publicly-routable CIDR.",
                      text);
}

static void associate_with_vpc(struct call *call)
{
    bool ipv6 = value_is_true(call->params, "AmazonProvidedIpv6CidrBlock");
    struct entity vpc;
    if (ipv6 && value_text(call->params, "CidrBlock") != NULL) {
        aws_refuse(call, "InvalidParameterCombination",
                   "Specify either CidrBlock or AmazonProvidedIpv6CidrBlock, not both");
        return;
    }
    if (!entity_open_given(call, &vpc_kind, &vpc))
        return;
    struct cidr block = ec2_block_from_amazon(&vpc);
    if (!ipv6 && !read_secondary(call, &vpc, &block))
        return;
    json_t *earlier = json_object_get(vpc.description, ec2_block_list_key(block.family));
    if (!ec2_check_quota(call, "CidrLimitExceeded", json_array_size(earlier) + 1, BLOCK_QUOTA))
        return;
    associate(call, &vpc, &block);
    route_tables_set_local_route(&vpc, &block, true);
    acls_sync_ipv6_entries(&vpc);
}

static void associate_with_subnet(struct call *call)
{
    struct entity subnet, vpc;
    struct cidr block;
    if (!entity_open_given(call, &subnet_kind, &subnet))
        return;
    entity_find(subnet.region, NULL, &vpc_kind, entity_text(&subnet, "VpcId"), &vpc);
    if (ec2_block_get(&subnet, AF_INET6, 0, &block))
        aws_refuse(call, "CidrLimitExceeded", "The subnet '%s' already has an IPv6 CIDR block",
                   subnet.id);
    else if (subnet_read_ipv6_block(call, &vpc, &block))
        associate(call, &subnet, &block);
}

/* An association's id does not tell its family, so this asks the index. */
static int family_of(const struct call *call)
{
    const struct aws_call *detail = aws_detail(call);
    return lookup_count(detail->region, ec2_kind_from(detail->operation->kind), BY_IPV4_ASSOCIATION,
                        value_text(call->params, "AssociationId")) > 0
               ? AF_INET
               : AF_INET6;
}

static const char *filter_for(int family)
{
    return family == AF_INET ? BY_IPV4_ASSOCIATION : BY_IPV6_ASSOCIATION;
}

static void concern_associated(struct call *call)
{
    lookup_concern_owner(call, filter_for(family_of(call)), "AssociationId");
}

static bool is_in_block(const struct entity *subnet, const void *block)
{
    return ec2_block_overlaps(subnet, block);
}

static bool check_removable(struct call *call, const struct entity *network,
                            const struct cidr *block, size_t index)
{
    const char *id = value_text(call->params, "AssociationId");
    bool is_vpc = network->kind == &vpc_kind;
    if (is_vpc ? block->family == AF_INET && index == 0
               : value_is_true(network->description, "Ipv6Native"))
        return aws_refuse(call, "OperationNotPermitted",
                          "The CIDR block with association ID %s may not be disassociated. It is "
                          "the primary CIDR block of the %s",
                          id, is_vpc ? "VPC" : "subnet");
    return !is_vpc ||
           !lookup_finds_user_where(call, &subnet_kind, "vpc-id", network->id, is_in_block,
                                    block) ||
           aws_refuse(call, "InvalidCidrBlock.InUse",
                      "The vpc %s currently has a subnet within CIDR block %s", network->id, id);
}

static void disassociate(struct call *call)
{
    const char *id = value_text(call->params, "AssociationId");
    bool is_vpc = aws_detail(call)->operation->kind == &vpc_kind.base;
    int family = family_of(call);
    struct entity network;
    if (!lookup_open_owner(call, filter_for(family), "AssociationId", &network)) {
        aws_refuse(call,
                   is_vpc ? "InvalidVpcCidrBlockAssociationID.NotFound"
                          : "InvalidSubnetCidrBlockAssociationID.NotFound",
                   "The CIDR block association ID '%s' does not exist", id);
        return;
    }
    const char *list_key = ec2_block_list_key(family);
    json_t *associations = json_object_get(network.description, list_key);
    size_t index = aws_find_item(associations, "AssociationId", id);
    struct cidr block;
    ec2_block_get(&network, family, index, &block);
    if (!check_removable(call, &network, &block, index))
        return;
    json_t *removed = json_copy(json_array_get(associations, index));
    json_object_set_new(removed, family == AF_INET ? "CidrBlockState" : "Ipv6CidrBlockState",
                        json_pack("{ss}", "State", "disassociating"));
    reply(call, &network, family, removed);
    json_array_remove(value_unshare_member(entity_edit(&network), list_key), index);
    entity_save(&network);
    if (is_vpc) {
        route_tables_set_local_route(&network, &block, false);
        acls_sync_ipv6_entries(&network);
    }
}

static const struct field vpc_input[] = {
    {VPC_FIELD},
    {"CidrBlock", .max = EC2_MAX_TEXT_LENGTH},
    {"AmazonProvidedIpv6CidrBlock", FIELD_BOOLEAN},
    {"Ipv4IpamPoolId", .unsupported = true},
    {"Ipv6IpamPoolId", .unsupported = true},
    {"Ipv6Pool", .unsupported = true},
    {0},
};

static const struct field subnet_input[] = {
    {SUBNET_FIELD},
    {"Ipv6CidrBlock"},
    {"Ipv6IpamPoolId", .unsupported = true},
    {0},
};

static const struct field disassociate_input[] = {
    {"AssociationId", .required = true, .max = EC2_MAX_TEXT_LENGTH}, {0}};

const struct aws_operation ec2_block_operations[] = {
    {"AssociateVpcCidrBlock", EFFECT_UPDATE, &vpc_kind.base, vpc_input, associate_with_vpc,
     .duplicate = "CidrConflict"},
    {"DisassociateVpcCidrBlock", EFFECT_UPDATE, &vpc_kind.base, disassociate_input, disassociate,
     concern_associated},
    {"AssociateSubnetCidrBlock", EFFECT_UPDATE, &subnet_kind.base, subnet_input,
     associate_with_subnet, .duplicate = "CidrLimitExceeded"},
    {"DisassociateSubnetCidrBlock", EFFECT_UPDATE, &subnet_kind.base, disassociate_input,
     disassociate, concern_associated},
    {0},
};
