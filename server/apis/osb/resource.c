#include "apis/osb/resource.h"
#include "jsonschema/check.h"

const char *const osb_operation_types[] = {
    [ACTION_CREATE] = "create", [ACTION_UPDATE] = "update", [ACTION_DELETE] = "delete"};

json_t *osb_stored(const struct call *call)
{
    return record_value(store_get(call->objects[0].collection, call->objects[0].name));
}

json_t *osb_find(struct call *call, enum osb_target target, const char *name)
{
    const struct collection *live = ((struct osb_broker *)call->state)->collections[target].live;
    return view_get(&call->view, live, name) != NULL ? record_value(store_get(live, name)) : NULL;
}

const struct osb_plan *osb_plan_of(const struct call *call, const json_t *resource)
{
    const struct osb_broker *broker = call->state;
    return osb_catalog_plan(&broker->catalog, value_text(resource, "plan_id"));
}

bool osb_is_running(const json_t *resource, const char *type)
{
    const json_t *last = json_object_get(resource, "last_operation");
    return text_is(value_text(last, "state"), OSB_IN_PROGRESS) &&
           (type == NULL || text_is(value_text(last, "type"), type));
}

static json_t *unless_empty(json_t *value)
{
    return json_is_object(value) && json_object_size(value) == 0 ? NULL : value;
}

bool osb_same_fields(const json_t *value, const json_t *other, const char *const *keys)
{
    for (; *keys != NULL; keys++) {
        json_t *one = unless_empty(json_object_get(value, *keys));
        json_t *two = unless_empty(json_object_get(other, *keys));
        if (one != two && !json_equal(one, two))
            return false;
    }
    return true;
}

bool osb_check_ids(struct call *call)
{
    const struct osb_broker *broker = call->state;
    const char *wrong =
        osb_catalog_check_ids(&broker->catalog, value_text(call->params, "service_id"),
                              value_text(call->params, "plan_id"));
    return wrong == NULL || osb_refusef(call, OSB_BAD_REQUEST, "Invalid request: %s.", wrong);
}

bool osb_check_parameters(struct call *call, const struct osb_plan *plan, const char *schema)
{
    json_t *rules =
        json_object_get(value_at(json_object_get(plan->value, "schemas"), schema), "parameters");
    if (rules == NULL || !plan->checks_parameters)
        return true;
    json_t *given = json_object_get(call->params, "parameters"), *none = json_object();
    char *wrong = jsonschema_first_problem(rules, given != NULL ? given : none, "parameters");
    bool fits = wrong == NULL || osb_refusef(call, OSB_BAD_REQUEST, "Invalid request: %s.", wrong);
    json_decref(none);
    free(wrong);
    return fits;
}

void osb_reply(struct call *call, int status, json_t *body)
{
    http_reply_json(&call->response, status, body);
    json_decref(body);
}

void osb_reply_fetched(struct call *call, const struct record *record,
                       json_t *(*render)(const struct call *call, const json_t *resource))
{
    struct buffer *text = record_rendering(record, osb_request_of(call)->version);
    if (text->length == 0) {
        json_t *body = render(call, record->value);
        buffer_add_json(text, body);
        json_decref(body);
    }
    osb_reply_text(call, text);
}

void osb_reply_text(struct call *call, const struct buffer *text)
{
    call->response.status = 200;
    http_add_header(&call->response, "Content-Type", "application/json");
    buffer_append(&call->response.body, text->data, text->length);
}

json_t *osb_parse_body(const struct buffer *text)
{
    json_t *body = json_loadb(buffer_text(text), text->length, 0, NULL);
    if (json_is_object(body) && !value_is_too_deep(body))
        return body;
    json_decref(body);
    return NULL;
}
