/* How EC2's resources are stored, named and found.
 *
 * They have ids but no names, so each is given a name that follows from its settings, and its id
 * follows from that. What is inside a VPC is named VPC/NAME. The region remembers the name of every
 * id that it has made, so a call is known to concern an object even after that is gone. */
#pragma once

#include "apis/aws/ec2/checks.h"
#include "apis/aws/ec2/ids.h"
#include "apis/aws/ec2/kinds.h"

#define ENTITY_DESCRIPTION "Description"

/* A part beside the description, {Kind, Name}: the object whose removal left this one behind.
 * Whoever meets this one has consulted that one, so a window of calls on it can count them. */
#define ENTITY_LEFT_BY "LeftBy"

/* One version of a resource, borrowed from the store. */
struct entity {
    struct aws_region *region;
    const struct ec2_kind *kind;
    const char *name, *id;
    json_t *value, *description;
};

/* A NULL view is the truth. Both give false for a NULL id or name. */
bool entity_find(struct aws_region *region, struct view *view, const struct ec2_kind *kind,
                 const char *id, struct entity *entity);
bool entity_find_named(struct aws_region *region, struct view *view, const struct ec2_kind *kind,
                       const char *name, struct entity *entity);

/* The version that the call sees. Refuses the call if there is none. */
bool entity_read(struct call *call, const struct ec2_kind *kind, const char *id,
                 struct entity *entity);

/* The true version, to write on top of. Refuses the call if there is none, or if it sees none. */
bool entity_open(struct call *call, const struct ec2_kind *kind, const char *id,
                 struct entity *entity);

/* The same for the id in the call's own parameter for that kind. */
bool entity_open_given(struct call *call, const struct ec2_kind *kind, struct entity *entity);

/* Both always return false. */
bool entity_refuse_missing(struct call *call, const struct ec2_kind *kind, const char *id);
bool entity_refuse_in_use(struct call *call, const struct ec2_kind *kind, const char *id);

/* The name that a new resource would get now, for the caller to free: `leaf`, inside the resource
 * with the id `parent` unless that is NULL, and with ~2, ~3 and so on if it has living namesakes.
 */
char *entity_next_name(struct aws_region *region, const struct ec2_kind *kind, const char *parent,
                       const char *leaf);

/* Each gives `entity` a description of its own, and returns it to be changed, though not the values
 * in it. entity_save must follow. A draft starts with its id, no tags and `members`, which it takes
 * over. */
json_t *entity_draft(struct aws_region *region, const struct ec2_kind *kind, const char *parent,
                     const char *leaf, json_t *members, struct entity *entity);
json_t *entity_edit(struct entity *entity);

/* Stores the new version, unless it changes nothing. */
void entity_save(struct entity *entity);

/* Saves a version with one member of the description replaced. Takes over `value`. */
void entity_set(struct entity *entity, const char *key, json_t *value);

/* Puts the resource's ARN under `key`, in a draft. */
void entity_add_arn(struct entity *entity, const char *key);

void entity_delete(const struct entity *entity);

/* A new reference to the description that the call gets. */
json_t *entity_describe(struct call *call, const struct entity *entity);

static inline const char *entity_text(const struct entity *entity, const char *key)
{
    return value_text(entity->description, key);
}

/* The id of the VPC that the resource is in or attached to, or NULL. */
const char *entity_vpc_id(const struct entity *entity);
