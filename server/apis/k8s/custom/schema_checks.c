/* What a CRD's schema may say, beyond its structure and its rules. */
#include "apis/k8s/custom/crd_checks.h"

#include "apis/k8s/custom/rules.h"
#include "apis/k8s/custom/tidy.h"
#include "apis/k8s/custom/values.h"
#include "apis/k8s/schema/go.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

/* An extension's value calls for a certain value of another key. */
static void require_value(json_t *causes, const struct json_place *place, json_t *source,
                          const char *key, const char *wanted, const char *condition)
{
    json_t *value = value_member(source, key);
    if (!text_is(json_string_value(value), wanted))
        report_at(causes, PLACE_MEMBER(place, key), value != NULL ? CAUSE_INVALID : CAUSE_REQUIRED,
                  value, "must be %s if %s", wanted, condition);
}

static void check_list_key(json_t *causes, const struct json_place *place,
                           const struct jsonschema *items, const struct jsonschema *key)
{
    const struct json_place *own =
        PLACE_KEY(PLACE_MEMBER(PLACE_MEMBER(place, "items"), "properties"), key->name);
    if (key->types & (JSONSCHEMA_ARRAY | JSONSCHEMA_OBJECT))
        report_invalid(causes, PLACE_MEMBER(own, "type"), items->rules[KEYWORD_TYPE],
                       "must be a scalar type if parent array's " X_LIST_TYPE " is map");
    if (custom_node(key)->default_value == NULL &&
        !value_has_text(items->rules[KEYWORD_REQUIRED], key->name))
        report_required(causes, PLACE_MEMBER(own, "default"),
                        "this property is in " X_LIST_KEYS
                        ", so it must have a default or be a required property");
    if (key->is_nullable)
        report_forbidden(causes, PLACE_MEMBER(own, "nullable"),
                         "this property is in " X_LIST_KEYS ", so it cannot be nullable");
}

static void check_keyed_list(json_t *causes, const struct json_place *place,
                             const struct jsonschema *schema)
{
    const struct json_place *keys_place = PLACE_MEMBER(place, X_LIST_KEYS);
    json_t *keys = value_member(schema->source, X_LIST_KEYS);
    if (keys == NULL)
        report_required(causes, keys_place, "must not be empty if " X_LIST_TYPE " is map");
    if (schema->items == NULL) {
        report_required(causes, PLACE_MEMBER(place, "items"),
                        "must have a schema if " X_LIST_TYPE " is map");
        return;
    }
    if (schema->items->types != JSONSCHEMA_OBJECT) {
        report_text_at(causes, PLACE_MEMBER(PLACE_MEMBER(place, "items"), "type"), CAUSE_INVALID,
                       custom_type_name(schema->items),
                       "must be object if parent array's " X_LIST_TYPE " is map");
        return;
    }
    json_t *seen = json_object();
    ITEM_EACH (name, keys) {
        const struct jsonschema *key = jsonschema_property(schema->items, json_string_value(name));
        if (key != NULL)
            check_list_key(causes, place, schema->items, key);
        else
            report_invalid(causes, keys_place, keys,
                           "entries must all be names of item properties");
        if (value_count(seen, json_string_value(name), 1) > 1)
            report_invalid(causes, keys_place, keys, "must not contain duplicate entries");
    }
    json_decref(seen);
}

static void check_set_items(json_t *causes, const struct json_place *place,
                            const struct jsonschema *items)
{
    const char *key = items->types == JSONSCHEMA_OBJECT ? X_MAP_TYPE : X_LIST_TYPE;
    const char *absent = items->types == JSONSCHEMA_OBJECT ? "granular" : "atomic";
    if (!text_is(value_text_or(items->source, key, absent), "atomic"))
        report_invalid(causes, PLACE_MEMBER(place, key), value_member(items->source, X_LIST_TYPE),
                       "must be atomic as item of a list with " X_LIST_TYPE "=set");
}

