/* The rules of a "structural" schema, on which pruning relies. */
#include "apis/k8s/custom/crd_checks.h"

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

#define PROPERTY(place, name) PLACE_KEY(PLACE_MEMBER(place, "properties"), name)

bool subschema_next(struct subschema_cursor *at)
{
    const struct jsonschema *parent = at->parent;
    const struct {
        enum jsonschema_keyword keyword;
        struct jsonschema_list list;
    } groups[] = {
        {KEYWORD_ADDITIONAL_PROPERTIES,
         {parent->additional, parent->additional && json_is_object(parent->additional->source)}},
        {KEYWORD_PROPERTIES, parent->properties},
        {KEYWORD_NOT, {parent->negated, parent->negated != NULL}},
        {KEYWORD_ALL_OF, parent->all_of},
        {KEYWORD_ONE_OF, parent->one_of},
        {KEYWORD_ANY_OF, parent->any_of},
        {KEYWORD_ITEMS, {parent->items, parent->items && json_is_object(parent->items->source)}},
    };
    size_t index = at->count++, group = 0;
    while (group < COUNT(groups) && index >= groups[group].list.count)
        index -= groups[group++].list.count;
    if (group == COUNT(groups))
        return false;
    enum jsonschema_keyword keyword = groups[group].keyword;
    at->schema = &groups[group].list.schemas[index];
    at->is_combined = keyword >= KEYWORD_NOT;
    at->place = at->list_place =
        (struct json_place){at->parent_place, jsonschema_keyword_name(keyword)};
    if (keyword == KEYWORD_PROPERTIES || keyword >= KEYWORD_ALL_OF)
        at->place = (struct json_place){&at->list_place, at->schema->name, index, true};
    return true;
}

static void check_pattern(json_t *causes, const struct json_place *place,
                          const struct jsonschema *schema)
{
    json_t *pattern = schema->rules[KEYWORD_PATTERN];
    if (pattern == NULL || schema->pattern != NULL)
        return;
    struct buffer error = {0};
    regex_compile(json_string_value(pattern), REGEX_GO, &error);
    report_invalid(causes, PLACE_MEMBER(place, "pattern"), pattern,
                   "must be a valid regular expression, but isn't: %s", error.data);
    buffer_free(&error);
}

/* Whether its anyOf is [{type: integer}, {type: string}], the one place where types may be. */
static bool has_int_or_string_choice(const struct jsonschema *schema)
{
    const struct jsonschema *choices = schema->any_of.schemas;
    return schema->any_of.count == 2 && choices[0].types == JSONSCHEMA_INTEGER &&
           choices[1].types == JSONSCHEMA_STRING &&
           json_object_size(choices[0].source) + json_object_size(choices[1].source) == 2;
}

static bool is_choice_of(const struct subschema_cursor *at)
{
    return at->is_combined && text_is(at->list_place.name, "anyOf");
}

/* For a schema inside a combination, which may only constrain values. */
static void check_combined(json_t *causes, const struct json_place *place,
                           const struct jsonschema *schema, bool may_choose_type)
{
    static const char *const forbidden[][2] = {
        {"additionalProperties", "undefined"},
        {"default", "undefined"},
        {"description", "empty"},
        {"nullable", "false"},
        {"title", "empty"},
        {"type", "empty"},
        {X_EMBEDDED, "false"},
        {X_INT_OR_STRING, "false"},
        {X_LIST_KEYS, "empty"},
        {X_LIST_TYPE, "undefined"},
        {X_MAP_TYPE, "undefined"},
        {X_PRESERVE, "false"},
        {X_RULES, "empty"},
    };
    for (size_t i = 0; i < COUNT(forbidden); i++)
        if (value_member(schema->source, forbidden[i][0]) != NULL)
            report_forbidden(causes, PLACE_MEMBER(place, forbidden[i][0]),
                             "must be %s to be structural", forbidden[i][1]);
    if (jsonschema_property(schema, "metadata") != NULL)
        report_forbidden(causes, PROPERTY(place, "metadata"),
                         "must not be specified in a nested context");
    check_pattern(causes, place, schema);
    for (struct subschema_cursor at = {schema, place}; subschema_next(&at);)
        if (at.schema != schema->additional &&
            !(may_choose_type && is_choice_of(&at) && has_int_or_string_choice(schema)))
            check_combined(causes, &at.place, at.schema, false);
}

/* What a combination names must be declared outside of it. The real server asks this only of the
 * root's combinations. */
static void check_declared(json_t *causes, const struct subschema_cursor *combined,
                           const struct json_place *place, const struct jsonschema *declared)
{
    if (declared == NULL) {
        char *path = json_place_text(&combined->place);
        report_required(causes, place, "because it is defined in %s", path);
        free(path);
        return;
    }
    for (struct subschema_cursor at = {combined->schema, &combined->place}; subschema_next(&at);) {
        if (at.is_combined)
            check_declared(causes, &at, place, declared);
        else if (at.schema == combined->schema->items)
            check_declared(causes, &at, PLACE_MEMBER(place, "items"), declared->items);
        else if (at.schema->name != NULL)
            check_declared(causes, &at, PROPERTY(place, at.schema->name),
                           jsonschema_property(declared, at.schema->name));
    }
}

