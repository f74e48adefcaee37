#include "apis/k8s/patch/fields.h"

#include "apis/k8s/patch/field_set.h"
#include "base/text.h"
#include "base/value.h"

/* A new array of the names that a granular list's items have in a field set. */
static json_t *identities_of(struct layout layout, json_t *list)
{
    json_t *identities = json_array(), *item;
    struct buffer identity = {0};
    size_t index;
    json_array_foreach (list, index, item) {
        buffer_truncate(&identity, 0);
        layout_add_identity(&identity, layout, item);
        json_array_append_new(identities, json_string_nocheck(identity.data));
    }
    buffer_free(&identity);
    return identities;
}

static const char *text_at(json_t *texts, size_t index)
{
    return json_string_value(json_array_get(texts, index));
}

/* A new object of the items by their identities. Of several alike, the last counts. */
static json_t *by_identity(json_t *list, json_t *identities)
{
    json_t *items = json_object();
    for (size_t i = 0; i < json_array_size(list); i++)
        json_object_set_nocheck(items, text_at(identities, i), json_array_get(list, i));
    return items;
}

/* The same, but several alike are one whole, which has no fields. */
static json_t *items_of(struct layout layout, json_t *list)
{
    json_t *items = list != NULL ? json_object() : NULL;
    struct buffer identity = {0};
    ITEM_EACH (item, list) {
        buffer_truncate(&identity, 0);
        layout_add_identity(&identity, layout, item);
        json_object_set_nocheck(items, identity.data,
                                json_object_get(items, identity.data) ? json_true() : item);
    }
    buffer_free(&identity);
    return items;
}

static const char *field_key(struct buffer *key, const char *name)
{
    buffer_truncate(key, 0);
    buffer_add(key, "f:");
    buffer_add(key, name);
    return key->data;
}

static size_t size_of(const json_t *value)
{
    return json_object_size(value) + json_array_size(value);
}

void difference_free(struct difference *difference)
{
    json_decref(difference->written);
    json_decref(difference->removed);
}

/* A member or an item that differs. Its key in a field set is the prefix and the name. */
struct differing_part {
    const char *prefix, *name;
    struct difference difference;
};

struct differing_parts {
    struct differing_part *all;
    size_t count, capacity;
};

static void compare_part(struct differing_parts *parts, const char *prefix, const char *name,
                         struct layout layout, json_t *before, json_t *after)
{
    struct difference difference = fields_compare(layout, before, after);
    if (difference.written == NULL && difference.removed == NULL)
        return;
    if (parts->all == NULL)
        parts->all = xmalloc(parts->capacity * sizeof(struct differing_part));
    parts->all[parts->count++] = (struct differing_part){prefix, name, difference};
}

static struct layout layout_of_part(struct layout whole, bool is_map, const char *name)
{
    return is_map ? layout_member(whole, name) : layout_item(whole);
}

/* `before` and `after` are two maps, or the items_of two lists. */
static void compare_parts(struct differing_parts *parts, struct layout whole, bool is_map,
                          json_t *before, json_t *after)
{
    const char *name, *prefix = is_map ? "f:" : "";
    json_t *part;
    json_object_foreach (after, name, part) {
        json_t *was = value_member(before, name);
        if (was != part)
            compare_part(parts, prefix, name, layout_of_part(whole, is_map, name), was, part);
    }
    json_object_foreach (before, name, part)
        if (value_member(after, name) == NULL)
            compare_part(parts, prefix, name, layout_of_part(whole, is_map, name), part, NULL);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct differing_part *)left)->name,
                  ((const struct differing_part *)right)->name);
}

