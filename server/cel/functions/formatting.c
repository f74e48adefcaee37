/* "%s of %d".format([name, count]) */
#include <ctype.h>
#include <math.h>

#include "cel/library.h"

enum { DEFAULT_PRECISION = 6, MAX_PRECISION = 400 };

struct formatter {
    struct cel_run *run;
    struct buffer out;
    struct cel_value error; /* the first, once its kind is CEL_ERROR */
    bool is_misfit;         /* whether that is about an argument's type */
};

static void add_nested(struct formatter *formatter, const struct cel_value *value);

static void fail(struct formatter *formatter, struct cel_value error)
{
    if (formatter->error.kind != CEL_ERROR)
        formatter->error = error;
}

static void fail_clause(struct formatter *formatter, const char *allowed,
                        const struct cel_value *value)
{
    formatter->is_misfit = true;
    fail(formatter, cel_error(formatter->run, "error during formatting: %s, was given %s", allowed,
                              cel_type_name(value)));
}

static int by_text(const void *left, const void *right)
{
    return strcmp(((const struct cel_value *)left)->text, ((const struct cel_value *)right)->text);
}

/* A map's entries are sorted by their text. */
static void add_container(struct formatter *formatter, const struct cel_value *container)
{
    bool is_map = container->kind == CEL_MAP;
    struct buffer *out = &formatter->out;
    struct cel_value parts = cel_empty(CEL_LIST);
    size_t start = out->length;
    for (struct cel_cursor at = {container}; cel_next(formatter->run, &at);) {
        if (is_map) {
            add_nested(formatter, &at.key);
            buffer_add(out, ":");
        }
        add_nested(formatter, &at.value);
        cel_push(
            formatter->run, &parts,
            cel_text(formatter->run, CEL_STRING, buffer_text(out) + start, out->length - start));
        buffer_truncate(out, start);
    }
    if (is_map && parts.size > 1)
        qsort(parts.items, parts.size, sizeof(*parts.items), by_text);
    buffer_add(out, is_map ? "{" : "[");
    for (size_t i = 0; i < parts.size; i++) {
        buffer_add(out, i > 0 ? ", " : "");
        buffer_append(out, parts.items[i].text, parts.items[i].size);
    }
    buffer_add(out, is_map ? "}" : "]");
}

static void add_plain(struct formatter *formatter, const struct cel_value *value)
{
    if (value->kind != CEL_LIST && value->kind != CEL_MAP) {
        struct cel_value text = cel_to_string(formatter->run, value);
        if (text.kind == CEL_ERROR)
            fail(formatter, text);
        else
            cel_append(formatter->run, &formatter->out, text.text, text.size);
    } else if (cel_descend(formatter->run)) {
        add_container(formatter, value);
        formatter->run->depth--;
    }
}

/* Inside a container, a value is written as CEL would have it. */
static void add_nested(struct formatter *formatter, const struct cel_value *value)
{
    struct buffer *out = &formatter->out;
    if (value->kind == CEL_STRING ||
        (value->kind == CEL_BYTES && cel_to_string(formatter->run, value).kind == CEL_STRING)) {
        buffer_add(out, value->kind == CEL_BYTES ? "b" : "");
        cel_add_quoted(out, value->text, value->size);
    } else if (value->kind == CEL_DOUBLE && isfinite(value->real)) {
        buffer_printf(out, "%.*f", DEFAULT_PRECISION, value->real);
    } else if (value->kind == CEL_DURATION || value->kind == CEL_TIMESTAMP) {
        buffer_printf(out, "%s(\"%s\")", cel_types[value->kind].name,
                      cel_to_string(formatter->run, value).text);
    } else {
        add_plain(formatter, value);
    }
}

/* With commas between the thousands. */
static void add_fixed(struct formatter *formatter, double number, int precision)
{
    char *text = xasprintf("%.*f", precision, fabs(number));
    size_t whole = strcspn(text, ".");
    buffer_add(&formatter->out, number < 0 ? "-" : "");
    for (size_t i = 0; text[i] != '\0'; i++) {
        buffer_add(&formatter->out, i > 0 && i < whole && (whole - i) % 3 == 0 ? "," : "");
        cel_append(formatter->run, &formatter->out, &text[i], 1);
    }
    free(text);
}

