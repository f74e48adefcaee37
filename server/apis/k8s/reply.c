#include "apis/k8s/reply.h"

#include <arpa/inet.h>

#include "apis/k8s/admission/conversion.h"
#include "apis/k8s/definition.h"
#include "apis/k8s/protobuf/protobuf.h"
#include "apis/k8s/protobuf/wire.h"
#include "apis/k8s/versions.h"
#include "base/text.h"
#include "base/value.h"

enum {
    /* Clients refuse answers with huge headers. */
    MAX_WARNING_BYTES = 8 << 10,
    RENDERED_AS_PROTOBUF = 1,
};

static bool wants_protobuf(const struct call *call)
{
    return request_of(call)->presentation.protobuf;
}

static struct buffer *begin(struct call *call, int status, bool protobuf)
{
    call->response.status = status;
    buffer_add(&call->response.headers, protobuf ? "Content-Type: " PROTOBUF_MEDIA_TYPE "\r\n"
                                                 : "Content-Type: application/json\r\n");
    return &call->response.body;
}

struct buffer *reply_begin(struct call *call, int status)
{
    return begin(call, status, false);
}

static const struct k8s_type *type_of_value(const json_t *value)
{
    return type_of_kind(value_text(value, "apiVersion"), value_text(value, "kind"));
}

static void add_value(struct buffer *out, const json_t *value, bool protobuf)
{
    if (!protobuf) {
        buffer_add_json(out, value);
        return;
    }
    size_t start =
        protobuf_open_body(out, value_text(value, "apiVersion"), value_text(value, "kind"));
    protobuf_add_fields(out, type_of_value(value), (json_t *)value);
    wire_close(out, start);
}

