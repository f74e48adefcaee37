#include "base/buffer.h"

#include <float.h>
#include <stdio.h>

enum { FIRST_CAPACITY = 256 };

char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    size_t needed = buffer->length + extra + 1;
    if (needed > buffer->capacity) {
        size_t doubled = buffer->capacity > 0 ? buffer->capacity * 2 : FIRST_CAPACITY;
        buffer->capacity = needed > doubled ? needed : doubled;
        buffer->data = xrealloc(buffer->data, buffer->capacity);
        buffer->data[buffer->length] = '\0';
    }
    return buffer->data + buffer->length;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    buffer_add(buffer, text);
    free(text);
}

void buffer_add_number(struct buffer *buffer, long long number)
{
    char digits[24];
    size_t start = sizeof(digits);
    unsigned long long rest = number < 0 ? -(unsigned long long)number : (unsigned long long)number;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (number < 0)
        digits[--start] = '-';
    buffer_append(buffer, digits + start, sizeof(digits) - start);
}

static int append_piece(const char *piece, size_t length, void *buffer)
{
    buffer_append(buffer, piece, length);
    return 0;
}

/* The fewest digits that keep each real as it is. Jansson's own 17 would print 0.1 as
 * 0.10000000000000001. */
static int digits_needed(json_t *value, int digits)
{
    const char *key;
    size_t index;
    json_t *member;
    for (char text[32]; json_is_real(value) && digits < DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof(text), "%.*g", digits, json_real_value(value));
        if (strtod(text, NULL) == json_real_value(value))
            break;
    }
    if (json_is_object(value))
        json_object_foreach (value, key, member)
            digits = digits_needed(member, digits);
    else if (json_is_array(value))
        json_array_foreach (value, index, member)
            digits = digits_needed(member, digits);
    return digits;
}

void buffer_add_json(struct buffer *buffer, const json_t *value)
{
    size_t precision = JSON_REAL_PRECISION(digits_needed((json_t *)value, DBL_DIG));
    json_dump_callback(value, append_piece, buffer, JSON_COMPACT | JSON_ENCODE_ANY | precision);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->data != NULL ? buffer->data : "";
}

char *buffer_take(struct buffer *buffer)
{
    char *text = buffer->data != NULL ? buffer->data : xstrdup("");
    *buffer = (struct buffer){0};
    return text;
}

void buffer_truncate(struct buffer *buffer, size_t length)
{
    if (length < buffer->length) {
        buffer->length = length;
        buffer->data[length] = '\0';
    }
}

void buffer_drop_front(struct buffer *buffer, size_t length)
{
    if (length == 0)
        return;
    memmove(buffer->data, buffer->data + length, buffer->length - length);
    buffer_truncate(buffer, buffer->length - length);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
