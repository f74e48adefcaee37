/* What comes with a VPC, and the default VPC, which is named "default". */
#pragma once

#include "apis/aws/ec2/cidr.h"
#include "apis/aws/ec2/entity.h"

#define DEFAULT_NAME "default"
#define VPC_FIELD "VpcId", ID_OF(vpc_kind), .required = true

/* The first four of each subnet, and the last. */
enum { SUBNET_RESERVED_ADDRESSES = 5 };

/* Makes the region's default VPC the first time that anything asks about its network. It is there
 * before any call, so this publishes it at once, and must not run inside a handler. */
void default_vpc_provide(struct aws_region *region);

/* False if it has been deleted. */
bool default_vpc_find(struct aws_region *region, struct view *view, struct entity *vpc);

/* Reads a block of a size that a VPC or a subnet can have, or refuses the call. `range_error` is
 * the code for one too large or too small. */
bool read_network_block(struct call *call, const char *range_error, struct cidr *block);

/* False if the VPC or subnet has no block of that family. */
bool network_block(const struct entity *network, int family, struct cidr *block);

/* Gives the draft of a VPC or a subnet an IPv6 block. */
void network_add_ipv6(struct entity *draft, const struct cidr *block);

#define IPV6_BLOCK_FILTERS                                                                         \
    {"ipv6-cidr-block-association.association-id", "Ipv6CidrBlockAssociationSet.AssociationId"},   \
        {"ipv6-cidr-block-association.ipv6-cidr-block",                                            \
         "Ipv6CidrBlockAssociationSet.Ipv6CidrBlock"},                                             \
    {                                                                                              \
        "ipv6-cidr-block-association.state",                                                       \
            "Ipv6CidrBlockAssociationSet.Ipv6CidrBlockState.State"                                 \
    }

/* Refuses a call that has anything but one parameter beside its id. */
bool check_one_attribute(struct call *call);

/* Each is in the file of its kind, and drafts or stores what a VPC starts with. */
void subnet_draft(const struct entity *vpc, const char *name, const struct cidr *block, size_t zone,
                  struct entity *subnet);
void gateway_create_attached(const struct entity *vpc, struct entity *gateway);
void route_table_create_main(const struct entity *vpc, const char *gateway_id);
void security_group_create_default(const struct entity *vpc);

/* The id of the VPC that an internet gateway is attached to, or NULL. */
const char *gateway_vpc(const struct entity *gateway);
