#include "apis/k8s/schema/layout.h"

#include "apis/k8s/schema/go.h"
#include "base/text.h"
#include "base/value.h"

#define LIST_KEYS "x-kubernetes-list-map-keys"

struct layout layout_of(const struct decoding *decoding)
{
    return (struct layout){type_of_decoding(decoding), .schema = decoding->custom_schema,
                           .custom = decoding->custom};
}

struct layout layout_member(struct layout map, const char *name)
{
    const struct k8s_field *field = map.type != NULL ? type_field(map.type, name) : NULL;
    if (field != NULL)
        return (struct layout){field->type, field, .declared = true};
    if (!map.custom)
        return (struct layout){map.type != NULL ? map.type->item : NULL, .declared = true};
    json_t *property = json_object_get(json_object_get(map.schema, "properties"), name);
    return (struct layout){
        .schema = property != NULL ? property : json_object_get(map.schema, "additionalProperties"),
        .custom = true,
        .declared = property != NULL,
    };
}

struct layout layout_item(struct layout list)
{
    return (struct layout){list.type != NULL ? list.type->item : NULL,
                           .schema = json_object_get(list.schema, "items"), .custom = list.custom};
}

bool layout_has(struct layout layout, enum type_field_flag flag)
{
    return layout.field != NULL && (layout.field->flags & flag) != 0;
}

static bool list_type_is(struct layout list, const char *type)
{
    return text_is(value_text(list.schema, "x-kubernetes-list-type"), type);
}

static bool is_set(struct layout list)
{
    return layout_has(list, FIELD_SET) || list_type_is(list, "set");
}

bool layout_is_granular(struct layout layout, const json_t *value)
{
    if (json_is_object(value))
        return !layout_has(layout, FIELD_ATOMIC) &&
               (layout.type == NULL || !(layout.type->atomic || layout.type->form == TYPE_ANY)) &&
               !text_is(value_text(layout.schema, "x-kubernetes-map-type"), "atomic");
    return json_is_array(value) && (is_set(layout) || list_type_is(layout, "map") ||
                                    (layout.field != NULL && layout.field->list_keys != NULL));
}

json_t *layout_key_names(struct layout list)
{
    if (list.field != NULL)
        return value_from_texts(list.field->list_keys);
    json_t *names = json_array();
    json_array_extend(names, json_object_get(list.schema, LIST_KEYS));
    return names;
}

/* Adds the item's value for a key, or else the default, if there is either. */
static void add_key(json_t *keys, struct layout list, json_t *item, const char *name)
{
    if (json_object_set(keys, name, json_object_get(item, name)) == 0)
        return;
    struct layout member = layout_member(layout_item(list), name);
    if (member.field != NULL && member.field->default_json != NULL)
        json_object_set_new(keys, name,
                            json_loads(member.field->default_json, JSON_DECODE_ANY, NULL));
    else
        json_object_set(keys, name, json_object_get(member.schema, "default"));
}

bool layout_add_identity(struct buffer *out, struct layout list, json_t *item)
{
    if (is_set(list)) {
        buffer_add(out, "v:");
        go_marshal(out, item);
        return true;
    }
    json_t *keys = json_object();
    ITEM_EACH (name, json_object_get(list.schema, LIST_KEYS))
        add_key(keys, list, item, json_is_string(name) ? json_string_value(name) : "");
    for (size_t i = 0; list.field != NULL && list.field->list_keys[i] != NULL; i++)
        add_key(keys, list, item, list.field->list_keys[i]);
    bool found = json_is_object(item) && json_object_size(keys) > 0;
    buffer_add(out, "k:");
    go_marshal(out, keys);
    json_decref(keys);
    return found;
}

bool layout_merges(struct layout list, const char **key)
{
    bool merges = layout_has(list, FIELD_PATCH_MERGES);
    *key = merges ? list.field->merge_key : NULL;
    return merges;
}