/* Takes over the parts. The keys come in order, which saves building each set again to sort it. */
static struct difference join_parts(struct differing_parts *parts, bool written, bool removed)
{
    struct difference whole = {0};
    if (parts->count > 0)
        whole = (struct difference){field_set_begin(written), field_set_begin(removed)};
    struct buffer key = {0};
    if (parts->count > 1)
        qsort(parts->all, parts->count, sizeof(struct differing_part), by_name);
    for (size_t i = 0; i < parts->count; i++) {
        buffer_truncate(&key, 0);
        buffer_add(&key, parts->all[i].prefix);
        buffer_add(&key, parts->all[i].name);
        field_set_put(&whole.written, key.data, parts->all[i].difference.written);
        field_set_put(&whole.removed, key.data, parts->all[i].difference.removed);
    }
    buffer_free(&key);
    free(parts->all);
    return (struct difference){field_set_finish(whole.written, written),
                               field_set_finish(whole.removed, removed)};
}

struct difference fields_compare(struct layout layout, json_t *before, json_t *after)
{
    if (before == after || (json_is_array(before) && json_equal(before, after)))
        return (struct difference){0};
    bool was_granular = layout_is_granular(layout, before);
    bool is_granular = layout_is_granular(layout, after);
    struct differing_parts parts = {.capacity = size_of(before) + size_of(after)};
    json_t *old_items = NULL, *new_items = NULL;
    if ((was_granular && json_is_object(before)) || (is_granular && json_is_object(after)))
        compare_parts(&parts, layout, true, before, after);
    if ((was_granular && json_is_array(before)) || (is_granular && json_is_array(after))) {
        old_items = items_of(layout, before);
        new_items = items_of(layout, after);
        compare_parts(&parts, layout, false, old_items, new_items);
    }

    bool written;
    if (before == NULL || after == NULL)
        written = before == NULL;
    else if (was_granular || is_granular)
        written = before->type != after->type && !json_is_null(before) && !json_is_null(after);
    else
        written = !json_equal(before, after);
    struct difference difference = join_parts(&parts, written, after == NULL);
    json_decref(old_items);
    json_decref(new_items);
    return difference;
}

/* An error is found deep down, and gets its path on the way up. */
static void prefix_error(struct buffer *error, const char *key)
{
    struct buffer whole = {0};
    field_set_add_step(&whole, key);
    buffer_add(&whole, error->data);
    buffer_free(error);
    *error = whole;
}

/* Claims a part, and its container as well if `self`. False on an error. */
static bool claim_part(json_t **node, const char *key, struct layout layout, json_t *part,
                       bool self, struct buffer *error)
{
    json_t *set = fields_claimed(layout, part, error);
    if (self)
        field_set_add(&set, field_set_leaf());
    field_set_put(node, key, set);
    if (error->length > 0)
        prefix_error(error, key);
    return error->length == 0;
}

static void describe_keyless(struct buffer *error, struct layout list, json_t *item, size_t index)
{
    buffer_printf(error, ": element %zu: associative list with keys ", index);
    if (!json_is_object(item)) {
        buffer_add(error, json_is_null(item) ? "may not have a null element"
                                             : "may not have non-map elements");
        return;
    }
    json_t *names = layout_key_names(list);
    buffer_add(error, "has an element that omits all key fields ");
    buffer_add_json(error, names);
    buffer_add(error, " (and doesn't have default values for any key fields)");
    json_decref(names);
}

static bool claim_item(json_t **node, struct buffer *key, struct layout list, json_t *item,
                       size_t index, struct buffer *error)
{
    buffer_truncate(key, 0);
    if (!layout_add_identity(key, list, item)) {
        describe_keyless(error, list, item, index);
        return false;
    }
    if (json_object_get(*node, key->data) != NULL) {
        buffer_add(error, ": duplicate entries for key ");
        field_set_add_step(error, key->data);
        return false;
    }
    return claim_part(node, key->data, layout_item(list), item, true, error);
}

