/* What a listener or a rule uses: its port or priority, its target groups, its trust store and its
 * default certificate. Each use is a row in an index, so that no call has to search for it. */
#pragma once

#include "apis/aws/elbv2/children.h"

/* Brings the indexes in step with a change of description, where NULL is no resource. */
void elbv2_index_update(const struct call *call, const struct elbv2_address *user, json_t *before,
                        json_t *after);

/* The name in PORTS or PRIORITIES for a port of a balancer, or for a priority of a listener. */
void elbv2_index_key(const struct aws_kind *kind, const char *parent, unsigned number,
                     char name[ELB_NAME_SIZE]);

/* The name of the listener or rule that truly has that port or priority, or NULL. */
const char *elbv2_index_owner(const struct call *call, const struct aws_kind *kind,
                              const char *parent, unsigned number);

/* Finds that resource, or else the address for a new one and the number that goes into its ARN. */
struct elbv2_number elbv2_find_by_number(const struct call *call, const struct aws_kind *kind,
                                         const char *parent, unsigned number,
                                         struct elbv2_resource *resource);

/* The port or priority in a description, or the port in a call's parameters. */
unsigned elbv2_number_of(const struct aws_kind *kind, json_t *description);

/* Refuses the call if these accepted actions would give the user's balancer too many groups. */
bool elbv2_check_group_quota(struct call *call, const struct elbv2_address *user, json_t *actions);
