/* Finding and ordering the items of a list in a strategic merge patch. An item is known by the
 * value of its merge key or, where the key is NULL, by its own. */
#pragma once

#include <stddef.h>

#include "base/buffer.h"

struct positions {
    const char *key;
    json_t *indexes;
    struct buffer scratch;
    size_t effort; /* so far: one for each item, and more for a long key */
};

/* `list` may be NULL. Of items that are alike, the first counts. */
struct positions positions_in(json_t *list, const char *key);
void positions_add(struct positions *positions, json_t *item, size_t index);

/* The index of the item's like, or -1. */
ptrdiff_t positions_find(struct positions *positions, json_t *item);

void positions_free(struct positions *positions);

/* A new list of the items. Those named in `wanted` follow its order and come as early as they can;
 * the others keep their order in `stored`, and stay ahead of what they preceded there. */
json_t *items_in_order(json_t *items, json_t *wanted, json_t *stored, const char *key);
