#include "cel/pool.h"

#include <stddef.h>
#include <string.h>

struct cel_block {
    struct cel_block *previous;
    max_align_t data[];
};

void *cel_pool_alloc(struct cel_pool *pool, size_t size)
{
    struct cel_block *block = xcalloc(1, sizeof(*block) + size);
    block->previous = pool->last;
    pool->last = block;
    return block->data;
}

char *cel_pool_copy(struct cel_pool *pool, const void *data, size_t length)
{
    char *copy = cel_pool_alloc(pool, length + 1);
    return length > 0 ? memcpy(copy, data, length) : copy;
}

void *cel_pool_grow(struct cel_pool *pool, void *items, size_t count, size_t item_size)
{
    enum { FIRST_ROOM = 4 };
    if (count == 0)
        return cel_pool_alloc(pool, FIRST_ROOM * item_size);
    if (count < FIRST_ROOM || (count & (count - 1)) != 0)
        return items;
    return memcpy(cel_pool_alloc(pool, 2 * count * item_size), items, count * item_size);
}

void cel_pool_free(struct cel_pool *pool)
{
    while (pool->last != NULL) {
        struct cel_block *block = pool->last;
        pool->last = block->previous;
        free(block);
    }
}