static void check_merging(json_t *causes, const struct json_place *place,
                          const struct jsonschema *schema)
{
    json_t *source = schema->source, *map_type = value_member(source, X_MAP_TYPE);
    json_t *list_type = value_member(source, X_LIST_TYPE);
    if (map_type != NULL)
        require_value(causes, place, source, "type", "object", X_MAP_TYPE " is specified");
    report_unless_among(causes, PLACE_MEMBER(place, X_MAP_TYPE), map_type,
                        WORDS("atomic", "granular"));
    if (list_type != NULL)
        require_value(causes, place, source, "type", "array", X_LIST_TYPE " is specified");
    if (schema->items != NULL && text_is(json_string_value(list_type), "set"))
        check_set_items(causes, PLACE_MEMBER(place, "items"), schema->items);
    report_unless_among(causes, PLACE_MEMBER(place, X_LIST_TYPE), list_type,
                        WORDS("atomic", "set", "map"));
    if (value_member(source, X_LIST_KEYS) != NULL)
        require_value(causes, place, source, X_LIST_TYPE, "map", X_LIST_KEYS " is non-empty");
    if (text_is(json_string_value(list_type), "map"))
        check_keyed_list(causes, place, schema);
    if (schema->items != NULL && custom_node(schema)->type.is_unordered &&
        schema->items->is_nullable)
        report_forbidden(causes, PLACE_MEMBER(PLACE_MEMBER(place, "items"), "nullable"),
                         "cannot be nullable when " X_LIST_TYPE " is %s",
                         json_string_value(list_type));
}

static bool is_unsupported(const char *keyword)
{
    return text_is_among(keyword, WORDS("id", "additionalItems", "patternProperties", "definitions",
                                        "dependencies", "$ref"));
}

/* `meta_field` is the root's apiVersion, kind or metadata, if the schema lies in one. Returns
 * whether the real server can read the schema well enough to look at its structure. */
static bool check_keywords(json_t *causes, const struct json_place *place,
                           const struct jsonschema *schema, bool is_root, const char *meta_field)
{
    json_t *const *rules = schema->rules, *rule;
    bool is_readable =
        !json_is_array(rules[KEYWORD_ITEMS]) && !json_is_true(rules[KEYWORD_UNIQUE_ITEMS]);
    report_unless_among(causes, PLACE_MEMBER(place, "type"), rules[KEYWORD_TYPE],
                        WORDS("array", "boolean", "integer", "number", "object", "string"));
    if (meta_field != NULL && custom_node(schema)->default_value != NULL)
        report_forbidden(causes, PLACE_MEMBER(place, "default"), "must not be set in top-level %s",
                         meta_field);
    const char *keyword;
    json_object_foreach (schema->source, keyword, rule) {
        if (is_unsupported(keyword))
            report_forbidden(causes, PLACE_MEMBER(place, keyword), "%s is not supported", keyword);
        is_readable &= !is_unsupported(keyword);
    }
    if (schema->types == JSONSCHEMA_NULL)
        report_forbidden(causes, PLACE_MEMBER(place, "type"),
                         "type cannot be set to null, use nullable as an alternative");
    if (json_is_array(rules[KEYWORD_ITEMS]))
        report_forbidden(causes, PLACE_MEMBER(place, "items"),
                         "items must be a schema object and not an array");
    if (json_is_true(rules[KEYWORD_UNIQUE_ITEMS]))
        report_forbidden(
            causes, PLACE_MEMBER(place, "uniqueItems"),
            "uniqueItems cannot be set to true since the runtime complexity becomes quadratic");
    if (schema->additional != NULL && schema->properties.count > 0 &&
        !json_is_true(schema->additional->source))
        report_forbidden(causes, PLACE_MEMBER(place, "additionalProperties"),
                         "additionalProperties and properties are mutual exclusive");
    for (struct subschema_cursor at = {schema, place}; subschema_next(&at);)
        is_readable &= check_keywords(causes, &at.place, at.schema, false,
                                      is_root && custom_is_meta_field(schema, at.schema->name)
                                          ? at.schema->name
                                          : meta_field);
    if (json_is_false(value_member(schema->source, X_PRESERVE))) {
        report_invalid(causes, PLACE_MEMBER(place, X_PRESERVE), json_false(),
                       "must be true or undefined");
        is_readable = false;
    }
    check_merging(causes, place, schema);
    return is_readable;
}

