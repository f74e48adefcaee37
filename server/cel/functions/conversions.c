/* int(), string(), type() and their like. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/read.h"
#include "base/text.h"
#include "cel/library.h"

static struct cel_value cannot_convert(struct cel_run *run, const struct cel_value *value,
                                       enum cel_kind kind)
{
    return cel_error(run, "type conversion error from '%s' to '%s'", cel_type_name(value),
                     cel_type_name(&cel_empty(kind)));
}

/* The fewest significant digits that read back as the number. Sets its decimal exponent. */
static int shortest_digits(double number, int *exponent)
{
    char text[32];
    int digits = 0;
    do
        snprintf(text, sizeof(text), "%.*e", digits++, number);
    while (strtod(text, NULL) != number);
    *exponent = (int)strtol(strchr(text, 'e') + 1, NULL, 10);
    return digits;
}

static void add_decimal(struct buffer *out, double number, int digits, int exponent)
{
    buffer_printf(out, "%.*f", digits > exponent ? digits - exponent - 1 : 0, number);
}

void cel_add_real(struct buffer *out, double number)
{
    if (!isfinite(number)) {
        buffer_add(out, isnan(number) ? "NaN" : number > 0 ? "+Inf" : "-Inf");
        return;
    }
    int exponent, digits = shortest_digits(number, &exponent);
    if (exponent < -4 || exponent >= 6)
        buffer_printf(out, "%.*e", digits - 1, number);
    else
        add_decimal(out, number, digits, exponent);
}

static void add_duration(struct buffer *out, int64_t nanoseconds)
{
    int64_t whole = nanoseconds / 1000000000;
    double seconds = (double)whole + (double)(nanoseconds % 1000000000) / 1e9;
    int exponent, digits = shortest_digits(seconds, &exponent);
    add_decimal(out, seconds, digits, exponent);
    buffer_add(out, "s");
}

static void add_timestamp(struct buffer *out, const struct cel_value *time)
{
    char text[TIME_TEXT_SIZE];
    text_from_time((time->integer + time->zone_seconds) * 1000000, 0, text);
    buffer_append(out, text, strlen(text) - 1);
    if (time->nanoseconds > 0) {
        buffer_printf(out, ".%09d", time->nanoseconds);
        while (out->data[out->length - 1] == '0')
            buffer_truncate(out, out->length - 1);
    }
    int minutes = abs(time->zone_seconds) / 60;
    if (minutes == 0)
        buffer_add(out, "Z");
    else
        buffer_printf(out, "%c%02d:%02d", time->zone_seconds < 0 ? '-' : '+', minutes / 60,
                      minutes % 60);
}

static struct cel_value bytes_to_string(struct cel_run *run, struct cel_value bytes)
{
    json_t *checked = json_stringn(bytes.text, bytes.size);
    bytes.kind = CEL_STRING;
    if (checked == NULL)
        return cel_error(run, "invalid UTF-8 in bytes, cannot convert to string");
    json_decref(checked);
    return bytes;
}

struct cel_value cel_to_string(struct cel_run *run, const struct cel_value *value)
{
    struct buffer out = {0};
    switch (value->kind) {
    case CEL_STRING:
    case CEL_TYPE:
        return (struct cel_value){CEL_STRING, .text = value->text, .size = value->size};
    case CEL_BYTES:
        cel_spend(run, value->size);
        return bytes_to_string(run, *value);
    case CEL_NULL:
        buffer_add(&out, "null");
        break;
    case CEL_BOOL:
        buffer_add(&out, value->boolean ? "true" : "false");
        break;
    case CEL_INT:
        buffer_add_number(&out, value->integer);
        break;
    case CEL_UINT:
        buffer_printf(&out, "%" PRIu64, value->natural);
        break;
    case CEL_DOUBLE:
        cel_add_real(&out, value->real);
        break;
    case CEL_DURATION:
        add_duration(&out, value->integer);
        break;
    case CEL_TIMESTAMP:
        add_timestamp(&out, value);
        break;
    default:
        return cannot_convert(run, value, CEL_STRING);
    }
    return cel_finish_text(run, CEL_STRING, &out);
}

static struct cel_value to_string(const struct cel_call *call)
{
    return cel_to_string(call->run, call->arguments);
}

