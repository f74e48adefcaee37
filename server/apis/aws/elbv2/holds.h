/* What a listener or a rule holds: its port or priority, its target groups and its trust store.
 * Each hold is an object in one of the indexes of children.h, so that no call has to search for it.
 */
#pragma once

#include "apis/aws/elbv2/children.h"

/* Brings the indexes in step with a change of description, where NULL is no resource. */
void holds_record(const struct call *call, const struct address *holder, json_t *before,
                  json_t *after);

/* The name in PORTS or PRIORITIES for a port of a balancer, or for a priority of a listener. */
void holds_name_seat(const struct aws_kind *kind, const char *parent, unsigned number,
                     char name[ELB_NAME_SIZE]);

/* The name of the listener or rule that truly has that port or priority, or NULL. */
const char *holds_occupant(const struct call *call, const struct aws_kind *kind, const char *parent,
                           unsigned number);

/* Finds that occupant, or else the address for a newcomer and the seat that goes into its ARN. */
struct slot_number holds_find_seat(const struct call *call, const struct aws_kind *kind,
                                   const char *parent, unsigned number,
                                   struct elbv2_resource *resource);

/* The port or priority in a description, or the port in a call's parameters. */
unsigned holds_number(const struct aws_kind *kind, json_t *description);

/* Refuses the call if these accepted actions would give the holder's balancer too many groups. */
bool holds_admit_groups(struct call *call, const struct address *holder, json_t *actions);
