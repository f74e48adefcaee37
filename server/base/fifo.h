/* Memory for items that are freed in the order in which they came. They lie side by side, so going
 * through them stays in the processor's caches however large the heap is. A zeroed one is empty,
 * and an empty one holds no memory. */
#pragma once

#include "base/alloc.h"

struct fifo {
    struct fifo_block *oldest, *newest;
};

/* Room for a new item, which keeps its address. It is aligned for pointers and 64-bit numbers. */
NEVER_NULL void *fifo_push(struct fifo *fifo, size_t size);

/* Frees the oldest item. There has to be one. */
void fifo_pop(struct fifo *fifo);
