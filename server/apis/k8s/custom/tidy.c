#include "apis/k8s/custom/tidy.h"

#include "apis/k8s/schema/conform.h"
#include "apis/k8s/schema/failure.h"
#include "apis/k8s/schema/go.h"
#include "base/read.h"
#include "base/value.h"
#include "jsonschema/place.h"

/* A long list of items under a wide schema would take the product of the two. */
enum { MAX_ADDED_BYTES = 4 << 20 };

static void tidy(struct tidying *tidying, const struct jsonschema *schema,
                 const struct json_place *place, json_t *value, bool keeps_unknown);

/* A new copy of the schema's default, or NULL. */
static json_t *default_of(struct tidying *tidying, const struct jsonschema *schema)
{
    json_t *value = custom_node(schema)->default_value;
    if (value == NULL || !tidying->fills_defaults || tidying->added_bytes > MAX_ADDED_BYTES)
        return NULL;
    tidying->added_bytes += value_size(value);
    return json_deep_copy(value);
}

/* The real server stores 1.0 as 1, so writing the one over the other changes nothing. Returns a new
 * value to stand in this one's place, or NULL. */
static json_t *replacement_of(struct tidying *tidying, const struct jsonschema *schema,
                              json_t *value)
{
    if (json_is_null(value) && schema != NULL && !schema->is_nullable)
        return default_of(tidying, schema);
    return json_is_real(value) ? go_number(json_real_value(value)) : NULL;
}

static void remark(struct tidying *tidying, const struct json_place *place)
{
    char *path = json_place_text(place);
    remark_on_field(&tidying->remarks, "unknown", path);
    free(path);
}

static void fail_at(struct tidying *tidying, const struct json_place *place, json_t *value,
                    const char *problem)
{
    if (tidying->error.length > 0)
        return;
    char *path = json_place_text(place);
    buffer_printf(&tidying->error, "%s: Invalid value: ", path);
    go_marshal(&tidying->error, value);
    buffer_printf(&tidying->error, ": %s", problem);
    free(path);
}

/* Gives an embedded resource's metadata the types that any metadata has. */
static void tidy_embedded(struct tidying *tidying, const struct json_place *place, json_t *resource)
{
    for (const char *const *name = WORDS("apiVersion", "kind"); *name != NULL; name++) {
        json_t *value = json_object_get(resource, *name);
        if (value != NULL && !json_is_string(value))
            fail_at(tidying, PLACE_MEMBER(place, *name), value, "must be a string");
    }
    json_t *metadata = json_object_get(resource, "metadata");
    if (metadata == NULL)
        return;
    struct conformance conformance = {0};
    json_t *bare = json_pack("{sO}", "metadata", metadata);
    json_t *typed = conform_object(&conformance, &(struct decoding){"", "", .custom = true}, bare);
    if (typed == NULL)
        fail_at(tidying, PLACE_MEMBER(place, "metadata"), metadata, conformance.error.data);
    json_object_set(resource, "metadata", json_object_get(typed, "metadata"));
    ITEM_EACH (line, conformance.remarks) {
        const char *start = strchr(json_string_value(line), '"') + 1;
        char *path = xstrndup(start, strlen(start) - 1);
        remark(tidying, PLACE_MEMBER(place, path));
        free(path);
    }
    json_decref(typed);
    json_decref(bare);
    conformance_free(&conformance);
}

static void fill_defaults(struct tidying *tidying, const struct jsonschema *schema, json_t *object)
{
    tidying->added_bytes += schema->properties.count / 16;
    for (size_t i = 0; i < schema->properties.count && tidying->added_bytes <= MAX_ADDED_BYTES;
         i++) {
        const struct jsonschema *property = &schema->properties.schemas[i];
        if (custom_node(property)->default_value != NULL &&
            json_object_get(object, property->name) == NULL)
            json_object_set_new_nocheck(object, property->name, default_of(tidying, property));
    }
}

static void tidy_object(struct tidying *tidying, const struct jsonschema *schema,
                        const struct json_place *place, json_t *object, bool keeps_unknown)
{
    if (schema != NULL && custom_node(schema)->gives_defaults && tidying->fills_defaults)
        fill_defaults(tidying, schema, object);
    if (schema != NULL && custom_node(schema)->is_resource && place != NULL)
        tidy_embedded(tidying, place, object);
    const char *name;
    json_t *member;
    void *next;
    json_object_foreach_safe (object, next, name, member) {
        bool is_meta = schema != NULL && custom_is_meta_field(schema, name);
        if (is_meta && place == NULL)
            continue;
        const struct jsonschema *own = schema != NULL ? jsonschema_member(schema, name) : NULL;
        json_t *replacement = replacement_of(tidying, own, member);
        if (replacement != NULL)
            json_object_set_new_nocheck(object, name, member = replacement);
        if (own == NULL && !keeps_unknown && !is_meta) {
            remark(tidying, PLACE_MEMBER(place, name));
            json_object_del(object, name);
        } else if (json_is_null(member) && own != NULL && json_is_object(own->source) &&
                   !own->is_nullable && !(tidying->keeps_nulls && own->types != 0)) {
            json_object_del(object, name);
        } else {
            tidy(tidying, own, PLACE_MEMBER(place, name), member, own == NULL || is_meta);
        }
    }
}

/* Without a schema, every member is unknown. */
static void tidy(struct tidying *tidying, const struct jsonschema *schema,
                 const struct json_place *place, json_t *value, bool keeps_unknown)
{
    keeps_unknown |= schema != NULL && custom_node(schema)->preserves_unknown;
    if (json_is_object(value))
        tidy_object(tidying, schema, place, value, keeps_unknown);
    const struct jsonschema *items = schema != NULL ? schema->items : NULL;
    ITEM_EACH (item, value) {
        json_t *replacement = replacement_of(tidying, items, item);
        if (replacement != NULL)
            json_array_set_new(value, item_index, item = replacement);
        tidy(tidying, items, PLACE_ITEM(place, item_index), item, keeps_unknown);
    }
}

bool custom_tidy(struct tidying *tidying, const struct jsonschema *schema, json_t *value)
{
    tidy(tidying, schema, NULL, value, false);
    return tidying->added_bytes == 0 ||
           (tidying->added_bytes <= MAX_ADDED_BYTES && !value_is_too_deep(value));
}

void tidying_free(struct tidying *tidying)
{
    json_decref(tidying->remarks);
    buffer_free(&tidying->error);
}
