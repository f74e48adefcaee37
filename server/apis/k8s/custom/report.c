#include "apis/k8s/custom/report.h"

#include "apis/k8s/names.h"
#include "apis/k8s/schema/go.h"
#include "base/text.h"
#include "base/value.h"
#include "cel/library.h"

static const struct {
    const char *reason, *lead;
    bool blocks_rules;
} cause_types[] = {
    [CAUSE_INVALID] = {"FieldValueInvalid", "Invalid value"},
    [CAUSE_TYPE_INVALID] = {"FieldValueTypeInvalid", "Invalid value", true},
    [CAUSE_DUPLICATE] = {"FieldValueDuplicate", "Duplicate value"},
    [CAUSE_UNSUPPORTED] = {"FieldValueNotSupported", "Unsupported value", true},
    [CAUSE_TOO_MANY] = {"FieldValueTooMany", "Too many", true},
    [CAUSE_TOO_LONG] = {"FieldValueTooLong", "Too long", true},
    [CAUSE_REQUIRED] = {"FieldValueRequired", "Required value", true},
    [CAUSE_FORBIDDEN] = {"FieldValueForbidden", "Forbidden"},
};

static void add_value(struct buffer *out, const json_t *value)
{
    if (json_is_string(value))
        quote_text(out, json_string_value(value));
    else if (json_is_real(value))
        cel_add_real(out, json_real_value(value));
    else
        go_marshal(out, value != NULL ? value : json_null());
}

static bool has_cause(json_t *causes, const char *field, const char *message)
{
    ITEM_EACH (cause, causes)
        if (text_is(value_text(cause, "field"), field) &&
            text_is(value_text(cause, "message"), message))
            return true;
    return false;
}

void report_at(json_t *causes, const struct json_place *place, enum cause_type type,
               const json_t *value, const char *detail, ...)
{
    if (json_array_size(causes) >= MAX_CAUSES)
        return;
    struct buffer message = {0};
    buffer_add(&message, cause_types[type].lead);
    if (type < CAUSE_TOO_LONG) {
        buffer_add(&message, ": ");
        add_value(&message, value);
    }
    va_list arguments;
    va_start(arguments, detail);
    char *text = xvasprintf(detail, arguments), *path = json_place_text(place);
    va_end(arguments);
    buffer_printf(&message, "%s%s", *text != '\0' ? ": " : "", text);
    const char *field = *path != '\0' ? path : "<nil>";
    if (!has_cause(causes, field, message.data))
        cause_add(causes, cause_types[type].reason, message.data, "%s", field);
    free(path);
    free(text);
    buffer_free(&message);
}

void report_text_at(json_t *causes, const struct json_place *place, enum cause_type type,
                    const char *value, const char *detail)
{
    json_t *text = value_from_bytes(value);
    report_at(causes, place, type, text, "%s", detail);
    json_decref(text);
}

void report_unless_among(json_t *causes, const struct json_place *place, const json_t *value,
                         const char *const *choices)
{
    if (value == NULL || text_is_among(json_string_value(value), choices))
        return;
    char *path = json_place_text(place);
    cause_unsupported(causes, json_string_value(value), choices, "%s", path);
    free(path);
}

void report_bad_label(json_t *causes, const struct json_place *place, const json_t *value,
                      bool is_kind)
{
    if (!json_is_string(value))
        return;
    char *name = (is_kind ? text_lower : xstrdup)(json_string_value(value));
    json_t *problems = name_problems(NAME_DNS_1035_LABEL, name);
    struct buffer detail = {0};
    buffer_add(&detail, is_kind ? "may have mixed case, but should otherwise match: " : "");
    ITEM_EACH (problem, problems)
        buffer_printf(&detail, "%s%s", problem_index > 0 ? "," : "", json_string_value(problem));
    if (problems != NULL)
        report_invalid(causes, place, value, "%s", detail.data);
    buffer_free(&detail);
    json_decref(problems);
    free(name);
}

void report_too_many(json_t *causes, const struct json_place *place, size_t count, json_int_t most)
{
    json_t *shown = json_integer((json_int_t)count);
    report_at(causes, place, CAUSE_TOO_MANY, shown, "must have at most %lld item%s", most,
              most == 1 ? "" : "s");
    json_decref(shown);
}

bool causes_block_rules(json_t *causes)
{
    ITEM_EACH (cause, causes)
        for (size_t i = 0; i < COUNT(cause_types); i++)
            if (cause_types[i].blocks_rules &&
                text_is(value_text(cause, "reason"), cause_types[i].reason))
                return true;
    return false;
}
