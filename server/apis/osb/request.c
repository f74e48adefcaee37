#include "apis/osb/request.h"

#include <strings.h>

#include "apis/osb/errors.h"
#include "apis/osb/handlers.h"
#include "base/text.h"
#include "base/value.h"

static const struct osb_field no_fields[] = {{0}};
static const struct osb_field hint_fields[] = {
    {"service_id", JSON_STRING}, {"plan_id", JSON_STRING}, {0}};
static const struct osb_field delete_fields[] = {
    {"service_id", JSON_STRING, .required = true}, {"plan_id", JSON_STRING, .required = true}, {0}};
static const struct osb_field maintenance_fields[] = {{"version", JSON_STRING, .required = true},
                                                      {0}};

static const struct osb_field provision_fields[] = {
    {"service_id", JSON_STRING, .required = true},
    {"plan_id", JSON_STRING, .required = true},
    {"organization_guid", JSON_STRING, .required = true},
    {"space_guid", JSON_STRING, .required = true},
    {"context", JSON_OBJECT, .since = SINCE_CONTEXT},
    {"parameters", JSON_OBJECT},
    {"maintenance_info", JSON_OBJECT, false, SINCE_MAINTENANCE_INFO, maintenance_fields},
    {0},
};

static const struct osb_field previous_fields[] = {
    {"service_id", JSON_STRING},
    {"plan_id", JSON_STRING},
    {"organization_id", JSON_STRING},
    {"space_id", JSON_STRING},
    {"maintenance_info", JSON_OBJECT, false, SINCE_MAINTENANCE_INFO, maintenance_fields},
    {0},
};

static const struct osb_field update_fields[] = {
    {"service_id", JSON_STRING, .required = true},
    {"plan_id", JSON_STRING},
    {"context", JSON_OBJECT, .since = SINCE_CONTEXT},
    {"parameters", JSON_OBJECT},
    {"previous_values", JSON_OBJECT, .members = previous_fields},
    {"maintenance_info", JSON_OBJECT, false, SINCE_MAINTENANCE_INFO, maintenance_fields},
    {0},
};

static const struct osb_field bind_resource_fields[] = {
    {"app_guid", JSON_STRING}, {"route", JSON_STRING}, {0}};

/* A predecessor waives the required fields that follow it. */
static const struct osb_field bind_fields[] = {
    {"predecessor_binding_id", JSON_STRING, .since = SINCE_ROTATION},
    {"service_id", JSON_STRING, .required = true},
    {"plan_id", JSON_STRING, .required = true},
    {"app_guid", JSON_STRING},
    {"bind_resource", JSON_OBJECT, .members = bind_resource_fields},
    {"context", JSON_OBJECT, .since = SINCE_BIND_CONTEXT},
    {"parameters", JSON_OBJECT},
    {0},
};

const struct osb_route osb_routes[] = {
    {"catalog", "GET", TARGET_CATALOG, ACTION_FETCH, 0, no_fields, osb_serve_catalog,
     "Catalog Management"},
    {"provision", "PUT", TARGET_INSTANCE, ACTION_CREATE, 0, provision_fields, osb_provision,
     "Provisioning"},
    {"update", "PATCH", TARGET_INSTANCE, ACTION_UPDATE, 0, update_fields, osb_update,
     "Updating a Service Instance"},
    {"deprovision", "DELETE", TARGET_INSTANCE, ACTION_DELETE, 0, delete_fields, osb_delete,
     "Deprovisioning"},
    {"fetch_instance", "GET", TARGET_INSTANCE, ACTION_FETCH, SINCE_FETCH, hint_fields,
     osb_fetch_instance, "Fetching a Service Instance"},
    {"last_operation", "GET", TARGET_INSTANCE, ACTION_POLL, 0, hint_fields, osb_poll,
     "Polling Last Operation for Service Instances"},
    {"bind", "PUT", TARGET_BINDING, ACTION_CREATE, 0, bind_fields, osb_bind, "Binding"},
    {"unbind", "DELETE", TARGET_BINDING, ACTION_DELETE, 0, delete_fields, osb_delete, "Unbinding"},
    {"fetch_binding", "GET", TARGET_BINDING, ACTION_FETCH, SINCE_FETCH, hint_fields,
     osb_fetch_binding, "Fetching a Service Binding"},
    {"binding_last_operation", "GET", TARGET_BINDING, ACTION_POLL, SINCE_ASYNC_BINDINGS,
     hint_fields, osb_poll, "Polling Last Operation for Service Bindings"},
    {0},
};

