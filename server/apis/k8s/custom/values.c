#include "apis/k8s/custom/values.h"

#include <math.h>

#include "apis/k8s/cluster.h"
#include "apis/k8s/object.h"
#include "apis/k8s/schema/go.h"
#include "apis/k8s/verbs/metadata.h"
#include "base/text.h"
#include "base/value.h"
#include "cel/library.h"
#include "jsonschema/check.h"
#include "jsonschema/items.h"

static void report_type(json_t *causes, const struct json_place *place,
                        const struct violation *violation)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",   [JSON_NULL] = "null",
    };
    const struct jsonschema *schema = violation->schema;
    const json_t *value = violation->value;
    const char *actual = names[json_typeof(value)];
    const char *wanted = value_is_true(schema->source, X_INT_OR_STRING) ? "integer,string"
                                                                        : custom_type_name(schema);
    if (schema->has_format != NULL && !json_is_null(value) && !json_is_array(value)) {
        wanted = json_string_value(schema->rules[KEYWORD_FORMAT]);
        actual = json_is_string(value)    ? json_string_value(value)
                 : json_is_integer(value) ? "int64"
                 : json_is_real(value)    ? "float64"
                                          : "";
    }
    struct buffer detail = {0};
    buffer_printf(&detail, "%s in body must be of type %s: ", violation->path, wanted);
    quote_text(&detail, actual);
    report_text_at(causes, place, CAUSE_TYPE_INVALID, actual, detail.data);
    buffer_free(&detail);
}

static void report_choices(json_t *causes, const struct json_place *place,
                           const struct violation *violation)
{
    struct buffer detail = {0}, text = {0};
    ITEM_EACH (choice, violation->schema->rules[KEYWORD_ENUM]) {
        buffer_truncate(&text, 0);
        go_marshal(&text, choice);
        buffer_add(&detail, choice_index > 0 ? ", " : "");
        quote_text(&detail, json_is_string(choice) ? json_string_value(choice) : text.data);
    }
    report_at(causes, place, CAUSE_UNSUPPORTED, violation->value, "supported values: %s",
              buffer_text(&detail));
    buffer_free(&text);
    buffer_free(&detail);
}

static void report_combination(json_t *causes, const struct json_place *top,
                               const struct violation *violation)
{
    struct buffer detail = {0};
    quote_text(&detail, violation->path);
    if (violation->keyword == KEYWORD_NOT)
        buffer_add(&detail, " must not validate the schema (not)");
    else if (violation->keyword == KEYWORD_ANY_OF)
        buffer_add(&detail, " must validate at least one schema (anyOf)");
    else if (violation->keyword == KEYWORD_ALL_OF)
        buffer_printf(&detail, " must validate all the schemas (allOf)%s",
                      violation->fitting == 0 ? ". None validated" : "");
    else if (violation->fitting == 0)
        buffer_add(&detail, " must validate one and only one schema (oneOf). Found none valid");
    else
        buffer_printf(
            &detail, " must validate one and only one schema (oneOf). Found %zu valid alternatives",
            violation->fitting);
    report_text_at(causes, top, CAUSE_INVALID, "", detail.data);
    buffer_free(&detail);
}

