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

/* The first path whose test fails, borrowed from `where`, or NULL. */
const char *where_first_failure(json_t *where, json_t *params);

/* One of the tests of a `where`, borrowed from it. The path is NULL if there is none to tell by. */
struct where_prefilter {
    const char *path;
    json_t *wanted;
};

/* What a request has at the path last asked about, so that rules with the same path look only once.
 * Zero it for each request. */
struct where_cache {
    const char *path;
    json_t *value; /* the last of them */
    size_t count;
};

struct where_prefilter where_prefilter(json_t *where);

/* False only if the prefilter's `where` does not hold. The prefilter must have a path. */
bool where_prefilter_fits(const struct where_prefilter *prefilter, json_t *params,
                          struct where_cache *cache);
