#include "apis/osb/schema.h"

#include <float.h>

#include "apis/osb/pattern.h"
#include "base/hash.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "core/ids.h"

/* An unanchored search is quadratic in the text. */
enum { MAX_MATCHED_LENGTH = 4096 };

/* A keyword at work on a value. */
struct keyword_check {
    json_t *schema, *rule, *value;
    const char *keyword;
};

enum shape {
    SHAPE_ANY,
    SHAPE_NUMBER,
    SHAPE_BOUND, /* a number, or draft 4's boolean */
    SHAPE_BOOLEAN,
    SHAPE_LIST,
    SHAPE_NAMES,
    SHAPE_TYPES,
    SHAPE_PATTERN,
    SHAPE_SCHEMA,
    SHAPE_SCHEMA_LIST,
    SHAPE_SCHEMA_MAP,
    SHAPE_UNSUPPORTED,
};

struct keyword {
    const char *name;
    enum shape shape;
    /* NULL if the value passes, else the rest of a message whose subject is the value. */
    char *(*check)(const struct keyword_check *at);
};

static const char *const type_names[] = {"object", "array",   "string", "integer",
                                         "number", "boolean", "null",   NULL};

static char *check(json_t *schema, json_t *value);

static char *broken(const struct keyword_check *at)
{
    char *rule = allocated(json_dumps(at->rule, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)));
    char *message = xasprintf(" does not satisfy \"%s\": %s", at->keyword, rule);
    free(rule);
    return message;
}

static char *unless(bool held, const struct keyword_check *at)
{
    return held ? NULL : broken(at);
}

/* Whole but for the rounding of a division. Past 2^53 every double is whole. */
static bool is_whole(double number)
{
    double size = number < 0 ? -number : number;
    if (size >= 0x1p53)
        return true;
    double off = size - (double)(int64_t)(size + 0.5);
    return (off < 0 ? -off : off) <= size * 4 * DBL_EPSILON;
}

static bool has_type(json_t *value, const char *name)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "object",  [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "number", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",  [JSON_NULL] = "null"};
    if (text_is(name, "integer"))
        return json_is_number(value) && is_whole(json_number_value(value));
    return text_is(name, names[json_typeof(value)]);
}

static char *check_type(const struct keyword_check *at)
{
    bool held = has_type(at->value, json_string_value(at->rule));
    for (size_t i = 0; i < json_array_size(at->rule); i++)
        held |= has_type(at->value, json_string_value(json_array_get(at->rule, i)));
    return unless(held, at);
}

static bool same(json_t *value, json_t *other)
{
    if (json_is_number(value) && json_is_number(other))
        return json_number_value(value) == json_number_value(other);
    return json_equal(value, other);
}

static char *check_const(const struct keyword_check *at)
{
    return unless(same(at->value, at->rule), at);
}

static char *check_enum(const struct keyword_check *at)
{
    for (size_t i = 0; i < json_array_size(at->rule); i++)
        if (same(at->value, json_array_get(at->rule, i)))
            return NULL;
    return broken(at);
}

static char *check_bound(const struct keyword_check *at)
{
    if (!json_is_number(at->value) || !json_is_number(at->rule))
        return NULL;
    bool lower = text_ends_with(at->keyword, "inimum");
    bool exclusive = text_after(at->keyword, "exclusive") != NULL ||
                     value_is_true(at->schema, lower ? "exclusiveMinimum" : "exclusiveMaximum");
    double number = json_number_value(at->value), bound = json_number_value(at->rule);
    return unless(number == bound ? !exclusive : (number > bound) == lower, at);
}

static char *check_multiple(const struct keyword_check *at)
{
    double step = json_number_value(at->rule);
    return unless(!json_is_number(at->value) ||
                      (step > 0 && is_whole(json_number_value(at->value) / step)),
                  at);
}

/* minLength, maxItems, minProperties and their like. */
static char *check_size(const struct keyword_check *at)
{
    const char *unit = at->keyword + strlen("min"), *text = json_string_value(at->value);
    size_t size = 0;
    if (text != NULL && text_is(unit, "Length"))
        size = text_characters(text);
    else if (json_is_array(at->value) && text_is(unit, "Items"))
        size = json_array_size(at->value);
    else if (json_is_object(at->value) && text_is(unit, "Properties"))
        size = json_object_size(at->value);
    else
        return NULL;
    double bound = json_number_value(at->rule);
    bool lower = text_after(at->keyword, "min") != NULL;
    return unless(lower ? (double)size >= bound : (double)size <= bound, at);
}

