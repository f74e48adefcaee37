#include "apis/aws/ec2/blocks.h"

#include "base/hash.h"

bool ec2_block_read(struct call *call, const char *range_error, struct cidr *block)
{
    const char *text = value_text(call->params, "CidrBlock");
    if (!cidr_parse(text, AF_INET, block))
        return aws_invalid(
            call, "Value (%s) for parameter cidrBlock is invalid. This is not a valid CIDR block.",
            text);
    return (block->length >= 16 && block->length <= 28) ||
           aws_refuse(call, range_error, "The CIDR '%s' is invalid.", text);
}

bool ec2_block_get(const struct entity *network, int family, struct cidr *block)
{
    json_t *ipv6 = json_object_get(network->description, "Ipv6CidrBlockAssociationSet");
    return cidr_parse(family == AF_INET ? entity_text(network, "CidrBlock")
                                        : value_text(json_array_get(ipv6, 0), "Ipv6CidrBlock"),
                      family, block);
}

void ec2_block_add_ipv6(struct entity *draft, const struct cidr *block)
{
    bool is_vpc = draft->kind == &vpc_kind;
    json_t *id = ec2_id_from_hash(is_vpc ? "vpc-cidr-assoc-" : "subnet-cidr-assoc-",
                                  hash_text(6, draft->id));
    json_object_set_new(draft->description, "Ipv6CidrBlockAssociationSet",
                        json_pack("[{so so s{ss} ss* ss*}]", "AssociationId", id, "Ipv6CidrBlock",
                                  cidr_text(block), "Ipv6CidrBlockState", "State", "associated",
                                  "Ipv6Pool", is_vpc ? "Amazon" : NULL, "NetworkBorderGroup",
                                  is_vpc ? draft->region->name : NULL));
}
