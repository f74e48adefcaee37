/* Protobuf's encoding of single fields, with no knowledge of any message. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

enum wire_type {
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_BYTES = 2,
    WIRE_FIXED32 = 5,
};

/* Borrowed bytes that are yet to be read. */
struct wire_bytes {
    const char *data;
    size_t length;
};

struct wire_field {
    uint64_t number;
    enum wire_type type;
    uint64_t bits;           /* of any type but WIRE_BYTES */
    struct wire_bytes bytes; /* of that type */
};

/* Each reads from the front of `from`, and is false if what is there is malformed or cut short. */
bool wire_take_varint(struct wire_bytes *from, uint64_t *value);
bool wire_take_field(struct wire_bytes *from, struct wire_field *field);

void wire_add_integer(struct buffer *out, unsigned number, int64_t value);
void wire_add_double(struct buffer *out, unsigned number, double value);
void wire_add_bytes(struct buffer *out, unsigned number, const void *data, size_t length);

/* Adds nothing for NULL. */
void wire_add_text(struct buffer *out, unsigned number, const char *text);

/* Whatever is appended between these two becomes one field. wire_close takes wire_open's result. */
size_t wire_open(struct buffer *out, unsigned number);
void wire_close(struct buffer *out, size_t start);
