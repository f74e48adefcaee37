#include "apis/k8s/patch/field_set.h"

#include "apis/k8s/schema/go.h"
#include "base/text.h"
#include "base/value.h"

#define SELF "."

bool field_set_has_self(const json_t *set)
{
    return set != NULL && (json_object_size(set) == 0 || json_object_get(set, SELF) != NULL);
}

json_t *field_set_leaf(void)
{
    static json_t *leaf;
    if (leaf == NULL)
        leaf = json_object();
    return leaf;
}

void field_set_put(json_t **node, const char *key, json_t *child)
{
    if (child == NULL)
        return;
    if (*node == NULL)
        *node = json_object();
    json_object_set_new_nocheck(*node, key, child);
}

json_t *field_set_begin(bool self)
{
    json_t *node = NULL;
    field_set_put(&node, SELF, self ? json_incref(field_set_leaf()) : NULL);
    return node;
}

json_t *field_set_finish(json_t *node, bool self)
{
    json_t *mark = value_member(node, SELF);
    if (json_object_size(node) == (mark != NULL)) {
        json_decref(node);
        return self ? json_incref(field_set_leaf()) : NULL;
    }
    if (self && mark != field_set_leaf())
        json_object_set_nocheck(node, SELF, field_set_leaf());
    else if (!self && mark != NULL)
        json_object_del(node, SELF);
    return node;
}

void field_set_add(json_t **set, json_t *other)
{
    if (*set == NULL)
        *set = json_incref(other);
    if (other == NULL || other == *set)
        return;
    bool self = field_set_has_self(*set) || field_set_has_self(other);
    json_t *node = value_unshare(set), *added;
    const char *key;
    json_object_foreach (other, key, added) {
        json_t *child = json_incref(json_object_get(node, key));
        json_object_set_nocheck(node, key, json_null());
        field_set_add(&child, added);
        json_object_set_new_nocheck(node, key, child);
    }
    *set = field_set_finish(node, self);
}

/* The part of the set that is in the other, or the part that is not. */
static json_t *part_of(json_t *set, json_t *other, bool in_other)
{
    if (set == NULL || other == NULL)
        return in_other ? NULL : json_incref(set);
    json_t *node = NULL, *child;
    const char *key;
    json_object_foreach (set, key, child)
        field_set_put(&node, key, part_of(child, json_object_get(other, key), in_other));
    return field_set_finish(node, field_set_has_self(set) && field_set_has_self(other) == in_other);
}

void field_set_remove(json_t **set, json_t *other)
{
    json_t *rest = part_of(*set, other, false);
    json_decref(*set);
    *set = rest;
}

json_t *field_set_common(json_t *set, json_t *other)
{
    return part_of(set, other, true);
}

static bool is_sorted(json_t *set)
{
    const char *previous = "";
    for (void *at = json_object_iter(set); at != NULL; at = json_object_iter_next(set, at)) {
        const char *key = json_object_iter_key(at);
        if (strcmp(previous, key) > 0 || !is_sorted(json_object_iter_value(at)))
            return false;
        previous = key;
    }
    return true;
}

json_t *field_set_sorted(json_t *set)
{
    if (is_sorted(set))
        return json_incref(set);
    json_t *sorted = NULL;
    const char **keys = sorted_keys(set);
    for (size_t i = 0; keys[i] != NULL; i++)
        field_set_put(&sorted, keys[i], field_set_sorted(json_object_get(set, keys[i])));
    free(keys);
    return sorted;
}

bool field_set_is_valid(json_t *set)
{
    const char *key;
    json_t *child;
    json_object_foreach (set, key, child)
        if (!(text_is(key, SELF) || (key[0] != '\0' && key[1] == ':')) ||
            !field_set_is_valid(child))
            return false;
    return json_is_object(set);
}

void field_set_add_step(struct buffer *path, const char *key)
{
    if (key[0] != 'k') {
        buffer_printf(path, key[0] == 'f' ? ".%s" : "[=%s]", key + 2);
        return;
    }
    json_t *keys = json_loads(key + 2, 0, NULL), *value;
    const char *name, *separator = "[";
    json_object_foreach (keys, name, value) {
        buffer_printf(path, "%s%s=", separator, name);
        buffer_add_json(path, value);
        separator = ",";
    }
    buffer_add(path, "]");
    json_decref(keys);
}

static void list_below(json_t *node, struct buffer *path, json_t *paths)
{
    const char **keys = sorted_keys(node);
    size_t length = path->length;
    for (int descending = 0; descending <= 1; descending++) {
        for (size_t i = 0; keys[i] != NULL; i++) {
            json_t *child = json_object_get(node, keys[i]);
            if (text_is(keys[i], SELF))
                continue;
            field_set_add_step(path, keys[i]);
            if (descending)
                list_below(child, path, paths);
            else if (field_set_has_self(child))
                json_array_append_new(paths, value_from_bytes(path->data));
            buffer_truncate(path, length);
        }
    }
    free(keys);
}

void field_set_list(json_t *set, json_t *paths)
{
    struct buffer path = {0};
    list_below(set, &path, paths);
    buffer_free(&path);
}
