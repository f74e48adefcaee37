#include "apis/k8s/openapi/definitions.h"

#include "apis/k8s/schema/types.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

#define KEEPS_UNKNOWN "x-kubernetes-preserve-unknown-fields"

struct schema_set {
    json_t *schemas;
    enum openapi_version version;
};

static const struct {
    const char *type, *format;
} json_types[TYPE_MAP + 1] = {
    [TYPE_ANY] = {"object"},
    [TYPE_TEXT] = {"string"},
    [TYPE_BYTES] = {"string", "byte"},
    [TYPE_BOOL] = {"boolean"},
    [TYPE_INT32] = {"integer", "int32"},
    [TYPE_INT64] = {"integer", "int64"},
    [TYPE_DOUBLE] = {"number", "double"},
    [TYPE_TIME] = {"string", "date-time"},
    [TYPE_MICRO_TIME] = {"string", "date-time"},
    [TYPE_QUANTITY] = {"string"},
    [TYPE_INT_OR_TEXT] = {"string", "int-or-string"},
    [TYPE_STRUCT] = {"object"},
    [TYPE_LIST] = {"array"},
    [TYPE_MAP] = {"object"},
};

static json_t *schema_or_reference(const struct schema_set *set, const struct k8s_type *type);

static void set_text(json_t *schema, const char *key, const char *text)
{
    if (text != NULL)
        json_object_set_new_nocheck(schema, key, json_string_nocheck(text));
}

static const char *patch_strategy(unsigned flags)
{
    if (flags & FIELD_PATCH_MERGES)
        return flags & FIELD_RETAINS_KEYS ? "merge,retainKeys" : "merge";
    return flags & FIELD_RETAINS_KEYS     ? "retainKeys"
           : flags & FIELD_PATCH_REPLACES ? "replace"
                                          : NULL;
}

static json_t *property_of(const struct schema_set *set, const struct k8s_field *field)
{
    json_t *schema = schema_or_reference(set, field->type);
    /* Version 3 ignores whatever stands beside a reference. */
    if (set->version == OPENAPI_V3 && field->type->package != NULL)
        schema = json_pack("{s[o]}", "allOf", schema);
    if (set->version == OPENAPI_V3 && field->default_json != NULL)
        json_object_set_new(schema, "default",
                            json_loads(field->default_json, JSON_DECODE_ANY, NULL));
    if (field->list_keys != NULL)
        json_object_set_new(schema, "x-kubernetes-list-map-keys",
                            value_from_texts(field->list_keys));
    if (field->type->form == TYPE_LIST)
        set_text(schema, "x-kubernetes-list-type",
                 field->list_keys != NULL   ? "map"
                 : field->flags & FIELD_SET ? "set"
                                            : "atomic");
    set_text(schema, "x-kubernetes-map-type", field->flags & FIELD_ATOMIC ? "atomic" : NULL);
    set_text(schema, "x-kubernetes-patch-merge-key", field->merge_key);
    set_text(schema, "x-kubernetes-patch-strategy", patch_strategy(field->flags));
    return schema;
}

static void add_fields(const struct schema_set *set, const struct k8s_type *type, json_t *schema)
{
    for (const struct k8s_field *field = type->fields; field < type->fields + type->count;
         field++) {
        json_object_set_new_nocheck(value_ensure(schema, "properties", json_object), field->name,
                                    property_of(set, field));
        if (field->flags & FIELD_REQUIRED)
            json_array_append_new(value_ensure(schema, "required", json_array),
                                  json_string_nocheck(field->name));
    }
    set_text(schema, "x-kubernetes-map-type", type->atomic ? "atomic" : NULL);
}

static void describe(const struct schema_set *set, const struct k8s_type *type, json_t *schema)
{
    bool is_quantity = type->form == TYPE_QUANTITY;
    if (set->version == OPENAPI_V3 && (is_quantity || type->form == TYPE_INT_OR_TEXT))
        json_object_set_new(schema, "oneOf",
                            json_pack("[{ss} {ss}]", "type", is_quantity ? "string" : "integer",
                                      "type", is_quantity ? "number" : "string"));
    else if (!text_is(type->go_name, "v1.JSON"))
        set_text(schema, "type", json_types[type->form].type);
    set_text(schema, "format", json_types[type->form].format);
    if (type->values != NULL)
        json_object_set_new(schema, "enum", value_from_texts(type->values));
    if (type->item != NULL)
        json_object_set_new(schema, type->form == TYPE_LIST ? "items" : "additionalProperties",
                            schema_or_reference(set, type->item));
    if (type->form == TYPE_STRUCT)
        add_fields(set, type, schema);
}

