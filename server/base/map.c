/* A skip list for the order, and a hash table over the same slots for finding one. Tower heights
 * come from the keys' hashes, so that it needs no generator. */
#include "base/map.h"

#include <string.h>

#include "base/alloc.h"
#include "base/hash.h"

enum { FIRST_BUCKET_COUNT = 8 };

/* Fills `path` with the pointer, at each level, that leads to where `key` belongs. */
static struct slot *descend(const struct map *map, const char *key, struct slot **path[MAP_LEVELS])
{
    struct slot **links = (struct slot **)map->heads;
    const struct slot *known_not_less = NULL;
    for (int level = MAP_LEVELS - 1; level >= 0; level--) {
        while (links[level] != NULL && links[level] != known_not_less &&
               strcmp(links[level]->key, key) < 0)
            links = links[level]->next;
        known_not_less = links[level];
        path[level] = &links[level];
    }
    return links[0];
}

struct slot *map_seek(const struct map *map, const char *key)
{
    struct slot **path[MAP_LEVELS];
    return descend(map, key, path);
}

/* The hash's lowest bits are spent on the tower's height. */
static struct slot **bucket_for(const struct map *map, uint64_t hash)
{
    return &map->buckets[(hash >> 32) & (map->bucket_count - 1)];
}

static struct slot *find(const struct map *map, const char *key, uint64_t hash)
{
    struct slot *slot = map->buckets != NULL ? *bucket_for(map, hash) : NULL;
    while (slot != NULL && (slot->hash != hash || strcmp(slot->key, key) != 0))
        slot = slot->next_in_bucket;
    return slot;
}

void *map_get(const struct map *map, const char *key)
{
    const struct slot *slot = find(map, key, hash_local(key, strlen(key)));
    return slot != NULL ? slot->value : NULL;
}

static void add_to_bucket(struct map *map, struct slot *slot)
{
    struct slot **bucket = bucket_for(map, slot->hash);
    slot->next_in_bucket = *bucket;
    *bucket = slot;
}

static void grow(struct map *map)
{
    struct slot **old = map->buckets;
    size_t old_count = map->bucket_count;
    map->bucket_count = old_count > 0 ? old_count * 4 : FIRST_BUCKET_COUNT;
    map->buckets = xcalloc(map->bucket_count, sizeof(struct slot *));
    for (size_t i = 0; i < old_count; i++) {
        for (struct slot *slot = old[i], *next; slot != NULL; slot = next) {
            next = slot->next_in_bucket;
            add_to_bucket(map, slot);
        }
    }
    free(old);
}

struct slot *map_slot(struct map *map, const char *key)
{
    uint64_t hash = hash_local(key, strlen(key));
    struct slot *slot = find(map, key, hash);
    if (slot != NULL)
        return slot;

    size_t height = 1;
    for (uint64_t bits = hash; (bits & 3) == 0 && height < MAP_LEVELS; bits >>= 2)
        height++;
    size_t key_size = strlen(key) + 1;
    slot = xmalloc(sizeof(*slot) + height * sizeof(struct slot *) + key_size);
    slot->key = memcpy(&slot->next[height], key, key_size);
    slot->value = NULL;
    slot->hash = hash;

    struct slot **path[MAP_LEVELS];
    descend(map, key, path);
    for (size_t level = 0; level < height; level++) {
        slot->next[level] = *path[level];
        *path[level] = slot;
    }
    if (map->count++ == map->bucket_count)
        grow(map);
    add_to_bucket(map, slot);
    return slot;
}

void map_remove(struct map *map, const char *key)
{
    struct slot **path[MAP_LEVELS];
    struct slot *slot = descend(map, key, path);
    if (slot == NULL || strcmp(slot->key, key) != 0)
        return;
    for (size_t level = 0; level < MAP_LEVELS && *path[level] == slot; level++)
        *path[level] = slot->next[level];
    struct slot **link = bucket_for(map, slot->hash);
    while (*link != slot)
        link = &(*link)->next_in_bucket;
    *link = slot->next_in_bucket;
    free(slot);
    if (--map->count == 0)
        map_clear(map, NULL);
}

void map_clear(struct map *map, void (*release)(void *))
{
    for (struct slot *slot = map->heads[0], *next; slot != NULL; slot = next) {
        next = slot->next[0];
        if (release != NULL)
            release(slot->value);
        free(slot);
    }
    free(map->buckets);
    *map = (struct map){0};
}
