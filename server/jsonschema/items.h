/* Finding the items of a list by their identity, in constant time. An item's identity is its whole
 * value or, given `keys`, those of its members that this array names. An index is a JSON object. */
#pragma once

#include <jansson.h>

/* Adds the item to an index, unless it has one of that identity: then returns that one. */
json_t *items_add(json_t *index, json_t *keys, json_t *item);

/* A new index of the list. NULL unless there are both keys and items. */
json_t *items_index(json_t *list, json_t *keys);

/* The indexed item of the same identity, or NULL. `index` may be NULL. */
json_t *items_find(json_t *index, json_t *keys, json_t *item);
