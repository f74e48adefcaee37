/* The keys of the objects that need a pass. A key is in the queue at most once. */
#pragma once

#include <jansson.h>
#include <stdint.h>

struct queue {
    json_t *due; /* key -> when, by monotonic_ms */
};

int64_t monotonic_ms(void);

void queue_init(struct queue *queue);

/* Replaces the key's earlier turn, if it has one. */
void queue_add(struct queue *queue, const char *key, int delay_ms);

/* How long a caller may sleep before it tries queue_take. */
int queue_wait_ms(const struct queue *queue);

/* The key that has been due for longest, for the caller to free; or NULL. */
char *queue_take(struct queue *queue);

void queue_free(struct queue *queue);
