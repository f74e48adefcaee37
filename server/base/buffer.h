/* Growable bytes, always followed by a NUL. A zeroed buffer is empty. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <string.h>

#include "base/alloc.h"

struct buffer {
    char *data;
    size_t length, capacity;
};

/* Makes room for `extra` more bytes and the NUL, and returns where they go. */
NEVER_NULL char *buffer_reserve(struct buffer *buffer, size_t extra);

static inline void buffer_append(struct buffer *buffer, const void *data, size_t length)
{
    bool fits = buffer->data != NULL && buffer->length + length < buffer->capacity;
    char *end = fits ? buffer->data + buffer->length : buffer_reserve(buffer, length);
    if (length > 0)
        memcpy(end, data, length);
    end[length] = '\0';
    buffer->length += length;
}

static inline void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Decimal digits, at a fraction of printf's cost. */
void buffer_add_number(struct buffer *buffer, long long number);

/* Compact JSON. */
void buffer_add_json(struct buffer *buffer, const json_t *value);

/* The contents, valid until the buffer changes. */
NEVER_NULL const char *buffer_text(const struct buffer *buffer);

/* Hands the contents to the caller, who frees them, and leaves the buffer empty. */
NEVER_NULL char *buffer_take(struct buffer *buffer);

void buffer_truncate(struct buffer *buffer, size_t length);
void buffer_drop_front(struct buffer *buffer, size_t length);

/* Gives back the room that is not in use, for a buffer that is to be kept as it is. */
void buffer_shrink(struct buffer *buffer);

/* Leaves the buffer empty and usable. */
void buffer_free(struct buffer *buffer);
