#include "apis/osb/compose.h"

#include "apis/osb/resource.h"

static const struct osb_route *find_route(const char *operation)
{
    const struct osb_route *route = osb_routes;
    while (!text_is(route->operation, text_after(operation, "osb.")))
        route++;
    return route;
}

/* A new object with canonical keys, in which numbers given as ids have become text. */
static json_t *read_with(const struct osb_route *route, json_t *with, struct problem *problem)
{
    json_t *known = value_from_texts(
        WORDS("instance_id", "binding_id", "service", "plan", "accepts_incomplete"));
    for (const struct osb_field *field = route->fields; field->key != NULL; field++)
        json_array_append_new(known, json_string(field->key));
    json_t *fields = json_object(), *value;
    const char *key;
    json_object_foreach (with, key, value) {
        const char *nearest = text_nearest(key, known);
        if (text_distance(key, nearest) > 0)
            problem_unknown(problem, NULL, "key", key, known);
        if (json_is_null(value))
            continue;
        json_object_set_new(fields, nearest,
                            json_is_integer(value)
                                ? json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(value))
                                : json_incref(value));
    }
    for (const char *const *name =
             WORDS("instance_id", "binding_id", "service", "service_id", "plan", "plan_id");
         *name; name++)
        if (json_object_get(fields, *name) != NULL && value_text(fields, *name) == NULL)
            problem_at(problem, NULL, "%s must be text", *name);
    value = json_object_get(fields, "accepts_incomplete");
    if (value != NULL && !json_is_boolean(value))
        problem_at(problem, NULL, "accepts_incomplete must be true or false");
    json_decref(known);
    return fields;
}

static void add_id(struct buffer *target, const char *lead, json_t *fields, const char *key,
                   struct problem *problem)
{
    if (*value_text_or(fields, key, "") == '\0')
        problem_at(problem, NULL, "%s is missing", key);
    buffer_add(target, lead);
    url_encode(target, value_text_or(fields, key, ""));
}

static bool is_named(json_t *value, const char *wanted)
{
    return wanted == NULL || text_is(value_text(value, "name"), wanted) ||
           text_is(value_text(value, "id"), wanted);
}

/* The first plan that fits what is given, preferring the one that the instance has. */
static const struct osb_plan *choose_plan(const struct osb_broker *broker, json_t *fields,
                                          struct problem *problem)
{
    const char *service = value_text_or(fields, "service", value_text(fields, "service_id"));
    const char *name = value_text_or(fields, "plan", value_text(fields, "plan_id"));
    const json_t *instance = record_value(
        store_get(broker->collections[TARGET_INSTANCE].live, value_text(fields, "instance_id")));
    const struct osb_plan *chosen = NULL;
    json_t *services = json_array(), *plans = json_array();
    if (service == NULL)
        service = value_text(instance, "service_id");
    LIST_EACH (struct osb_plan, plan, &broker->catalog.plans) {
        if (!value_has_text(services, value_text(plan->service, "name")))
            json_array_append(services, json_object_get(plan->service, "name"));
        if (!is_named(plan->service, service))
            continue;
        json_array_append(plans, json_object_get(plan->value, "name"));
        if (is_named(plan->value, name) &&
            (chosen == NULL || text_is(plan->id, value_text(instance, "plan_id"))))
            chosen = plan;
    }
    if (json_array_size(plans) == 0)
        problem_unknown(problem, NULL, "service", service != NULL ? service : "", services);
    else if (chosen == NULL)
        problem_unknown(problem, NULL, "plan", name, plans);
    json_decref(services);
    json_decref(plans);
    return chosen;
}

/* Appends the query, and writes the body of a request that has one. */
static void add_input(const struct osb_route *route, const struct osb_plan *plan, json_t *fields,
                      struct buffer *target, struct buffer *body)
{
    buffer_add(target, "?service_id=");
    url_encode(target, plan->service_id);
    buffer_add(target, "&plan_id=");
    url_encode(target, plan->id);
    if (value_is_true(fields, "accepts_incomplete"))
        buffer_add(target, "&accepts_incomplete=true");
    if (route->action != ACTION_CREATE && route->action != ACTION_UPDATE)
        return;
    json_object_set_new(fields, "service_id", json_string(plan->service_id));
    json_object_set_new(fields, "plan_id", json_string(plan->id));
    json_object_update_missing_new(
        fields, json_pack("{ss ss}", "organization_guid", "organization", "space_guid", "space"));
    buffer_add_json(body, fields);
}

char *osb_compose(void *state, const char *operation, json_t *with,
                  const struct call *beside UNUSED, struct http_request *request)
{
    const struct osb_route *route = find_route(operation);
    struct problem problem = {0};
    struct buffer target = {0};
    json_t *fields = read_with(route, with, &problem);
    if (route->target == TARGET_CATALOG)
        buffer_add(&target, "/v2/catalog");
    else
        add_id(&target, "/v2/service_instances/", fields, "instance_id", &problem);
    if (route->target == TARGET_BINDING)
        add_id(&target, "/service_bindings/", fields, "binding_id", &problem);
    if (route->action == ACTION_POLL)
        buffer_add(&target, "/last_operation");

    bool needs_plan = route->target != TARGET_CATALOG && problem.message == NULL;
    const struct osb_plan *plan = needs_plan ? choose_plan(state, fields, &problem) : NULL;
    if (plan != NULL)
        add_input(route, plan, fields, &target, &request->body);
    request->method = route->method;
    http_set_target(request, buffer_text(&target));
    buffer_free(&target);
    json_decref(fields);
    return problem.message;
}
