#include "jsonschema/jsonschema.h"

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

const struct jsonschema_dialect jsonschema_standard = {REGEX_ECMASCRIPT};

/* What a keyword's rule has to be. */
enum rule_form {
    FORM_ANY,
    FORM_NUMBER,
    FORM_BOUND, /* a number, or draft 4's boolean */
    FORM_BOOLEAN,
    FORM_LIST,
    FORM_NAMES,
    FORM_TYPES,
    FORM_PATTERN,
    FORM_SCHEMA,
    FORM_SCHEMA_LIST,
    FORM_SCHEMA_MAP,
};

static const struct {
    const char *name;
    enum rule_form form;
} keywords[KEYWORD_COUNT] = {
    [KEYWORD_TYPE] = {"type", FORM_TYPES},
    [KEYWORD_CONST] = {"const", FORM_ANY},
    [KEYWORD_ENUM] = {"enum", FORM_LIST},
    [KEYWORD_MINIMUM] = {"minimum", FORM_NUMBER},
    [KEYWORD_MAXIMUM] = {"maximum", FORM_NUMBER},
    [KEYWORD_EXCLUSIVE_MINIMUM] = {"exclusiveMinimum", FORM_BOUND},
    [KEYWORD_EXCLUSIVE_MAXIMUM] = {"exclusiveMaximum", FORM_BOUND},
    [KEYWORD_MULTIPLE_OF] = {"multipleOf", FORM_NUMBER},
    [KEYWORD_MIN_LENGTH] = {"minLength", FORM_NUMBER},
    [KEYWORD_MAX_LENGTH] = {"maxLength", FORM_NUMBER},
    [KEYWORD_MIN_ITEMS] = {"minItems", FORM_NUMBER},
    [KEYWORD_MAX_ITEMS] = {"maxItems", FORM_NUMBER},
    [KEYWORD_MIN_PROPERTIES] = {"minProperties", FORM_NUMBER},
    [KEYWORD_MAX_PROPERTIES] = {"maxProperties", FORM_NUMBER},
    [KEYWORD_PATTERN] = {"pattern", FORM_PATTERN},
    [KEYWORD_FORMAT] = {"format", FORM_ANY},
    [KEYWORD_UNIQUE_ITEMS] = {"uniqueItems", FORM_BOOLEAN},
    [KEYWORD_REQUIRED] = {"required", FORM_NAMES},
    [KEYWORD_PROPERTIES] = {"properties", FORM_SCHEMA_MAP},
    [KEYWORD_ADDITIONAL_PROPERTIES] = {"additionalProperties", FORM_SCHEMA},
    [KEYWORD_ITEMS] = {"items", FORM_SCHEMA},
    [KEYWORD_NOT] = {"not", FORM_SCHEMA},
    [KEYWORD_ALL_OF] = {"allOf", FORM_SCHEMA_LIST},
    [KEYWORD_ANY_OF] = {"anyOf", FORM_SCHEMA_LIST},
    [KEYWORD_ONE_OF] = {"oneOf", FORM_SCHEMA_LIST},
};

static const char *const unsupported_keywords[] = {
    "$ref",
    "patternProperties",
    "propertyNames",
    "dependencies",
    "prefixItems",
    "dependentRequired",
    "dependentSchemas",
    "unevaluatedItems",
    "contains",
    "if",
    "unevaluatedProperties",
    NULL,
};

const char *jsonschema_keyword_name(enum jsonschema_keyword keyword)
{
    return keywords[keyword].name;
}

/* KEYWORD_COUNT for any other word, such as "title". */
static enum jsonschema_keyword keyword_named(const char *name)
{
    enum jsonschema_keyword keyword = 0;
    while (keyword < KEYWORD_COUNT &&
           (*name != *keywords[keyword].name || strcmp(name, keywords[keyword].name) != 0))
        keyword++;
    return keyword;
}

