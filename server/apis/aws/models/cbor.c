#include "apis/aws/models/cbor.h"

#include "base/text.h"
#include "base/value.h"

enum cbor_type { CBOR_UINT, CBOR_NEGINT, CBOR_BYTES, CBOR_TEXT, CBOR_ARRAY, CBOR_MAP, CBOR_TAG };

/* The low five bits of an item's first byte. */
enum { CBOR_FALSE = 20, CBOR_TRUE, CBOR_ONE_BYTE = 24, CBOR_EIGHT_BYTES = 27, CBOR_OPEN = 31 };

enum { CBOR_BREAK = 0xff };

struct cbor_reader {
    const unsigned char *at, *end;
};

static json_t *read_item(struct cbor_reader *reader, int depth);

static json_t *as_base64(const void *data, size_t length)
{
    struct buffer text = {0};
    base64_encode(&text, data, length);
    json_t *string = json_string(buffer_text(&text));
    buffer_free(&text);
    return string;
}

static bool read_member(struct cbor_reader *reader, json_t *container, int depth)
{
    json_t *first = read_item(reader, depth);
    if (json_is_array(container))
        return json_array_append_new(container, first) == 0;
    bool read = json_is_string(first) && json_object_set_new(container, json_string_value(first),
                                                             read_item(reader, depth)) == 0;
    json_decref(first);
    return read;
}

static json_t *read_container(struct cbor_reader *reader, json_t *container, bool open,
                              uint64_t count, int depth)
{
    while (open ? reader->at == reader->end || *reader->at != CBOR_BREAK : count-- > 0) {
        if (!read_member(reader, container, depth)) {
            json_decref(container);
            return NULL;
        }
    }
    reader->at += open;
    return container;
}

static json_t *read_item(struct cbor_reader *reader, int depth)
{
    if (reader->at == reader->end || depth > VALUE_MAX_DEPTH)
        return NULL;
    int type = *reader->at >> 5, info = *reader->at++ & CBOR_OPEN;
    bool open = info == CBOR_OPEN && (type == CBOR_ARRAY || type == CBOR_MAP);
    size_t size = info < CBOR_ONE_BYTE || open ? 0 : 1U << (info - CBOR_ONE_BYTE);
    if ((info > CBOR_EIGHT_BYTES && !open) || size > (size_t)(reader->end - reader->at))
        return NULL;
    uint64_t number = size == 0 ? (uint64_t)info : 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | *reader->at++;

    const char *text = (const char *)reader->at;
    switch (type) {
    case CBOR_UINT:
    case CBOR_NEGINT:
        return json_integer((json_int_t)(type == CBOR_UINT ? number : ~number));
    case CBOR_BYTES:
    case CBOR_TEXT:
        if (number > (uint64_t)(reader->end - reader->at))
            return NULL;
        reader->at += number;
        return type == CBOR_TEXT ? json_stringn(text, number) : as_base64(text, number);
    case CBOR_ARRAY:
    case CBOR_MAP:
        return read_container(reader, type == CBOR_MAP ? json_object() : json_array(), open, number,
                              depth + 1);
    case CBOR_TAG:
        return read_item(reader, depth + 1);
    default:
        if (size > 0)
            return as_base64(text - size, size);
        return info == CBOR_TRUE ? json_true() : info == CBOR_FALSE ? json_false() : json_null();
    }
}

json_t *cbor_read_map(const char *data, size_t length)
{
    struct cbor_reader reader = {(const unsigned char *)data, (const unsigned char *)data + length};
    json_t *item = length > 0 && *reader.at >> 5 == CBOR_MAP ? read_item(&reader, 1) : NULL;
    if (reader.at == reader.end)
        return item;
    json_decref(item);
    return NULL;
}
