/* Finding resources by what they hold, such as the subnets of a VPC or the interfaces in a group.
 * A lookup consults only the resources that it finds.
 *
 *     struct lookup subnets;
 *     lookup_start(&subnets, region, view, &subnet_kind, "vpc-id", id);
 *     while (lookup_next(&subnets))
 */
#pragma once

#include "apis/aws/ec2/entity.h"
#include "apis/aws/ec2/index.h"

struct lookup {
    struct entity found;

    struct scan scan;
    char prefix[EC2_INDEX_PREFIX_SIZE];
};

/* Visits, in name order, the resources that have `value` for an indexed filter, or all of the kind
 * if `filter` is NULL. A NULL view is the truth. Writing during a lookup is safe. */
void lookup_start(struct lookup *lookup, struct aws_region *region, struct view *view,
                  const struct ec2_kind *kind, const char *filter, const char *value);
bool lookup_next(struct lookup *lookup);

/* Has a lookup that has just started go on from the first name above `after`. */
void lookup_skip_to(struct lookup *lookup, const char *after);

/* Only the first that such a lookup finds. */
bool lookup_first(struct aws_region *region, struct view *view, const struct ec2_kind *kind,
                  const char *filter, const char *value, struct entity *found);

/* How many resources such a lookup of the truth finds. */
size_t lookup_count(struct aws_region *region, const struct ec2_kind *kind, const char *filter,
                    const char *value);

/* An in-use check: whether a resource of that kind has `id` for the filter, in truth or as the
 * observer `references` sees it. The second passes over those that `counts` rejects. */
bool lookup_finds_user(struct call *call, const struct ec2_kind *kind, const char *filter,
                       const char *id);
bool lookup_finds_user_where(struct call *call, const struct ec2_kind *kind, const char *filter,
                             const char *id,
                             bool (*counts)(const struct entity *user, const void *context),
                             const void *context);

/* For a call whose parameter `key` is the id of a part, such as an attachment, and which is about
 * the resource that has this id for an indexed filter. The first makes that the call's object, or
 * refuses a literal. The second gives its true version, unless there is none or the call sees none.
 */
void lookup_concern_owner(struct call *call, const char *filter, const char *key);
bool lookup_open_owner(struct call *call, const char *filter, const char *key,
                       struct entity *owner);

/* False if it has been deleted. */
bool lookup_default_vpc(struct aws_region *region, struct view *view, struct entity *vpc);

bool lookup_security_group(struct aws_region *region, struct view *view, const char *vpc_id,
                           const char *name, struct entity *group);

/* Finds the interface that has an elastic address. */
bool lookup_address_user(struct view *view, const struct entity *address, struct entity *interface);
