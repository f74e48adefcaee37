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
struct quest {
    json_t *wanted;
    struct where_look *look;
};

static bool holds_at(json_t *actual, const char *path, struct quest quest);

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
static bool holds_beyond(json_t *next, const char *path, size_t length, struct quest quest)
{
    if (next == NULL || json_is_null(next))
        return false;
    if (path[length] == '.')
        return holds_at(next, path + length + 1, quest);
    if (quest.look == NULL)
        return quest.wanted == NULL || fits(next, quest.wanted);
    quest.look->value = next;
    quest.look->count++;
    return false;
}

static bool holds_at(json_t *actual, const char *path, struct quest quest)
{
    size_t length = strcspn(path, "."), index;
    json_t *item;
    if (json_is_array(actual) && length > 0 && strspn(path, "0123456789") == length)
        return holds_beyond(json_array_get(actual, strtoul(path, NULL, 10)), path, length, quest);
    json_array_foreach (actual, index, item)
        if (holds_at(item, path, quest))
            return true;
    while (!holds_beyond(json_object_getn(actual, path, length), path, length, quest)) {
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
        if (json_is_null(wanted) ? holds_at(params, path, (struct quest){0})
                                 : !holds_at(params, path, (struct quest){wanted}))
            return false;
    return true;
}

struct where_clue where_clue(json_t *where)
{
    struct where_clue clue;
    json_object_foreach (where, clue.path, clue.wanted)
        if (!json_is_null(clue.wanted))
            return clue;
    return (struct where_clue){0};
}

bool where_clue_fits(const struct where_clue *clue, json_t *params, struct where_look *look)
{
    if (!text_is(look->path, clue->path)) {
        *look = (struct where_look){clue->path};
        holds_at(params, clue->path, (struct quest){.look = look});
    }
    if (look->count != 1)
        return look->count > 0 && holds_at(params, clue->path, (struct quest){clue->wanted});
    if (json_is_string(look->value) && json_is_string(clue->wanted))
        return json_equal(look->value, clue->wanted);
    return fits(look->value, clue->wanted);
}