static bool constrains_only_names(const struct jsonschema *metadata)
{
    size_t names = (jsonschema_property(metadata, "name") != NULL) +
                   (jsonschema_property(metadata, "generateName") != NULL);
    const char *keyword;
    json_t *rule;
    json_object_foreach (metadata->source, keyword, rule)
        if (!text_is_among(keyword,
                           WORDS("type", "default", "properties", "example", "externalDocs")))
            return false;
    return names == metadata->properties.count;
}

static void check_resource(json_t *causes, const struct json_place *place,
                           const struct jsonschema *schema, bool is_root)
{
    static const char *const fields[][2] = {
        {"apiVersion", "string"}, {"kind", "string"}, {"metadata", "object"}};
    for (size_t i = 0; i < COUNT(fields); i++) {
        const struct jsonschema *field = jsonschema_property(schema, fields[i][0]);
        if (field == NULL || text_is(custom_type_name(field), fields[i][1]))
            continue;
        report_text_at(causes, PLACE_MEMBER(PROPERTY(place, fields[i][0]), "type"), CAUSE_INVALID,
                       custom_type_name(field), i < 2 ? "must be string" : "must be object");
    }
    const struct jsonschema *metadata = jsonschema_property(schema, "metadata");
    if (is_root && metadata != NULL && !constrains_only_names(metadata))
        report_forbidden(causes, PROPERTY(place, "metadata"),
                         "must not specify anything other than name and generateName, but metadata "
                         "is implicitly specified");
    if (schema->additional != NULL)
        report_forbidden(causes, PLACE_MEMBER(place, "additionalProperties"), "must not be used %s",
                         is_root ? "at the root" : "if " X_EMBEDDED " is set");
    if (!is_root && !custom_node(schema)->preserves_unknown && schema->properties.count == 0)
        report_required(causes, PLACE_MEMBER(place, "properties"),
                        "must not be empty if " X_EMBEDDED " is true without " X_PRESERVE);
}

/* `role` ends the sentence "must not be empty ...", and is NULL for the root. */
static void check_type(json_t *causes, const struct json_place *place,
                       const struct jsonschema *schema, const char *role)
{
    const struct custom_node *node = custom_node(schema);
    const struct json_place *type_place = PLACE_MEMBER(place, "type");
    json_t *type = schema->rules[KEYWORD_TYPE];
    bool is_either = value_is_true(schema->source, X_INT_OR_STRING);
    if (role != NULL && node->is_resource && !text_is(json_string_value(type), "object"))
        report_at(causes, type_place, type != NULL ? CAUSE_INVALID : CAUSE_REQUIRED, type,
                  "must be object if " X_EMBEDDED " is true");
    else if (type == NULL && !is_either && !node->preserves_unknown)
        report_required(causes, type_place, "must not be empty %s", role ? role : "at the root");
    else if (role == NULL && type != NULL && !text_is(json_string_value(type), "object"))
        report_invalid(causes, type_place, type, "must be object at the root");
    if (text_is(json_string_value(type), "array") && schema->items == NULL)
        report_required(causes, PLACE_MEMBER(place, "items"), "must be specified");
    for (const char *const *key = WORDS(X_EMBEDDED, X_PRESERVE); is_either && *key != NULL; key++)
        if (value_is_true(schema->source, *key))
            report_invalid(causes, PLACE_MEMBER(place, *key), json_true(),
                           "must be false if " X_INT_OR_STRING " is true");
}

static void check_declaration(json_t *causes, const struct json_place *place,
                              const struct jsonschema *schema, const char *role)
{
    check_type(causes, place, schema, role);
    check_pattern(causes, place, schema);
    if (custom_node(schema)->is_resource)
        check_resource(causes, place, schema, role == NULL);
    for (struct subschema_cursor at = {schema, place}; subschema_next(&at);) {
        if (!at.is_combined)
            check_declaration(causes, &at.place, at.schema,
                              at.schema == schema->items ? "for specified array items"
                                                         : "for specified object fields");
        else if (!is_choice_of(&at) || !has_int_or_string_choice(schema))
            check_combined(causes, &at.place, at.schema, at.schema == schema->all_of.schemas);
        if (at.is_combined && role == NULL)
            check_declared(causes, &at, place, schema);
    }
}

static int by_field(const void *left, const void *right)
{
    return strcmp(value_text(*(json_t *const *)left, "field"),
                  value_text(*(json_t *const *)right, "field"));
}

void crd_check_structure(json_t *causes, const struct json_place *place,
                         const struct jsonschema *schema)
{
    json_t *found = json_array();
    check_declaration(found, place, schema, NULL);
    value_sort(found, by_field);
    json_array_extend(causes, found);
    json_decref(found);
}
