#include "cel/type.h"

/* A map of a type to itself doubles it. Past this size, a type is left to the evaluation. */
enum { MAX_TYPE_PARTS = 200 };

const struct cel_type cel_types[CEL_KIND_COUNT] = {
    [CEL_DYN] = {CEL_DYN, "dyn"},
    [CEL_NULL] = {CEL_NULL, "null"},
    [CEL_BOOL] = {CEL_BOOL, "bool"},
    [CEL_INT] = {CEL_INT, "int"},
    [CEL_UINT] = {CEL_UINT, "uint"},
    [CEL_DOUBLE] = {CEL_DOUBLE, "double"},
    [CEL_STRING] = {CEL_STRING, "string"},
    [CEL_BYTES] = {CEL_BYTES, "bytes"},
    [CEL_DURATION] = {CEL_DURATION, "duration"},
    [CEL_TIMESTAMP] = {CEL_TIMESTAMP, "timestamp"},
    [CEL_LIST] = {CEL_LIST, "list", NULL, cel_types},
    [CEL_MAP] = {CEL_MAP, "map", cel_types, cel_types},
    [CEL_OPTIONAL] = {CEL_OPTIONAL, "optional", NULL, cel_types},
    [CEL_TYPE] = {CEL_TYPE, "type"},
    [CEL_OPAQUE] = {CEL_OPAQUE, "opaque"},
    [CEL_OBJECT] = {CEL_OBJECT, "object"},
    [CEL_OPEN] = {CEL_OPEN, "dyn"},
    [CEL_ERROR] = {CEL_ERROR, "error"},
};

const struct cel_type *cel_type_derive(struct cel_pool *pool, enum cel_kind kind,
                                       const struct cel_type *key, const struct cel_type *item)
{
    size_t parts = 1 + item->parts + (key != NULL ? key->parts : 0);
    if (parts > MAX_TYPE_PARTS)
        return &cel_types[kind];
    struct cel_type *type = cel_pool_alloc(pool, sizeof(*type));
    *type = (struct cel_type){kind, cel_types[kind].name, key, item, .parts = parts};
    return type;
}

static bool may_be_null(const struct cel_type *type)
{
    return type->kind == CEL_OBJECT || type->kind == CEL_OPAQUE || type->kind == CEL_OPTIONAL ||
           type->kind == CEL_DURATION || type->kind == CEL_TIMESTAMP;
}

const struct cel_type *cel_type_unify(const struct cel_type *type, const struct cel_type *other)
{
    if (type == other || other->kind == CEL_OPEN || type->kind == CEL_DYN ||
        (other->kind == CEL_NULL && may_be_null(type)))
        return type;
    if (type->kind == CEL_OPEN || other->kind == CEL_DYN ||
        (type->kind == CEL_NULL && may_be_null(other)))
        return other;
    if (type->kind != other->kind || type->kind == CEL_OBJECT || type->kind == CEL_OPAQUE)
        return NULL;
    if (type->item == NULL)
        return type;
    const struct cel_type *item = cel_type_unify(type->item, other->item);
    if (item == NULL || (type->key != NULL && cel_type_unify(type->key, other->key) == NULL))
        return NULL;
    return item == type->item ? type : other;
}

void cel_type_describe(struct buffer *out, const struct cel_type *type)
{
    buffer_add(out, type->name);
    if (type->item == NULL)
        return;
    buffer_add(out, type->kind == CEL_OPTIONAL ? "_type(" : "(");
    if (type->key != NULL) {
        cel_type_describe(out, type->key);
        buffer_add(out, ", ");
    }
    cel_type_describe(out, type->item);
    buffer_add(out, ")");
}
