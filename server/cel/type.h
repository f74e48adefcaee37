/* The types that expressions are checked with, and that say how JSON is read. */
#pragma once

#include "base/buffer.h"
#include "cel/pool.h"

struct cel_run;

enum cel_kind {
    CEL_DYN, /* known only when the expression is evaluated */
    CEL_NULL,
    CEL_BOOL,
    CEL_INT,
    CEL_UINT,
    CEL_DOUBLE,
    CEL_STRING,
    CEL_BYTES,
    CEL_DURATION,
    CEL_TIMESTAMP,
    CEL_LIST,
    CEL_MAP,
    CEL_OPTIONAL,
    CEL_TYPE,
    CEL_OPAQUE, /* a library's own */
    CEL_OBJECT, /* has named fields; its values are maps */
    CEL_OPEN,   /* of the items of an empty literal, which fit anything */
    CEL_ERROR,  /* only of values */
    CEL_KIND_COUNT,
};

struct cel_type {
    enum cel_kind kind;
    const char *name;
    const struct cel_type *key, *item; /* of a map; of a list, a map or an optional */
    double max_size;                   /* in bytes or items */
    size_t parts;                      /* how many types a derived one is made of */

    /* Of an object: the type of the JSON member with this name, or NULL. */
    const struct cel_type *(*field)(const struct cel_type *type, const char *name);

    /* Optional. The same for a member that only dyn() can reach. */
    const struct cel_type *(*hidden_field)(const struct cel_type *type, const char *name);

    /* Of a type that JSON holds as a string in some format. */
    struct cel_value (*read)(struct cel_run *run, const char *text);

    /* Of a list whose order does not count. With `item_keys`, those members tell items apart. */
    bool is_unordered;
    json_t *item_keys;
};

/* The plain type of each kind. Containers among them hold anything. */
extern const struct cel_type cel_types[CEL_KIND_COUNT];

/* A list, a map or an optional. Only a map has a `key`. */
const struct cel_type *cel_type_derive(struct cel_pool *pool, enum cel_kind kind,
                                       const struct cel_type *key, const struct cel_type *item);

/* Whether anything may stand for this type. */
static inline bool cel_type_is_loose(const struct cel_type *type)
{
    return type->kind == CEL_DYN || type->kind == CEL_OPEN;
}

/* The more general of two types that fit each other, or NULL if they do not. */
const struct cel_type *cel_type_unify(const struct cel_type *type, const struct cel_type *other);

/* Appends "list(string)". */
void cel_type_describe(struct buffer *out, const struct cel_type *type);
