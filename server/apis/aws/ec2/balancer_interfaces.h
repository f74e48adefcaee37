/* The network interfaces of load balancers, one in each subnet. Their release is background work,
 * so they can outlive their balancer, and keep its subnets and groups from being deleted. */
#pragma once

#include "apis/aws/service.h"

/* A balancer, as EC2 knows it. */
struct interface_owner {
    const char *kind, *name; /* in the store; the kind is without its region */
    const char *label; /* what follows INTERFACE_LABEL_PREFIX in its interfaces' descriptions */
    const char *type;  /* of its interfaces, as EC2 names it */
    bool is_public;
    bool is_idle; /* its new interfaces are `available`, until it stops being idle */
};

/* Brings the balancer's interfaces in line with a placement (placement.h), which is NULL once the
 * balancer is gone. There are none where subnet, groups and address are all literals. */
void interfaces_sync(struct call *call, const struct interface_owner *owner, json_t *placement);
