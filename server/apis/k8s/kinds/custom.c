#include "apis/k8s/kinds/custom.h"

#include "apis/k8s/kinds/definition.h"
#include "apis/k8s/schema/failure.h"
#include "base/text.h"
#include "base/value.h"

enum {
    /* A long list of items under a wide schema would take the product of the two. */
    MAX_STEPS = 2 * 1000 * 1000,
};

struct walk {
    struct buffer path;
    size_t steps;
    json_t **remarks, *causes;
};

/* Each returns the length to cut the path back to. */
static size_t enter_member(struct walk *walk, const char *key)
{
    size_t length = walk->path.length;
    buffer_add(&walk->path, length > 0 ? "." : "");
    buffer_add(&walk->path, key);
    return length;
}

static size_t enter_item(struct walk *walk, size_t index)
{
    size_t length = walk->path.length;
    buffer_printf(&walk->path, "[%zu]", index);
    return length;
}

static bool take_steps(struct walk *walk, size_t steps)
{
    walk->steps += steps;
    return walk->steps <= MAX_STEPS;
}

/* NULL if the schema does not know the member. */
static json_t *member_schema(json_t *schema, const char *key)
{
    json_t *named = json_object_get(json_object_get(schema, "properties"), key);
    return named != NULL ? named : json_object_get(schema, "additionalProperties");
}

static bool is_of_every_object(const struct walk *walk, json_t *schema, const char *key)
{
    return (walk->path.length == 0 || value_is_true(schema, "x-kubernetes-embedded-resource")) &&
           (text_is(key, "apiVersion") || text_is(key, "kind") || text_is(key, "metadata"));
}

static void fill_defaults(struct walk *walk, json_t *schema, json_t *object)
{
    const char *key;
    json_t *property;
    json_object_foreach (json_object_get(schema, "properties"), key, property) {
        json_t *value = json_object_get(property, "default");
        if (json_is_null(json_object_get(object, key)) && !value_is_true(property, "nullable"))
            json_object_del(object, key);
        if (!take_steps(walk, 1) || value == NULL || json_object_get(object, key) != NULL ||
            is_of_every_object(walk, schema, key))
            continue;
        if (take_steps(walk, json_dumpb(value, NULL, 0, JSON_COMPACT | JSON_ENCODE_ANY)))
            json_object_set_new(object, key, json_deep_copy(value));
    }
}

static void tidy(struct walk *walk, json_t *schema, json_t *value)
{
    if (!json_is_object(schema) || !take_steps(walk, 1))
        return;
    size_t index;
    json_t *member;
    json_array_foreach (value, index, member) {
        size_t outer = enter_item(walk, index);
        tidy(walk, json_object_get(schema, "items"), member);
        buffer_truncate(&walk->path, outer);
    }
    if (json_is_object(value))
        fill_defaults(walk, schema, value);
    const char *key;
    void *next;
    json_object_foreach_safe (value, next, key, member) {
        if (is_of_every_object(walk, schema, key))
            continue;
        size_t outer = enter_member(walk, key);
        json_t *inner = member_schema(schema, key);
        tidy(walk, inner, member);
        if (inner == NULL && !value_is_true(schema, "x-kubernetes-preserve-unknown-fields")) {
            remark_on_field(walk->remarks, "unknown", walk->path.data);
            json_object_del(value, key);
        }
        buffer_truncate(&walk->path, outer);
    }
}

/* The real server stores 1.0 as 1, so writing the one over the other changes nothing. Returns a new
 * reference; containers are changed in place. */
static json_t *with_whole_numbers(json_t *value)
{
    double real = json_real_value(value);
    if (json_is_real(value) && real > -9e18 && real < 9e18 && real == (double)(json_int_t)real)
        return json_integer((json_int_t)real);
    size_t index;
    json_t *member;
    json_array_foreach (value, index, member)
        json_array_set_new(value, index, with_whole_numbers(member));
    for (void *at = json_object_iter(value); at != NULL; at = json_object_iter_next(value, at))
        json_object_iter_set_new(value, at, with_whole_numbers(json_object_iter_value(at)));
    return json_incref(value);
}

bool custom_tidy(json_t *schema, json_t *object, json_t **remarks)
{
    struct walk walk = {.remarks = remarks};
    tidy(&walk, schema, object);
    json_decref(with_whole_numbers(object));
    buffer_free(&walk.path);
    return take_steps(&walk, 0) && !value_is_too_deep(object);
}

static const char *type_of(const json_t *value)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",   [JSON_NULL] = "null",
    };
    return names[json_typeof(value)];
}

