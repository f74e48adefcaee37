/* A map from strings to pointers, in key order. A zeroed map is empty. It copies its keys and
 * never owns its values. Slots keep their address until they are removed. Finding a key takes the
 * same time at any size; seeking, adding and removing take logarithmic time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MAP_LEVELS = 12 };

struct slot {
    const char *key;
    void *value;
    uint64_t hash;
    struct slot *next_in_bucket;
    struct slot *next[]; /* next[0] follows in key order */
};

struct map {
    struct slot *heads[MAP_LEVELS];
    size_t count;
    struct slot **buckets; /* NULL in an empty map */
    size_t bucket_count;   /* a power of two, and no less than `count` */
};

/* The value, or NULL. */
void *map_get(const struct map *map, const char *key);

/* The key's slot; a new one has a NULL value. */
struct slot *map_slot(struct map *map, const char *key);

/* The first slot whose key is not less than `key`, or NULL. */
struct slot *map_seek(const struct map *map, const char *key);

void map_remove(struct map *map, const char *key);

/* Empties the map, passing each value to `release` unless that is NULL. */
void map_clear(struct map *map, void (*release)(void *));
