#include "queue.h"

#include <string.h>
#include <time.h>

enum { IDLE_MS = 60 * 1000 };

int64_t monotonic_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void queue_init(struct queue *queue)
{
    queue->due = json_object();
}

void queue_add(struct queue *queue, const char *key, int delay_ms)
{
    json_object_set_new(queue->due, key, json_integer(monotonic_ms() + delay_ms));
}

/* The first key in line, or NULL, and how long it has yet to wait. */
static const char *peek(const struct queue *queue, int *wait_ms)
{
    int64_t now_ms = monotonic_ms(), first_ms = now_ms + IDLE_MS;
    const char *first = NULL, *key;
    json_t *due;
    json_object_foreach (queue->due, key, due) {
        if (json_integer_value(due) < first_ms) {
            first = key;
            first_ms = json_integer_value(due);
        }
    }
    *wait_ms = first_ms > now_ms ? (int)(first_ms - now_ms) : 0;
    return first;
}

int queue_wait_ms(const struct queue *queue)
{
    int wait_ms;
    peek(queue, &wait_ms);
    return wait_ms;
}

char *queue_take(struct queue *queue)
{
    int wait_ms;
    const char *first = peek(queue, &wait_ms);
    if (first == NULL || wait_ms > 0)
        return NULL;
    char *key = strdup(first);
    json_object_del(queue->due, key);
    return key;
}

void queue_free(struct queue *queue)
{
    json_decref(queue->due);
}
