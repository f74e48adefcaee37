/* How the parts of an object merge and are owned. A layout stands for one place in an object: by
 * the table of types for built-in kinds, and by the x-kubernetes-* keys of its schema for a custom
 * resource. Unless told otherwise, a map merges key by key and a list is one whole. */
#pragma once

#include "apis/k8s/schema/types.h"

struct layout {
    const struct k8s_type *type;   /* NULL if the place has none */
    const struct k8s_field *field; /* NULL unless the place is a field of a typed struct */
    json_t *schema;
    bool custom;   /* follows `schema`, even if that is NULL */
    bool declared; /* a named field of its parent, as opposed to an entry of a map */
};

struct layout layout_of(const struct decoding *decoding);

struct layout layout_member(struct layout map, const char *name);
struct layout layout_item(struct layout list);
bool layout_has(struct layout layout, enum type_field_flag flag);

/* Whether the members or items of this value have owners of their own. */
bool layout_is_granular(struct layout layout, const json_t *value);

/* A new array of the names of a granular list's keys. */
json_t *layout_key_names(struct layout list);

/* Appends the name that an item of a granular list has in managedFields, such as k:{"name":"web"}
 * or v:"text". False if it has none of the keys. */
bool layout_add_identity(struct buffer *out, struct layout list, json_t *item);

/* Whether a strategic merge patch merges this list; `*key` is then NULL if it holds scalars. */
bool layout_merges(struct layout list, const char **key);