/* What a path points at. The ids are still percent-encoded. */
struct path_target {
    enum osb_target target;
    bool polls;
    struct {
        const char *start;
        size_t length;
    } ids[2];
};

static bool parse_path(const char *path, struct path_target *place)
{
    static const char *const leads[] = {"/v2/service_instances/", "/service_bindings/"};
    place->target = TARGET_CATALOG;
    if (text_is(path, "/v2/catalog"))
        return true;
    for (size_t i = 0; i < COUNT(leads) && text_after(path, leads[i]) != NULL; i++) {
        place->target = i == 0 ? TARGET_INSTANCE : TARGET_BINDING;
        place->ids[i].start = path + strlen(leads[i]);
        place->ids[i].length = strcspn(place->ids[i].start, "/");
        path = place->ids[i].start + place->ids[i].length;
    }
    place->polls = text_is(path, "/last_operation");
    return place->target != TARGET_CATALOG && (place->polls || *path == '\0');
}

static bool serves(const struct osb_route *route, const struct path_target *place)
{
    return route->target == place->target && (route->action == ACTION_POLL) == place->polls;
}

static void set_flaw(struct osb_request *request, const char *format, ...) PRINTF_LIKE(2, 3);

static void set_flaw(struct osb_request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (request->flaw == NULL)
        request->flaw = xvasprintf(format, arguments);
    va_end(arguments);
}

static const char *after_scheme(const char *header, const char *scheme)
{
    size_t length = strlen(scheme);
    if (strncasecmp(header, scheme, length) != 0 || header[length] != ' ')
        return NULL;
    return header + length + strspn(header + length, " ");
}

static void read_headers(struct call *call)
{
    const struct osb_settings *settings = &((struct osb_broker *)call->state)->settings;
    struct osb_request *request = osb_request_of(call);
    int stated = osb_version_parse(http_header(&call->request, "X-Broker-API-Version"));
    request->stated_version = stated;
    request->version = stated >= OSB_OLDEST && stated <= OSB_NEWEST ? stated : OSB_NEWEST;

    const char *header = http_header(&call->request, "Authorization");
    if (header != NULL && (text_is(after_scheme(header, "Basic"), settings->basic) ||
                           (request->version >= SINCE_OTHER_AUTHENTICATION &&
                            text_is(after_scheme(header, "Bearer"), settings->token))))
        call->caller = xstrdup(settings->username);
    else if (settings->authenticates && !call->from_scenario)
        request->login = header != NULL ? LOGIN_WRONG : LOGIN_MISSING;
}

/* Why a body that may well be good JSON cannot be held, or NULL. */
static const char *limit_passed(json_t *body, const json_error_t *error)
{
    enum json_error_code code = body == NULL ? json_error_code(error) : json_error_unknown;
    if (code == json_error_stack_overflow || value_is_too_deep(body))
        return "is nested too deeply";
    if (code == json_error_null_character || code == json_error_null_byte_in_key)
        return "has a NUL character in a string";
    return code == json_error_numeric_overflow ? "has a number that does not fit in 64 bits" : NULL;
}

/* A new object, or NULL and a flaw. Jansson's own messages quote the input, so they stay out. */
static json_t *read_body(struct call *call)
{
    struct osb_request *request = osb_request_of(call);
    const struct buffer *text = &call->request.body;
    json_error_t error;
    json_t *body = json_loadb(buffer_text(text), text->length, JSON_DECODE_ANY, &error);
    const char *limit = limit_passed(body, &error);
    if (json_is_object(body) && limit == NULL)
        return body;
    request->passes_limit |= limit != NULL;
    if (limit != NULL)
        set_flaw(request, "the body %s", limit);
    else if (body != NULL || text->length == 0)
        set_flaw(request, "the body must be a JSON object");
    else
        set_flaw(request, "the body is not valid JSON, at byte %d", error.position);
    json_decref(body);
    return NULL;
}

/* Clients made from the OpenAPI document send a zero value where they mean none. */
static bool means_absent(const struct osb_field *field, json_t *value, bool nested)
{
    if (value == NULL || json_is_null(value))
        return true;
    if (field->type == JSON_STRING)
        return nested && text_is(json_string_value(value), "");
    return field->members != NULL && json_is_object(value) && json_object_size(value) == 0;
}

