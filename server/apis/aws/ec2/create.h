/* What the creates of EC2's resources have in common. */
#pragma once

#include "apis/aws/ec2/entity.h"

/* With it, a create that is sent again answers with the resource that the first one made. */
#define CLIENT_TOKEN_FIELD "ClientToken", .max = 64

struct ec2_creator {
    const char *reply_key;
    const char *quota_error; /* NULL if there is no quota */
    size_t quota;            /* in the VPC, or for a resource outside any VPC in the region */
    /* Drafts the resource under `name`, or refuses the call. `vpc` is NULL outside any VPC. */
    bool (*draft)(struct call *call, const struct entity *vpc, const char *name,
                  struct entity *draft);
};

/* The new resource's own name: its Name tag, else its kind's default name, else its block. */
const char *ec2_new_name(const struct call *call);

/* The `concern` of a create. The resource is inside the VPC of the call's VpcId or SubnetId. */
void ec2_concern_new(struct call *call);

/* Handles a create: checks tags, VPC, token and quota, stores the draft and answers with it. */
void ec2_create(struct call *call, const struct ec2_creator *creator);
