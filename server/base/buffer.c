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

/* The fewest digits that keep a real as it is. Jansson's own 17 would print 0.1 as
 * 0.10000000000000001. */
static int digits_needed(double number)
{
    int digits = DBL_DIG;
    for (char text[32]; digits < DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof(text), "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    return digits;
}

static void add_scalar(struct buffer *buffer, const json_t *value)
{
    int digits = json_is_real(value) ? digits_needed(json_real_value(value)) : 0;
    json_dump_callback(value, append_piece, buffer, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
}

static void add_string(struct buffer *buffer, const char *text, size_t length)
{
    size_t plain = 0;
    for (const unsigned char *at = (const unsigned char *)text;
         *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\'; at++)
        plain++;
    if (plain == length) {
        buffer_add(buffer, "\"");
        buffer_append(buffer, text, length);
        buffer_add(buffer, "\"");
        return;
    }
    json_t *string = json_stringn_nocheck(text, length);
    add_scalar(buffer, string);
    json_decref(string);
}

static void add_object(struct buffer *buffer, json_t *object)
{
    buffer_add(buffer, "{");
    for (void *at = json_object_iter(object); at != NULL;) {
        add_string(buffer, json_object_iter_key(at), json_object_iter_key_len(at));
        buffer_add(buffer, ":");
        buffer_add_json(buffer, json_object_iter_value(at));
        if ((at = json_object_iter_next(object, at)) != NULL)
            buffer_add(buffer, ",");
    }
    buffer_add(buffer, "}");
}

static void add_array(struct buffer *buffer, const json_t *array)
{
    buffer_add(buffer, "[");
    for (size_t i = 0, count = json_array_size(array); i < count; i++) {
        if (i > 0)
            buffer_add(buffer, ",");
        buffer_add_json(buffer, json_array_get(array, i));
    }
    buffer_add(buffer, "]");
}

/* Jansson spells escapes and numbers. It is spared the containers, since it has one precision for
 * all the reals in them, and spends most of its time on looking for cycles. */
void buffer_add_json(struct buffer *buffer, const json_t *value)
{
    if (json_is_object(value))
        add_object(buffer, (json_t *)value);
    else if (json_is_array(value))
        add_array(buffer, value);
    else if (json_is_string(value))
        add_string(buffer, json_string_value(value), json_string_length(value));
    else
        add_scalar(buffer, value);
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
