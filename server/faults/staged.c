#include "faults/staged.h"

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

enum { LONGEST_DETAIL = 600 };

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

void staged_read(struct staged_call *staged, const struct node *node, bool has_object,
                 struct reading *reading)
{
    struct problem *problem = reading->problem;
    const struct node *call = read_required(node, "call", problem), *with = node_get(node, "with");
    const char *name = read_text(call, problem);
    for (size_t i = 0; name != NULL && i < reading->services->count && !staged->operation; i++) {
        json_t *operations = service_operations(&reading->services->all[i]), *operation;
        size_t index;
        json_array_foreach (operations, index, operation) {
            if (staged->operation == NULL && strcasecmp(json_string_value(operation), name) == 0) {
                staged->service = &reading->services->all[i];
                staged->operation = xstrdup(json_string_value(operation));
            }
        }
        json_decref(operations);
    }
    if (name != NULL && staged->operation == NULL) {
        json_t *known = services_operations(reading->services);
        problem_unknown(problem, call, "operation", name, known);
        json_decref(known);
    }
    if (!node_is_null(with) && with->type != NODE_MAPPING)
        problem_at(problem, with, "with must be a mapping of the call's parameters");
    check_placeholders(with, has_object, problem);
    staged->with = node_is_null(with) ? json_object() : node_to_json(with);
}

/* Other ${...} text stays as it is: a ConfigMap may well hold a shell script. */
static json_t *fill_text(const char *text, json_t *variables)
{
    struct buffer filled = {0};
    for (const char *start; (start = strstr(text, "${")) != NULL;) {
        size_t length = strcspn(start + 2, "${}");
        json_t *value =
            start[2 + length] == '}' ? json_object_getn(variables, start + 2, length) : NULL;
        buffer_append(&filled, text, (size_t)(start - text));
        buffer_add(&filled, value != NULL ? json_string_value(value) : "${");
        text = start + (value != NULL ? length + 3 : 2);
    }
    buffer_add(&filled, text);
    json_t *string = value_from_bytes(buffer_text(&filled));
    buffer_free(&filled);
    return string;
}

static json_t *fill(json_t *value, json_t *variables)
{
    if (json_is_string(value))
        return fill_text(json_string_value(value), variables);
    json_t *filled = json_copy(value), *member;
    const char *key;
    size_t index;
    json_object_foreach (value, key, member)
        json_object_set_new(filled, key, fill(member, variables));
    json_array_foreach (value, index, member)
        json_array_set_new(filled, index, fill(member, variables));
    return filled;
}

static json_t *fill_with(const struct staged_call *staged, const struct services *services,
                         const char *object_name)
{
    json_t *variables = json_object(), *files = json_object();
    services_describe(services, variables, files);
    size_t namespace_length = strchr(object_name, '/') != NULL ? strcspn(object_name, "/") : 0;
    json_object_set_new(variables, "object.namespace", json_stringn(object_name, namespace_length));
    json_object_set_new(variables, "object.name",
                        json_string(object_name + namespace_length + (namespace_length > 0)));
    json_t *with = fill(staged->with, variables);
    json_decref(variables);
    json_decref(files);
    return with;
}

struct staged_failure staged_run(const struct staged_call *staged, const struct faults *faults,
                                 const struct call *beside, const char *object_name, json_t *extra)
{
    const struct service *service = staged->service;
    struct staged_failure failure = {0};
    struct http_request request = {0};
    json_t *with = fill_with(staged, faults->services, object_name);
    failure.detail =
        service->api->compose(service->state, staged->operation, with, beside, &request);
    json_decref(with);
    if (failure.detail != NULL) {
        failure.summary = xasprintf("%s cannot be made", staged->operation);
        http_request_free(&request);
        json_decref(extra);
        return failure;
    }

    struct call call = {.staged = true};
    call_decode(&call, service, &request);
    call_handle(&call);
    journal_add(faults->journal, &call, extra);
    if (call.response.status >= 400) {
        failure.summary = xasprintf("%s got %d%s%s", staged->operation, call.response.status,
                                    call.error ? " " : "", call.error ? call.error : "");
        failure.detail = xstrndup(buffer_text(&call.response.body), LONGEST_DETAIL);
    }
    call_free(&call);
    store_publish(&service->world->store);
    return failure;
}

void staged_free(struct staged_call *staged)
{
    free(staged->operation);
    json_decref(staged->with);
}

void staged_failure_free(struct staged_failure *failure)
{
    free(failure->summary);
    free(failure->detail);
}