static void report_bound(json_t *causes, const struct json_place *place,
                         const struct violation *violation)
{
    static const char *const wordings[KEYWORD_COUNT][2] = {
        [KEYWORD_MINIMUM] = {"be greater than or equal to ", ""},
        [KEYWORD_MAXIMUM] = {"be less than or equal to ", ""},
        [KEYWORD_EXCLUSIVE_MINIMUM] = {"be greater than ", ""},
        [KEYWORD_EXCLUSIVE_MAXIMUM] = {"be less than ", ""},
        [KEYWORD_MULTIPLE_OF] = {"be a multiple of ", ""},
        [KEYWORD_MIN_LENGTH] = {"be at least ", " chars long"},
        [KEYWORD_MIN_ITEMS] = {"have at least ", " items"},
        [KEYWORD_MIN_PROPERTIES] = {"have at least ", " properties"},
        [KEYWORD_PATTERN] = {"match '", "'"},
    };
    json_t *const *rules = violation->schema->rules, *value = violation->value;
    enum jsonschema_keyword keyword = violation->keyword;
    json_t *rule = rules[keyword];
    if (keyword == KEYWORD_MINIMUM && json_is_true(rules[KEYWORD_EXCLUSIVE_MINIMUM]))
        keyword = KEYWORD_EXCLUSIVE_MINIMUM;
    if (keyword == KEYWORD_MAXIMUM && json_is_true(rules[KEYWORD_EXCLUSIVE_MAXIMUM]))
        keyword = KEYWORD_EXCLUSIVE_MAXIMUM;
    struct buffer bound = {0};
    if (json_is_string(rule))
        buffer_add(&bound, json_string_value(rule));
    else if (json_is_real(value))
        cel_add_real(&bound, json_number_value(rule));
    else
        buffer_printf(&bound, "%.0f", trunc(json_number_value(rule)) + 0.0);
    if (keyword == KEYWORD_MULTIPLE_OF && strtod(bound.data, NULL) <= 0) {
        json_t *factor = go_number(strtod(bound.data, NULL));
        report_invalid(causes, place, factor,
                       "factor MultipleOf declared for %s must be positive: %s", violation->path,
                       bound.data);
        json_decref(factor);
        buffer_free(&bound);
        return;
    }
    json_t *size =
        json_integer((json_int_t)json_array_size(value) + (json_int_t)json_object_size(value));
    report_invalid(causes, place, json_is_array(value) || json_is_object(value) ? size : value,
                   "%s in body should %s%s%s", violation->path, wordings[keyword][0], bound.data,
                   wordings[keyword][1]);
    json_decref(size);
    buffer_free(&bound);
}

/* The place is that of the object, and the value is the member's name. */
static void report_forbidden_property(json_t *causes, const struct json_place *top,
                                      const struct violation *violation)
{
    const char *dot = strrchr(violation->path, '.');
    char *parent = xstrndup(violation->path, dot != NULL ? (size_t)(dot - violation->path) : 0);
    char *detail = xasprintf("%s in body is a forbidden property", violation->path);
    report_text_at(causes, *parent != '\0' ? PLACE_MEMBER(top, parent) : top, CAUSE_INVALID,
                   dot != NULL ? dot + 1 : violation->path, detail);
    free(detail);
    free(parent);
}

static void report_violation(json_t *causes, const struct json_place *top,
                             const struct violation *violation)
{
    const struct json_place *place =
        *violation->path != '\0' ? PLACE_MEMBER(top, violation->path) : top;
    json_int_t limit = json_integer_value(violation->schema->rules[violation->keyword]);
    enum jsonschema_keyword keyword = violation->keyword;
    if (violation->type == VIOLATION_NOT_ALLOWED) {
        report_forbidden_property(causes, top, violation);
    } else if (violation->type == VIOLATION_TOO_COSTLY || keyword == KEYWORD_CONST ||
               keyword == KEYWORD_UNIQUE_ITEMS) {
        char *detail = violation_describe(violation);
        report_forbidden(causes, place, "%s", detail);
        free(detail);
    } else if (keyword == KEYWORD_TYPE || keyword == KEYWORD_FORMAT) {
        report_type(causes, place, violation);
    } else if (keyword == KEYWORD_ENUM) {
        report_choices(causes, place, violation);
    } else if (keyword == KEYWORD_REQUIRED) {
        report_required(causes, place, "%s", "");
    } else if (keyword == KEYWORD_MAX_LENGTH) {
        report_at(causes, place, CAUSE_TOO_LONG, NULL, "may not be more than %lld byte%s", limit,
                  limit == 1 ? "" : "s");
    } else if (keyword == KEYWORD_MAX_ITEMS || keyword == KEYWORD_MAX_PROPERTIES) {
        report_too_many(causes, place,
                        json_array_size(violation->value) + json_object_size(violation->value),
                        limit);
    } else if (keyword >= KEYWORD_NOT) {
        report_combination(causes, top, violation);
    } else {
        report_bound(causes, place, violation);
    }
}

void custom_check_keywords(json_t *causes, const struct json_place *place,
                           const struct jsonschema *schema, json_t *value, json_t *old)
{
    struct violations violations = jsonschema_check(schema, value, old, NULL);
    for (size_t i = 0; i < violations.count; i++)
        report_violation(causes, place, &violations.all[i]);
    violations_free(&violations);
}

typedef void value_check(json_t *causes, const struct json_place *place,
                         const struct jsonschema *schema, json_t *value);