static char *check_pattern(const struct keyword_check *at)
{
    regex_t compiled;
    if (json_string_length(at->value) > MAX_MATCHED_LENGTH)
        return xasprintf(" is longer than the %d bytes that a pattern is tried on",
                         MAX_MATCHED_LENGTH);
    if (!json_is_string(at->value) || !osb_pattern_compile(&compiled, json_string_value(at->rule)))
        return NULL;
    bool held = regexec(&compiled, json_string_value(at->value), 0, NULL, 0) == 0;
    regfree(&compiled);
    return unless(held, at);
}

static char *check_unique(const struct keyword_check *at)
{
    json_t *seen = json_object(), *item;
    size_t index;
    bool held = true;
    char key[ID_HEX_SIZE];
    json_array_foreach (json_is_true(at->rule) ? at->value : NULL, index, item)
        held &= value_count(seen, id_hex(hash_json(0, item), key), 1) == 1;
    json_decref(seen);
    return unless(held, at);
}

static char *check_required(const struct keyword_check *at)
{
    for (size_t i = 0; json_is_object(at->value) && i < json_array_size(at->rule); i++) {
        const char *name = json_string_value(json_array_get(at->rule, i));
        if (json_object_get(at->value, name) == NULL)
            return xasprintf(".%s is required", name);
    }
    return NULL;
}

/* Serves both properties and additionalProperties. */
static char *check_members(const struct keyword_check *at)
{
    json_t *declared = json_object_get(at->schema, "properties"), *member;
    bool additional = at->rule != declared;
    const char *key;
    json_object_foreach (at->value, key, member) {
        json_t *schema = json_object_get(declared, key);
        if (additional != (schema == NULL))
            continue;
        char *rest = check(additional ? at->rule : schema, member);
        if (rest != NULL) {
            char *message = xasprintf(".%s%s", key, rest);
            free(rest);
            return message;
        }
    }
    return NULL;
}

static char *check_items(const struct keyword_check *at)
{
    size_t index;
    json_t *item;
    json_array_foreach (at->value, index, item) {
        char *rest = check(at->rule, item);
        if (rest != NULL) {
            char *message = xasprintf("[%zu]%s", index, rest);
            free(rest);
            return message;
        }
    }
    return NULL;
}

static bool fits(json_t *schema, json_t *value)
{
    char *message = check(schema, value);
    bool held = message == NULL;
    free(message);
    return held;
}

static char *check_not(const struct keyword_check *at)
{
    return unless(!fits(at->rule, at->value), at);
}

static char *check_all(const struct keyword_check *at)
{
    char *message = NULL;
    for (size_t i = 0; message == NULL && i < json_array_size(at->rule); i++)
        message = check(json_array_get(at->rule, i), at->value);
    return message;
}

static char *check_choice(const struct keyword_check *at)
{
    size_t fitting = 0;
    for (size_t i = 0; i < json_array_size(at->rule); i++)
        fitting += fits(json_array_get(at->rule, i), at->value);
    return unless(text_is(at->keyword, "oneOf") ? fitting == 1 : fitting > 0, at);
}

static const struct keyword keywords[] = {
    {"type", SHAPE_TYPES, check_type},
    {"const", SHAPE_ANY, check_const},
    {"enum", SHAPE_LIST, check_enum},
    {"minimum", SHAPE_NUMBER, check_bound},
    {"maximum", SHAPE_NUMBER, check_bound},
    {"exclusiveMinimum", SHAPE_BOUND, check_bound},
    {"exclusiveMaximum", SHAPE_BOUND, check_bound},
    {"multipleOf", SHAPE_NUMBER, check_multiple},
    {"minLength", SHAPE_NUMBER, check_size},
    {"maxLength", SHAPE_NUMBER, check_size},
    {"minItems", SHAPE_NUMBER, check_size},
    {"maxItems", SHAPE_NUMBER, check_size},
    {"minProperties", SHAPE_NUMBER, check_size},
    {"maxProperties", SHAPE_NUMBER, check_size},
    {"pattern", SHAPE_PATTERN, check_pattern},
    {"uniqueItems", SHAPE_BOOLEAN, check_unique},
    {"required", SHAPE_NAMES, check_required},
    {"properties", SHAPE_SCHEMA_MAP, check_members},
    {"additionalProperties", SHAPE_SCHEMA, check_members},
    {"items", SHAPE_SCHEMA, check_items},
    {"not", SHAPE_SCHEMA, check_not},
    {"allOf", SHAPE_SCHEMA_LIST, check_all},
    {"anyOf", SHAPE_SCHEMA_LIST, check_choice},
    {"oneOf", SHAPE_SCHEMA_LIST, check_choice},
    {"$ref", SHAPE_UNSUPPORTED},
    {"patternProperties", SHAPE_UNSUPPORTED},
    {"propertyNames", SHAPE_UNSUPPORTED},
    {"dependencies", SHAPE_UNSUPPORTED},
    {"dependentRequired", SHAPE_UNSUPPORTED},
    {"dependentSchemas", SHAPE_UNSUPPORTED},
    {"prefixItems", SHAPE_UNSUPPORTED},
    {"contains", SHAPE_UNSUPPORTED},
    {"unevaluatedItems", SHAPE_UNSUPPORTED},
    {"unevaluatedProperties", SHAPE_UNSUPPORTED},
    {"if", SHAPE_UNSUPPORTED},
};