json_t *fields_claimed(struct layout layout, json_t *value, struct buffer *error)
{
    if (!layout_is_granular(layout, value) || (json_is_object(value) && size_of(value) == 0))
        return json_incref(field_set_leaf());
    json_t *node = NULL, *part;
    struct buffer key = {0};
    const char *name;
    size_t index;
    json_object_foreach (value, name, part) {
        struct layout member = layout_member(layout, name);
        if (!claim_part(&node, field_key(&key, name), member, part, !member.declared, error))
            break;
    }
    json_array_foreach (value, index, part)
        if (!claim_item(&node, &key, layout, part, index, error))
            break;
    buffer_free(&key);
    return node;
}

/* Applied items keep their order. A live item that is not applied stays ahead of the applied items
 * that followed it, as far as that order allows. */
static json_t *merge_lists(struct layout layout, json_t *live, json_t *applied)
{
    json_t *live_keys = identities_of(layout, live), *applied_keys = identities_of(layout, applied);
    json_t *in_live = by_identity(live, live_keys),
           *in_applied = by_identity(applied, applied_keys);
    json_t *result = json_array();
    size_t next_live = 0, next_shared = 0, count = json_array_size(applied);
    for (size_t i = 0; i <= count; i++) {
        next_shared = next_shared > i ? next_shared : i;
        while (next_shared < count && !json_object_get(in_live, text_at(applied_keys, next_shared)))
            next_shared++;
        for (; next_live < json_array_size(live); next_live++) {
            const char *key = text_at(live_keys, next_live);
            if (json_object_get(in_applied, key) == NULL)
                json_array_append(result, json_array_get(live, next_live));
            else if (next_shared < count ? text_is(key, text_at(applied_keys, next_shared))
                                         : i < count)
                break;
        }
        if (i == count)
            break;
        json_t *stored = json_object_get(in_live, text_at(applied_keys, i));
        json_array_append_new(
            result, fields_merge(layout_item(layout), stored, json_array_get(applied, i)));
        next_live += stored != NULL;
    }
    json_decref(in_live);
    json_decref(in_applied);
    json_decref(live_keys);
    json_decref(applied_keys);
    return result;
}

json_t *fields_merge(struct layout layout, json_t *live, json_t *applied)
{
    if (!layout_is_granular(layout, live) || size_of(live) == 0)
        return json_incref(applied);
    if (live->type != applied->type)
        return json_incref(json_is_null(applied) ? live : applied);
    if (json_is_array(live))
        return merge_lists(layout, live, applied);
    json_t *result = json_copy(live), *part;
    const char *name;
    json_object_foreach (applied, name, part)
        json_object_set_new_nocheck(
            result, name,
            fields_merge(layout_member(layout, name), json_object_get(live, name), part));
    return result;
}

/* NULL if the part goes. A named field counts as in a set whenever something below it is. */
static json_t *prune_part(struct layout layout, json_t *part, const char *key, json_t *abandoned,
                          json_t *owned)
{
    abandoned = json_object_get(abandoned, key);
    owned = json_object_get(owned, key);
    if (abandoned == NULL)
        return json_incref(part);
    bool held = layout.declared ? owned != NULL : field_set_has_self(owned);
    if (!held && (layout.declared || field_set_has_self(abandoned)))
        return NULL;
    return fields_prune(layout, part, abandoned, owned);
}

json_t *fields_prune(struct layout layout, json_t *value, json_t *abandoned, json_t *owned)
{
    if (abandoned == NULL || !layout_is_granular(layout, value))
        return json_incref(value);
    json_t *result = json_is_object(value) ? json_object() : json_array(), *part;
    struct buffer key = {0};
    const char *name;
    size_t index;
    json_object_foreach (value, name, part)
        json_object_set_new_nocheck(
            result, name,
            prune_part(layout_member(layout, name), part, field_key(&key, name), abandoned, owned));
    json_array_foreach (value, index, part) {
        buffer_truncate(&key, 0);
        layout_add_identity(&key, layout, part);
        json_array_append_new(result,
                              prune_part(layout_item(layout), part, key.data, abandoned, owned));
    }
    buffer_free(&key);
    return result;
}
