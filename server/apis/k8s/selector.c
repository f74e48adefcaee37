/* Matching against requirements, and the syntax of field selectors. */
#include "apis/k8s/selector.h"

#include "apis/k8s/schema/types.h"
#include "base/map.h"
#include "base/text.h"
#include "base/value.h"

/* `actual` is NULL if there is no such key. */
static bool holds(json_t *requirement, const char *actual)
{
    const char *operation = value_text(requirement, "operator");
    json_t *values = json_object_get(requirement, "values");
    if (text_is(operation, "In") || text_is(operation, "NotIn"))
        return value_has_text(values, actual) == (*operation == 'I');
    if (text_is(operation, "Exists") || text_is(operation, "DoesNotExist"))
        return (actual != NULL) == (*operation == 'E');
    const char *limit = json_string_value(json_array_get(values, 0));
    int64_t number, bound;
    if (!actual || !limit || !text_to_integer(actual, &number) || !text_to_integer(limit, &bound))
        return false;
    return text_is(operation, "Gt") ? number > bound : text_is(operation, "Lt") && number < bound;
}

bool selector_admits_labels(json_t *requirements, json_t *labels)
{
    size_t index;
    json_t *requirement;
    json_array_foreach (requirements, index, requirement)
        if (!holds(requirement, value_text(labels, value_text_or(requirement, "key", ""))))
            return false;
    return true;
}

/* What a field that a built-in kind leaves out stands for. */
static const char *unset_text(json_t *object, const char *path)
{
    const struct k8s_type *type =
        type_at(type_of_kind(value_text(object, "apiVersion"), value_text(object, "kind")), path);
    if (type != NULL && type->form == TYPE_BOOL)
        return "false";
    return type != NULL && type->form == TYPE_INT32 ? "0" : "";
}

bool selector_admits_fields(json_t *requirements, json_t *object)
{
    size_t index;
    json_t *requirement;
    json_array_foreach (requirements, index, requirement) {
        json_t *value = value_at(object, value_text(requirement, "key"));
        struct buffer text = {0};
        if (json_is_boolean(value) || json_is_number(value))
            buffer_add_json(&text, value);
        else if (value == NULL)
            buffer_add(&text, unset_text(object, value_text(requirement, "key")));
        bool held = holds(requirement,
                          json_is_string(value) ? json_string_value(value) : buffer_text(&text));
        buffer_free(&text);
        if (!held)
            return false;
    }
    return true;
}

const char *selector_exact_value(json_t *requirements, const char *key)
{
    size_t index;
    json_t *requirement;
    json_array_foreach (requirements, index, requirement) {
        json_t *values = json_object_get(requirement, "values");
        if (text_is(value_text(requirement, "key"), key) && json_array_size(values) == 1 &&
            text_is(value_text(requirement, "operator"), "In"))
            return json_string_value(json_array_get(values, 0));
    }
    return NULL;
}

bool label_selector_admits(json_t *selector, json_t *labels)
{
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(selector, "matchLabels"), key, value)
        if (!json_equal(value, json_object_get(labels, key)))
            return false;
    return selector_admits_labels(json_object_get(selector, "matchExpressions"), labels);
}

/* For the caller to free. */
static char *requirement_text(json_t *requirement)
{
    const char *operation = value_text(requirement, "operator");
    json_t *values = json_object_get(requirement, "values"), *value;
    struct buffer text = {0};
    buffer_add(&text, text_is(operation, "DoesNotExist") ? "!" : "");
    buffer_add(&text, value_text_or(requirement, "key", ""));
    size_t index;
    json_array_foreach (values, index, value) {
        buffer_add(&text, index > 0 ? "," : text_is(operation, "In") ? " in (" : " notin (");
        buffer_add(&text, json_is_string(value) ? json_string_value(value) : "");
    }
    buffer_add(&text, index > 0 ? ")" : "");
    return buffer_take(&text);
}

void label_selector_add_text(struct buffer *out, json_t *selector)
{
    struct map terms = {0};
    json_t *labels = json_object_get(selector, "matchLabels"), *member;
    const char *key;
    size_t index;
    json_object_foreach (labels, key, member)
        map_slot(&terms, key)->value = xasprintf("%s=%s", key, value_text_or(labels, key, ""));
    json_array_foreach (json_object_get(selector, "matchExpressions"), index, member) {
        char *place = xasprintf("%s %09zu", value_text_or(member, "key", ""), index);
        struct slot *term = map_slot(&terms, place);
        free(term->value);
        term->value = requirement_text(member);
        free(place);
    }
    for (const struct slot *term = map_seek(&terms, ""); term != NULL; term = term->next[0])
        buffer_printf(out, "%s%s", (const char *)term->value, term->next[0] != NULL ? "," : "");
    map_clear(&terms, free);
}

static char *unescape(const char *text, struct buffer *value)
{
    for (; *text != '\0'; text++) {
        if (*text == '=')
            return xstrdup("invalid field selector: unescaped character in value: 61");
        if (*text == '\\' && (*++text == '\0' || strchr("\\,=", *text) == NULL))
            return xasprintf("invalid field selector: invalid escape sequence: \\%.1s", text);
        buffer_append(value, text, 1);
    }
    return NULL;
}

static char *parse_term(const char *selector, const char *term, json_t *requirements)
{
    const char *equals = strchr(term, '=');
    if (equals == NULL)
        return xasprintf("invalid selector: '%s'; can't understand '%s'", selector, term);
    bool negated = equals > term && equals[-1] == '!';
    struct buffer value = {0};
    char *problem = unescape(equals + (!negated && equals[1] == '=' ? 2 : 1), &value);
    if (problem == NULL)
        json_array_append_new(requirements,
                              json_pack("{ss% ss s[s]}", "key", term,
                                        (size_t)(equals - term) - negated, "operator",
                                        negated ? "NotIn" : "In", "values", buffer_text(&value)));
    buffer_free(&value);
    return problem;
}

char *selector_parse_fields(const char *text, json_t *requirements)
{
    char *problem = NULL;
    for (const char *start = text, *end; *start != '\0' && problem == NULL;
         start = end + (*end == ',')) {
        for (end = start; *end != '\0' && *end != ',';)
            end += *end == '\\' && end[1] != '\0' ? 2 : 1;
        char *term = xstrndup(start, (size_t)(end - start));
        if (*term != '\0')
            problem = parse_term(text, term, requirements);
        free(term);
    }
    return problem;
}
