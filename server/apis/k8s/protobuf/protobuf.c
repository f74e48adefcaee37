#include "apis/k8s/protobuf/protobuf.h"

#include "apis/k8s/schema/failure.h"
#include "apis/k8s/schema/shape.h"
#include "apis/k8s/schema/times.h"
#include "base/text.h"
#include "base/value.h"
#include "messages/meta.pb-c.h"

#define PROTOBUF_PREFIX "k8s" /* with its NUL */
#define STORED(type, message, offset) ((type const *)((const char *)(message) + (offset)))

/* protobuf-c copies a message's lists each time that the message is repeated on the wire, which can
 * take quadratic time. A ration of memory in proportion to the input cuts that short. */
static void *allocate_rationed(void *context, size_t size)
{
    size_t *ration = context;
    if (size > *ration)
        return NULL;
    *ration -= size;
    return xmalloc(size);
}

static void release(UNUSED void *context, void *memory)
{
    free(memory);
}

/* Freed with protobuf_c_message_free_unpacked; NULL if malformed. */
static void *unpack(const ProtobufCMessageDescriptor *descriptor, const void *data, size_t length)
{
    size_t ration = 4096 + 256 * length;
    ProtobufCAllocator allocator = {allocate_rationed, release, &ration};
    return protobuf_c_message_unpack(descriptor, &allocator, length, data);
}

/* NULL unless the bytes are UTF-8. */
static json_t *text_of(const ProtobufCBinaryData *bytes)
{
    return json_stringn(bytes->len > 0 ? (const char *)bytes->data : "", bytes->len);
}

static json_t *base64_of(const ProtobufCBinaryData *bytes)
{
    struct buffer text = {0};
    base64_encode(&text, bytes->data, bytes->len);
    json_t *value = json_stringn_nocheck(buffer_text(&text), text.length);
    buffer_free(&text);
    return value;
}

static json_t *read_field(const struct shape *shape, const ProtobufCMessage *message,
                          const ProtobufCFieldDescriptor *field);

static bool is_present(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return *STORED(size_t, message, field->quantifier_offset) > 0;
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        return *STORED(void *, message, field->offset) != NULL;
    return *STORED(protobuf_c_boolean, message, field->quantifier_offset);
}

