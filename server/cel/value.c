#include "cel/value.h"

#include <assert.h>
#include <math.h>

#include "base/value.h"
#include "jsonschema/items.h"

enum {
    TICKS_PER_COMPARISON = 4,
    TICKS_PER_BLOCK = 32,
    MAX_VALUE_DEPTH = 500,
};

bool cel_descend(struct cel_run *run)
{
    if (!cel_spend(run, run->depth < MAX_VALUE_DEPTH ? TICKS_PER_COMPARISON
                                                     : run->cost_limit * CEL_TICKS_PER_COST))
        return false;
    run->depth++;
    return true;
}

struct cel_value cel_text(struct cel_run *run, enum cel_kind kind, const void *data, size_t length)
{
    cel_spend(run, TICKS_PER_BLOCK + length);
    return (struct cel_value){kind, .text = cel_pool_copy(&run->pool, data, length),
                              .size = length};
}

struct cel_value cel_opaque(struct cel_run *run, const struct cel_type *type, const void *data,
                            size_t length)
{
    struct cel_value value = cel_text(run, CEL_OPAQUE, data, length);
    value.type = type;
    return value;
}

void cel_append(struct cel_run *run, struct buffer *out, const void *data, size_t length)
{
    if (cel_spend(run, 1 + length))
        buffer_append(out, data, length);
}

struct cel_value cel_finish_text(struct cel_run *run, enum cel_kind kind, struct buffer *out)
{
    struct cel_value value = cel_text(run, kind, out->data, out->length);
    buffer_free(out);
    return value;
}

/* The place of one more item, or entry, of `width` values. NULL once the run is exhausted. */
static struct cel_value *extend(struct cel_run *run, struct cel_value *container, size_t width)
{
    size_t size = width * sizeof(struct cel_value);
    if (!cel_spend(run, (container->size == 0 ? 5 : 3) * size))
        return NULL;
    container->items = cel_pool_grow(&run->pool, container->items, container->size, size);
    return &container->items[width * container->size++];
}

void cel_push(struct cel_run *run, struct cel_value *list, struct cel_value item)
{
    struct cel_value *place = extend(run, list, 1);
    if (place != NULL)
        *place = item;
}

void cel_put(struct cel_run *run, struct cel_value *map, struct cel_value key,
             struct cel_value value)
{
    struct cel_value *place = extend(run, map, 2);
    if (place != NULL) {
        place[0] = key;
        place[1] = value;
    }
}

struct cel_value cel_some(struct cel_run *run, struct cel_value value)
{
    if (value.kind == CEL_ERROR)
        return value;
    cel_spend(run, TICKS_PER_BLOCK + sizeof(value));
    struct cel_value *item = cel_pool_alloc(&run->pool, sizeof(value));
    *item = value;
    return (struct cel_value){CEL_OPTIONAL, .items = item, .size = 1};
}

struct cel_value cel_error(struct cel_run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    struct cel_value error = cel_text(run, CEL_ERROR, message, strlen(message));
    free(message);
    return error;
}

struct cel_value cel_unsupported(struct cel_run *run, const char *what)
{
    run->unsupported = what;
    return cel_error(run, "Raceway does not support %s", what);
}

static struct cel_value from_container(struct cel_run *run, json_t *json,
                                       const struct cel_type *type, enum cel_kind kind)
{
    if (type->kind == CEL_DYN)
        type = &cel_types[kind];
    if ((type->kind == CEL_OBJECT ? CEL_MAP : type->kind) != kind)
        return cel_error(run, "invalid data, expected %s", type->name);
    return (struct cel_value){kind, type, json,
                              .size = json_array_size(json) + json_object_size(json)};
}

struct cel_value cel_from_json(struct cel_run *run, json_t *json, const struct cel_type *type)
{
    if (type->kind == CEL_OPTIONAL)
        return json != NULL ? cel_some(run, cel_from_json(run, json, type->item))
                            : cel_empty(CEL_OPTIONAL);
    switch (json != NULL ? json_typeof(json) : JSON_NULL) {
    case JSON_OBJECT:
        return from_container(run, json, type, CEL_MAP);
    case JSON_ARRAY:
        return from_container(run, json, type, CEL_LIST);
    case JSON_STRING:
        if (type->read != NULL) {
            cel_spend(run, json_string_length(json));
            return type->read(run, json_string_value(json));
        }
        return (struct cel_value){CEL_STRING, .text = json_string_value(json),
                                  .size = json_string_length(json)};
    case JSON_INTEGER:
        return type->kind == CEL_DOUBLE ? cel_double(json_number_value(json))
                                        : cel_int(json_integer_value(json));
    case JSON_REAL:
        return cel_double(json_real_value(json));
    case JSON_NULL:
        return cel_empty(CEL_NULL);
    default:
        return cel_bool(json_is_true(json));
    }
}

