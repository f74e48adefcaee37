/* The APIs as they run in one world, and the names that they give scenarios to use. */
#pragma once

#include "core/api.h"

struct service {
    struct world *world;
    const struct api *api;
    void *state;
    bool named; /* it is underlying, and a matcher has asked for its calls */
};

struct services {
    struct world *world;
    struct service *all;
    size_t count;
};

/* Starts each of `apis`, which ends in NULL, with its member of the `scenario` mapping. */
void services_start(struct services *services, struct world *world, const struct api *const *apis,
                    const struct node *scenario, struct problem *problem);
void services_stop(struct services *services);

/* The first that claims the request, or else the last. */
const struct service *services_route(const struct services *services,
                                     const struct http_request *request);

/* A new array of the operations that exist now. */
json_t *service_operations(const struct service *service);
json_t *services_operations(const struct services *services);

/* A new array of the kinds that clients create in. */
json_t *services_kinds(const struct services *services);

/* A new object like store_dump's, of those kinds alone. */
json_t *services_state(const struct services *services);

/* Sets the variables, and the files by name, that point clients at this world. */
void services_describe(const struct services *services, json_t *variables, json_t *files);

/* Changes such variables into those for the process of --controller. */
void services_describe_controller(const struct services *services, json_t *variables);