static json_t *read_struct(const struct shape *shape, const ProtobufCMessage *message)
{
    json_t *object = json_object();
    for (size_t i = 0; i < shape->count; i++) {
        const struct member *member = &shape->members[i];
        if (!is_present(message, member->field))
            continue;
        json_t *value = read_field(member->shape, message, member->field);
        if (json_object_set_new_nocheck(object, member->name, value) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

static json_t *read_message(const struct shape *shape, const void *message)
{
    const K8s__Time *time = message;
    const K8s__MicroTime *micro_time = message;
    const K8s__FieldsV1 *fields = message;
    if (message == NULL)
        return json_null();
    switch (shape->type) {
    case SHAPE_TIME:
        return time->has_seconds ? instant_to_json((struct instant){time->seconds}, false)
                                 : json_null();
    case SHAPE_MICRO_TIME:
        if (!micro_time->has_seconds)
            return json_null();
        return instant_to_json((struct instant){micro_time->seconds, micro_time->nanos / 1000},
                               true);
    case SHAPE_ANY:
        if (fields->json.len == 0)
            return json_null();
        return json_loadb((const char *)fields->json.data, fields->json.len, JSON_DECODE_ANY, NULL);
    case SHAPE_LIST:
        return read_field(shape, message, k8s__extra_value__descriptor.fields);
    default:
        return read_struct(shape, message);
    }
}

/* The value at `index` of a C array of the field's type. */
static json_t *read_one(const struct shape *shape, const void *values, size_t index)
{
    switch (shape->type) {
    case SHAPE_TEXT:
        return text_of((const ProtobufCBinaryData *)values + index);
    case SHAPE_BASE64:
        return base64_of((const ProtobufCBinaryData *)values + index);
    case SHAPE_BOOL:
        return json_boolean(((const protobuf_c_boolean *)values)[index]);
    case SHAPE_INT32:
        return json_integer(((const int32_t *)values)[index]);
    case SHAPE_INT64:
        return json_integer(((const int64_t *)values)[index]);
    default:
        return read_message(shape, ((const void *const *)values)[index]);
    }
}

static bool add_entry(json_t *map, const struct shape *shape, const ProtobufCMessage *entry)
{
    const ProtobufCFieldDescriptor *fields = entry->descriptor->fields;
    const ProtobufCBinaryData *key = STORED(ProtobufCBinaryData, entry, fields[0].offset);
    const char *name = key->len > 0 ? (const char *)key->data : "";
    return memchr(name, '\0', key->len) == NULL &&
           json_object_setn_new(map, name, key->len, read_field(shape, entry, &fields[1])) == 0;
}

/* NULL if the field holds something that JSON cannot. */
static json_t *read_field(const struct shape *shape, const ProtobufCMessage *message,
                          const ProtobufCFieldDescriptor *field)
{
    if (field->label != PROTOBUF_C_LABEL_REPEATED)
        return read_one(shape, STORED(void, message, field->offset), 0);
    size_t count = *STORED(size_t, message, field->quantifier_offset);
    const void *values = *STORED(void *, message, field->offset);
    json_t *all = shape->type == SHAPE_MAP ? json_object() : json_array();
    for (size_t i = 0; i < count; i++) {
        bool added = shape->type == SHAPE_MAP
                         ? add_entry(all, shape->item, ((const void *const *)values)[i])
                         : json_array_append_new(all, read_one(shape->item, values, i)) == 0;
        if (!added) {
            json_decref(all);
            return NULL;
        }
    }
    return all;
}

/* A new object with the kind and apiVersion that the envelope names, or else those expected. */
static json_t *read_type(const struct decoding *decoding, const K8s__TypeMeta *type)
{
    json_t *object =
        json_pack("{ssss}", "kind", decoding->kind, "apiVersion", decoding->api_version);
    if (type != NULL && type->kind.len > 0)
        json_object_set_new(object, "kind", text_of(&type->kind));
    if (type != NULL && type->apiversion.len > 0)
        json_object_set_new(object, "apiVersion", text_of(&type->apiversion));
    return object;
}

static bool read_object(struct decoding *decoding, const struct shape *shape,
                        const ProtobufCBinaryData *bytes, json_t *object)
{
    ProtobufCMessage *message = unpack(shape->message, bytes->data, bytes->len);
    json_t *fields = message != NULL ? read_struct(shape, message) : NULL;
    protobuf_c_message_free_unpacked(message, NULL);
    if (json_object_update_new(object, fields) == 0)
        return true;
    decoding_fail_unusable(decoding, decoding->api_version, decoding->kind,
                           message == NULL ? "unexpected EOF"
                                           : "a field holds invalid UTF-8, invalid JSON or a time "
                                             "that is out of range");
    return false;
}

json_t *protobuf_decode(struct decoding *decoding, const struct buffer *body)
{
    const size_t skipped = sizeof PROTOBUF_PREFIX;
    const struct shape *shape = shape_of(decoding);
    if (shape->open)
        return decoding_fail(decoding, 415, "UnsupportedMediaType",
                             "Raceway does not read the kind %s (%s) in protobuf: send it as "
                             "application/json or application/yaml",
                             decoding->kind, decoding->api_version);
    if (body->length == 0)
        return decoding_fail_unrecognized(decoding, body, "empty data");
    if (body->length < skipped || memcmp(body->data, PROTOBUF_PREFIX, skipped) != 0)
        return decoding_fail_unrecognized(decoding, body,
                                          "provided data does not appear to be a protobuf message, "
                                          "expected prefix [107 56 115 0]");
    if (body->length == skipped)
        return decoding_fail_unrecognized(decoding, body, "empty body");
    K8s__Envelope *envelope =
        unpack(&k8s__envelope__descriptor, body->data + skipped, body->length - skipped);
    if (envelope == NULL)
        return decoding_fail_unrecognized(decoding, body, "unexpected EOF");

    json_t *object = read_type(decoding, envelope->type);
    /* Another kind is left unread, for schema_decode to refuse by its name. */
    if (text_is(value_text(object, "kind"), decoding->kind) &&
        !read_object(decoding, shape, &envelope->object, object)) {
        json_decref(object);
        object = NULL;
    }
    protobuf_c_message_free_unpacked(&envelope->base, NULL);
    return object;
}
