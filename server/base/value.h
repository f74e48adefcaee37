/* Conveniences on Jansson values. Each accepts NULL for a value; results are borrowed unless said.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <string.h>

/* Input nested deeper than this is refused, since Jansson copies and prints by recursion. */
enum { VALUE_MAX_DEPTH = 100 };

/* Declares `item` and visits each item of an array, with its index in ITEM_index. */
#define ITEM_EACH(item, array)                                                                     \
    for (size_t item##_index = 0, item##_going = 1; item##_going; item##_going = 0)                \
        for (json_t * (item); ((item) = json_array_get(array, item##_index)) != NULL;              \
             item##_index++)

/* json_object_get, but the compiler measures a literal key. */
static inline json_t *value_member(const json_t *object, const char *key)
{
    return object != NULL && key != NULL ? json_object_getn(object, key, strlen(key)) : NULL;
}

/* The string under `key`, or NULL. */
static inline const char *value_text(const json_t *object, const char *key)
{
    return json_string_value(value_member(object, key));
}

static inline const char *value_text_or(const json_t *object, const char *key, const char *absent)
{
    const char *text = value_text(object, key);
    return text != NULL ? text : absent;
}

static inline json_int_t value_integer(const json_t *object, const char *key)
{
    return json_integer_value(value_member(object, key));
}

static inline bool value_is_true(const json_t *object, const char *key)
{
    const json_t *member = value_member(object, key);
    return json_is_true(member);
}

/* The value at a dotted path of object keys, such as "metadata.name", or NULL. */
json_t *value_at(const json_t *value, const char *path);

static inline const char *value_text_at(const json_t *value, const char *path)
{
    return json_string_value(value_at(value, path));
}

bool value_has_text(const json_t *array, const char *text);

/* The member under `key`, first set to make() if there is none. */
json_t *value_ensure(json_t *object, const char *key, json_t *(*make)(void));

/* Sets those of the NULL-ended `keys` that `from` has, and returns `to`. */
json_t *value_copy_members(json_t *to, const json_t *from, const char *const *keys);

/* Adds to the integer under `key`, which starts at 0, and returns the sum. */
json_int_t value_count(json_t *object, const char *key, json_int_t amount);

/* A new string from any bytes: if they are not UTF-8, they are percent-encoded. */
json_t *value_from_bytes(const char *text);

/* A new array of the strings before the NULL. */
json_t *value_from_texts(const char *const *texts);

/* A deep copy that shares its strings, so those must not be changed in place. It takes half the
 * time of json_deep_copy, which also looks for cycles. */
json_t *value_clone(json_t *value);

/* Whether two values have the same text: json_equal, with the order of keys counting too. */
bool value_is_same(json_t *value, json_t *other);

/* Sorts an array in place. `compare` gets pointers to two `json_t *`. */
void value_sort(json_t *array, int (*compare)(const void *, const void *));

bool value_is_too_deep(json_t *value);

/* Roughly the length of its JSON. */
size_t value_size(json_t *value);

/* Whether there is more than one reference to the value. This is the only reader of Jansson's
 * reference count. Without it, each of a patch's N edits to one list would copy that list. */
bool value_is_shared(const json_t *value);

/* Copy on write, for the holder of a reference to an object or an array: unless that is the only
 * one, it is swapped for one to a shallow copy. Returns the value, which may now be changed. */
json_t *value_unshare(json_t **value);

/* The same for a member of an object that is not shared itself. NULL if there is no such member. */
json_t *value_unshare_member(json_t *object, const char *key);