/* Checks each item or member that has a schema. */
static void check_parts(value_check *check, json_t *causes, const struct json_place *place,
                        const struct jsonschema *schema, json_t *value)
{
    ITEM_EACH (item, schema->items != NULL ? value : NULL)
        check(causes, PLACE_ITEM(place, item_index), schema->items, item);
    const char *name;
    json_t *member;
    json_object_foreach (value, name, member) {
        const struct jsonschema *own = jsonschema_member(schema, name);
        if (own != NULL)
            check(causes, &(struct json_place){place, name, .is_key = own == schema->additional},
                  own, member);
    }
}

/* Any name that can stand in a URL will do, and so will none. */
static void check_metadata(json_t *causes, const struct json_place *place, json_t *resource)
{
    static const struct kind kind = {.name_rule = NAME_PATH_SEGMENT, .takes_any_finalizer = true};
    const char *name = object_text(resource, "name"),
               *namespace = object_text(resource, "namespace");
    json_t *own = json_array();
    if (*namespace != '\0')
        name_validate(own, NAME_DNS_LABEL, namespace, "metadata.namespace");
    metadata_validate(&(struct write){.resource = &(struct resource){.kind = &kind},
                                      .name = *name != '\0' ? name : "unnamed",
                                      .object = resource},
                      own);
    char *path = json_place_text(place);
    ITEM_EACH (cause, own)
        cause_add(causes, value_text(cause, "reason"), value_text(cause, "message"), "%s.%s", path,
                  value_text(cause, "field"));
    free(path);
    json_decref(own);
}

static void check_resource(json_t *causes, const struct json_place *place, json_t *resource)
{
    json_t *api_version = json_object_get(resource, "apiVersion");
    json_t *kind = json_object_get(resource, "kind");
    const char *text = json_string_value(api_version);
    if (api_version == NULL)
        report_required(causes, PLACE_MEMBER(place, "apiVersion"), "%s", "");
    if (kind == NULL)
        report_required(causes, PLACE_MEMBER(place, "kind"), "%s", "");
    if (text_is(text, ""))
        report_invalid(causes, PLACE_MEMBER(place, "apiVersion"), api_version, "must not be empty");
    else if (text != NULL && strchr(text, '/') != strrchr(text, '/'))
        report_invalid(causes, PLACE_MEMBER(place, "apiVersion"), api_version,
                       "unexpected GroupVersion string: %s", text);
    if (text_is(json_string_value(kind), ""))
        report_invalid(causes, PLACE_MEMBER(place, "kind"), kind, "must not be empty");
    else
        report_bad_label(causes, PLACE_MEMBER(place, "kind"), kind, true);
    check_metadata(causes, place, resource);
}

static void check_resources(json_t *causes, const struct json_place *place,
                            const struct jsonschema *schema, json_t *value)
{
    if (custom_node(schema)->is_resource && json_is_object(value))
        check_resource(causes, place, value);
    custom_check_resources(causes, place, schema, value);
}

void custom_check_resources(json_t *causes, const struct json_place *place,
                            const struct jsonschema *schema, json_t *value)
{
    if (custom_node(schema)->has_resources)
        check_parts(check_resources, causes, place, schema, value);
}

/* Only the first repeat of each item is reported. */
static void check_repeats(json_t *causes, const struct json_place *place, json_t *keys,
                          json_t *list)
{
    json_t *seen = json_object(), *repeated = json_object();
    ITEM_EACH (item, list) {
        if (items_add(seen, keys, item) == NULL || items_add(repeated, keys, item) != NULL)
            continue;
        json_t *identity = json_object();
        ITEM_EACH (key, keys)
            json_object_set(identity, json_string_value(key),
                            value_member(item, json_string_value(key)));
        report_at(causes, PLACE_ITEM(place, item_index), CAUSE_DUPLICATE,
                  keys != NULL ? identity : item, "%s", "");
        json_decref(identity);
    }
    json_decref(repeated);
    json_decref(seen);
}

void custom_check_lists(json_t *causes, const struct json_place *place,
                        const struct jsonschema *schema, json_t *value)
{
    if (!custom_node(schema)->has_unordered_lists)
        return;
    ITEM_EACH (item, schema->item_keys != NULL ? value : NULL)
        if (!json_is_object(item) && !json_is_null(item)) {
            report_invalid(causes, PLACE_ITEM(place, item_index), item,
                           "must be an object for an array of list-type map");
            return;
        }
    if (custom_node(schema)->type.is_unordered && json_array_size(value) > 1)
        check_repeats(causes, place, schema->item_keys, value);
    check_parts(custom_check_lists, causes, place, schema, value);
}
