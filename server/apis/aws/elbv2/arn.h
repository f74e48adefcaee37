/* Names and ARNs. An ARN holds all of its resource's name, so a call is known to concern an object
 * without any look-up, even one that is gone. */
#pragma once

#include "apis/aws/balancing.h"

extern const struct aws_kind balancer_kind, group_kind, listener_kind, rule_kind, trust_store_kind;

/* For a parameter that takes any of them. */
extern const struct aws_kind any_kind;

enum {
    ELB_NAME_SIZE = ELB_MAX_NAME_LENGTH + sizeof("/65535~65536/65535~65536"),
    DEFAULT_PRIORITY = 0,
};

/* What the default rule has for a priority, in its description and in its name. */
#define DEFAULT_RULE "default"

/* Where a resource is in the store. */
struct elbv2_address {
    const struct aws_kind *kind;
    char name[ELB_NAME_SIZE];
};

/* The address of a listener's balancer, or of a rule's listener. */
struct elbv2_address elbv2_parent(const struct elbv2_address *address);

/* A listener is named BALANCER/PORT and a rule BALANCER/PORT/PRIORITY, for the number that it was
 * created with. If a namesake has moved to another number, the new one's name ends in ~2, and so
 * on: `namesakes` counts the earlier. */
struct elbv2_number {
    unsigned number, namesakes;
};

void elbv2_numbered_name(struct elbv2_number numbering, const char *parent,
                         char name[ELB_NAME_SIZE]);

/* Whether resources of this kind are named by their port or priority, and not by the client. */
static inline bool elbv2_is_numbered(const struct aws_kind *kind)
{
    return kind == &listener_kind || kind == &rule_kind;
}

/* False unless it is an ARN of this account and region. */
bool arn_parse(const struct aws_region *region, const char *arn, struct elbv2_address *address);

/* Both refuse the call unless the text could name a resource of that kind. */
bool arn_check(struct call *call, const struct aws_kind *kind, const char *arn,
               struct elbv2_address *address);
bool elbv2_check_name(struct call *call, const struct aws_kind *kind, const char *name);

/* New strings. `type` is a balancer's "app", "net" or "gwy". */
json_t *arn_for_name(const struct call *call, const struct aws_kind *kind, const char *name,
                     uint64_t id);
json_t *arn_for_balancer(const struct call *call, const char *type, const char *name, uint64_t id);
json_t *arn_for_numbered(const struct aws_kind *kind, const char *parent_arn,
                         struct elbv2_number numbering, uint64_t id);
