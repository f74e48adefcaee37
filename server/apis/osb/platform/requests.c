#include "apis/osb/platform/session.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/value.h"

static const struct {
    enum osb_target target;
    enum osb_action action;
    const char *parameters; /* the key of the user's */
} kinds[PLATFORM_REQUESTS] = {
    [REQUEST_PROVISION] = {TARGET_INSTANCE, ACTION_CREATE, "provision"},
    [REQUEST_OTHER_PROVISION] = {TARGET_INSTANCE, ACTION_CREATE, "provision"},
    [REQUEST_UPDATE] = {TARGET_INSTANCE, ACTION_UPDATE, "update"},
    [REQUEST_DEPROVISION] = {TARGET_INSTANCE, ACTION_DELETE},
    [REQUEST_FETCH_INSTANCE] = {TARGET_INSTANCE, ACTION_FETCH},
    [REQUEST_BIND] = {TARGET_BINDING, ACTION_CREATE, "bind"},
    [REQUEST_OTHER_BIND] = {TARGET_BINDING, ACTION_CREATE, "bind"},
    [REQUEST_UNBIND] = {TARGET_BINDING, ACTION_DELETE},
    [REQUEST_FETCH_BINDING] = {TARGET_BINDING, ACTION_FETCH},
};

const struct osb_route *platform_route(enum platform_request kind)
{
    const struct osb_route *route = osb_routes;
    while (route->target != kinds[kind].target || route->action != kinds[kind].action)
        route++;
    return route;
}

bool platform_can_send(const struct platform_session *session, enum platform_request kind)
{
    const struct osb_route *route = platform_route(kind);
    bool binds = route->target == TARGET_BINDING;
    if (session->version < route->since || (binds && !osb_plan_allows(session->plan, "bindable")))
        return false;
    if (route->action == ACTION_FETCH)
        return osb_plan_allows(session->plan,
                               binds ? "bindings_retrievable" : "instances_retrievable");
    return route->action != ACTION_UPDATE || !session->refuses_updates;
}

static void start_request(const struct platform_session *session, const char *method,
                          const char *target, struct http_request *request)
{
    char version[sizeof("2.99")];
    snprintf(version, sizeof(version), "2.%u", (unsigned)session->version % 100);
    request->method = method;
    http_set_target(request, target);
    http_add_request_header(request, "X-Broker-API-Version", version);
    if (session->authorization != NULL)
        http_add_request_header(request, "Authorization", session->authorization);
}

void platform_build_catalog(const struct platform_session *session, struct http_request *request)
{
    start_request(session, "GET", "/v2/catalog", request);
}

static void add_path(const struct platform_session *session, enum osb_target target,
                     struct buffer *out)
{
    buffer_printf(out, "/v2/service_instances/%s", session->resources[TARGET_INSTANCE].id);
    if (target == TARGET_BINDING)
        buffer_printf(out, "/service_bindings/%s", session->resources[TARGET_BINDING].id);
}

static void add_to_query(struct buffer *target, const char *key, const char *value)
{
    buffer_printf(target, "%s%s=", strchr(buffer_text(target), '?') ? "&" : "?", key);
    url_encode(target, value);
}

static void add_plan_to_query(const struct osb_plan *plan, struct buffer *target)
{
    add_to_query(target, "service_id", plan->service_id);
    add_to_query(target, "plan_id", plan->id);
}

void platform_build_poll(const struct platform_session *session, enum osb_target target,
                         json_t *operation, struct http_request *request)
{
    struct buffer text = {0};
    add_path(session, target, &text);
    buffer_add(&text, "/last_operation");
    add_plan_to_query(session->plan, &text);
    if (operation != NULL)
        add_to_query(&text, "operation", json_string_value(operation));
    start_request(session, "GET", text.data, request);
    buffer_free(&text);
}

/* A user who has chosen plans may not want to pay for another. */
static const struct osb_plan *other_plan(const struct platform_session *session)
{
    LIST_EACH (struct osb_plan, plan, &session->proxy->broker.catalog.plans)
        if (plan != session->plan && plan->service == session->plan->service &&
            json_array_size(session->task->plans) == 0)
            return plan;
    return NULL;
}

static json_t *new_guid(const struct platform_session *session, const char *what)
{
    char id[ID_UUID_SIZE];
    return json_string(id_uuid(hash_text(session->proxy->broker.world->seed, what), id));
}

/* It speaks as Cloud Foundry does, since every broker takes that. */
static void add_owner(const struct platform_session *session, const struct osb_route *route,
                      json_t *body)
{
    json_t *owner = json_pack("{so so}", "organization_guid", new_guid(session, "organization"),
                              "space_guid", new_guid(session, "space"));
    bool binds = route->target == TARGET_BINDING;
    if (route->action == ACTION_CREATE && !binds)
        json_object_update(body, owner);
    json_object_set_new(owner, "platform", json_string("cloudfoundry"));
    if (session->version >= (binds ? SINCE_BIND_CONTEXT : SINCE_CONTEXT))
        json_object_set(body, "context", owner);
    json_decref(owner);
    if (!binds)
        return;
    bool routes =
        value_has_text(json_object_get(session->plan->service, "requires"), "route_forwarding");
    json_object_set_new(body, "app_guid", new_guid(session, "app"));
    json_object_set_new(body, "bind_resource",
                        json_pack("{so ss*}", "app_guid", new_guid(session, "app"), "route",
                                  routes ? "app.raceway.test" : NULL));
}

static json_t *new_body(const struct platform_session *session, enum platform_request kind)
{
    const struct osb_route *route = platform_route(kind);
    const struct osb_plan *other = kind == REQUEST_OTHER_PROVISION ? other_plan(session) : NULL;
    const struct osb_plan *plan = other != NULL ? other : session->plan;
    json_t *body =
        json_pack("{ss ss so*}", "service_id", plan->service_id, "plan_id", plan->id, "parameters",
                  json_copy(json_object_get(session->parameters, kinds[kind].parameters)));
    if (kind == REQUEST_OTHER_BIND || (kind == REQUEST_OTHER_PROVISION && other == NULL))
        json_object_set_new(value_ensure(body, "parameters", json_object), "raceway_other",
                            json_string("yes"));
    add_owner(session, route, body);
    const char *maintenance = value_text_at(plan->value, "maintenance_info.version");
    if (route->target == TARGET_INSTANCE && maintenance != NULL &&
        session->version >= SINCE_MAINTENANCE_INFO)
        json_object_set_new(body, "maintenance_info", json_pack("{ss}", "version", maintenance));
    if (route->action == ACTION_UPDATE)
        json_object_set_new(body, "previous_values", json_pack("{ss}", "plan_id", plan->id));
    return body;
}

void platform_build(const struct platform_session *session, enum platform_request kind,
                    struct http_request *request)
{
    const struct osb_route *route = platform_route(kind);
    struct buffer target = {0};
    add_path(session, route->target, &target);
    if (route->action == ACTION_DELETE || route->action == ACTION_FETCH)
        add_plan_to_query(session->plan, &target);
    if (route->action != ACTION_FETCH &&
        (route->target == TARGET_INSTANCE || session->version >= SINCE_ASYNC_BINDINGS))
        add_to_query(&target, "accepts_incomplete", "true");
    start_request(session, route->method, target.data, request);
    buffer_free(&target);
    if (kinds[kind].parameters == NULL)
        return;
    json_t *body = new_body(session, kind);
    http_add_request_header(request, "Content-Type", "application/json");
    buffer_add_json(&request->body, body);
    json_decref(body);
}