/* The bit of a type's name, or 0. */
static unsigned type_named(const json_t *name)
{
    static const char *const names[] = {"object", "array",   "string", "integer",
                                        "number", "boolean", "null"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (text_is(json_string_value(name), names[i]))
            return 1U << i;
    return 0;
}

/* 0 unless the rule is a type's name or a list of them. */
static unsigned types_of(json_t *rule)
{
    unsigned types = type_named(rule);
    ITEM_EACH (name, rule) {
        if (type_named(name) == 0)
            return 0;
        types |= type_named(name);
    }
    return types;
}

static void fill(struct jsonschema *schema, json_t *source,
                 const struct jsonschema_dialect *dialect);

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct jsonschema *)left)->name,
                  ((const struct jsonschema *)right)->name);
}

/* Takes an array of schemas or an object of them. */
static struct jsonschema_list compile_all(json_t *sources, const struct jsonschema_dialect *dialect)
{
    size_t count = json_array_size(sources) + json_object_size(sources);
    if (count == 0)
        return (struct jsonschema_list){0};
    struct jsonschema *schemas = xcalloc(count, sizeof(*schemas)), *next = schemas;
    ITEM_EACH (source, sources)
        *next++ = (struct jsonschema){source};
    const char *name;
    json_t *source;
    json_object_foreach (sources, name, source)
        *next++ = (struct jsonschema){source, name};
    if (json_is_object(sources))
        qsort(schemas, count, sizeof(*schemas), by_name);
    for (size_t i = 0; i < count; i++)
        fill(&schemas[i], schemas[i].source, dialect);
    return (struct jsonschema_list){schemas, count};
}

static void fill(struct jsonschema *schema, json_t *source,
                 const struct jsonschema_dialect *dialect)
{
    json_t **rules = schema->rules, *rule;
    const char *name;
    schema->source = source;
    schema->dialect = dialect;
    json_object_foreach (source, name, rule) {
        enum jsonschema_keyword keyword = keyword_named(name);
        if (keyword != KEYWORD_COUNT)
            rules[keyword] = rule;
    }
    schema->types = types_of(rules[KEYWORD_TYPE]);
    if (json_is_string(rules[KEYWORD_PATTERN]))
        schema->pattern =
            regex_compile(json_string_value(rules[KEYWORD_PATTERN]), dialect->syntax, NULL);
    if (json_is_object(rules[KEYWORD_PROPERTIES]))
        schema->properties = compile_all(rules[KEYWORD_PROPERTIES], dialect);
    schema->all_of = compile_all(rules[KEYWORD_ALL_OF], dialect);
    schema->any_of = compile_all(rules[KEYWORD_ANY_OF], dialect);
    schema->one_of = compile_all(rules[KEYWORD_ONE_OF], dialect);
    schema->additional = jsonschema_compile(rules[KEYWORD_ADDITIONAL_PROPERTIES], dialect);
    schema->items = jsonschema_compile(rules[KEYWORD_ITEMS], dialect);
    schema->negated = jsonschema_compile(rules[KEYWORD_NOT], dialect);
    if (dialect->extend != NULL)
        dialect->extend(schema);
}

struct jsonschema *jsonschema_compile(json_t *source, const struct jsonschema_dialect *dialect)
{
    if (source == NULL)
        return NULL;
    struct jsonschema *schema = NEW(struct jsonschema);
    fill(schema, source, dialect);
    return schema;
}

static void clear(struct jsonschema *schema)
{
    struct jsonschema_list lists[] = {schema->properties, schema->all_of, schema->any_of,
                                      schema->one_of};
    for (size_t list = 0; list < COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list].count; i++)
            clear(&lists[list].schemas[i]);
        free(lists[list].schemas);
    }
    jsonschema_free(schema->additional);
    jsonschema_free(schema->items);
    jsonschema_free(schema->negated);
    regex_free(schema->pattern);
    if (schema->extension != NULL)
        schema->dialect->release(schema->extension);
}

