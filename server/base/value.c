#include "base/value.h"

#include <event2/http.h>

#include "base/path.h"
#include "base/text.h"

json_t *value_at(const json_t *value, const char *path)
{
    return path_first(value, path, PATH_KEYS_ONLY);
}

bool value_has_text(const json_t *array, const char *text)
{
    for (size_t i = 0, count = json_array_size(array); i < count; i++)
        if (text_is(json_string_value(json_array_get(array, i)), text))
            return true;
    return false;
}

json_t *value_ensure(json_t *object, const char *key, json_t *(*make)(void))
{
    json_t *member = json_object_get(object, key);
    if (member != NULL)
        return member;
    member = make();
    return json_object_set_new_nocheck(object, key, member) == 0 ? member : NULL;
}

json_t *value_copy_members(json_t *to, const json_t *from, const char *const *keys)
{
    for (; *keys != NULL; keys++) {
        json_t *member = json_object_get(from, *keys);
        if (member != NULL)
            json_object_set_nocheck(to, *keys, member);
    }
    return to;
}

json_int_t value_count(json_t *object, const char *key, json_int_t amount)
{
    json_t *counter = json_object_get(object, key);
    json_int_t sum = json_integer_value(counter) + amount;
    if (json_integer_set(counter, sum) != 0)
        json_object_set_new_nocheck(object, key, json_integer(sum));
    return sum;
}

json_t *value_from_bytes(const char *text)
{
    json_t *string = json_string(text);
    if (string != NULL)
        return string;
    char *encoded = allocated(evhttp_encode_uri(text));
    string = json_string(encoded);
    free(encoded);
    return string;
}

json_t *value_from_texts(const char *const *texts)
{
    json_t *array = json_array();
    for (; *texts != NULL; texts++)
        json_array_append_new(array, json_string(*texts));
    return array;
}

json_t *value_clone(json_t *value)
{
    json_t *clone = json_is_string(value) ? json_incref(value) : json_copy(value);
    for (void *at = json_object_iter(clone); at != NULL; at = json_object_iter_next(clone, at))
        json_object_iter_set_new(clone, at, value_clone(json_object_iter_value(at)));
    ITEM_EACH (item, value)
        json_array_set_new(clone, item_index, value_clone(item));
    return clone;
}

static bool has_same_members(json_t *object, json_t *other)
{
    void *at = json_object_iter(object), *other_at = json_object_iter(other);
    while (at != NULL && other_at != NULL &&
           strcmp(json_object_iter_key(at), json_object_iter_key(other_at)) == 0 &&
           value_is_same(json_object_iter_value(at), json_object_iter_value(other_at))) {
        at = json_object_iter_next(object, at);
        other_at = json_object_iter_next(other, other_at);
    }
    return at == NULL && other_at == NULL;
}

bool value_is_same(json_t *value, json_t *other)
{
    if (value == other)
        return true;
    if (json_is_object(value) && json_is_object(other))
        return has_same_members(value, other);
    if (!json_is_array(value) || !json_is_array(other))
        return json_equal(value, other);
    size_t index = 0, count = json_array_size(value);
    while (index < count &&
           value_is_same(json_array_get(value, index), json_array_get(other, index)))
        index++;
    return index == count && count == json_array_size(other);
}

void value_sort(json_t *array, int (*compare)(const void *, const void *))
{
    size_t count = json_array_size(array);
    if (count < 2)
        return;
    json_t **items = xcalloc(count, sizeof(json_t *));
    for (size_t i = 0; i < count; i++)
        items[i] = json_incref(json_array_get(array, i));
    qsort(items, count, sizeof(json_t *), compare);
    for (size_t i = 0; i < count; i++)
        json_array_set_new(array, i, items[i]);
    free(items);
}

static bool is_deeper_than(json_t *value, int levels)
{
    if (levels < 0)
        return true;
    if (!json_is_object(value) && !json_is_array(value))
        return false;
    const char *key;
    size_t index;
    json_t *member;
    json_object_foreach (value, key, member)
        if (is_deeper_than(member, levels - 1))
            return true;
    json_array_foreach (value, index, member)
        if (is_deeper_than(member, levels - 1))
            return true;
    return false;
}

size_t value_size(json_t *value)
{
    size_t size = 3 + json_string_length(value), index;
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        size += 3 + strlen(key) + value_size(member);
    json_array_foreach (value, index, member)
        size += value_size(member);
    return size;
}

bool value_is_too_deep(json_t *value)
{
    return is_deeper_than(value, VALUE_MAX_DEPTH);
}

bool value_is_shared(const json_t *value)
{
    return value->refcount > 1;
}

json_t *value_unshare(json_t **value)
{
    if (value_is_shared(*value)) {
        json_t *copy = json_copy(*value);
        json_decref(*value);
        *value = copy;
    }
    return *value;
}

json_t *value_unshare_member(json_t *object, const char *key)
{
    json_t *member = json_object_get(object, key);
    if (member != NULL && value_is_shared(member)) {
        member = json_copy(member);
        json_object_set_new_nocheck(object, key, member);
    }
    return member;
}
