/* JSON to protobuf. */
#include "apis/k8s/protobuf/protobuf.h"
#include "apis/k8s/protobuf/wire.h"
#include "apis/k8s/schema/times.h"
#include "base/text.h"
#include "base/value.h"

static void add_field(struct buffer *out, unsigned number, const struct k8s_type *type,
                      json_t *value);

static void add_text(struct buffer *out, unsigned number, const json_t *text)
{
    wire_add_bytes(out, number, json_string_value(text), json_string_length(text));
}

static void add_time(struct buffer *out, const json_t *time, bool is_micro)
{
    struct instant instant;
    if (!json_is_string(time) || !instant_parse(json_string_value(time), is_micro, &instant, NULL))
        return;
    wire_add_integer(out, 1, instant.seconds);
    wire_add_integer(out, 2, (int64_t)instant.micros * 1000);
}

/* Objects that follow each other mostly share their managedFields, so the last text is kept. */
static void add_raw_json(struct buffer *out, json_t *value)
{
    static json_t *last;
    static struct buffer text;
    if (!value_is_same(value, last)) {
        json_decref(last);
        last = json_incref(value);
        buffer_free(&text);
        if (!json_is_null(value))
            buffer_add_json(&text, value);
    }
    wire_add_bytes(out, 1, text.data, text.length);
}

static void add_choice(struct buffer *out, const struct k8s_type *type, json_t *value)
{
    const struct k8s_field *field = type_choose(type, value);
    /* A schema for additional properties also allows them. */
    if (type->fields[0].type->form == TYPE_BOOL && json_is_object(value))
        wire_add_integer(out, type->fields[0].number, true);
    add_field(out, field->number, field->type, value);
}

/* What is inside a field of the type WIRE_BYTES. */
static void add_content(struct buffer *out, const struct k8s_type *type, json_t *value)
{
    switch (type->form) {
    case TYPE_BYTES:
        base64_decode(out, json_is_string(value) ? json_string_value(value) : "");
        break;
    case TYPE_TIME:
    case TYPE_MICRO_TIME:
        add_time(out, value, type->form == TYPE_MICRO_TIME);
        break;
    case TYPE_QUANTITY:
        add_text(out, 1, value);
        break;
    case TYPE_INT_OR_TEXT:
        wire_add_integer(out, 1, json_is_string(value));
        wire_add_integer(out, 2, json_integer_value(value));
        add_text(out, 3, value);
        break;
    case TYPE_ANY:
        add_raw_json(out, value);
        break;
    case TYPE_CHOICE:
        add_choice(out, type, value);
        break;
    case TYPE_LIST:
        add_field(out, 1, type, value);
        break;
    default:
        protobuf_add_fields(out, type, value);
    }
}

static void add_message(struct buffer *out, unsigned number, const struct k8s_type *type,
                        json_t *value)
{
    size_t start = wire_open(out, number);
    add_content(out, type, value);
    wire_close(out, start);
}

static void add_entries(struct buffer *out, unsigned number, const struct k8s_type *type,
                        json_t *map)
{
    const char *key;
    json_t *value;
    json_object_foreach (map, key, value) {
        size_t start = wire_open(out, number);
        wire_add_text(out, 1, key);
        (type->form == TYPE_LIST ? add_message : add_field)(out, 2, type, value);
        wire_close(out, start);
    }
}

static void add_field(struct buffer *out, unsigned number, const struct k8s_type *type,
                      json_t *value)
{
    switch (type->form) {
    case TYPE_TEXT:
        add_text(out, number, value);
        break;
    case TYPE_BOOL:
        wire_add_integer(out, number, json_is_true(value));
        break;
    case TYPE_INT32:
    case TYPE_INT64:
        wire_add_integer(out, number, json_integer_value(value));
        break;
    case TYPE_DOUBLE:
        wire_add_double(out, number, json_number_value(value));
        break;
    case TYPE_LIST:
        ITEM_EACH (item, value)
            add_field(out, number, type->item, item);
        break;
    case TYPE_MAP:
        add_entries(out, number, type->item, value);
        break;
    default:
        add_message(out, number, type, value);
    }
}

void protobuf_add_fields(struct buffer *out, const struct k8s_type *type, json_t *object)
{
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value) {
        const struct k8s_field *field = type_field(type, name);
        if (field != NULL && field->number != 0 && !json_is_null(value))
            add_field(out, field->number, field->type, value);
    }
    if (type->embedded != NULL)
        add_message(out, type->embedded->number, type->embedded->type, object);
}

size_t protobuf_open_body(struct buffer *out, const char *api_version, const char *kind)
{
    buffer_append(out, PROTOBUF_PREFIX, sizeof PROTOBUF_PREFIX);
    size_t start = wire_open(out, 1);
    wire_add_text(out, 1, api_version);
    wire_add_text(out, 2, kind);
    wire_close(out, start);
    return wire_open(out, 2);
}
