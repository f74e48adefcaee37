#include "apis/k8s/protobuf/wire.h"

#include <endian.h>

enum { MAX_VARINT_SIZE = 10 };

bool wire_take_varint(struct wire_bytes *from, uint64_t *value)
{
    *value = 0;
    for (unsigned shift = 0; shift < 64 && from->length > 0; shift += 7) {
        unsigned char byte = (unsigned char)*from->data++;
        from->length--;
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

bool wire_take_field(struct wire_bytes *from, struct wire_field *field)
{
    uint64_t tag, length;
    if (!wire_take_varint(from, &tag) || tag >> 3 == 0)
        return false;
    *field = (struct wire_field){tag >> 3, tag & 7};
    if (field->type == WIRE_VARINT)
        return wire_take_varint(from, &field->bits);
    if (field->type == WIRE_FIXED64 || field->type == WIRE_FIXED32)
        length = field->type == WIRE_FIXED64 ? 8 : 4;
    else if (field->type != WIRE_BYTES || !wire_take_varint(from, &length))
        return false;
    if (length > from->length)
        return false;
    if (field->type == WIRE_BYTES) {
        field->bytes = (struct wire_bytes){from->data, length};
    } else {
        memcpy(&field->bits, from->data, length);
        field->bits = le64toh(field->bits);
    }
    *from = (struct wire_bytes){from->data + length, from->length - length};
    return true;
}

/* Returns its size. */
static size_t put_varint(char *out, uint64_t value)
{
    size_t size = 0;
    for (; value >= 0x80; value >>= 7)
        out[size++] = (char)(value | 0x80);
    out[size] = (char)value;
    return size + 1;
}

static void add_tagged_varint(struct buffer *out, unsigned number, enum wire_type type,
                              uint64_t value)
{
    char bytes[2 * MAX_VARINT_SIZE];
    size_t size = put_varint(bytes, number << 3 | type);
    buffer_append(out, bytes, size + put_varint(bytes + size, value));
}

void wire_add_integer(struct buffer *out, unsigned number, int64_t value)
{
    add_tagged_varint(out, number, WIRE_VARINT, (uint64_t)value);
}

void wire_add_double(struct buffer *out, unsigned number, double value)
{
    char tag[MAX_VARINT_SIZE];
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = htole64(bits);
    buffer_append(out, tag, put_varint(tag, number << 3 | WIRE_FIXED64));
    buffer_append(out, &bits, sizeof bits);
}

void wire_add_bytes(struct buffer *out, unsigned number, const void *data, size_t length)
{
    add_tagged_varint(out, number, WIRE_BYTES, length);
    buffer_append(out, data, length);
}

void wire_add_text(struct buffer *out, unsigned number, const char *text)
{
    if (text != NULL)
        wire_add_bytes(out, number, text, strlen(text));
}

size_t wire_open(struct buffer *out, unsigned number)
{
    add_tagged_varint(out, number, WIRE_BYTES, 0);
    return out->length;
}

/* One byte has been left for the length, which is enough for most fields. */
void wire_close(struct buffer *out, size_t start)
{
    char prefix[MAX_VARINT_SIZE];
    size_t length = out->length - start, extra = put_varint(prefix, length) - 1;
    if (extra > 0) {
        buffer_append(out, prefix, extra);
        memmove(out->data + start + extra, out->data + start, length);
    }
    memcpy(out->data + start - 1, prefix, extra + 1);
}
