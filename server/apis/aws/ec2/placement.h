/* Where a load balancer of either version stands: its subnets, their zones, its security groups and
 * their VPC. Ids made here must be there. Any other well-formed id is assumed to exist, and such a
 * subnet is taken to be in a zone of its own.
 *
 * A placement is an object of the members below. The functions replace members, and change none. */
#pragma once

#include "apis/aws/ec2/kinds.h"

#define PLACEMENT_ZONES "Zones"           /* by subnet id, in the order of those */
#define PLACEMENT_GROUPS "SecurityGroups" /* ids, in order */
#define PLACEMENT_VPC "VpcId"             /* set only if a subnet or a group tells it */
#define PLACEMENT_ADDRESSES "Addresses"   /* optional: ids of elastic addresses, by subnet id */

/* The description of a balancer's network interfaces is this and then its label. */
#define INTERFACE_LABEL_PREFIX "ELB "

enum {
    MAX_SUBNETS = 20,
    MAX_SECURITY_GROUPS = 16,
};

#define SUBNETS_FIELD "Subnets", .list = MAX_SUBNETS, .refers = &subnet_kind.base
#define SECURITY_GROUPS_FIELD                                                                      \
    "SecurityGroups", .list = MAX_SECURITY_GROUPS, .refers = &security_group_kind.base

/* Each sets the ids in an array, or refuses the call. `zone_taken` is the message for two subnets
 * in one zone. A subnet that stays keeps its zone. */
bool placement_set_subnets(struct call *call, json_t *placement, json_t *ids,
                           const char *zone_taken);
bool placement_set_groups(struct call *call, json_t *placement, json_t *ids);

/* Gives a placement without groups the default group of its VPC, if that is known. */
void placement_default_group(struct call *call, json_t *placement);

bool placement_has_own_group(json_t *placement);

/* Whether the VPC is there and the call sees it, or is assumed to exist. */
bool placement_sees_vpc(struct call *call, const char *id);

/* Refuses the call unless an elastic address is there and free, or assumed to exist. `label` is
 * that of the balancer, as in interfaces.h. */
bool placement_check_address(struct call *call, const char *id, const char *label);

enum address_place {
    ADDRESS_INSIDE,
    ADDRESS_OUTSIDE,
    ADDRESS_UNKNOWN, /* the network is a literal, or is gone */
};

/* Where an IP address lies, with regard to the blocks of the VPC or the subnet with that id. */
enum address_place placement_locate(const struct call *call, const struct ec2_kind *kind,
                                    const char *id, const char *address);
