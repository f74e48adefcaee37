/* Protobuf to JSON. */
#include "apis/k8s/object.h"
#include "apis/k8s/protobuf/protobuf.h"
#include "apis/k8s/protobuf/wire.h"
#include "apis/k8s/schema/failure.h"
#include "apis/k8s/schema/times.h"
#include "base/text.h"
#include "base/value.h"

#define MALFORMED "unexpected EOF"
#define NOT_JSON "a field holds invalid UTF-8, invalid JSON or a value that is out of range"

enum { SMALL_MESSAGE_FIELDS = 4 };

struct protobuf_reader {
    const char *error; /* the first one */
    int depth;
    size_t structs;
};

static bool fail(struct protobuf_reader *reader, const char *error)
{
    if (reader->error == NULL)
        reader->error = error;
    return false;
}

/* Reads a message whose numbers are below SMALL_MESSAGE_FIELDS into an array by number. Those that
 * are absent have the number 0, and no bytes. */
static bool split(struct wire_bytes message, struct wire_field *parts)
{
    for (size_t i = 0; i < SMALL_MESSAGE_FIELDS; i++)
        parts[i] = (struct wire_field){.type = WIRE_BYTES};
    for (struct wire_field part; message.length > 0;) {
        if (!wire_take_field(&message, &part))
            return false;
        if (part.number < SMALL_MESSAGE_FIELDS)
            parts[part.number] = part;
    }
    return true;
}

/* NULL unless the bytes are UTF-8. */
static json_t *text_of(struct wire_bytes bytes)
{
    return json_stringn(bytes.length > 0 ? bytes.data : "", bytes.length);
}

/* The values that are small messages in protobuf. */
static json_t *read_wrapped(enum type_form form, const struct wire_field *parts)
{
    struct wire_bytes first = parts[1].bytes;
    if (form == TYPE_QUANTITY)
        return parts[1].number != 0 ? text_of(first) : json_string("0");
    if (form == TYPE_INT_OR_TEXT)
        return parts[1].bits != 0 ? text_of(parts[3].bytes) : json_integer((int32_t)parts[2].bits);
    if (form == TYPE_ANY)
        return first.length > 0 ? json_loadb(first.data, first.length, JSON_DECODE_ANY, NULL)
                                : json_null();
    if (parts[1].number == 0 && parts[2].number == 0)
        return json_null();
    bool is_micro = form == TYPE_MICRO_TIME;
    struct instant instant = {(int64_t)parts[1].bits, is_micro ? (int32_t)parts[2].bits / 1000 : 0};
    return instant_to_json(instant, is_micro);
}

static enum wire_type wire_type_of(const struct k8s_type *type)
{
    if (type->form == TYPE_BOOL || type->form == TYPE_INT32 || type->form == TYPE_INT64)
        return WIRE_VARINT;
    return type->form == TYPE_DOUBLE ? WIRE_FIXED64 : WIRE_BYTES;
}

static json_t *read_scalar(enum type_form form, const struct wire_field *field)
{
    struct wire_field parts[SMALL_MESSAGE_FIELDS];
    double real;
    switch (form) {
    case TYPE_TEXT:
        return text_of(field->bytes);
    case TYPE_BYTES:
        return base64_new(field->bytes.data, field->bytes.length);
    case TYPE_BOOL:
        return json_boolean(field->bits);
    case TYPE_INT32:
        return json_integer((int32_t)field->bits);
    case TYPE_INT64:
        return json_integer((int64_t)field->bits);
    case TYPE_DOUBLE:
        memcpy(&real, &field->bits, sizeof real);
        return json_real(real);
    default:
        return split(field->bytes, parts) ? read_wrapped(form, parts) : NULL;
    }
}

/* Reads one occurrence of a field into `*value`, which holds what earlier ones gave, or NULL. */
static bool read_field(struct protobuf_reader *reader, const struct k8s_type *type,
                       const struct wire_field *field, json_t **value);

