#include "apis/k8s/reply.h"

#include "apis/k8s/kinds/definition.h"
#include "apis/k8s/verbs/verbs.h"
#include "base/text.h"

enum {
    /* Clients refuse answers with huge headers. */
    MAX_WARNING_BYTES = 8 << 10
};

struct buffer *reply_begin(struct call *call, int status)
{
    call->response.status = status;
    buffer_add(&call->response.headers, "Content-Type: application/json\r\n");
    return &call->response.body;
}

void reply_value(struct call *call, int status, const json_t *value)
{
    buffer_add_json(reply_begin(call, status), value);
    buffer_add(&call->response.body, "\n");
}

void reply_warn(struct call *call, const char *text)
{
    struct buffer value = {0};
    buffer_add(&value, "299 - ");
    quote_text(&value, text);
    if (call->response.headers.length + value.length <= MAX_WARNING_BYTES)
        http_add_header(&call->response, "Warning", value.data);
    buffer_free(&value);
}

static const struct presentation *presentation_of(struct call *call)
{
    struct request *request = request_of(call);
    const struct resource *resource = request->resource;
    struct presentation *presentation = &request->presentation;
    presentation->api_version = resource->api_version;
    presentation->kind = resource->kind->name;
    presentation->custom = resource->definition != NULL;
    presentation->printer_columns = resource->definition ? resource->definition->columns : NULL;
    presentation->include_object = request_option(request, "includeObject");
    presentation->now_ms = clock_now_ms(&call->world->clock);
    return presentation;
}

json_t *reply_check_presentation(struct call *call)
{
    const struct request *request = request_of(call);
    if (request->presentation.form == PRESENT_OBJECT || request->handler->effect != EFFECT_READ)
        return NULL;
    return presentation_refusal(presentation_of(call), text_is(request->verb, "list"));
}

void reply_add_object(struct call *call, json_t *object, const struct record *record)
{
    const struct request *request = request_of(call);
    struct buffer *out = &call->response.body;
    bool as_it_is = request->presentation.form == PRESENT_OBJECT;
    const struct buffer *text = as_it_is && record != NULL ? record_text(record) : NULL;
    if (text != NULL && text_after(text->data, request->resource->text_start) != NULL) {
        buffer_append(out, text->data, text->length);
        return;
    }
    json_t *converted = resource_convert(request->resource, object);
    json_t *presented = as_it_is ? NULL : present_object(presentation_of(call), converted);
    buffer_add_json(out, as_it_is ? converted : presented);
    json_decref(presented);
    json_decref(converted);
}

static void reply_with(struct call *call, int status, json_t *object, const struct record *record)
{
    struct buffer *out = reply_begin(call, status);
    reply_add_object(call, object, record);
    buffer_add(out, "\n");
}

void reply_object(struct call *call, int status, json_t *object)
{
    reply_with(call, status, object, NULL);
}

void reply_record(struct call *call, int status, const struct record *record)
{
    reply_with(call, status, record->value, record);
}

static void reply_presented_list(struct call *call, json_t *metadata,
                                 const struct record *const *records, size_t count)
{
    json_t *items = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(items,
                              resource_convert(request_of(call)->resource, records[i]->value));
    json_t *presented = present_list(presentation_of(call), metadata, items);
    reply_value(call, 200, presented);
    json_decref(presented);
    json_decref(items);
}

void reply_list(struct call *call, json_t *metadata, const struct record *const *records,
                size_t count)
{
    const struct request *request = request_of(call);
    const struct resource *resource = request->resource;
    if (request->presentation.form != PRESENT_OBJECT) {
        reply_presented_list(call, metadata, records, count);
        return;
    }
    struct buffer *out = reply_begin(call, 200);
    buffer_add(out, "{\"kind\":\"");
    buffer_add(out, resource->definition ? resource->definition->list_name : resource->kind->name);
    buffer_add(out, resource->definition ? "\",\"apiVersion\":\"" : "List\",\"apiVersion\":\"");
    buffer_add(out, resource->api_version);
    buffer_add(out, "\",\"metadata\":");
    buffer_add_json(out, metadata);
    buffer_add(out, ",\"items\":[");
    size_t skipped = strlen(resource->text_start);
    for (size_t i = 0; i < count; i++) {
        buffer_add(out, i > 0 ? "," : "");
        if (resource->definition != NULL) {
            reply_add_object(call, records[i]->value, records[i]);
            continue;
        }
        /* The items of a built-in kind have no kind and apiVersion of their own. */
        const struct buffer *text = record_text(records[i]);
        buffer_add(out, "{");
        buffer_append(out, text->data + skipped, text->length - skipped);
    }
    buffer_add(out, "]}\n");
}
