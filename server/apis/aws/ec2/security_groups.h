/* Security groups. Each of a group's rules is a resource of its own, named under the group. */
#pragma once

#include "apis/aws/ec2/entity.h"

/* A call names its group by GroupId, or by GroupName if that is in the default VPC. */
#define SECURITY_GROUP_FIELDS                                                                      \
    {"GroupId", ID_OF(security_group_kind)}, {"GroupName", .max = EC2_MAX_TEXT_LENGTH},            \
    {                                                                                              \
        DRY_RUN_FIELD                                                                              \
    }

void security_group_concern(struct call *call);

/* The true version of the call's group, as with entity_open. */
bool security_group_open(struct call *call, struct entity *group);

void security_group_create_default(const struct entity *vpc);

/* With its rules. */
void security_group_delete(const struct entity *group);
