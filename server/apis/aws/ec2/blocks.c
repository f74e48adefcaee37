#include "apis/aws/ec2/blocks.h"

#include "base/hash.h"

bool ec2_block_read(struct call *call, const char *range_error, struct cidr *block)
{
    const char *text = value_text(call->params, "CidrBlock");
    *block = (struct cidr){0};
    if (text == NULL)
        return aws_refuse_absent(call, "CidrBlock");
    if (!cidr_parse(text, AF_INET, block))
        return ec2_refuse_block(call, "cidrBlock", text);
    return (block->length >= 16 && block->length <= 28) ||
           aws_refuse(call, range_error, "The CIDR '%s' is invalid.", text);
}

const char *ec2_block_list_key(int family)
{
    return family == AF_INET ? "CidrBlockAssociationSet" : "Ipv6CidrBlockAssociationSet";
}

static const char *block_key(int family)
{
    return family == AF_INET ? "CidrBlock" : "Ipv6CidrBlock";
}

bool ec2_block_get(const struct entity *network, int family, size_t index, struct cidr *block)
{
    json_t *holder =
        json_array_get(json_object_get(network->description, ec2_block_list_key(family)), index);
    /* A subnet's one IPv4 block has no association. */
    if (family == AF_INET && index == 0)
        holder = network->description;
    return cidr_parse(value_text(holder, block_key(family)), family, block);
}

bool ec2_block_is_inside(const struct entity *network, const struct cidr *block)
{
    struct cidr own;
    for (size_t i = 0; ec2_block_get(network, block->family, i, &own); i++)
        if (cidr_contains(&own, block))
            return true;
    return false;
}

bool ec2_block_overlaps(const struct entity *network, const struct cidr *block)
{
    struct cidr own;
    for (size_t i = 0; ec2_block_get(network, block->family, i, &own); i++)
        if (cidr_contains(&own, block) || cidr_contains(block, &own))
            return true;
    return false;
}

struct cidr ec2_block_from_amazon(const struct entity *vpc)
{
    for (uint64_t hash = hash_text(0, vpc->id);; hash++) {
        struct cidr block = {
            AF_INET6,
            56,
            {0x20, 0x01, 0x0d, 0xb8, (uint8_t)hash, (uint8_t)(hash >> 8), (uint8_t)(hash >> 16)}};
        if (!ec2_block_overlaps(vpc, &block))
            return block;
    }
}

json_t *ec2_block_add(struct entity *network, const struct cidr *block)
{
    bool is_vpc = network->kind == &vpc_kind, is_amazons = is_vpc && block->family == AF_INET6;
    const char *key = block_key(block->family), *list_key = ec2_block_list_key(block->family);
    json_t *text = cidr_text(block);
    json_t *id = ec2_id_from_hash(is_vpc ? "vpc-cidr-assoc-" : "subnet-cidr-assoc-",
                                  hash_json(hash_text(0, network->id), text));
    json_t *association =
        json_pack("{so so s+{ss} ss* ss*}", "AssociationId", id, key, text, key, "State", "State",
                  "associated", "Ipv6Pool", is_amazons ? "Amazon" : NULL, "NetworkBorderGroup",
                  is_amazons ? network->region->name : NULL);
    value_ensure(network->description, list_key, json_array);
    json_array_append_new(value_unshare_member(network->description, list_key), association);
    return association;
}
