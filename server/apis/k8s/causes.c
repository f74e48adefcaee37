/* The field errors of status.h. */
#include "apis/k8s/status.h"

#include "base/value.h"

void quote_text(struct buffer *out, const char *text)
{
    static const char special[] = "\"\\\a\b\f\n\r\t\v", escapes[] = "\"\\abfnrtv";
    buffer_add(out, "\"");
    for (; *text != '\0'; text++) {
        const char *found = strchr(special, *text);
        if (found != NULL)
            buffer_append(out, (char[]){'\\', escapes[found - special]}, 2);
        else if ((unsigned char)*text < ' ' || *text == 0x7f)
            buffer_printf(out, "\\x%02x", *text);
        else
            buffer_append(out, text, 1);
    }
    buffer_add(out, "\"");
}

void quote_texts(struct buffer *out, const json_t *texts)
{
    buffer_add(out, "[");
    for (size_t i = 0; i < json_array_size(texts); i++) {
        buffer_add(out, i > 0 ? " " : "");
        quote_text(out, json_string_value(json_array_get(texts, i)));
    }
    buffer_add(out, "]");
}

/* Frees `message`. */
static void append(json_t *causes, const char *reason, struct buffer *message, const char *detail,
                   const char *format, va_list arguments)
{
    if (json_array_size(causes) >= MAX_CAUSES) {
        buffer_free(message);
        return;
    }
    if (detail != NULL && *detail != '\0')
        buffer_printf(message, "%s%s", message->length > 0 ? ": " : "", detail);
    char *field = xvasprintf(format, arguments);
    json_array_append_new(causes, json_pack("{ss so so}", "reason", reason, "message",
                                            value_from_bytes(buffer_text(message)), "field",
                                            value_from_bytes(field)));
    free(field);
    buffer_free(message);
}

/* Ends a function that has `causes`, `message`, and `field` as its last named parameter. */
#define APPEND(reason, detail)                                                                     \
    va_list arguments;                                                                             \
    va_start(arguments, field);                                                                    \
    append(causes, reason, &message, detail, field, arguments);                                    \
    va_end(arguments)

static struct buffer message_of(const char *lead, const char *quoted)
{
    struct buffer message = {0};
    buffer_add(&message, lead);
    if (quoted != NULL)
        quote_text(&message, quoted);
    return message;
}

void cause_add(json_t *causes, const char *reason, const char *text, const char *field, ...)
{
    struct buffer message = {0};
    APPEND(reason, text);
}

void cause_required(json_t *causes, const char *detail, const char *field, ...)
{
    struct buffer message = message_of("Required value", NULL);
    APPEND("FieldValueRequired", detail);
}

void cause_forbidden(json_t *causes, const char *detail, const char *field, ...)
{
    struct buffer message = message_of("Forbidden", NULL);
    APPEND("FieldValueForbidden", detail);
}

void cause_too_long(json_t *causes, size_t max_bytes, const char *field, ...)
{
    struct buffer message = {0};
    buffer_printf(&message, "Too long: may not be more than %zu bytes", max_bytes);
    APPEND("FieldValueTooLong", NULL);
}

void cause_duplicate(json_t *causes, const char *value, const char *field, ...)
{
    struct buffer message = message_of("Duplicate value: ", value);
    APPEND("FieldValueDuplicate", NULL);
}

void cause_invalid(json_t *causes, const json_t *value, const char *detail, const char *field, ...)
{
    struct buffer message = message_of("Invalid value: ", json_string_value(value));
    if (!json_is_string(value))
        buffer_add_json(&message, value != NULL ? value : json_null());
    APPEND("FieldValueInvalid", detail);
}

void cause_invalid_text(json_t *causes, const char *value, const char *detail, const char *field,
                        ...)
{
    struct buffer message = message_of("Invalid value: ", value != NULL ? value : "");
    APPEND("FieldValueInvalid", detail);
}

void cause_unsupported(json_t *causes, const char *value, const char *const *supported,
                       const char *field, ...)
{
    struct buffer message = message_of("Unsupported value: ", value != NULL ? value : "");
    for (size_t i = 0; supported[i] != NULL; i++) {
        buffer_add(&message, i == 0 ? ": supported values: " : ", ");
        quote_text(&message, supported[i]);
    }
    APPEND("FieldValueNotSupported", NULL);
}
