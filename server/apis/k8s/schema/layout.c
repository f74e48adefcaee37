#include "apis/k8s/schema/layout.h"

#include "apis/k8s/schema/go.h"
#include "base/text.h"
#include "base/value.h"

#define LIST_KEYS "x-kubernetes-list-map-keys"

struct layout layout_of(const struct decoding *decoding)
{
    const struct layout_row *row =
        decoding->custom ? NULL : layout_rows_of(decoding->api_version, decoding->kind);
    return (struct layout){row != NULL ? row : &layout_of_any_kind, decoding->custom_schema,
                           decoding->custom};
}

bool layout_is_known(const struct decoding *decoding)
{
    return layout_of(decoding).row != &layout_of_any_kind;
}

struct layout layout_member(struct layout map, const char *name)
{
    const struct layout_row *row = map.row != NULL ? map.row->members : NULL;
    for (; row != NULL && row->name != NULL; row++)
        if (strcmp(row->name, name) == 0)
            return (struct layout){row, .declared = true};
    if (!map.custom)
        return (struct layout){.declared = true};
    json_t *property = json_object_get(json_object_get(map.schema, "properties"), name);
    return (struct layout){
        .schema = property != NULL ? property : json_object_get(map.schema, "additionalProperties"),
        .custom = true,
        .declared = property != NULL,
    };
}

struct layout layout_item(struct layout list)
{
    return (struct layout){list.row, json_object_get(list.schema, "items"), list.custom, true};
}

bool layout_has(struct layout layout, enum layout_flag flag)
{
    return layout.row != NULL && (layout.row->flags & flag) != 0;
}

static bool list_type_is(struct layout list, const char *type)
{
    return text_is(value_text(list.schema, "x-kubernetes-list-type"), type);
}

static bool is_set(struct layout list)
{
    return layout_has(list, LAYOUT_SET) || list_type_is(list, "set");
}

bool layout_is_granular(struct layout layout, const json_t *value)
{
    if (json_is_object(value))
        return !layout_has(layout, layout.item ? LAYOUT_ATOMIC_ITEMS : LAYOUT_ATOMIC) &&
               !text_is(value_text(layout.schema, "x-kubernetes-map-type"), "atomic");
    if (!json_is_array(value) || (layout.item && !layout.custom) ||
        layout_has(layout, LAYOUT_PATCH_ONLY))
        return false;
    return is_set(layout) || list_type_is(layout, "map") ||
           (layout.row != NULL && layout.row->key != NULL);
}

json_t *layout_key_names(struct layout list)
{
    if (list.row != NULL)
        return json_pack("[ss*]", list.row->key, list.row->second_key);
    json_t *names = json_array();
    json_array_extend(names, json_object_get(list.schema, LIST_KEYS));
    return names;
}

/* A new object of the item's key fields, with defaults for those it lacks. */
static json_t *keys_of(struct layout list, json_t *item)
{
    json_t *keys = json_object(), *name;
    size_t index;
    json_t *names = json_object_get(list.schema, LIST_KEYS);
    json_array_foreach (names, index, name) {
        const char *key = json_is_string(name) ? json_string_value(name) : "";
        json_t *value = json_object_get(item, key);
        json_t *schema = layout_member(layout_item(list), key).schema;
        json_object_set(keys, key, value != NULL ? value : json_object_get(schema, "default"));
    }
    const struct layout_row *row = list.row;
    if (row == NULL || json_object_set(keys, row->key, json_object_get(item, row->key)) != 0)
        return keys;
    if (row->second_key != NULL &&
        json_object_set(keys, row->second_key, json_object_get(item, row->second_key)) != 0)
        json_object_set_new(keys, row->second_key, json_string(row->second_default));
    return keys;
}

bool layout_add_identity(struct buffer *out, struct layout list, json_t *item)
{
    if (is_set(list)) {
        buffer_add(out, "v:");
        go_marshal(out, item);
        return true;
    }
    json_t *keys = keys_of(list, item);
    bool found = json_is_object(item) && json_object_size(keys) > 0;
    buffer_add(out, "k:");
    go_marshal(out, keys);
    json_decref(keys);
    return found;
}

bool layout_merges(struct layout list, const char **key)
{
    *key = NULL;
    if (list.row == NULL || list.item || layout_has(list, LAYOUT_APPLY_ONLY))
        return false;
    *key = list.row->key;
    return *key != NULL || is_set(list);
}
