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

struct json_output {
    struct buffer *buffer;
    bool in_string;
};

/* Jansson's 17 digits would print 0.1 as 0.10000000000000001. */
static void add_shortest_real(struct buffer *buffer, const char *piece, size_t length)
{
    char *printed = xstrndup(piece, length), text[32];
    double real = strtod(printed, NULL);
    int digits = DBL_DIG;
    do
        snprintf(text, sizeof(text), "%.*g", digits, real);
    while (strtod(text, NULL) != real && ++digits < DBL_DECIMAL_DIG);
    json_t *value = json_real(real);
    free(printed);
    printed = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
    buffer_add(buffer, printed);
    free(printed);
    json_decref(value);
}

/* Jansson hands over each number, and each quotation mark around a string, as a piece. */
static int append_piece(const char *piece, size_t length, void *context)
{
    struct json_output *output = context;
    if (length == 1) { /* most pieces, and a copy of a constant length needs no call */
        output->in_string ^= *piece == '"';
        buffer_append(output->buffer, piece, 1);
    } else if (!output->in_string && length > DBL_DIG && memchr(piece, '.', length) != NULL) {
        add_shortest_real(output->buffer, piece, length);
    } else {
        buffer_append(output->buffer, piece, length);
    }
    return 0;
}

void buffer_add_json(struct buffer *buffer, const json_t *value)
{
    json_dump_callback(value, append_piece, &(struct json_output){buffer},
                       JSON_COMPACT | JSON_ENCODE_ANY);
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

void buffer_shrink(struct buffer *buffer)
{
    if (buffer->capacity > buffer->length + 1) {
        buffer->capacity = buffer->length + 1;
        buffer->data = xrealloc(buffer->data, buffer->capacity);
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