/* Go sends every field that is not a pointer, and most are empty. */
static bool is_left_out(const struct k8s_field *known, const struct wire_field *field)
{
    return (known->flags & (FIELD_ALWAYS | FIELD_POINTER)) == 0 && known->type->item == NULL &&
           field->type == wire_type_of(known->type) && field->bits == 0 && field->bytes.length == 0;
}

/* `values` has a place for each field of the type. */
static bool read_fields(struct protobuf_reader *reader, const struct k8s_type *type,
                        struct wire_bytes message, json_t **values)
{
    const struct k8s_embedding *embedded = type->embedded;
    for (struct wire_field field; message.length > 0;) {
        if (!wire_take_field(&message, &field))
            return fail(reader, MALFORMED);
        size_t index = 0;
        while (index < type->count && type->fields[index].number != field.number)
            index++;
        if (index == type->count) {
            if (embedded != NULL && field.number == embedded->number &&
                !read_fields(reader, embedded->type, field.bytes, values + embedded->first))
                return false;
        } else if (is_left_out(&type->fields[index], &field)) {
            json_decref(values[index]);
            values[index] = NULL;
        } else if (!read_field(reader, type->fields[index].type, &field, &values[index])) {
            return false;
        }
    }
    return true;
}

/* Takes over both values, and returns the one that JSON shows. */
static json_t *chosen(const struct k8s_type *choice, json_t **values)
{
    size_t object = choice->fields[1].type->form == TYPE_STRUCT;
    size_t shown = values[object] != NULL ? object : !object;
    json_decref(values[!shown]);
    if (values[shown] != NULL)
        return values[shown];
    return choice->fields[shown].type->form == TYPE_BOOL ? json_false() : json_null();
}

/* A message that comes twice is merged. */
static bool read_struct(struct protobuf_reader *reader, const struct k8s_type *type,
                        struct wire_bytes message, json_t **object)
{
    json_t *values[TYPE_MAX_FIELDS] = {0};
    for (size_t i = 0; *object != NULL && type->form == TYPE_STRUCT && i < type->count; i++)
        values[i] = json_incref(json_object_get(*object, type->fields[i].name));
    json_decref(*object);
    bool sound = ++reader->depth > VALUE_MAX_DEPTH ? fail(reader, "exceeded max depth")
                 : ++reader->structs > SCHEMA_MAX_STRUCTS
                     ? fail(reader, SCHEMA_TOO_MANY_STRUCTS)
                     : read_fields(reader, type, message, values);
    reader->depth--;
    *object = type->form == TYPE_CHOICE ? chosen(type, values) : json_object();
    for (size_t i = 0; type->form == TYPE_STRUCT && i < type->count; i++)
        if (values[i] != NULL)
            json_object_set_new_nocheck(*object, type->fields[i].name, values[i]);
    return sound;
}

static bool read_item(struct protobuf_reader *reader, const struct k8s_type *type,
                      const struct wire_field *field, json_t *list)
{
    json_t *item = NULL;
    bool sound = read_field(reader, type, field, &item);
    json_array_append_new(list, item);
    return sound;
}

/* Numbers may come packed, several in one field. */
static bool read_items(struct protobuf_reader *reader, const struct k8s_type *type,
                       const struct wire_field *field, json_t *list)
{
    if (wire_type_of(type) != WIRE_VARINT || field->type != WIRE_BYTES)
        return read_item(reader, type, field, list);
    struct wire_field item = {.type = WIRE_VARINT};
    for (struct wire_bytes packed = field->bytes; packed.length > 0;)
        if (!wire_take_varint(&packed, &item.bits) || !read_item(reader, type, &item, list))
            return fail(reader, MALFORMED);
    return true;
}

/* A list in a map is a message of its own, with the items as its first field. */
static bool read_wrapped_list(struct protobuf_reader *reader, const struct k8s_type *type,
                              struct wire_bytes message, json_t **list)
{
    const struct k8s_type wrapper = {.fields = &(struct k8s_field){"", type, 1}, .count = 1};
    *list = json_array();
    return read_fields(reader, &wrapper, message, list);
}

