/* Finds what an instance refers to. Each function that fails has reported why on the instance. */
#pragma once

#include "common/broker.h"
#include "pass.h"

/* Where an instance is provisioned. */
struct target {
    struct broker broker;
    struct broker_resource resource;

    json_t *class, *plan, *registration; /* these and the next two own the strings above */
    char *username, *password;
};

/* The class and plan that have the external names in the spec, for the caller to release; or NULL.
 */
json_t *lookup_class(struct pass *pass);
json_t *lookup_plan(struct pass *pass, const json_t *class);

/* `parameters` merged with the Secrets of `parametersFrom`, for the caller to release; or NULL. */
json_t *lookup_parameters(struct pass *pass);

/* Follows the instance's references. Either way, the caller frees the target. It borrows from the
 * instance, so it is of no use after a write. */
bool lookup_target(struct pass *pass, struct target *target);

void target_free(struct target *target);
