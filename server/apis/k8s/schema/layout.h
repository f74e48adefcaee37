/* How the parts of an object merge and are owned. A layout stands for one place in an object: by a
 * table for built-in kinds, and by the x-kubernetes-* keys of its schema for a custom resource.
 * Unless told otherwise, a map merges key by key and a list is one whole. */
#pragma once

#include "apis/k8s/schema/schema.h"

enum layout_flag {
    LAYOUT_ATOMIC = 1 << 0,       /* a map that is owned and applied as one whole */
    LAYOUT_ATOMIC_ITEMS = 1 << 1, /* a list of such maps */
    LAYOUT_SET = 1 << 2,          /* a list of distinct scalars */
    LAYOUT_ALWAYS = 1 << 3,       /* there whenever its parent is, so nobody owns it as such */
    LAYOUT_APPLY_ONLY = 1 << 4,   /* a strategic merge replaces it all the same */
    LAYOUT_PATCH_ONLY = 1 << 5,   /* an apply replaces it all the same */
};

/* A field that does not behave by default, or that leads to one. */
struct layout_row {
    const char *name;
    unsigned flags;
    const struct layout_row *members;        /* its own or its items', ending in a zeroed row */
    const char *key;                         /* what tells the items of a list apart */
    const char *second_key, *second_default; /* for an apply only */
};

struct layout {
    const struct layout_row *row; /* NULL if there is nothing to say */
    json_t *schema;
    bool custom;   /* follows `schema`, even if that is NULL */
    bool item;     /* an item of the row's list */
    bool declared; /* a named field of its parent, as opposed to an entry of a map */
};

/* The rows for a built-in kind, or NULL. Every kind has those of `metadata`. */
const struct layout_row *layout_rows_of(const char *api_version, const char *kind);
extern const struct layout_row layout_of_any_kind;

struct layout layout_of(const struct decoding *decoding);
bool layout_is_known(const struct decoding *decoding);

struct layout layout_member(struct layout map, const char *name);
struct layout layout_item(struct layout list);
bool layout_has(struct layout layout, enum layout_flag flag);

/* Whether the members or items of this value have owners of their own. */
bool layout_is_granular(struct layout layout, const json_t *value);

/* A new array of the names of a granular list's keys. */
json_t *layout_key_names(struct layout list);

/* Appends the name that an item of a granular list has in managedFields, such as k:{"name":"web"}
 * or v:"text". False if it has none of the keys. */
bool layout_add_identity(struct buffer *out, struct layout list, json_t *item);

/* Whether a strategic merge patch merges this list; `*key` is then NULL if it holds scalars. */
bool layout_merges(struct layout list, const char **key);
