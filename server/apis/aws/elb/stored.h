/* How a classic balancer is stored and changed. It is one object with all that belongs to it:
 *
 *     json_t *balancer = classic_edit(call);
 *     if (balancer != NULL && check(call, balancer))
 *         change(classic_part(balancer, CLASSIC_TAGS));
 *     classic_save(call, balancer);
 */
#pragma once

#include "apis/aws/balancing.h"
#include "apis/aws/reply.h"
#include "base/read.h"

/* The parts, each in the shape that replies have. */
#define CLASSIC_DESCRIPTION "Description"
#define CLASSIC_TAGS "Tags"
#define CLASSIC_ATTRIBUTES "Attributes"
#define CLASSIC_POLICIES "Policies"   /* by name */
#define CLASSIC_INSTANCES "Instances" /* their states, by id */
#define CLASSIC_PLACEMENT "Placement" /* as in ec2/placement.h */

#define CLASSIC_NAME_FIELD "LoadBalancerName", .required = true, .kind = &classic_kind
#define CLASSIC_PORT FIELD_INTEGER, .required = true, .min = 1, .max = 65535

extern const struct aws_kind classic_kind;

enum classic_limit {
    CLASSIC_MAX_LISTENERS,
    CLASSIC_MAX_BALANCERS,
    CLASSIC_MAX_INSTANCES,
    CLASSIC_LIMIT_COUNT
};

extern const struct account_limit classic_limits[CLASSIC_LIMIT_COUNT];

static inline struct collection *classic_collection(const struct call *call)
{
    return aws_collection(call, classic_kind.collection);
}

static inline const char *classic_name(json_t *balancer)
{
    return value_text(json_object_get(balancer, CLASSIC_DESCRIPTION), "LoadBalancerName");
}

/* The call's balancer as the call sees it, borrowed; or NULL, and the call is refused. */
json_t *classic_read(struct call *call);

/* A new array of the same for its LoadBalancerNames, without repeats; or NULL. */
json_t *classic_read_all(struct call *call);

/* A copy of the true version to change, or NULL if there is none or the call sees none; then it is
 * refused. Its parts are shared until classic_part is asked for them. */
json_t *classic_edit(struct call *call);

/* The part, which may now be changed, though not the values in it. */
static inline json_t *classic_part(json_t *balancer, const char *part)
{
    return value_unshare_member(balancer, part);
}

/* The same for a member of the description. */
static inline json_t *classic_member(json_t *balancer, const char *key)
{
    return value_unshare_member(classic_part(balancer, CLASSIC_DESCRIPTION), key);
}

/* Takes over `balancer`, which may be NULL, and stores it unless the call has been refused or it
 * changes nothing. Returns the stored version, or NULL for a refused call. */
json_t *classic_save(struct call *call, json_t *balancer);

void classic_delete(struct call *call, json_t *stored);

/* Answers with that member of the description, unless `balancer` is NULL. */
void classic_reply_member(struct call *call, json_t *balancer, const char *key);

/* AWS's wordings. Both return false. */
bool classic_refuse_missing(struct call *call, const char *name);
bool classic_refuse_duplicate(struct call *call, const char *name);

/* The refusal of a change that is well-formed but cannot be. */
#define classic_conflict(call, ...) aws_refuse(call, "InvalidConfigurationRequest", __VA_ARGS__)
