#include "apis/k8s/patch/documents.h"
#include "apis/k8s/patch/positions.h"
#include "apis/k8s/schema/failure.h"
#include "apis/k8s/schema/go.h"
#include "apis/k8s/schema/layout.h"
#include "base/text.h"
#include "base/value.h"

#define DIRECTIVE "$patch"
#define RETAIN "$retainKeys"
#define ORDER "$setElementOrder"
#define DELETE_FROM "$deleteFromPrimitiveList"

/* Only a patch that names one big item over and over comes near this. */
enum { MAX_ITEMS_VISITED = 1 << 18 };

struct merger {
    struct decoding *decoding;
    size_t visited;
};

/* The merge_ functions change the reference in `*target` by copy on write. It stays the caller's to
 * release if they fail. */
static bool merge_map(struct merger *merger, struct layout layout, json_t **target, json_t *patch);

/* Fails with a message that shows two values, each after its text. The second may be NULL. */
static bool refuse(struct merger *merger, const char *text, json_t *value, const char *then,
                   json_t *other, const char *end)
{
    struct buffer message = {0};
    buffer_add(&message, text);
    go_print(&message, value);
    buffer_add(&message, then);
    if (other != NULL)
        go_print(&message, other);
    decoding_fail(merger->decoding, 500, NULL, "%s%s", message.data, end);
    buffer_free(&message);
    return false;
}

static bool refuse_format(struct merger *merger, const char *what)
{
    decoding_fail(merger->decoding, 400, "BadRequest", "invalid patch format of %s", what);
    return false;
}

static bool refuse_directive(struct merger *merger, json_t *patch)
{
    return refuse(merger, "unknown patch type: ", json_object_get(patch, DIRECTIVE),
                  " in map: ", patch, "");
}

static bool has_merge_key(struct merger *merger, json_t *item, const char *key)
{
    return json_object_get(item, key) != NULL ||
           refuse(merger, "map: ", item, " does not contain declared merge key: ", NULL, key);
}

static bool is_list_or_absent(struct merger *merger, json_t *value)
{
    if (value != NULL && !json_is_array(value))
        decoding_fail(merger->decoding, 500, NULL, "expected a []interface {}, but received a %s",
                      go_type(value));
    return value == NULL || json_is_array(value);
}

static bool may_visit(struct merger *merger, size_t count)
{
    merger->visited += count;
    if (merger->visited > MAX_ITEMS_VISITED)
        decoding_fail(merger->decoding, 413, "RequestEntityTooLarge",
                      "Request entity too large: the patch merges more than %d items",
                      MAX_ITEMS_VISITED);
    return merger->visited <= MAX_ITEMS_VISITED;
}

static void replace(json_t **target, json_t *value)
{
    json_decref(*target);
    *target = value;
}

static bool is_directive(const char *key)
{
    return text_is(key, DIRECTIVE) || text_is(key, RETAIN) || text_after(key, ORDER) != NULL ||
           text_after(key, DELETE_FROM) != NULL;
}

/* What a part of the patch comes to where there is nothing to merge it with; NULL for nothing. */
static json_t *as_content(json_t *patch)
{
    const char *key;
    size_t index;
    json_t *part;
    if (json_is_null(patch) || json_object_get(patch, DIRECTIVE) != NULL)
        return NULL;
    if (!json_is_object(patch) && !json_is_array(patch))
        return json_incref(patch);
    json_t *content = json_is_object(patch) ? json_object() : json_array();
    json_object_foreach (patch, key, part)
        if (!is_directive(key))
            json_object_set_new_nocheck(content, key, as_content(part));
    json_array_foreach (patch, index, part)
        json_array_append_new(content, json_is_null(part) ? part : as_content(part));
    return content;
}

/* A new list of the items that have no like in `unwanted`. */
static json_t *items_without(json_t *list, json_t *unwanted, const char *key)
{
    struct positions positions = positions_in(unwanted, key);
    json_t *rest = json_array(), *item;
    size_t index;
    json_array_foreach (list, index, item)
        if (positions_find(&positions, item) < 0)
            json_array_append(rest, item);
    positions_free(&positions);
    return rest;
}

