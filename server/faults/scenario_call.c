#include "faults/scenario_call.h"

#include "base/path.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

#define REQUEST_PREFIX "request."

enum { MAX_DETAIL_LENGTH = 600 };

/* What the placeholders in `with` stand for. */
struct filling {
    const struct services *services;
    const char *object_name;
    const struct call *beside; /* NULL in `given` */
    json_t *variables;         /* made for the first placeholder, since most calls have none */
    char *missing;             /* the first path that the request has nothing at */
};

static void check_placeholders(const struct node *node, bool has_object, struct problem *problem)
{
    NODE_EACH (child, node)
        check_placeholders(child, has_object, problem);
    const char *text = node != NULL && node->text != NULL ? node->text : "";
    for (; (text = strstr(text, "${object")) != NULL; text++) {
        if (!has_object)
            problem_at(problem, node, "${object...} is known only in interleave");
        if (!text_after(text, "${object.name}") && !text_after(text, "${object.namespace}"))
            problem_at(problem, node, "an object has only ${object.name} and ${object.namespace}");
    }
}

static bool find_operation(struct scenario_call *scenario_call, const char *name,
                           const struct rule_reader *reader)
{
    size_t service, index;
    json_t *operations, *operation;
    json_array_foreach (reader->service_operations, service, operations) {
        json_array_foreach (operations, index, operation) {
            if (strcasecmp(json_string_value(operation), name) == 0) {
                scenario_call->service = &reader->services->all[service];
                scenario_call->operation = xstrdup(json_string_value(operation));
                return true;
            }
        }
    }
    return false;
}

void scenario_call_read(struct scenario_call *scenario_call, const struct node *node,
                        bool has_object, struct rule_reader *reader)
{
    struct problem *problem = reader->problem;
    const struct node *call = read_required(node, "call", problem), *with = node_get(node, "with");
    const char *name = read_text(call, problem);
    if (name != NULL && !find_operation(scenario_call, name, reader)) {
        /* An earlier call in `given` may have added a kind. */
        if (!has_object)
            rule_reader_list_operations(reader);
        if (!find_operation(scenario_call, name, reader))
            problem_unknown(problem, call, "operation", name, reader->operations);
    }
    const struct api *api = scenario_call->service ? scenario_call->service->api : NULL;
    if (api != NULL && api->compose == NULL)
        problem_at(problem, call,
                   "a scenario cannot make the call %s itself with --upstream %s; make it in the "
                   "command",
                   scenario_call->operation, api->name);
    if (!node_is_null(with) && with->type != NODE_MAPPING)
        problem_at(problem, with, "with must be a mapping of the call's parameters");
    check_placeholders(with, has_object, problem);
    scenario_call->with = node_is_null(with) ? json_object() : node_to_json(with);
}

static json_t *variables_for(const struct services *services, const char *object_name)
{
    json_t *variables = json_object(), *files = json_object();
    services_describe(services, variables, files);
    json_decref(files);
    size_t namespace_length = strchr(object_name, '/') != NULL ? strcspn(object_name, "/") : 0;
    json_object_set_new(variables, "object.namespace", json_stringn(object_name, namespace_length));
    json_object_set_new(variables, "object.name",
                        json_string(object_name + namespace_length + (namespace_length > 0)));
    return variables;
}

/* The value of the placeholder that starts `text`, and its length; NULL if there is none. */
static json_t *look_up(struct filling *filling, const char *text, size_t *length)
{
    if (!text_after(text, "${"))
        return NULL;
    size_t name_length = strcspn(text + 2, "${}");
    if (text[2 + name_length] != '}')
        return NULL;
    *length = name_length + strlen("${}");
    if (filling->variables == NULL)
        filling->variables = variables_for(filling->services, filling->object_name);
    char *name = xstrndup(text + 2, name_length);
    const char *path = filling->beside != NULL ? text_after(name, REQUEST_PREFIX) : NULL;
    json_t *value = path != NULL
                        ? path_first(filling->beside->params, path, PATH_LISTS | PATH_DOTTED_KEYS)
                        : json_object_get(filling->variables, name);
    if (path != NULL && value == NULL && filling->missing == NULL)
        filling->missing = xstrdup(path);
    free(name);
    return value;
}

/* Other ${...} text stays as it is: a ConfigMap may well hold a shell script. */
static json_t *fill_text(const char *text, struct filling *filling)
{
    size_t length = 0;
    json_t *whole = look_up(filling, text, &length);
    if (whole != NULL && text[length] == '\0')
        return json_deep_copy(whole);
    struct buffer filled = {0};
    for (const char *start; (start = strstr(text, "${")) != NULL;) {
        json_t *value = look_up(filling, start, &length);
        buffer_append(&filled, text, (size_t)(start - text));
        if (value == NULL || json_is_string(value))
            buffer_add(&filled, value != NULL ? json_string_value(value) : "${");
        else
            buffer_add_json(&filled, value);
        text = start + (value != NULL ? length : 2);
    }
    buffer_add(&filled, text);
    json_t *string = value_from_bytes(buffer_text(&filled));
    buffer_free(&filled);
    return string;
}

static json_t *fill(json_t *value, struct filling *filling)
{
    if (json_is_string(value))
        return fill_text(json_string_value(value), filling);
    json_t *filled = json_copy(value), *member;
    const char *key;
    size_t index;
    json_object_foreach (value, key, member)
        json_object_set_new(filled, key, fill(member, filling));
    json_array_foreach (value, index, member)
        json_array_set_new(filled, index, fill(member, filling));
    return filled;
}

static struct scenario_call_failure compose(const struct scenario_call *scenario_call,
                                            const struct services *services,
                                            const struct call *beside, const char *object_name,
                                            struct http_request *request)
{
    const struct service *service = scenario_call->service;
    struct filling filling = {services, object_name, beside};
    json_t *with = fill(scenario_call->with, &filling);
    struct scenario_call_failure failure = {0};
    if (filling.missing != NULL)
        failure.summary = xasprintf("%s needs %s, which the request lacks",
                                    scenario_call->operation, filling.missing);
    else if ((failure.detail = service->api->compose(service->state, scenario_call->operation, with,
                                                     beside, request)) != NULL)
        failure.summary = xasprintf("%s cannot be made", scenario_call->operation);
    json_decref(with);
    json_decref(filling.variables);
    free(filling.missing);
    return failure;
}

struct scenario_call_failure scenario_call_run(const struct scenario_call *scenario_call,
                                               const struct faults *faults,
                                               const struct call *beside, const char *object_name,
                                               json_t *extra)
{
    const struct service *service = scenario_call->service;
    struct http_request request = {0};
    struct scenario_call_failure failure =
        compose(scenario_call, faults->services, beside, object_name, &request);
    if (failure.summary != NULL) {
        http_request_free(&request);
        json_decref(extra);
        return failure;
    }

    struct call call = {.from_scenario = true};
    call_decode(&call, service, &request);
    call_handle(&call);
    journal_add(faults->journal, &call, extra);
    if (call.response.status >= 400) {
        failure.summary = xasprintf("%s got %d%s%s", scenario_call->operation, call.response.status,
                                    call.error ? " " : "", call.error ? call.error : "");
        failure.detail = xstrndup(buffer_text(&call.response.body), MAX_DETAIL_LENGTH);
    }
    call_free(&call);
    store_publish(&service->world->store);
    return failure;
}

void scenario_call_free(struct scenario_call *scenario_call)
{
    free(scenario_call->operation);
    json_decref(scenario_call->with);
}

void scenario_call_failure_free(struct scenario_call_failure *failure)
{
    free(failure->summary);
    free(failure->detail);
}
