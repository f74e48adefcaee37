#include "apis/aws/shape.h"

#include <ctype.h>

#include "base/text.h"
#include "base/value.h"

enum { MAX_QUOTED_VALUE_LENGTH = 256 };

/* Where a value stands. It is written out only for a violation. */
struct member_path {
    const struct member_path *outer;
    const struct field *field;
    size_t number; /* in its list, from 1 */
    char **message;
};

static void add_path(struct buffer *out, const struct member_path *place)
{
    if (place->outer != NULL) {
        add_path(out, place->outer);
        buffer_add(out, ".");
    }
    buffer_printf(out, "%c%s", tolower(place->field->name[0]), place->field->name + 1);
    if (place->number > 0)
        buffer_printf(out, ".%zu.member", place->number);
}

PRINTF_LIKE(3, 4)
static json_t *violate(const struct member_path *place, const json_t *value, const char *format,
                       ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *constraint = xvasprintf(format, arguments);
    va_end(arguments);
    struct buffer out = {0};
    buffer_add(&out, "1 validation error detected: Value ");
    if (value == NULL)
        buffer_add(&out, "null ");
    else if (json_is_string(value) && json_string_length(value) <= MAX_QUOTED_VALUE_LENGTH)
        buffer_printf(&out, "'%s' ", json_string_value(value));
    buffer_add(&out, "at '");
    add_path(&out, place);
    buffer_printf(&out, "' failed to satisfy constraint: Member must %s", constraint);
    free(constraint);
    *place->message = buffer_take(&out);
    return NULL;
}

static bool is_within(const struct member_path *place, const json_t *value, const char *measure,
                      long long size, long long min, long long max)
{
    if (size < min)
        violate(place, value, "have %s greater than or equal to %lld", measure, min);
    else if (size > max)
        violate(place, value, "have %s less than or equal to %lld", measure, max);
    return size >= min && size <= max;
}

static json_t *refuse_choice(const struct member_path *place, const json_t *value)
{
    struct buffer set = {0};
    for (const char *const *choice = place->field->choices; *choice != NULL; choice++)
        buffer_printf(&set, "%s%s", set.length > 0 ? ", " : "", *choice);
    violate(place, value, "satisfy enum value set: [%s]", buffer_text(&set));
    buffer_free(&set);
    return NULL;
}

/* Each check_ function returns a new reference to the typed value, or NULL for a violation. */
static json_t *check_text(const struct member_path *place, json_t *value)
{
    const struct field *field = place->field;
    const char *text = json_string_value(value);
    if (!is_within(place, value, "length", (long long)text_characters(text), field->min,
                   field->max > 0 ? field->max : FIELD_MAX_LENGTH))
        return NULL;
    if (field->choices != NULL && !text_is_among(text, field->choices))
        return refuse_choice(place, value);
    if (field->pattern != NULL && !field->pattern->fits(text))
        return violate(place, value, "satisfy regular expression pattern: %s",
                       field->pattern->expression);
    return json_incref(value);
}

static bool check_members(const struct member_path *outer, const struct field *fields,
                          json_t *object, char **message);

static json_t *check_item(const struct member_path *place, json_t *value)
{
    const struct field *field = place->field;
    const char *text = json_string_value(value);
    int64_t number;
    switch (field->type) {
    case FIELD_STRUCTURE:
        if (!json_is_object(value))
            return violate(place, value, "be a structure");
        return check_members(place, field->members, value, place->message) ? json_incref(value)
                                                                           : NULL;
    case FIELD_INTEGER:
        if (text == NULL || !text_to_integer(text, &number))
            return violate(place, value, "be an integer");
        return is_within(place, value, "value", number, field->min, field->max)
                   ? json_integer(number)
                   : NULL;
    case FIELD_BOOLEAN:
        if (!text_is(text, "true") && !text_is(text, "false"))
            return violate(place, value, "be true or false");
        return json_boolean(text_is(text, "true"));
    default:
        return text != NULL ? check_text(place, value) : violate(place, value, "be a string");
    }
}

static json_t *check_list(struct member_path *place, json_t *value)
{
    bool empty = text_is(json_string_value(value), "");
    if (!empty && !json_is_array(value))
        return violate(place, value, "be a list");
    if (!is_within(place, value, "length", (long long)json_array_size(value), place->field->filled,
                   (long long)place->field->list))
        return NULL;
    for (size_t i = 0; i < json_array_size(value); i++) {
        place->number = i + 1;
        if (json_array_set_new(value, i, check_item(place, json_array_get(value, i))) != 0)
            return NULL;
    }
    return empty ? json_array() : json_incref(value);
}

static void drop_unknown(const struct field *fields, json_t *object)
{
    const char *key;
    json_t *member;
    void *next;
    json_object_foreach_safe (object, next, key, member) {
        const struct field *field = fields;
        while (field->name != NULL && strcmp(field->name, key) != 0)
            field++;
        if (field->name == NULL)
            json_object_del(object, key);
    }
}

static bool check_members(const struct member_path *outer, const struct field *fields,
                          json_t *object, char **message)
{
    size_t known = 0;
    for (const struct field *field = fields; field->name != NULL; field++) {
        struct member_path place = {outer, field, 0, message};
        void *at =
            known < json_object_size(object) ? json_object_iter_at(object, field->name) : NULL;
        json_t *value = json_object_iter_value(at);
        /* Terraform sends an empty string for some choices and inner ARNs that it leaves open. */
        bool open = field->choices != NULL || (field->type == FIELD_ARN && outer != NULL);
        if (open && field->list == 0 && text_is(json_string_value(value), "")) {
            json_object_del(object, field->name);
            value = NULL;
        }
        if (value == NULL && field->required)
            return violate(&place, NULL, "not be null") != NULL;
        if (value == NULL)
            continue;
        json_t *typed = field->list > 0 ? check_list(&place, value) : check_item(&place, value);
        if (json_object_iter_set_new(object, at, typed) != 0)
            return false;
        known++;
    }
    if (known < json_object_size(object))
        drop_unknown(fields, object);
    return true;
}

char *aws_shape_check(const struct field *fields, json_t *params)
{
    char *message = NULL;
    check_members(NULL, fields, params, &message);
    return message;
}

static bool visit_members(const struct field *fields, json_t *object, bool nested,
                          aws_shape_visitor *visit, void *context)
{
    size_t left = json_object_size(object);
    for (const struct field *field = fields; field->name != NULL && left > 0; field++) {
        if (field->kind == NULL && field->members == NULL)
            continue;
        json_t *value = json_object_get(object, field->name);
        left -= value != NULL;
        size_t count = field->list > 0 ? json_array_size(value) : value != NULL;
        for (size_t i = 0; i < count; i++) {
            json_t *item = field->list > 0 ? json_array_get(value, i) : value;
            if (field->members != NULL ? !visit_members(field->members, item, true, visit, context)
                                       : !visit(context, field, json_string_value(item), nested))
                return false;
        }
    }
    return true;
}

bool aws_shape_each_resource(const struct field *fields, json_t *params, aws_shape_visitor *visit,
                             void *context)
{
    return visit_members(fields, params, false, visit, context);
}

size_t aws_find_item(json_t *items, const char *key, const char *text)
{
    size_t index = 0;
    while (index < json_array_size(items) &&
           !text_is(value_text(json_array_get(items, index), key), text))
        index++;
    return index;
}
