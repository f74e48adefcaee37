#include "faults/where.h"

#include "base/text.h"

json_t *where_read(const struct node *node, struct problem *problem)
{
    if (node_is_null(node))
        return NULL;
    if (node->type == NODE_MAPPING)
        return node_to_json(node);
    problem_at(problem, node, "where must map dotted paths to values");
    return NULL;
}

static bool scalars_equal(json_t *one, json_t *other)
{
    if (json_is_number(one) && json_is_number(other) && json_typeof(one) != json_typeof(other))
        return json_number_value(one) == json_number_value(other);
    if (json_is_string(one) == json_is_string(other))
        return json_equal(one, other);
    json_t *text = json_is_string(one) ? one : other;
    json_t *plain = text == one ? other : one;
    /* Parsing is slow, and most comparisons are of whole numbers that differ. */
    int64_t number;
    if (json_is_integer(plain) && text_to_integer(json_string_value(text), &number) &&
        number != json_integer_value(plain))
        return false;
    json_t *typed = json_loads(json_string_value(text), JSON_DECODE_ANY, NULL);
    bool equal = typed != NULL && !json_is_string(typed) && scalars_equal(typed, plain);
    json_decref(typed);
    return equal;
}

/* What to do with each value at a path: test it, or else note it and go on. With neither, any will
 * do. */
struct path_search {
    json_t *wanted;
    struct where_cache *look;
};

static bool holds_at(json_t *actual, const char *path, struct path_search path_search);

static bool fits(json_t *actual, json_t *wanted)
{
    size_t index;
    json_t *item;
    if (json_is_array(wanted)) {
        json_array_foreach (wanted, index, item)
            if (!fits(actual, item))
                return false;
        return json_array_size(wanted) > 0 || json_equal(actual, wanted);
    }
    json_array_foreach (actual, index, item)
        if (fits(item, wanted))
            return true;
    if (json_is_object(wanted))
        return json_is_object(actual) && where_holds(wanted, actual);
    return !json_is_object(actual) && !json_is_array(actual) && scalars_equal(wanted, actual);
}

/* Follows the first `length` bytes of the path to `next`, and the rest from there. */
static bool holds_beyond(json_t *next, const char *path, size_t length,
                         struct path_search path_search)
{
    if (next == NULL || json_is_null(next))
        return false;
    if (path[length] == '.')
        return holds_at(next, path + length + 1, path_search);
    if (path_search.look == NULL)
        return path_search.wanted == NULL || fits(next, path_search.wanted);
    path_search.look->value = next;
    path_search.look->count++;
    return false;
}

static bool holds_at(json_t *actual, const char *path, struct path_search path_search)
{
    size_t length = strcspn(path, "."), index;
    json_t *item;
    if (json_is_array(actual) && length > 0 && strspn(path, "0123456789") == length)
        return holds_beyond(json_array_get(actual, strtoul(path, NULL, 10)), path, length,
                            path_search);
    json_array_foreach (actual, index, item)
        if (holds_at(item, path, path_search))
            return true;
    while (!holds_beyond(json_object_getn(actual, path, length), path, length, path_search)) {
        if (path[length] == '\0')
            return false;
        length += 1 + strcspn(path + length + 1, ".");
    }
    return true;
}

bool where_holds(json_t *where, json_t *params)
{
    const char *path;
    json_t *wanted;
    json_object_foreach (where, path, wanted)
        if (json_is_null(wanted) ? holds_at(params, path, (struct path_search){0})
                                 : !holds_at(params, path, (struct path_search){wanted}))
            return false;
    return true;
}

struct where_prefilter where_prefilter(json_t *where)
{
    struct where_prefilter prefilter;
    json_object_foreach (where, prefilter.path, prefilter.wanted)
        if (!json_is_null(prefilter.wanted))
            return prefilter;
    return (struct where_prefilter){0};
}

bool where_prefilter_fits(const struct where_prefilter *prefilter, json_t *params,
                          struct where_cache *look)
{
    if (!text_is(look->path, prefilter->path)) {
        *look = (struct where_cache){prefilter->path};
        holds_at(params, prefilter->path, (struct path_search){.look = look});
    }
    if (look->count != 1)
        return look->count > 0 &&
               holds_at(params, prefilter->path, (struct path_search){prefilter->wanted});
    if (json_is_string(look->value) && json_is_string(prefilter->wanted))
        return json_equal(look->value, prefilter->wanted);
    return fits(look->value, prefilter->wanted);
}