static void check_default(json_t *causes, const struct json_place *place,
                          const struct jsonschema *schema, json_t *value)
{
    /* The real server takes a default of 1.0 for an integer. */
    json_t *tidied =
        json_is_real(value) ? go_number(json_real_value(value)) : json_deep_copy(value);
    struct tidying tidying = {0};
    custom_tidy(&tidying, schema, tidied);
    if (tidying.remarks != NULL)
        report_invalid(causes, place, value, "must not have unknown fields");
    else if (json_is_real(value))
        value = tidied;
    tidying_free(&tidying);

    size_t before = json_array_size(causes);
    custom_check_keywords(causes, place, schema, value, NULL);
    if (json_array_size(causes) == before)
        custom_check_rules(&(struct rule_outcomes){causes}, place, schema, value, value);
    if (json_array_size(causes) == before)
        custom_check_rules(&(struct rule_outcomes){causes}, place, schema, value, NULL);
    json_decref(tidied);
}

static void check_defaults(json_t *causes, const struct json_place *place,
                           const struct jsonschema *schema)
{
    if (custom_node(schema)->default_value != NULL)
        check_default(causes, PLACE_MEMBER(place, "default"), schema,
                      custom_node(schema)->default_value);
    for (struct subschema_cursor at = {schema, place}; subschema_next(&at);)
        if (!at.is_combined && at.schema != schema->additional &&
            !custom_is_meta_field(schema, at.schema->name))
            check_defaults(causes, &at.place, at.schema);
}

/* A status is checked apart from the rest, so the root may say nothing that ties the two. */
static void check_root_with_status(json_t *causes, const struct json_place *place,
                                   const struct jsonschema *schema)
{
    json_t *type = schema->rules[KEYWORD_TYPE];
    if (type != NULL && schema->types != JSONSCHEMA_OBJECT) {
        report_invalid(causes, PLACE_MEMBER(place, "type"), type,
                       "only \"object\" is allowed as the type at the root of the schema if the "
                       "status subresource is enabled");
        return;
    }
    for (const char *const *key =
             WORDS("$schema", "default", "enum", "minProperties", "maxProperties", "allOf", "oneOf",
                   "anyOf", "not", "additionalProperties", X_EMBEDDED, X_MAP_TYPE);
         *key != NULL; key++)
        if (value_member(schema->source, *key) != NULL)
            report_text_at(causes, place, CAUSE_INVALID, *key,
                           "only [Description Type Format Title Maximum ExclusiveMaximum Minimum "
                           "ExclusiveMinimum MaxLength MinLength Pattern MaxItems MinItems "
                           "UniqueItems MultipleOf Required Items Properties ExternalDocs Example "
                           "XPreserveUnknownFields XValidations] fields are allowed at the root of "
                           "the schema if the status subresource is enabled");
}

void crd_check_schema(json_t *causes, const struct json_place *place,
                      const struct jsonschema *schema, bool has_status)
{
    if (has_status)
        check_root_with_status(causes, place, schema);
    if (schema->is_nullable)
        report_forbidden(causes, PLACE_MEMBER(place, "nullable"),
                         "nullable cannot be true at the root");
    json_t *found = json_array(), *of_keywords = json_array();
    if (check_keywords(of_keywords, place, schema, true, NULL)) {
        crd_check_structure(found, place, schema);
        if (json_array_size(found) == 0)
            check_defaults(found, place, schema);
    }
    json_array_extend(found, of_keywords);
    crd_check_rules(found, place, schema, json_array_size(found) == 0);
    json_array_extend(causes, found);
    json_decref(of_keywords);
    json_decref(found);
}