struct cel_value cel_item(struct cel_run *run, const struct cel_value *list, size_t index)
{
    assert(list->json == NULL || list->type != NULL);
    return list->json != NULL
               ? cel_from_json(run, json_array_get(list->json, index), list->type->item)
               : list->items[index];
}

static bool is_object(const struct cel_value *map)
{
    return map->type != NULL && map->type->kind == CEL_OBJECT;
}

static struct cel_value member_of(struct cel_run *run, const struct cel_value *map,
                                  const char *name, json_t *member)
{
    assert(map->type != NULL);
    const struct cel_type *type =
        is_object(map) ? map->type->field(map->type, name) : map->type->item;
    return cel_from_json(run, member, type != NULL ? type : &cel_types[CEL_DYN]);
}

/* As cel_find, but it also sees the members that an object's type does not declare. */
static bool find_any(struct cel_run *run, const struct cel_value *map, const struct cel_value *key,
                     struct cel_value *value)
{
    if (map->json != NULL) {
        if (key->kind != CEL_STRING || !cel_spend(run, key->size / 8))
            return false;
        json_t *member = json_object_getn(map->json, key->text, key->size);
        if (member == NULL || (json_is_null(member) && is_object(map)))
            return false;
        *value = member_of(run, map, key->text, member);
        return true;
    }
    for (size_t i = map->size; i-- > 0 && !cel_is_exhausted(run);)
        if (cel_equal(run, &map->items[2 * i], key)) {
            *value = map->items[2 * i + 1];
            return true;
        }
    return false;
}

bool cel_find(struct cel_run *run, const struct cel_value *map, const struct cel_value *key,
              struct cel_value *value)
{
    const struct cel_type *type = map->type;
    if (!find_any(run, map, key, value))
        return false;
    if (!is_object(map) || type->field(type, key->text) != NULL)
        return true;
    const struct cel_type *hidden =
        type->hidden_field != NULL ? type->hidden_field(type, key->text) : NULL;
    if (hidden != NULL && hidden->kind == CEL_OBJECT && value->kind == CEL_MAP)
        value->type = hidden;
    return hidden != NULL;
}

bool cel_next(struct cel_run *run, struct cel_cursor *cursor)
{
    const struct cel_value *of = cursor->of;
    size_t index = cursor->count;
    if (index == of->size || !cel_spend(run, 1))
        return false;
    cursor->count++;
    if (of->kind != CEL_MAP) {
        cursor->key = cel_int((int64_t)index);
        cursor->value = cel_item(run, of, index);
    } else if (of->json == NULL) {
        cursor->key = of->items[2 * index];
        cursor->value = of->items[2 * index + 1];
    } else {
        cursor->member = index == 0 ? json_object_iter(of->json)
                                    : json_object_iter_next(of->json, cursor->member);
        const char *name = json_object_iter_key(cursor->member);
        cursor->key = (struct cel_value){CEL_STRING, .text = name,
                                         .size = json_object_iter_key_len(cursor->member)};
        cursor->value = member_of(run, of, name, json_object_iter_value(cursor->member));
    }
    return true;
}

bool cel_contains(struct cel_run *run, const struct cel_value *list, const struct cel_value *item)
{
    for (struct cel_cursor at = {list}; cel_next(run, &at);)
        if (cel_equal(run, &at.value, item))
            return true;
    return false;
}

/* For a list that came from JSON, each of whose items has an identity of its own. */
static bool has_items_of(struct cel_run *run, const struct cel_value *list,
                         const struct cel_value *other)
{
    json_t *index = json_object(), *keys = list->type->item_keys;
    bool held = cel_spend(run, value_size(list->json) + value_size(other->json));
    ITEM_EACH (item, list->json)
        items_add(index, keys, item);
    for (struct cel_cursor at = {other}; held && cel_next(run, &at);) {
        json_t *twin = items_find(index, keys, json_array_get(other->json, at.count - 1));
        struct cel_value own = cel_from_json(run, twin, list->type->item);
        held = twin != NULL && cel_equal(run, &own, &at.value);
    }
    json_decref(index);
    return held;
}