static bool read_entry(struct protobuf_reader *reader, const struct k8s_type *type,
                       const struct wire_field *field, json_t *map)
{
    struct wire_field parts[SMALL_MESSAGE_FIELDS];
    if (field->type != WIRE_BYTES || !split(field->bytes, parts))
        return fail(reader, MALFORMED);
    struct wire_bytes key = parts[1].bytes.length > 0 ? parts[1].bytes : (struct wire_bytes){""};
    json_t *value = NULL;
    bool sound = type->form == TYPE_LIST ? read_wrapped_list(reader, type, parts[2].bytes, &value)
                                         : read_field(reader, type, &parts[2], &value);
    if (json_object_setn_new(map, key.data, key.length, value) != 0 ||
        memchr(key.data, '\0', key.length) != NULL)
        return fail(reader, NOT_JSON);
    return sound;
}

static bool read_field(struct protobuf_reader *reader, const struct k8s_type *type,
                       const struct wire_field *field, json_t **value)
{
    if (type->item != NULL && *value == NULL)
        *value = type->form == TYPE_LIST ? json_array() : json_object();
    if (type->item != NULL)
        return (type->form == TYPE_LIST ? read_items : read_entry)(reader, type->item, field,
                                                                   *value);
    if (field->type != wire_type_of(type))
        return fail(reader, "proto: wrong wireType");
    if (type->form == TYPE_STRUCT || type->form == TYPE_CHOICE)
        return read_struct(reader, type, field->bytes, value);
    json_decref(*value);
    *value = read_scalar(type->form, field);
    return *value != NULL || fail(reader, NOT_JSON);
}

/* The text that the envelope gives, or else the one that is expected. */
static json_t *given_or(struct wire_bytes given, const char *expected)
{
    json_t *text = given.length > 0 ? text_of(given) : NULL;
    return text != NULL ? text : json_string(expected);
}

json_t *protobuf_decode(struct decoding *decoding, const struct buffer *body)
{
    const size_t skipped = sizeof PROTOBUF_PREFIX;
    struct wire_field envelope[SMALL_MESSAGE_FIELDS], type[SMALL_MESSAGE_FIELDS];
    if (decoding->custom)
        return decoding_fail(decoding, 415, "UnsupportedMediaType",
                             "a custom resource has no protobuf form: send it as application/json "
                             "or application/yaml");
    if (body->length == 0)
        return decoding_fail_unrecognized(decoding, body, "empty data");
    if (body->length < skipped || memcmp(body->data, PROTOBUF_PREFIX, skipped) != 0)
        return decoding_fail_unrecognized(decoding, body,
                                          "provided data does not appear to be a protobuf message, "
                                          "expected prefix [107 56 115 0]");
    if (body->length == skipped)
        return decoding_fail_unrecognized(decoding, body, "empty body");
    if (!split((struct wire_bytes){body->data + skipped, body->length - skipped}, envelope) ||
        !split(envelope[1].bytes, type))
        return decoding_fail_unrecognized(decoding, body, MALFORMED);

    struct protobuf_reader reader = {0};
    json_t *kind = given_or(type[2].bytes, decoding->kind), *object = NULL;
    /* Another kind is left unread, for schema_decode to refuse by its name. */
    if (!text_is(json_string_value(kind), decoding->kind))
        envelope[2].bytes.length = 0;
    read_struct(&reader, type_of_decoding(decoding), envelope[2].bytes, &object);
    json_object_set_new_nocheck(object, "kind", kind);
    json_object_set_new_nocheck(object, "apiVersion",
                                given_or(type[1].bytes, decoding->api_version));
    if (reader.error == NULL)
        return object;
    json_decref(object);
    return decoding_fail_unusable(decoding, decoding->api_version, decoding->kind, reader.error);
}
