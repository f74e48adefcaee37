/* The CIDR blocks of VPCs and subnets, both called networks here. A family is AF_INET or AF_INET6.
 */
#pragma once

#include "apis/aws/ec2/entity.h"
#include "base/cidr.h"

/* The first four of each subnet, and the last. */
enum { SUBNET_RESERVED_ADDRESSES = 5 };

#define BY_IPV4_ASSOCIATION "cidr-block-association.association-id"
#define BY_IPV6_ASSOCIATION "ipv6-cidr-block-association.association-id"

#define IPV6_BLOCK_FILTER(name, path)                                                              \
    "ipv6-cidr-block-association." name, "Ipv6CidrBlockAssociationSet." path

/* Reads the call's CidrBlock, which must have a size that a network can have, or refuses the call.
 * `range_error` is the code for one too large or too small. */
bool ec2_block_read(struct call *call, const char *range_error, struct cidr *block);

/* The network's block at that position among those of a family, or false if there is none. */
bool ec2_block_get(const struct entity *network, int family, size_t index, struct cidr *block);

/* Whether one of the network's blocks holds all of `block`, and whether one holds any of it. */
bool ec2_block_is_inside(const struct entity *network, const struct cidr *block);
bool ec2_block_overlaps(const struct entity *network, const struct cidr *block);

/* An IPv6 block that the VPC does not have yet, from the range set aside for documentation. */
struct cidr ec2_block_from_amazon(const struct entity *vpc);

/* The member of a description that lists the associations of a family's blocks. */
const char *ec2_block_list_key(int family);

/* Gives a block to a network that is being drafted or edited. Returns the association, borrowed. */
json_t *ec2_block_add(struct entity *network, const struct cidr *block);
