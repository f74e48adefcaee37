/* The `where` test: values at dotted paths in a decoded request. */
#pragma once

#include "base/node.h"

/* A new object of paths and wanted values, or NULL if there is no test. */
json_t *where_read(const struct node *node, struct problem *problem);

/* A path steps through keys, which may themselves hold dots, and through lists: by an index from 0,
 * or else into any item. Text equals the number or boolean that it spells, since a form has no
 * types. A wanted mapping needs only its own keys, a wanted list needs each of its items, and null
 * means absent. */
bool where_holds(json_t *where, json_t *params);