static bool have_one_type(struct merger *merger, json_t *list, json_t *patch, const char *key)
{
    json_t *first = json_array_get(json_array_size(list) > 0 ? list : patch, 0), *item;
    size_t index;
    if (json_is_array(first)) {
        decoding_fail(merger->decoding, 400, "BadRequest", "lists of lists are not supported");
        return false;
    }
    json_array_foreach (patch, index, item)
        if (!text_is(go_type(item), go_type(first)))
            return refuse(merger, "list element types are not identical: [", list, " ", patch, "]");
    return first == NULL || json_is_object(first) == (key != NULL) ||
           refuse(merger, "list elements are of the wrong type: ", patch, "", NULL, "");
}

/* Carries out the deletions and replacement that a list asks for, and collects its other items. */
static bool obey_list_directives(struct merger *merger, json_t **target, json_t *patch,
                                 const char *key, json_t *items)
{
    json_t *deleted = json_array(), *item;
    size_t index;
    bool sound = true, replaced = false;
    json_array_foreach (patch, index, item) {
        const char *directive = value_text(item, DIRECTIVE);
        if (json_object_get(item, DIRECTIVE) == NULL)
            json_array_append(items, item);
        else if (text_is(directive, "replace"))
            replaced = true;
        else if (text_is(directive, "delete"))
            sound = has_merge_key(merger, item, key) && json_array_append(deleted, item) == 0;
        else if (text_is(directive, "merge"))
            sound = decoding_fail(merger->decoding, 500, NULL,
                                  "merging lists cannot yet be specified in the patch") != NULL;
        else
            sound = refuse_directive(merger, item);
        if (!sound)
            break;
    }
    replace(target, replaced ? as_content(items) : items_without(*target, deleted, key));
    if (replaced)
        json_array_clear(items);
    json_decref(deleted);
    return sound;
}

static bool merge_items(struct merger *merger, struct layout layout, json_t *list, json_t *items,
                        const char *key)
{
    struct positions positions = positions_in(list, key);
    bool sound = may_visit(merger, positions.effort);
    for (size_t i = 0; sound && i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i);
        ptrdiff_t at = positions_find(&positions, item);
        sound = key == NULL || has_merge_key(merger, item, key);
        if (sound && at < 0) {
            positions_add(&positions, item, json_array_size(list));
            json_array_append_new(list, json_is_null(item) ? item : as_content(item));
        } else if (sound && key != NULL) {
            json_t *stored = json_incref(json_array_get(list, at));
            json_array_set_new(list, at, json_null());
            sound = merge_map(merger, layout_item(layout), &stored, item);
            json_array_set_new(list, at, stored);
        }
    }
    positions_free(&positions);
    return sound;
}

/* `order` is the list's $setElementOrder, or NULL. */
static bool merge_list(struct merger *merger, struct layout layout, json_t **target, json_t *patch,
                       json_t *order)
{
    const char *key;
    if (!layout_merges(layout, &key)) {
        if (patch != NULL)
            replace(target, as_content(patch));
        return true;
    }
    if (!have_one_type(merger, *target, patch, key))
        return false;
    size_t stored_count = json_array_size(*target);
    json_t *items = json_array();
    bool sound = obey_list_directives(merger, target, patch, key, items);
    /* With an explicit order, the real server takes new items that fill the places of deleted ones
     * for old ones. */
    if (order == NULL)
        stored_count = json_array_size(*target);
    sound = sound && merge_items(merger, layout, *target, items, key);
    json_t *stored = json_array();
    for (size_t i = 0; i < stored_count; i++)
        json_array_append(stored, json_array_get(*target, i));
    replace(target, items_in_order(*target, order != NULL ? order : items, stored, key));
    json_decref(stored);
    json_decref(items);
    return sound;
}

static bool follows_order(struct merger *merger, struct layout layout, json_t *patch, json_t *order)
{
    const char *key;
    layout_merges(layout, &key);
    struct positions positions = positions_in(order, key);
    ptrdiff_t last = 0;
    for (size_t i = 0; last >= 0 && i < json_array_size(patch); i++) {
        json_t *item = json_array_get(patch, i);
        ptrdiff_t at = positions_find(&positions, item);
        if (json_object_get(item, DIRECTIVE) == NULL)
            last = at >= last ? at : -1;
    }
    positions_free(&positions);
    return last >= 0 || json_array_size(order) == 0 ||
           refuse(merger, "The order in patch list:\n", patch, "\n doesn't match " ORDER " list:\n",
                  order, "\n");
}

