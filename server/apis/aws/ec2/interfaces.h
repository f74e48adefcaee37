/* Network interfaces. Only AWS's own services make them here: load balancers, NAT gateways and VPC
 * endpoints. While one exists, it holds its subnet, its security groups and its elastic address. */
#pragma once

#include "apis/aws/ec2/entity.h"

struct interface_settings {
    const char *name;         /* inside its VPC */
    const char *label, *type; /* its Description and InterfaceType */
    const char *vpc_id, *subnet_id, *zone;
    const char *private_address; /* NULL for any that is free */
};

/* Drafts an interface that is attached and has no groups. The subnet may be a literal. */
void interface_draft(struct aws_region *region, const struct interface_settings *settings,
                     struct entity *interface);

/* The same for a resource of EC2, whose name the interface's own follows from. */
void interface_draft_for(const struct entity *owner, const struct entity *subnet, const char *type,
                         const char *label, const char *private_address, struct entity *interface);

/* Refuses the call unless the address is NULL, or lies in the subnet and is free. */
bool interface_check_address(struct call *call, const struct entity *subnet, const char *address);

/* These two change an interface that is being drafted or edited. Unless `allocation` is the id of
 * an elastic address that was made here, the public address is one of the service's own. */
void interface_set_public_address(const struct call *call, struct entity *interface,
                                  const char *allocation);
void interface_set_status(struct entity *interface, const char *status, const char *attachment);

/* A new GroupSet from an array of ids. */
json_t *interface_group_set(struct aws_region *region, json_t *ids);

/* Whether the resource that the interface served is gone. */
bool interface_is_left_behind(const struct entity *interface);

/* Does nothing for a NULL id, or if the interface is gone. */
void interface_delete(struct aws_region *region, const char *id);

/* A new string: an address from a range that no real host has. */
json_t *ec2_public_address(uint64_t hash);