/* NULL for an annotation, such as title or format. */
static const struct keyword *find_keyword(const char *name)
{
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (text_is(keywords[i].name, name))
            return &keywords[i];
    return NULL;
}

static char *check(json_t *schema, json_t *value)
{
    if (json_is_false(schema))
        return xstrdup(" is not allowed");
    struct keyword_check at = {.schema = schema, .value = value};
    json_object_foreach (schema, at.keyword, at.rule) {
        const struct keyword *keyword = find_keyword(at.keyword);
        char *message = keyword != NULL ? keyword->check(&at) : NULL;
        if (message != NULL)
            return message;
    }
    return NULL;
}

char *osb_schema_check(json_t *schema, json_t *value, const char *name)
{
    char *rest = check(schema, value);
    char *message = rest != NULL ? xasprintf("%s%s", name, rest) : NULL;
    free(rest);
    return message;
}

static bool are_names(json_t *list, json_t *known)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        if (name == NULL || (known != NULL && !value_has_text(known, name)))
            return false;
    }
    return json_is_array(list);
}

/* What the rule would have to be, or NULL if it is that. */
static const char *wanted_shape(enum shape shape, json_t *rule, json_t *types)
{
    regex_t compiled;
    switch (shape) {
    case SHAPE_NUMBER:
    case SHAPE_BOUND:
        return json_is_number(rule) || (shape == SHAPE_BOUND && json_is_boolean(rule)) ? NULL
                                                                                       : "a number";
    case SHAPE_BOOLEAN:
        return json_is_boolean(rule) ? NULL : "true or false";
    case SHAPE_LIST:
    case SHAPE_SCHEMA_LIST:
        return json_is_array(rule) ? NULL : "a list";
    case SHAPE_NAMES:
        return are_names(rule, NULL) ? NULL : "a list of names";
    case SHAPE_TYPES:
        return value_has_text(types, json_string_value(rule)) || are_names(rule, types)
                   ? NULL
                   : "object, array, string, integer, number, boolean, \"null\" or a list of them";
    case SHAPE_SCHEMA_MAP:
        return json_is_object(rule) ? NULL : "a mapping of names to schemas";
    case SHAPE_PATTERN:
        if (!json_is_string(rule) || !osb_pattern_compile(&compiled, json_string_value(rule)))
            return "a regular expression with no escapes but \\d, \\w, \\s and punctuation";
        regfree(&compiled);
        return NULL;
    default:
        return NULL;
    }
}

static void vet(const struct node *node, json_t *schema, json_t *types, struct problem *problem)
{
    if (!json_is_object(schema) && !json_is_boolean(schema)) {
        problem_at(problem, node, "a schema must be a mapping, true or false");
        return;
    }
    NODE_EACH (member, node) {
        const struct keyword *keyword = find_keyword(member->key);
        if (keyword == NULL)
            continue;
        json_t *rule = json_object_get(schema, member->key);
        const char *wanted = wanted_shape(keyword->shape, rule, types);
        size_t index = 0;
        if (wanted != NULL)
            problem_at(problem, member, "%s must be %s", member->key, wanted);
        else if (keyword->shape == SHAPE_UNSUPPORTED)
            problem_at(problem, member,
                       "Raceway cannot check \"%s\"; to serve this schema unchecked, give the plan"
                       " \"raceway: {check_parameters: false}\"",
                       member->key);
        else if (keyword->shape == SHAPE_SCHEMA)
            vet(member, rule, types, problem);
        else if (keyword->shape == SHAPE_SCHEMA_LIST || keyword->shape == SHAPE_SCHEMA_MAP)
            NODE_EACH (item, member)
                vet(item,
                    item->key ? json_object_get(rule, item->key) : json_array_get(rule, index++),
                    types, problem);
    }
}

void osb_schema_vet(const struct node *schema, struct problem *problem)
{
    json_t *value = node_to_json(schema), *types = value_from_texts(type_names);
    vet(schema, value, types, problem);
    json_decref(value);
    json_decref(types);
}
