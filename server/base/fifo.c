#include "base/fifo.h"

#include <stdint.h>
#include <sys/param.h>

enum { BLOCK_WORDS = 4096 };

struct fifo_block {
    struct fifo_block *next;
    size_t items, used_words;
    uint64_t words[];
};

void *fifo_push(struct fifo *fifo, size_t size)
{
    size_t words = howmany(size, sizeof(uint64_t));
    struct fifo_block *block = fifo->newest;
    if (block == NULL || block->used_words + words > BLOCK_WORDS) {
        block = xmalloc(sizeof(*block) + MAX(words, BLOCK_WORDS) * sizeof(uint64_t));
        *block = (struct fifo_block){0};
        *(fifo->newest != NULL ? &fifo->newest->next : &fifo->oldest) = block;
        fifo->newest = block;
    }
    void *item = &block->words[block->used_words];
    block->used_words += words;
    block->items++;
    return item;
}

void fifo_pop(struct fifo *fifo)
{
    struct fifo_block *block = fifo->oldest;
    if (--block->items > 0)
        return;
    fifo->oldest = block->next;
    if (fifo->oldest == NULL)
        fifo->newest = NULL;
    free(block);
}
