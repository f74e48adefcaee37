/* The Describe calls: ids, filters and pages. */
#pragma once

#include "apis/aws/ec2/entity.h"

/* Refuses the call if it has a filter that is neither in `known` nor on tags. */
bool ec2_filters_check(struct call *call, const struct ec2_filter *known);

/* Whether a description passes all the call's filters, which have been checked. */
bool ec2_filters_pass(const struct call *call, const struct ec2_filter *known, json_t *description);

/* The value of the call's filter of that name if it asks for exactly one, else NULL. */
const char *ec2_filters_exact_value(const struct call *call, const char *name);

/* The handler of the Describe call of any kind. */
void ec2_describe(struct call *call);

/* The same for the resources in `ids`, an array, unless that is empty. */
void ec2_describe_ids(struct call *call, json_t *ids);

/* A list of items that never change, which a call can narrow by filters and by members. */
struct ec2_fixed_list {
    const char *list_key;
    const char *const *keys; /* of those members, and of the call's lists of their values */
    const struct ec2_filter *filters;
    const char *missing; /* the error code for a value that no item has; may be NULL */
};

/* Takes over `items`. */
void ec2_reply_fixed_list(struct call *call, const struct ec2_fixed_list *list, json_t *items);
