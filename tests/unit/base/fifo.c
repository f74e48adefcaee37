#include "base/fifo.h"
#include "support/test.h"

enum { STEPS = 5000 };

TEST(items_keep_their_bytes_until_they_are_popped)
{
    static struct {
        unsigned char *bytes;
        size_t size;
    } items[STEPS];
    struct fifo fifo = {0};
    size_t pushed = 0, popped = 0;
    uint64_t random = 1;
    for (size_t step = 0; step < STEPS || popped < pushed; step++) {
        if (step < STEPS && test_random(&random, 5) < 3) {
            size_t size = 1 + test_random(&random, test_random(&random, 50) == 0 ? 100000 : 300);
            items[pushed].bytes = memset(fifo_push(&fifo, size), (unsigned char)pushed, size);
            items[pushed].size = size;
            CHECK((uintptr_t)items[pushed++].bytes % sizeof(uint64_t) == 0);
        } else if (popped < pushed) {
            CHECK(items[popped].bytes[0] == (unsigned char)popped);
            CHECK(items[popped].bytes[items[popped].size - 1] == (unsigned char)popped);
            fifo_pop(&fifo);
            popped++;
        }
    }
    CHECK(fifo.oldest == NULL && fifo.newest == NULL);
}
