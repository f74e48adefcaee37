#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <strings.h>
#include <time.h>

enum { MAX_COMPARED_LENGTH = 128 };

#define MAX_DURATION_MS (100 * 365 * 86400e3)

static const struct {
    const char *names[5];
    double milliseconds;
} units[] = {
    {{"ms", "msec", "millisecond", "milliseconds"}, 1},
    {{"s", "sec", "secs", "second", "seconds"}, 1e3},
    {{"m", "min", "mins", "minute", "minutes"}, 60e3},
    {{"h", "hr", "hour", "hours"}, 3600e3},
    {{"d", "day", "days"}, 86400e3},
};

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_is_among(const char *text, const char *const *words)
{
    while (*words != NULL && !text_is(*words, text))
        words++;
    return *words != NULL;
}

size_t text_length_within(const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    return length;
}

size_t text_characters(const char *text)
{
    size_t count = 0;
    for (; *text != '\0'; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

char *text_lower(const char *text)
{
    char *lower = xstrdup(text);
    for (char *letter = lower; *letter != '\0'; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return lower;
}

bool text_to_integer(const char *text, int64_t *number)
{
    if (text == NULL || *text == '\0' || isspace((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    long long parsed = strtoll(text, &end, 10);
    if (errno != 0 || *end != '\0')
        return false;
    *number = parsed;
    return true;
}

static double unit_milliseconds(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT(units); i++)
        for (size_t j = 0; j < COUNT(units[i].names) && units[i].names[j] != NULL; j++)
            if (strlen(units[i].names[j]) == length &&
                strncasecmp(units[i].names[j], name, length) == 0)
                return units[i].milliseconds;
    return 0;
}

bool text_to_duration(const char *text, int64_t *milliseconds)
{
    double total = 0;
    text += strspn(text, " ");
    if (*text == '\0')
        return false;
    if (strcmp(text, "0") == 0)
        text++;
    while (*text != '\0') {
        char *end;
        double amount = strtod(text, &end);
        if (end == text || end != text + strspn(text, "0123456789."))
            return false;
        text = end + strspn(end, " ");
        size_t length = 0;
        while (isalpha((unsigned char)text[length]))
            length++;
        double unit = unit_milliseconds(text, length);
        total += amount * unit;
        if (unit == 0 || total > MAX_DURATION_MS)
            return false;
        text += length + strspn(text + length, " ");
    }
    *milliseconds = (int64_t)(total + 0.999);
    return true;
}

size_t text_distance(const char *text, const char *other)
{
    size_t rows = strnlen(text, MAX_COMPARED_LENGTH), columns = strnlen(other, MAX_COMPARED_LENGTH);
    size_t costs[MAX_COMPARED_LENGTH + 1];
    for (size_t column = 0; column <= columns; column++)
        costs[column] = column;
    for (size_t row = 1; row <= rows; row++) {
        size_t diagonal = costs[0];
        costs[0] = row;
        for (size_t column = 1; column <= columns; column++) {
            size_t replace = diagonal + (strncasecmp(text + row - 1, other + column - 1, 1) != 0);
            diagonal = costs[column];
            size_t shift = 1 + (costs[column - 1] < diagonal ? costs[column - 1] : diagonal);
            costs[column] = replace < shift ? replace : shift;
        }
    }
    return costs[columns];
}

const char *text_nearest(const char *text, json_t *candidates)
{
    const char *nearest = NULL;
    size_t shortest = SIZE_MAX, index;
    json_t *candidate;
    json_array_foreach (candidates, index, candidate) {
        const char *name = json_string_value(candidate);
        /* A name typed without its prefix or ending is nearer than a few wrong letters. */
        size_t distance = text_distance(text, name);
        if (strlen(text) < 4 || strcasestr(name, text) == NULL)
            distance *= 4;
        if (distance < shortest) {
            shortest = distance;
            nearest = name;
        }
    }
    return nearest;
}

static bool is_close(const char *text, const char *name)
{
    size_t length = strlen(text), distance = text_distance(text, name);
    if ((distance <= 2 && distance < length) || distance <= length / 5)
        return true;
    /* The same but for a prefix or an ending, or with another first part. */
    const char *dot = strchr(text, '.'), *name_dot = strchr(name, '.');
    return (length >= 4 && strcasestr(name, text) != NULL) ||
           (strlen(name) >= 4 && strcasestr(text, name) != NULL) ||
           (dot != NULL && name_dot != NULL && strcasecmp(dot, name_dot) == 0);
}

const char *text_suggest(const char *text, json_t *candidates)
{
    json_t *close = json_array(), *candidate;
    size_t index;
    json_array_foreach (candidates, index, candidate)
        if (is_close(text, json_string_value(candidate)))
            json_array_append(close, candidate);
    const char *suggestion = text_nearest(text, close);
    json_decref(close);
    return suggestion;
}

void text_add_quoted(struct buffer *out, const char *text)
{
    buffer_add(out, "'");
    for (; *text != '\0'; text++) {
        if (*text == '\'')
            buffer_add(out, "'\\''");
        else
            buffer_append(out, text, 1);
    }
    buffer_add(out, "'");
}

void text_add_printable(struct buffer *out, const char *text, bool lines)
{
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        bool c1_control = at[0] == 0xc2 && at[1] >= 0x80 && at[1] <= 0x9f;
        bool turns_direction =
            at[0] == 0xe2 && ((at[1] == 0x80 && at[2] >= 0xaa && at[2] <= 0xae) ||
                              (at[1] == 0x81 && at[2] >= 0xa6 && at[2] <= 0xa9));
        at += c1_control + 2 * turns_direction;
        if (turns_direction)
            buffer_printf(out, "\\u%04x", 0x2000 | (at[-1] & 0x3f) << 6 | (at[0] & 0x3f));
        else if (c1_control || (iscntrl(*at) && !(lines && *at == '\n')))
            buffer_printf(out, "\\x%02x", *at);
        else
            buffer_append(out, at, 1);
    }
}

void base64_encode(struct buffer *out, const void *data, size_t length)
{
    buffer_reserve(out, (length + 2) / 3 * 4);
    out->length += EVP_EncodeBlock((unsigned char *)out->data + out->length, data, (int)length);
}

bool base64_decode(struct buffer *out, const char *text)
{
    size_t length = strlen(text);
    size_t padding = length - strcspn(text, "=");
    if (length % 4 != 0 || padding > 2 || strspn(text + length - padding, "=") != padding ||
        strpbrk(text, " \t\r\n-") != NULL)
        return false;
    buffer_reserve(out, length / 4 * 3);
    int decoded = EVP_DecodeBlock((unsigned char *)out->data + out->length,
                                  (const unsigned char *)text, (int)length);
    if (decoded >= 0)
        out->length += (size_t)decoded - padding;
    out->data[out->length] = '\0';
    return decoded >= 0;
}

char *text_from_time(int64_t microseconds, int digits, char out[TIME_TEXT_SIZE])
{
    int fraction = (int)((microseconds % 1000000 + 1000000) % 1000000);
    struct tm parts;
    gmtime_r(&(time_t){(microseconds - fraction) / 1000000}, &parts);
    int length = snprintf(out, TIME_TEXT_SIZE, "%04d-%02d-%02dT%02d:%02d:%02d.%06d",
                          parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, parts.tm_hour,
                          parts.tm_min, parts.tm_sec, fraction);
    memcpy(out + length - (6 - digits) - (digits == 0), "Z", sizeof("Z"));
    return out;
}