static bool check_type(struct walk *walk, json_t *schema, json_t *value)
{
    bool either = value_is_true(schema, "x-kubernetes-int-or-string");
    const char *wanted = either ? "integer,string" : value_text(schema, "type");
    const char *actual = type_of(value), *path = buffer_text(&walk->path);
    if (wanted == NULL || strstr(wanted, actual) != NULL ||
        (text_is(wanted, "number") && json_is_number(value)))
        return true;
    char *message = xasprintf("Invalid value: \"%s\": %s in body must be of type %s: \"%s\"",
                              actual, path, wanted, actual);
    cause_add(walk->causes, "FieldValueTypeInvalid", message, "%s", path);
    free(message);
    return false;
}

static void check_enum(struct walk *walk, json_t *choices, json_t *value)
{
    size_t index;
    json_t *choice;
    if (json_array_size(choices) == 0 || !take_steps(walk, json_array_size(choices)))
        return;
    json_array_foreach (choices, index, choice)
        if (json_equal(choice, value))
            return;
    struct buffer message = {0};
    buffer_add(&message, "Unsupported value: ");
    buffer_add_json(&message, value);
    json_array_foreach (choices, index, choice) {
        const char *quote = json_is_string(choice) ? "" : "\"";
        buffer_printf(&message, "%s%s", index == 0 ? ": supported values: " : ", ", quote);
        buffer_add_json(&message, choice);
        buffer_add(&message, quote);
    }
    cause_add(walk->causes, "FieldValueNotSupported", message.data, "%s", buffer_text(&walk->path));
    buffer_free(&message);
}

static double size_of(const json_t *value)
{
    size_t characters = json_is_string(value) ? text_characters(json_string_value(value)) : 0;
    return json_number_value(value) + (double)(characters + json_array_size(value));
}

static void check_bounds(struct walk *walk, json_t *schema, json_t *value)
{
    static const struct {
        const char *key, *types;
        bool is_least;
        const char *before, *after; /* the wording around the bound */
    } bounds[] = {
        {"minimum", "integer number", true, "be greater than or equal to", ""},
        {"maximum", "integer number", false, "be less than or equal to", ""},
        {"minLength", "string", true, "be at least", " chars long"},
        {"maxLength", "string", false, "be at most", " chars long"},
        {"minItems", "array", true, "have at least", " items"},
        {"maxItems", "array", false, "have at most", " items"},
    };
    const char *path = buffer_text(&walk->path);
    for (size_t i = 0; i < COUNT(bounds); i++) {
        json_t *given = json_object_get(schema, bounds[i].key);
        if (!json_is_number(given) || strstr(bounds[i].types, type_of(value)) == NULL)
            continue;
        double bound = json_number_value(given), size = size_of(value);
        if (bounds[i].is_least ? size >= bound : size <= bound)
            continue;
        char *detail = xasprintf("%s in body should %s %.15g%s", path, bounds[i].before, bound,
                                 bounds[i].after);
        json_t *count = json_integer((json_int_t)json_array_size(value));
        cause_invalid(walk->causes, json_is_array(value) ? count : value, detail, "%s", path);
        json_decref(count);
        free(detail);
    }
}

static void check(struct walk *walk, json_t *schema, json_t *value, json_t *old)
{
    if (!json_is_object(schema) || json_array_size(walk->causes) >= MAX_CAUSES ||
        json_equal(value, old) || (json_is_null(value) && value_is_true(schema, "nullable")) ||
        !check_type(walk, schema, value))
        return;
    check_bounds(walk, schema, value);
    check_enum(walk, json_object_get(schema, "enum"), value);
    size_t index;
    const char *key;
    json_t *member;
    json_array_foreach (value, index, member) {
        size_t outer = enter_item(walk, index);
        check(walk, json_object_get(schema, "items"), member, NULL);
        buffer_truncate(&walk->path, outer);
    }
    json_object_foreach (value, key, member) {
        size_t outer = enter_member(walk, key);
        check(walk, member_schema(schema, key), member, json_object_get(old, key));
        buffer_truncate(&walk->path, outer);
    }
    json_t *required = json_object_get(schema, "required");
    if (!json_is_object(value) || !take_steps(walk, json_array_size(required)))
        return;
    json_array_foreach (required, index, member)
        if (json_is_string(member) && json_object_get(value, json_string_value(member)) == NULL)
            cause_required(walk->causes, NULL, "%s%s%s", buffer_text(&walk->path),
                           walk->path.length > 0 ? "." : "", json_string_value(member));
}

void custom_validate(const struct write *write, json_t *causes)
{
    struct walk walk = {.causes = causes};
    check(&walk, write->resource->definition->schema, write->object, write->old);
    buffer_free(&walk.path);
}
