/* Names and ARNs. An ARN holds all of its resource's name, so a call is known to concern an object
 * without any look-up, even one that is gone. */
#pragma once

#include "apis/aws/service.h"

extern const struct aws_kind balancer_kind, group_kind, listener_kind;

/* For a parameter that takes any of them. */
extern const struct aws_kind any_kind;

enum {
    ELB_LONGEST_NAME = 32,
    ELB_NAME_SIZE = ELB_LONGEST_NAME + sizeof("/65535~65536"),
};

/* Where a resource is in the store. */
struct address {
    const struct aws_kind *kind;
    char name[ELB_NAME_SIZE];
};

/* A listener is named BALANCER/PORT for the port that it was created with. If a namesake has moved
 * to another port, the newcomer is BALANCER/PORT~2, and so on: `namesakes` counts the earlier. */
struct listener_slot {
    unsigned port, namesakes;
};

void listener_slot_name(struct listener_slot slot, const char *balancer, char name[ELB_NAME_SIZE]);

/* False unless it is an ARN of this account and region. */
bool arn_parse(const struct aws_region *region, const char *arn, struct address *address);

/* Both refuse the call unless the text could name a resource of that kind. */
bool arn_check(struct call *call, const struct aws_kind *kind, const char *arn,
               struct address *address);
bool name_check(struct call *call, const struct aws_kind *kind, const char *name);

/* New strings. `type` is a balancer's "app", "net" or "gwy". */
json_t *arn_for_group(const struct call *call, const char *name, uint64_t id);
json_t *arn_for_balancer(const struct call *call, const char *type, const char *name, uint64_t id);
json_t *arn_for_listener(const char *balancer_arn, struct listener_slot slot, uint64_t id);