static bool has_equal_parts(struct cel_run *run, const struct cel_value *value,
                            const struct cel_value *other)
{
    bool is_unordered = value->type != NULL && value->type->is_unordered;
    if (is_unordered && value->json != NULL && other->json != NULL)
        return has_items_of(run, value, other);
    for (struct cel_cursor at = {other}; cel_next(run, &at);) {
        struct cel_value own = cel_empty(CEL_NULL);
        if (value->kind != CEL_MAP)
            own = cel_item(run, value, at.count - 1);
        else if (!find_any(run, value, &at.key, &own) && !is_object(value))
            return false;
        if (!(is_unordered ? cel_contains(run, value, &at.value) : cel_equal(run, &own, &at.value)))
            return false;
    }
    return true;
}

bool cel_equal(struct cel_run *run, const struct cel_value *value, const struct cel_value *other)
{
    if (!cel_descend(run))
        return false;
    bool is_equal;
    switch (value->kind == other->kind ? value->kind : CEL_DYN) {
    case CEL_NULL:
        is_equal = true;
        break;
    case CEL_LIST:
    case CEL_MAP:
    case CEL_OPTIONAL:
        is_equal = value->size == other->size && has_equal_parts(run, value, other);
        break;
    case CEL_STRING:
    case CEL_TYPE:
    case CEL_OPAQUE:
        is_equal = value->type == other->type && value->size == other->size &&
                   cel_spend(run, value->size / 64) &&
                   memcmp(value->text, other->text, value->size) == 0;
        break;
    default: {
        struct cel_value order = cel_compare(run, value, other);
        is_equal = order.kind == CEL_INT && order.integer == 0;
    }
    }
    run->depth--;
    return is_equal;
}

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

static bool is_number(const struct cel_value *value)
{
    return value->kind == CEL_INT || value->kind == CEL_UINT || value->kind == CEL_DOUBLE;
}

static double real_of(const struct cel_value *number)
{
    return number->kind == CEL_INT    ? (double)number->integer
           : number->kind == CEL_UINT ? (double)number->natural
                                      : number->real;
}

static struct cel_value compare_numbers(const struct cel_value *value,
                                        const struct cel_value *other)
{
    if (value->kind != CEL_DOUBLE && other->kind != CEL_DOUBLE) {
        bool is_negative = value->kind == CEL_INT && value->integer < 0;
        if (is_negative != (other->kind == CEL_INT && other->integer < 0))
            return cel_int(is_negative ? -1 : 1);
        return cel_int(ORDER(value->natural, other->natural));
    }
    if (isnan(real_of(value)) || isnan(real_of(other)))
        return CEL_VALUE(CEL_ERROR, text, "NaN values cannot be ordered");
    return cel_int(ORDER(real_of(value), real_of(other)));
}

struct cel_value cel_compare(struct cel_run *run, const struct cel_value *value,
                             const struct cel_value *other)
{
    if (is_number(value) && is_number(other))
        return compare_numbers(value, other);
    switch (value->kind == other->kind ? value->kind : CEL_DYN) {
    case CEL_BOOL:
        return cel_int(value->boolean - other->boolean);
    case CEL_DURATION:
        return cel_int(ORDER(value->integer, other->integer));
    case CEL_TIMESTAMP:
        return cel_int(value->integer != other->integer
                           ? ORDER(value->integer, other->integer)
                           : ORDER(value->nanoseconds, other->nanoseconds));
    case CEL_STRING:
    case CEL_BYTES: {
        size_t shared = value->size < other->size ? value->size : other->size;
        int order = memcmp(value->text, other->text, shared);
        cel_spend(run, shared / 64);
        return cel_int(order != 0 ? ORDER(order, 0) : ORDER(value->size, other->size));
    }
    default:
        return cel_no_overload();
    }
}

const char *cel_type_name(const struct cel_value *value)
{
    switch (value->kind) {
    case CEL_NULL:
        return "null_type";
    case CEL_OPTIONAL:
        return "optional_type";
    case CEL_DURATION:
        return "google.protobuf.Duration";
    case CEL_TIMESTAMP:
        return "google.protobuf.Timestamp";
    case CEL_OPAQUE:
        return value->type->name;
    default:
        return cel_types[value->kind].name;
    }
}