static void check_fields(struct osb_request *request, json_t *object,
                         const struct osb_field *fields, const char *parent)
{
    const char *dot = *parent != '\0' ? "." : "";
    bool waived = false;
    for (const struct osb_field *field = fields; field->key != NULL; field++) {
        json_t *value = json_object_get(object, field->key);
        if (field->since > request->version || means_absent(field, value, *parent != '\0')) {
            json_object_del(object, field->key);
            if (field->required && !waived)
                set_flaw(request, "%s%s%s is required", parent, dot, field->key);
        } else if (json_typeof(value) != field->type || text_is(json_string_value(value), "")) {
            json_object_del(object, field->key);
            set_flaw(request, "%s%s%s must be %s", parent, dot, field->key,
                     field->type == JSON_STRING ? "a non-empty string" : "an object");
        } else if (field->members != NULL) {
            check_fields(request, value, field->members, field->key);
        } else {
            waived |= field == &bind_fields[0];
        }
    }
}

static void read_accepts_incomplete(struct call *call, json_t *query)
{
    struct osb_request *request = osb_request_of(call);
    const char *flag = value_text_or(query, "accepts_incomplete", "false");
    request->accepts_incomplete = strcasecmp(flag, "true") == 0;
    if (!request->accepts_incomplete && strcasecmp(flag, "false") != 0)
        set_flaw(request, "accepts_incomplete must be true or false");
    json_object_set_new_nocheck(call->params, "accepts_incomplete",
                                json_boolean(request->accepts_incomplete));
}

static void read_params(struct call *call)
{
    struct osb_request *request = osb_request_of(call);
    json_t *query = http_query(&call->request);
    if (query == NULL)
        set_flaw(request, "the query is not percent-encoded UTF-8");
    else if (call->effect == EFFECT_CREATE || call->effect == EFFECT_UPDATE)
        call->params = read_body(call);
    else
        call->params = json_incref(query);

    if (call->params == NULL)
        call->params = json_object();
    check_fields(request, call->params, request->route->fields, "");
    if (call->effect != EFFECT_READ)
        read_accepts_incomplete(call, query);
    json_decref(query);
}

static void read_ids(struct call *call, const struct path_target *place)
{
    static const char *const keys[] = {"instance_id", "binding_id"};
    struct osb_request *request = osb_request_of(call);
    const char *ids[COUNT(keys)] = {NULL};
    for (size_t i = 0; i < COUNT(keys); i++) {
        json_object_del(call->params, keys[i]);
        if (place->ids[i].start == NULL)
            continue;
        json_t *id = url_decode(place->ids[i].start, place->ids[i].length, false);
        ids[i] = json_string_value(id);
        json_object_set_new_nocheck(call->params, keys[i], id);
        request->has_empty_id = place->ids[i].length == 0;
        if (id == NULL || request->has_empty_id) {
            set_flaw(request, "the path's %s is %s", keys[i],
                     id != NULL ? "empty" : "not percent-encoded UTF-8");
            return;
        }
    }
    if (ids[0] == NULL)
        return;
    const struct osb_broker *broker = call->state;
    char *binding = ids[1] != NULL ? osb_binding_name(ids[0], ids[1]) : NULL;
    call_concerns(call, broker->collections[place->target].live,
                  binding != NULL ? binding : ids[0]);
    free(binding);
}

/* False, with the response set, unless the credentials and the version will do. */
static bool admit(struct call *call)
{
    const struct osb_settings *settings = &((struct osb_broker *)call->state)->settings;
    const struct osb_request *request = osb_request_of(call);
    int stated = request->stated_version;
    if (call->from_scenario)
        return true;
    if (request->login != LOGIN_GOOD)
        osb_refuse(call, OSB_UNAUTHORIZED, NULL);
    else if (stated < 0)
        osb_refuse(call,
                   settings->missing_version_status == 400 ? OSB_BAD_REQUEST
                                                           : OSB_PRECONDITION_FAILED,
                   "The header X-Broker-API-Version is required, as MAJOR.MINOR.");
    else if (stated < settings->min_version || stated > settings->max_version)
        osb_refusef(call, OSB_PRECONDITION_FAILED, "This broker supports versions 2.%d to 2.%d.",
                    settings->min_version, settings->max_version);
    else if (request->route != NULL && stated < request->route->since)
        osb_refusef(call, OSB_PRECONDITION_FAILED, "This endpoint needs version 2.%d or later.",
                    request->route->since);
    return call->response.status == 0;
}