/* Returns the name of a Go struct's schema, for the caller to free. */
static char *define_struct(const struct schema_set *set, const struct k8s_type *type)
{
    char *name = xasprintf("%s.%s", type->package, type_short_name(type));
    if (json_object_get(set->schemas, name) == NULL)
        describe(set, type, value_ensure(set->schemas, name, json_object));
    return name;
}

static json_t *schema_or_reference(const struct schema_set *set, const struct k8s_type *type)
{
    if (type->package == NULL) {
        json_t *schema = json_object();
        describe(set, type, schema);
        return schema;
    }
    char *name = define_struct(set, type);
    json_t *reference =
        json_pack("{ss+}", "$ref",
                  set->version == OPENAPI_V2 ? "#/definitions/" : "#/components/schemas/", name);
    free(name);
    return reference;
}

/* Version 2 cannot say "or null" or "and any other field", so such a place may hold anything. */
static void reduce_to_v2(json_t *schema)
{
    bool is_nullable = value_is_true(schema, "nullable");
    for (const char *const *key = WORDS("allOf", "anyOf", "oneOf", "not", "nullable", "default");
         *key != NULL; key++)
        json_object_del(schema, *key);
    if (is_nullable || value_is_true(schema, KEEPS_UNKNOWN)) {
        json_object_del(schema, "items");
        json_object_del(schema, "properties");
        json_object_del(schema, "type");
    }
    json_t *properties = json_object_get(schema, "properties");
    json_t *required = json_object_get(schema, "required");
    for (size_t i = json_array_size(required); i-- > 0;)
        if (value_is_true(value_member(properties, json_string_value(json_array_get(required, i))),
                          "nullable"))
            json_array_remove(required, i);
}

/* Changes a copy of a CRD's schema, or of a part of it. */
static void publish_custom(const struct schema_set *set, json_t *schema, bool is_resource)
{
    if (!json_is_object(schema))
        return;
    if (set->version == OPENAPI_V2)
        reduce_to_v2(schema);
    const char *name;
    json_t *property;
    json_object_foreach (json_object_get(schema, "properties"), name, property)
        publish_custom(set, property, false);
    publish_custom(set, json_object_get(schema, "items"), false);
    publish_custom(set, json_object_get(schema, "additionalProperties"), false);
    is_resource = is_resource || value_is_true(schema, "x-kubernetes-embedded-resource");
    if (is_resource && (set->version == OPENAPI_V3 || !value_is_true(schema, KEEPS_UNKNOWN)))
        add_fields(set, type_of_decoding(&(struct decoding){.custom = true}), schema);
}

/* The group's parts stand in reverse: "com.example.v1.Widget". For the caller to free. */
static char *custom_name(const struct openapi_kind *kind)
{
    struct buffer name = {0};
    for (size_t end = strlen(kind->group); end > 0;) {
        const char *dot = memrchr(kind->group, '.', end);
        size_t start = dot != NULL ? (size_t)(dot - kind->group) + 1 : 0;
        buffer_printf(&name, "%.*s.", (int)(end - start), kind->group + start);
        end = start - (start > 0);
    }
    buffer_printf(&name, "%s.%s", kind->version, kind->kind);
    return buffer_take(&name);
}

json_t *openapi_kind_tag(const struct openapi_kind *kind)
{
    return json_pack("{ss ss ss}", "group", kind->group, "kind", kind->kind, "version",
                     kind->version);
}

void openapi_define(json_t *schemas, enum openapi_version version, const struct openapi_kind *kind)
{
    const struct schema_set set = {schemas, version};
    char *api_version = xasprintf("%s%s%s", kind->group, *kind->group ? "/" : "", kind->version);
    const struct k8s_type *type = kind->custom ? NULL : type_of_kind(api_version, kind->kind);
    char *name = type != NULL ? define_struct(&set, type) : custom_name(kind);
    if (type == NULL) {
        json_t *schema = kind->custom_schema != NULL ? json_deep_copy(kind->custom_schema)
                                                     : json_pack("{sb}", KEEPS_UNKNOWN, true);
        publish_custom(&set, schema, true);
        set_text(schema, "type", "object");
        json_object_set_new(schemas, name, schema);
    }
    json_object_set_new(json_object_get(schemas, name), OPENAPI_KIND_TAG,
                        json_pack("[o]", openapi_kind_tag(kind)));
    free(name);
    free(api_version);
}
