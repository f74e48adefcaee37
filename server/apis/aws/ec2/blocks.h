/* The CIDR blocks of VPCs and subnets. */
#pragma once

#include "apis/aws/ec2/cidr.h"
#include "apis/aws/ec2/entity.h"

/* The first four of each subnet, and the last. */
enum { SUBNET_RESERVED_ADDRESSES = 5 };

/* Reads a block of a size that a VPC or a subnet can have, or refuses the call. `range_error` is
 * the code for one too large or too small. */
bool ec2_block_read(struct call *call, const char *range_error, struct cidr *block);

/* False if the VPC or subnet has no block of that family. */
bool ec2_block_get(const struct entity *network, int family, struct cidr *block);

/* Gives the draft of a VPC or a subnet an IPv6 block. */
void ec2_block_add_ipv6(struct entity *draft, const struct cidr *block);

#define IPV6_BLOCK_FILTERS                                                                         \
    {"ipv6-cidr-block-association.association-id", "Ipv6CidrBlockAssociationSet.AssociationId"},   \
        {"ipv6-cidr-block-association.ipv6-cidr-block",                                            \
         "Ipv6CidrBlockAssociationSet.Ipv6CidrBlock"},                                             \
    {                                                                                              \
        "ipv6-cidr-block-association.state",                                                       \
            "Ipv6CidrBlockAssociationSet.Ipv6CidrBlockState.State"                                 \
    }
