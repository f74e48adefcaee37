#include "faults/where.h"

#include "base/path.h"
#include "base/text.h"

enum { WHERE_STEPS = PATH_LISTS | PATH_DOTTED_KEYS };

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

/* With no wanted value, any value that is not null will do. */
static bool is_wanted(json_t *value, void *wanted)
{
    return !json_is_null(value) && (wanted == NULL || fits(value, wanted));
}

static bool holds_at(json_t *params, const char *path, json_t *wanted)
{
    return path_visit(params, path, WHERE_STEPS, is_wanted, wanted);
}

const char *where_first_failure(json_t *where, json_t *params)
{
    const char *path;
    json_t *wanted;
    json_object_foreach (where, path, wanted)
        if (json_is_null(wanted) ? holds_at(params, path, NULL) : !holds_at(params, path, wanted))
            return path;
    return NULL;
}

bool where_holds(json_t *where, json_t *params)
{
    return where_first_failure(where, params) == NULL;
}

struct where_prefilter where_prefilter(json_t *where)
{
    struct where_prefilter prefilter;
    json_object_foreach (where, prefilter.path, prefilter.wanted)
        if (!json_is_null(prefilter.wanted))
            return prefilter;
    return (struct where_prefilter){0};
}

static bool add_to_cache(json_t *value, void *context)
{
    struct where_cache *cache = context;
    if (!json_is_null(value)) {
        cache->value = value;
        cache->count++;
    }
    return false;
}

bool where_prefilter_fits(const struct where_prefilter *prefilter, json_t *params,
                          struct where_cache *cache)
{
    if (!text_is(cache->path, prefilter->path)) {
        *cache = (struct where_cache){prefilter->path};
        path_visit(params, prefilter->path, WHERE_STEPS, add_to_cache, cache);
    }
    if (cache->count != 1)
        return cache->count > 0 && holds_at(params, prefilter->path, prefilter->wanted);
    if (json_is_string(cache->value) && json_is_string(prefilter->wanted))
        return json_equal(cache->value, prefilter->wanted);
    return fits(cache->value, prefilter->wanted);
}
