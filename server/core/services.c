#include "core/services.h"

#include "base/read.h"
#include "base/value.h"

void services_start(struct services *services, struct world *world, const struct api *const *apis,
                    const struct node *scenario, struct problem *problem)
{
    services->world = world;
    world->apis = apis;
    for (; *apis != NULL; apis++) {
        const struct node *settings = node_get(scenario, (*apis)->name);
        void *state = (*apis)->start(world, node_is_null(settings) ? NULL : settings, problem);
        services->all = xrealloc(services->all, (services->count + 1) * sizeof(struct service));
        services->all[services->count++] = (struct service){world, *apis, state};
    }
}

void services_stop(struct services *services)
{
    for (size_t i = services->count; i-- > 0;)
        services->all[i].api->stop(services->all[i].state);
    free(services->all);
}

const struct service *services_route(const struct services *services,
                                     const struct http_request *request)
{
    size_t i = 0;
    while (i + 1 < services->count && !services->all[i].api->claims(request))
        i++;
    return &services->all[i];
}

json_t *service_operations(const struct service *service)
{
    json_t *names = json_array();
    service->api->list_operations(service->state, names);
    return names;
}

json_t *services_operations(const struct services *services)
{
    json_t *names = json_array();
    for (size_t i = 0; i < services->count; i++)
        services->all[i].api->list_operations(services->all[i].state, names);
    return names;
}

json_t *services_kinds(const struct services *services)
{
    json_t *kinds = json_array();
    for (size_t i = 0; i < services->count; i++)
        services->all[i].api->list_kinds(services->all[i].state, kinds);
    return kinds;
}

json_t *services_state(const struct services *services)
{
    json_t *state = store_dump(&services->world->store), *kinds = services_kinds(services),
           *objects;
    const char *kind;
    void *next;
    json_object_foreach_safe (state, next, kind, objects)
        if (!value_has_text(kinds, kind))
            json_object_del(state, kind);
    json_decref(kinds);
    return state;
}

void services_describe(const struct services *services, json_t *variables, json_t *files)
{
    const struct endpoint *endpoint = &services->world->endpoint;
    json_object_set_new(variables, "RACEWAY_URL", json_string(endpoint->url));
    json_object_set_new(variables, "RACEWAY_HTTPS_URL", json_string(endpoint->https_url));
    json_object_set_new(variables, "RACEWAY_DIR", json_string(endpoint->dir));
    for (size_t i = 0; i < services->count; i++)
        services->all[i].api->describe(services->all[i].state, variables, files);
}

void services_describe_controller(const struct services *services, json_t *variables)
{
    for (size_t i = 0; i < services->count; i++)
        if (services->all[i].api->describe_controller != NULL)
            services->all[i].api->describe_controller(services->all[i].state, variables);
}