/* Merges a member of the patch, the order given for it, or both, into the map. */
static bool merge_member(struct merger *merger, struct layout layout, json_t *map, const char *name,
                         json_t *patch, json_t *order)
{
    json_t *stored = json_object_get(map, name);
    if (order != NULL &&
        !(is_list_or_absent(merger, order) && is_list_or_absent(merger, stored) &&
          is_list_or_absent(merger, patch) && follows_order(merger, layout, patch, order)))
        return false;
    if (stored == NULL && patch == NULL)
        return true;
    bool maps = json_is_object(stored) && json_is_object(patch) &&
                !layout_has(layout, FIELD_PATCH_REPLACES);
    if (!maps && order == NULL && !(json_is_array(stored) && json_is_array(patch))) {
        if (json_object_set_new_nocheck(map, name, as_content(patch)) != 0)
            json_object_del(map, name);
        return true;
    }
    /* The map lets go of the member meanwhile, so that one that is not shared is not copied. */
    stored = stored != NULL ? json_incref(stored) : json_array();
    json_object_set_new_nocheck(map, name, json_null());
    bool sound = maps ? merge_map(merger, layout, &stored, patch)
                      : merge_list(merger, layout, &stored, patch, order);
    json_object_set_new_nocheck(map, name, stored);
    return sound;
}

static bool retain_keys(struct merger *merger, json_t *map, json_t *patch)
{
    json_t *names = json_object_get(patch, RETAIN), *value;
    if (names == NULL)
        return true;
    json_t *retained = json_object();
    const char *key;
    size_t index;
    void *next;
    json_array_foreach (names, index, value)
        json_object_set_nocheck(retained, json_string_value(value), json_true());
    bool sound = json_is_array(names);
    json_object_foreach (patch, key, value)
        sound &= json_is_null(value) || is_directive(key) || json_object_get(retained, key) != NULL;
    json_object_foreach_safe (map, next, key, value)
        if (json_object_get(retained, key) == NULL)
            json_object_del(map, key);
    json_decref(retained);
    return sound || refuse_format(merger, "retainKeys");
}

static bool delete_scalars(struct merger *merger, struct layout layout, json_t *map,
                           const char *suffix, json_t *unwanted)
{
    if (*suffix != '/')
        return refuse_format(merger, "primitive list");
    json_t *list = json_object_get(map, suffix + 1);
    if (json_is_array(list) && layout_has(layout_member(layout, suffix + 1), FIELD_PATCH_MERGES))
        json_object_set_new_nocheck(map, suffix + 1, items_without(list, unwanted, NULL));
    return true;
}

static bool merge_entry(struct merger *merger, struct layout layout, json_t *map, json_t *patch,
                        const char *key)
{
    json_t *value = json_object_get(patch, key);
    const char *suffix = text_after(key, ORDER);
    if (suffix != NULL && *suffix != '/')
        return refuse_format(merger, "setElementOrder list");
    if (suffix != NULL)
        return merge_member(merger, layout_member(layout, suffix + 1), map, suffix + 1,
                            json_object_get(patch, suffix + 1), value);
    if (is_directive(key))
        return true;
    char *order_key = xasprintf(ORDER "/%s", key);
    bool ordered = json_object_get(patch, order_key) != NULL;
    free(order_key);
    return ordered || merge_member(merger, layout_member(layout, key), map, key, value, NULL);
}

static bool merge_map(struct merger *merger, struct layout layout, json_t **target, json_t *patch)
{
    if (json_object_get(patch, DIRECTIVE) != NULL) {
        const char *directive = value_text(patch, DIRECTIVE);
        if (!text_is(directive, "replace") && !text_is(directive, "delete"))
            return refuse_directive(merger, patch);
        json_t *rest = text_is(directive, "replace") ? json_copy(patch) : json_object();
        json_object_del(rest, DIRECTIVE);
        replace(target, as_content(rest));
        json_decref(rest);
        return true;
    }
    json_t *map = value_unshare(target), *value;
    const char *key;
    if (!retain_keys(merger, map, patch))
        return false;
    json_object_foreach (patch, key, value)
        if (!merge_entry(merger, layout, map, patch, key))
            return false;
    json_object_foreach (patch, key, value) {
        const char *suffix = text_after(key, DELETE_FROM);
        if (suffix != NULL && !delete_scalars(merger, layout, map, suffix, value))
            return false;
    }
    return true;
}

json_t *strategic_patch(struct decoding *decoding, json_t *original, json_t *patch)
{
    json_t *result = json_incref(original);
    if (merge_map(&(struct merger){decoding}, layout_of(decoding), &result, patch))
        return result;
    json_decref(result);
    return NULL;
}