static void add_in_base(struct formatter *formatter, char verb, const struct cel_value *value)
{
    const char *digits = verb == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    unsigned base = verb == 'b' ? 2 : verb == 'o' ? 8 : 16;
    if (base == 16 && (value->kind == CEL_STRING || value->kind == CEL_BYTES)) {
        for (const char *at = value->text; at < value->text + value->size; at++)
            cel_append(formatter->run, &formatter->out,
                       (char[]){digits[*at >> 4 & 15], digits[*at & 15]}, 2);
        return;
    }
    if (value->kind != CEL_INT && value->kind != CEL_UINT &&
        (value->kind != CEL_BOOL || base > 2)) {
        fail_clause(formatter,
                    base == 16  ? "only integers, byte buffers, and strings can be formatted as hex"
                    : base == 8 ? "octal clause can only be used on integers"
                                : "only integers and bools can be formatted as binary",
                    value);
        return;
    }
    bool is_negative = value->kind == CEL_INT && value->integer < 0;
    uint64_t rest = value->kind == CEL_BOOL ? value->boolean
                    : is_negative           ? -value->natural
                                            : value->natural;
    char text[66] = "", *start = text + sizeof(text) - 1;
    do
        *--start = digits[rest % base];
    while ((rest /= base) > 0);
    buffer_printf(&formatter->out, "%s%s", is_negative ? "-" : "", start);
}

/* `at` follows the percent sign. Returns the clause's end. */
static const char *add_clause(struct formatter *formatter, const char *at,
                              const struct cel_value *value)
{
    char *end = (char *)at;
    long precision =
        *at == '.' && isdigit((unsigned char)at[1]) ? strtol(at + 1, &end, 10) : DEFAULT_PRECISION;
    bool is_integer = value->kind == CEL_INT || value->kind == CEL_UINT;
    if (value->kind == CEL_ERROR) {
        fail(formatter, *value);
        return end;
    }
    if (value->kind == CEL_DYN && *end != '\0' && strchr("sdfeboxX", *end) != NULL)
        return end + 1;
    if (*end == 's' && (value->kind == CEL_OPTIONAL || value->kind >= CEL_OPAQUE))
        fail_clause(formatter,
                    "string clause can only be used on strings, bools, bytes, ints, doubles, maps, "
                    "lists, types, durations, and timestamps",
                    value);
    else if (*end == 's' || (*end == 'd' && is_integer))
        add_plain(formatter, value);
    else if (*end == 'd')
        fail_clause(formatter, "decimal clause can only be used on integers", value);
    else if (*end == 'f' && value->kind != CEL_DOUBLE)
        fail_clause(formatter, "fixed-point clause can only be used on doubles", value);
    else if (*end == 'f' && isfinite(value->real) && precision <= MAX_PRECISION)
        add_fixed(formatter, value->real, (int)precision);
    else if (*end == 'f' || *end == 'e')
        fail(formatter, cel_unsupported(formatter->run, "format() with %e or with huge numbers"));
    else if (*end != '\0' && strchr("boxX", *end) != NULL)
        add_in_base(formatter, *end, value);
    else
        fail(formatter, cel_error(formatter->run,
                                  "could not parse formatting clause: "
                                  "unrecognized formatting clause \"%.*s\"",
                                  isascii((unsigned char)*end), end));
    return end + 1;
}

/* Sets `*used` to the number of arguments that it has taken. */
static struct cel_value fill_in(struct formatter *formatter, const struct cel_value *text,
                                const struct cel_value *arguments, size_t *used)
{
    struct cel_run *run = formatter->run;
    struct cel_cursor argument = {arguments};
    const char *at = text->text, *end = at + text->size;
    while (at < end && formatter->error.kind != CEL_ERROR) {
        if (*at != '%' || at[1] == '%') {
            buffer_append(&formatter->out, at, 1);
            at += *at == '%' ? 2 : 1;
        } else if (at + 1 == end) {
            fail(formatter, cel_error(run, "unexpected end of string"));
        } else if (cel_next(run, &argument)) {
            at = add_clause(formatter, at + 1, &argument.value);
        } else {
            fail(formatter, cel_error(run, "index %zu out of range", argument.count));
        }
    }
    *used = argument.count;
    struct cel_value result = cel_finish_text(run, CEL_STRING, &formatter->out);
    return formatter->error.kind == CEL_ERROR ? formatter->error : result;
}

struct cel_value cel_try_format(struct cel_run *run, const struct cel_value *text,
                                const struct cel_value *arguments, size_t *culprit)
{
    struct formatter formatter = {run};
    size_t used;
    struct cel_value result = fill_in(&formatter, text, arguments, &used);
    *culprit = formatter.is_misfit ? used - 1 : SIZE_MAX;
    if (result.kind == CEL_ERROR || used == arguments->size)
        return result;
    return cel_error(run, "too many arguments supplied to string.format (expected %zu, got %zu)",
                     used, arguments->size);
}

static struct cel_value format(const struct cel_call *call)
{
    return fill_in(&(struct formatter){call->run}, &call->arguments[0], &call->arguments[1],
                   &(size_t){0});
}

const struct cel_library cel_formatting = {(const struct cel_function[]){
    {"format", ".string list -> string", format, CEL_COST_SCAN},
    {0},
}};