void jsonschema_free(struct jsonschema *schema)
{
    if (schema != NULL)
        clear(schema);
    free(schema);
}

static int by_wanted_name(const void *name, const void *schema)
{
    return strcmp(name, ((const struct jsonschema *)schema)->name);
}

const struct jsonschema *jsonschema_property(const struct jsonschema *schema, const char *name)
{
    if (schema->properties.count == 0)
        return NULL;
    return bsearch(name, schema->properties.schemas, schema->properties.count, sizeof(*schema),
                   by_wanted_name);
}

const struct jsonschema *jsonschema_member(const struct jsonschema *schema, const char *name)
{
    const struct jsonschema *property = jsonschema_property(schema, name);
    return property != NULL ? property : schema->additional;
}

static bool are_names(json_t *list)
{
    ITEM_EACH (name, list)
        if (!json_is_string(name))
            return false;
    return json_is_array(list);
}

/* What the rule would have to be, or NULL if it is that. */
static const char *wanted_form(enum rule_form form, json_t *rule)
{
    switch (form) {
    case FORM_NUMBER:
        return json_is_number(rule) ? NULL : "a number";
    case FORM_BOUND:
        return json_is_number(rule) || json_is_boolean(rule) ? NULL : "a number";
    case FORM_BOOLEAN:
        return json_is_boolean(rule) ? NULL : "true or false";
    case FORM_LIST:
    case FORM_SCHEMA_LIST:
        return json_is_array(rule) ? NULL : "a list";
    case FORM_NAMES:
        return are_names(rule) ? NULL : "a list of names";
    case FORM_TYPES:
        return types_of(rule) != 0
                   ? NULL
                   : "object, array, string, integer, number, boolean, \"null\" or a list of them";
    case FORM_PATTERN:
        return json_is_string(rule) ? NULL : "a regular expression";
    case FORM_SCHEMA_MAP:
        return json_is_object(rule) ? NULL : "a mapping of names to schemas";
    default:
        return NULL;
    }
}

static void vet_pattern(const struct node *node, const char *pattern, struct problem *problem)
{
    struct buffer error = {0};
    regex_free(regex_compile(pattern, jsonschema_standard.syntax, &error));
    if (error.length > 0)
        problem_at(problem, node, "pattern is not a valid regular expression: %s", error.data);
    buffer_free(&error);
}

static void vet(const struct node *node, json_t *schema, const char *advice,
                struct problem *problem)
{
    if (!json_is_object(schema) && !json_is_boolean(schema)) {
        problem_at(problem, node, "a schema must be a mapping, true or false");
        return;
    }
    NODE_EACH (member, node) {
        if (text_is_among(member->key, unsupported_keywords))
            problem_at(problem, member, "Raceway cannot check \"%s\"; %s", member->key, advice);
        enum jsonschema_keyword keyword = keyword_named(member->key);
        enum rule_form form = keyword != KEYWORD_COUNT ? keywords[keyword].form : FORM_ANY;
        json_t *rule = json_object_get(schema, member->key);
        const char *wanted = wanted_form(form, rule);
        size_t index = 0;
        if (wanted != NULL)
            problem_at(problem, member, "%s must be %s", member->key, wanted);
        else if (form == FORM_PATTERN)
            vet_pattern(member, json_string_value(rule), problem);
        else if (form == FORM_SCHEMA)
            vet(member, rule, advice, problem);
        else if (form == FORM_SCHEMA_LIST || form == FORM_SCHEMA_MAP)
            NODE_EACH (item, member)
                vet(item,
                    item->key ? json_object_get(rule, item->key) : json_array_get(rule, index++),
                    advice, problem);
    }
}

void jsonschema_vet(const struct node *schema, const char *advice, struct problem *problem)
{
    json_t *value = node_to_json(schema);
    vet(schema, value, advice, problem);
    json_decref(value);
}