static void refuse_method(struct call *call, const struct path_target *place)
{
    struct buffer allowed = {0};
    for (const struct osb_route *route = osb_routes; route->operation != NULL; route++)
        if (serves(route, place))
            buffer_printf(&allowed, "%s%s", allowed.length > 0 ? ", " : "", route->method);
    osb_refuse(call, OSB_METHOD_NOT_ALLOWED, NULL);
    http_add_header(&call->response, "Allow", buffer_text(&allowed));
    buffer_free(&allowed);
}

/* Only ids that the catalog has are noted, since a confused client could send anything. */
static void note_plan(struct call *call)
{
    const struct osb_broker *broker = call->state;
    const struct osb_plan *plan =
        osb_catalog_plan(&broker->catalog, value_text(call->params, "plan_id"));
    if (plan != NULL)
        call->noted = json_pack("{sO* sO* sb}", "service", json_object_get(plan->service, "name"),
                                "plan", json_object_get(plan->value, "name"), "accepts_incomplete",
                                osb_request_of(call)->accepts_incomplete);
}

enum effect osb_route_effect(const struct osb_route *route)
{
    static const enum effect effects[ACTION_POLL + 1] = {[ACTION_CREATE] = EFFECT_CREATE,
                                                         [ACTION_UPDATE] = EFFECT_UPDATE,
                                                         [ACTION_DELETE] = EFFECT_DELETE};
    return effects[route->action];
}

static void read_input(struct call *call, const struct path_target *place)
{
    const struct osb_route *route = osb_request_of(call)->route;
    call_name(call, "osb", route->operation, NULL);
    call->effect = osb_route_effect(route);
    call->cached = call->effect == EFFECT_READ;
    read_params(call);
    if (call->effect != EFFECT_READ)
        note_plan(call);
    read_ids(call, place);
}

void osb_read_request(struct call *call)
{
    struct osb_request *request = osb_request_of(call);
    struct path_target place = {0};
    bool placed = parse_path(call->request.path, &place);
    read_headers(call);
    for (const struct osb_route *route = osb_routes; placed && route->operation != NULL; route++)
        if (serves(route, &place) && text_is(route->method, call->request.method))
            request->route = route;
    request->passes_limit = call->request.oversized;
    if (request->route != NULL)
        read_input(call, &place);
}

void osb_decode(struct call *call)
{
    const struct osb_request *request = osb_request_of(call);
    struct path_target place = {0};
    osb_read_request(call);
    if (!admit(call)) {
        /* That refusal comes before any other. */
    } else if (request->route == NULL && !parse_path(call->request.path, &place)) {
        osb_refuse(call, OSB_NOT_FOUND, "The Open Service Broker API has no such path.");
    } else if (request->route == NULL) {
        refuse_method(call, &place);
    } else if (call->request.oversized) {
        osb_refuse(call, OSB_PAYLOAD_TOO_LARGE, NULL);
    } else if (request->flaw != NULL) {
        osb_refusef(call, OSB_BAD_REQUEST, "Invalid request: %s.", request->flaw);
    }
    if (call->response.status != 0)
        osb_finish_response(call);
}

void osb_finish_response(struct call *call)
{
    const char *identity = http_header(&call->request, "X-Broker-API-Request-Identity");
    if (identity != NULL && osb_request_of(call)->version >= SINCE_REQUEST_IDENTITY)
        http_add_header(&call->response, "X-Broker-API-Request-Identity", identity);
}

char *osb_binding_name(const char *instance_id, const char *binding_id)
{
    struct buffer name = {0};
    for (const char *at = instance_id; *at != '\0'; at++) {
        if (*at == '%' || *at == '/')
            buffer_add(&name, *at == '%' ? "%25" : "%2F");
        else
            buffer_append(&name, at, 1);
    }
    buffer_add(&name, "/");
    buffer_add(&name, binding_id);
    return buffer_take(&name);
}

bool osb_names_app(const json_t *params)
{
    return value_text(params, "app_guid") || value_text_at(params, "bind_resource.app_guid");
}