void reply_value(struct call *call, int status, const json_t *value)
{
    bool protobuf = wants_protobuf(call) && type_of_value(value) != NULL;
    add_value(begin(call, status, protobuf), value, protobuf);
    buffer_add(&call->response.body, protobuf ? "" : "\n");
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

/* The record's JSON, or the fields of its message, made once and kept with it. NULL if the object
 * must first be converted or presented. */
static const struct buffer *rendering_of(const struct call *call, const struct record *record)
{
    const struct request *request = request_of(call);
    const struct resource *resource = request->resource;
    if (record == NULL || request->presentation.form != PRESENT_OBJECT ||
        resource->kind->stored_as != NULL ||
        (resource->definition != NULL && !custom_is_current(resource, record->value)))
        return NULL;
    if (!wants_protobuf(call)) {
        const struct buffer *text = record_text(record);
        return text_after(text->data, resource->text_start) != NULL ? text : NULL;
    }
    struct buffer *fields = record_rendering(record, RENDERED_AS_PROTOBUF);
    if (fields->length == 0)
        protobuf_add_fields(fields, type_of_value(record->value), record->value);
    buffer_shrink(fields);
    return fields;
}

static void add_object(struct call *call, json_t *object, const struct record *record)
{
    const struct request *request = request_of(call);
    const struct resource *resource = request->resource;
    const struct buffer *rendering = rendering_of(call, record);
    struct buffer *out = &call->response.body;
    if (rendering != NULL && wants_protobuf(call)) {
        size_t start = protobuf_open_body(out, resource->api_version, resource->kind->name);
        buffer_append(out, rendering->data, rendering->length);
        wire_close(out, start);
    } else if (rendering != NULL) {
        buffer_append(out, rendering->data, rendering->length);
    } else {
        bool as_it_is = request->presentation.form == PRESENT_OBJECT;
        json_t *converted = conversion_result(call, resource, object);
        json_t *presented = as_it_is ? NULL : present_object(presentation_of(call), converted);
        add_value(out, as_it_is ? converted : presented, wants_protobuf(call));
        json_decref(presented);
        json_decref(converted);
    }
}

void reply_begin_events(struct call *call)
{
    call->response.status = 200;
    http_add_header(&call->response, "Content-Type",
                    wants_protobuf(call) ? PROTOBUF_MEDIA_TYPE ";stream=watch"
                                         : "application/json");
}

/* A frame is its length in four bytes, and then a WatchEvent, whose object is a whole body. */
static void add_event_frame(struct call *call, const char *type, json_t *object,
                            const struct record *record)
{
    struct buffer *out = &call->response.body;
    uint32_t length = 0;
    buffer_append(out, &length, sizeof length);
    size_t frame = out->length;
    wire_add_text(out, 1, type);
    size_t extension = wire_open(out, 2), raw = wire_open(out, 1);
    add_object(call, object, record);
    wire_close(out, raw);
    wire_close(out, extension);
    length = htonl((uint32_t)(out->length - frame));
    memcpy(out->data + frame - sizeof length, &length, sizeof length);
}

void reply_add_event(struct call *call, const char *type, json_t *object,
                     const struct record *record)
{
    struct buffer *out = &call->response.body;
    if (wants_protobuf(call)) {
        add_event_frame(call, type, object, record);
        return;
    }
    buffer_add(out, "{\"type\":\"");
    buffer_add(out, type);
    buffer_add(out, "\",\"object\":");
    add_object(call, object, record);
    buffer_add(out, "}\n");
    request_of(call)->presentation.no_headers = true;
}

static void reply_with(struct call *call, int status, json_t *object, const struct record *record)
{
    struct buffer *out = begin(call, status, wants_protobuf(call));
    add_object(call, object, record);
    buffer_add(out, wants_protobuf(call) ? "" : "\n");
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
        json_array_append_new(
            items, conversion_result(call, request_of(call)->resource, records[i]->value));
    json_t *presented = present_list(presentation_of(call), metadata, items);
    reply_value(call, 200, presented);
    json_decref(presented);
    json_decref(items);
}

/* The items of a built-in kind have no kind and apiVersion of their own. */
static void add_built_in_item(struct call *call, const struct record *record)
{
    const struct resource *resource = request_of(call)->resource;
    const struct buffer *rendering = rendering_of(call, record);
    struct buffer *out = &call->response.body, converted = {0};
    if (rendering == NULL) {
        json_t *object = resource_convert(resource, record->value);
        if (wants_protobuf(call))
            protobuf_add_fields(&converted, type_of_value(object), object);
        else
            buffer_add_json(&converted, object);
        json_decref(object);
        rendering = &converted;
    }
    if (wants_protobuf(call)) {
        wire_add_bytes(out, 2, rendering->data, rendering->length);
    } else {
        size_t skipped = strlen(resource->text_start);
        buffer_add(out, "{");
        buffer_append(out, rendering->data + skipped, rendering->length - skipped);
    }
    buffer_free(&converted);
}

static void reply_protobuf_list(struct call *call, json_t *metadata,
                                const struct record *const *records, size_t count)
{
    const struct resource *resource = request_of(call)->resource;
    struct buffer *out = begin(call, 200, true);
    char *name = xasprintf("%sList", resource->kind->name);
    json_t *head = json_pack("{sO}", "metadata", metadata);
    size_t start = protobuf_open_body(out, resource->api_version, name);
    /* Every kind of list has the same two fields. */
    protobuf_add_fields(out, type_of_kind("meta.k8s.io/v1", "PartialObjectMetadataList"), head);
    for (size_t i = 0; i < count; i++)
        add_built_in_item(call, records[i]);
    wire_close(out, start);
    json_decref(head);
    free(name);
}

static void reply_json_list(struct call *call, json_t *metadata,
                            const struct record *const *records, size_t count)
{
    const struct resource *resource = request_of(call)->resource;
    struct buffer *out = reply_begin(call, 200);
    buffer_add(out, "{\"kind\":\"");
    buffer_add(out, resource->definition ? resource->definition->list_name : resource->kind->name);
    buffer_add(out, resource->definition ? "\",\"apiVersion\":\"" : "List\",\"apiVersion\":\"");
    buffer_add(out, resource->api_version);
    buffer_add(out, "\",\"metadata\":");
    buffer_add_json(out, metadata);
    buffer_add(out, ",\"items\":[");
    for (size_t i = 0; i < count; i++) {
        buffer_add(out, i > 0 ? "," : "");
        if (resource->definition != NULL)
            add_object(call, records[i]->value, records[i]);
        else
            add_built_in_item(call, records[i]);
    }
    buffer_add(out, "]}\n");
}

void reply_list(struct call *call, json_t *metadata, const struct record *const *records,
                size_t count)
{
    if (request_of(call)->presentation.form != PRESENT_OBJECT)
        reply_presented_list(call, metadata, records, count);
    else if (wants_protobuf(call))
        reply_protobuf_list(call, metadata, records, count);
    else
        reply_json_list(call, metadata, records, count);
}