/* False unless all of the text is a value of that kind. */
static bool parse(const char *text, enum cel_kind kind, struct cel_value *value)
{
    char *end = NULL;
    errno = 0;
    *value = cel_empty(kind);
    if (kind == CEL_DURATION)
        return cel_parse_duration(text, &value->integer);
    if (kind == CEL_TIMESTAMP)
        return cel_parse_timestamp(text, value);
    if (kind == CEL_BOOL) {
        value->boolean = text_is_among(text, WORDS("1", "t", "T", "true", "True", "TRUE"));
        return value->boolean ||
               text_is_among(text, WORDS("0", "f", "F", "false", "False", "FALSE"));
    }
    if (kind == CEL_INT)
        value->integer = strtoll(text, &end, 10);
    else if (kind == CEL_UINT && isdigit((unsigned char)*text))
        value->natural = strtoull(text, &end, 10);
    else if (kind == CEL_DOUBLE)
        value->real = strtod(text, &end);
    return end != NULL && end != text && *end == '\0' && errno == 0 &&
           !isspace((unsigned char)*text);
}

static struct cel_value from_string(const struct cel_call *call)
{
    const struct cel_value *string = call->arguments;
    struct cel_value value;
    cel_spend(call->run, string->size);
    if (strlen(string->text) == string->size && parse(string->text, call->variant, &value))
        return value;
    return cannot_convert(call->run, string, call->variant);
}

static struct cel_value to_int(const struct cel_call *call)
{
    const struct cel_value *value = call->arguments;
    if (value->kind == CEL_DOUBLE ? !(fabs(value->real) < 0x1p63)
                                  : value->kind == CEL_UINT && value->integer < 0)
        return cel_error(call->run, "integer overflow");
    return cel_int(value->kind == CEL_DOUBLE ? (int64_t)value->real : value->integer);
}

static struct cel_value to_uint(const struct cel_call *call)
{
    const struct cel_value *value = call->arguments;
    if (value->kind == CEL_DOUBLE ? !(value->real >= 0 && value->real < 0x1p64)
                                  : value->kind == CEL_INT && value->integer < 0)
        return cel_error(call->run, "unsigned integer overflow");
    return cel_uint(value->kind == CEL_DOUBLE ? (uint64_t)value->real : value->natural);
}

static struct cel_value to_double(const struct cel_call *call)
{
    const struct cel_value *value = call->arguments;
    return cel_double(value->kind == CEL_INT ? (double)value->integer : (double)value->natural);
}

static struct cel_value to_bytes(const struct cel_call *call)
{
    return (struct cel_value){CEL_BYTES, .text = call->arguments->text,
                              .size = call->arguments->size};
}

static struct cel_value unchanged(const struct cel_call *call)
{
    return *call->arguments;
}

static struct cel_value type_of(const struct cel_call *call)
{
    const char *name = cel_type_name(call->arguments);
    return (struct cel_value){CEL_TYPE, .text = name, .size = strlen(name)};
}

const struct cel_library cel_conversions = {(const struct cel_function[]){
    {"int", "int|uint|double|duration|timestamp -> int", to_int},
    {"int", "string -> int", from_string, .variant = CEL_INT},
    {"uint", "int|uint|double -> uint", to_uint},
    {"uint", "string -> uint", from_string, .variant = CEL_UINT},
    {"double", "double -> double", unchanged},
    {"double", "int|uint -> double", to_double},
    {"double", "string -> double", from_string, .variant = CEL_DOUBLE},
    {"bool", "bool -> bool", unchanged},
    {"bool", "string -> bool", from_string, .variant = CEL_BOOL},
    {"string", "string|bool|int|uint|double|duration|timestamp -> string", to_string},
    {"string", "bytes -> string", to_string, CEL_COST_REWRITE},
    {"bytes", "bytes -> bytes", unchanged},
    {"bytes", "string -> bytes", to_bytes, CEL_COST_ENCODE},
    {"duration", "duration -> duration", unchanged},
    {"duration", "string -> duration", from_string, .variant = CEL_DURATION},
    {"timestamp", "timestamp -> timestamp", unchanged},
    {"timestamp", "string -> timestamp", from_string, .variant = CEL_TIMESTAMP},
    {"dyn", "A -> dyn", unchanged},
    {"type", "A -> type", type_of},
    {0},
}};
