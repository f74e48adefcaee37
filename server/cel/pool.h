/* Memory that is released all at once. A zeroed pool is empty. */
#pragma once

#include "base/alloc.h"

struct cel_pool {
    struct cel_block *last;
};

/* Zeroed. */
NEVER_NULL void *cel_pool_alloc(struct cel_pool *pool, size_t size);

/* A copy with a NUL after it. */
NEVER_NULL char *cel_pool_copy(struct cel_pool *pool, const void *data, size_t length);

/* Returns an array with room for one more than its `count` items, which may be a copy. The array
 * must have grown through this function alone. */
NEVER_NULL void *cel_pool_grow(struct cel_pool *pool, void *items, size_t count, size_t item_size);

void cel_pool_free(struct cel_pool *pool);
