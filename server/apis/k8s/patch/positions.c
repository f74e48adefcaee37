#include "apis/k8s/patch/positions.h"

#include "apis/k8s/schema/go.h"

static const char *name_of(struct positions *positions, json_t *item)
{
    buffer_truncate(&positions->scratch, 0);
    json_t *value = positions->key != NULL ? json_object_get(item, positions->key) : item;
    if (value != NULL)
        go_marshal(&positions->scratch, value);
    positions->effort += 1 + positions->scratch.length / 64;
    return buffer_text(&positions->scratch);
}

struct positions positions_in(json_t *list, const char *key)
{
    struct positions positions = {key, json_object()};
    for (size_t i = json_array_size(list); i-- > 0;)
        positions_add(&positions, json_array_get(list, i), i);
    return positions;
}

void positions_add(struct positions *positions, json_t *item, size_t index)
{
    json_object_set_new_nocheck(positions->indexes, name_of(positions, item), json_integer(index));
}

ptrdiff_t positions_find(struct positions *positions, json_t *item)
{
    json_t *index = json_object_get(positions->indexes, name_of(positions, item));
    return index != NULL ? json_integer_value(index) : -1;
}

void positions_free(struct positions *positions)
{
    json_decref(positions->indexes);
    buffer_free(&positions->scratch);
}

struct ranked {
    ptrdiff_t wanted, stored, index;
};

/* Unwanted items come first, since their rank is -1. */
static int by_rank(const void *left, const void *right)
{
    const struct ranked *one = left, *other = right;
    if (one->wanted != other->wanted)
        return one->wanted < other->wanted ? -1 : 1;
    return one->index < other->index ? -1 : 1;
}

json_t *items_in_order(json_t *items, json_t *wanted, json_t *stored, const char *key)
{
    size_t count = json_array_size(items), unwanted = 0;
    struct positions in_wanted = positions_in(wanted, key), in_stored = positions_in(stored, key);
    struct ranked *ranks = xcalloc(count + 1, sizeof *ranks);
    for (size_t i = 0; i < count; i++) {
        json_t *item = json_array_get(items, i);
        ranks[i] =
            (struct ranked){positions_find(&in_wanted, item), positions_find(&in_stored, item), i};
        unwanted += ranks[i].wanted < 0;
    }
    qsort(ranks, count, sizeof *ranks, by_rank);

    json_t *result = json_array();
    for (size_t left = 0, right = unwanted; left < unwanted || right < count;) {
        bool from_left = left < unwanted &&
                         (right == count ||
                          (ranks[left].stored >= 0 && ranks[left].stored < ranks[right].stored));
        json_array_append(result, json_array_get(items, ranks[from_left ? left++ : right++].index));
    }
    free(ranks);
    positions_free(&in_wanted);
    positions_free(&in_stored);
    return result;
}
