#include "scenario/editor_schema.h"

#include "base/value.h"

extern const char embedded_scenario_keys_yaml[];

/* Adds one API's `names`, which it takes over, to the alternatives of a definition. */
static void offer(json_t *schema, const char *definition, const char *what, const struct api *api,
                  json_t *names)
{
    json_t *target = json_object_get(json_object_get(schema, "definitions"), definition);
    json_t *distinct = json_array(), *seen = json_object(), *name;
    size_t index;
    json_array_foreach (names, index, name) {
        char *plain =
            xstrndup(json_string_value(name), store_unscoped_length(json_string_value(name)));
        if (value_count(seen, plain, 1) == 1)
            json_array_append_new(distinct, json_string(plain));
        free(plain);
    }
    if (json_array_size(distinct) > 0)
        json_array_append_new(value_ensure(target, "anyOf", json_array),
                              json_pack("{so sO}", "description",
                                        json_sprintf("%s of the %s API.", what, api->name), "enum",
                                        distinct));
    json_decref(distinct);
    json_decref(seen);
    json_decref(names);
}

static void offer_names(json_t *schema, const struct service *service)
{
    const struct api *api = service->api;
    json_t *errors = json_array(), *kinds = json_array(), *findings = json_array();
    api->list_errors(errors);
    api->list_kinds(service->state, kinds);
    if (api->list_findings != NULL)
        api->list_findings(findings);
    offer(schema, "operation", "An operation", api, service_operations(service));
    offer(schema, "error", "An error code", api, errors);
    offer(schema, "kind", "A kind of object", api, kinds);
    offer(schema, "finding", "A finding", api, findings);
}

json_t *editor_schema(const struct setup *setup)
{
    const char *text = embedded_scenario_keys_yaml;
    struct problem problem = {0};
    struct node *keys = allocated(node_parse(text, strlen(text), &problem));
    json_t *schema = node_to_json(keys);
    node_free(keys);

    /* Only a running API can list its names. */
    struct scenario scenario = {0};
    scenario_load(&scenario, "{}", strlen("{}"), setup, 0, &problem);
    for (size_t i = 0; i < scenario.services.count; i++)
        offer_names(schema, &scenario.services.all[i]);
    scenario_free(&scenario);
    return schema;
}
