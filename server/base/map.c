/* A skip list whose tower heights come from the keys' hashes, so that it needs no generator. */
#include "base/map.h"

#include <string.h>

#include "base/alloc.h"
#include "base/hash.h"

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

void *map_get(const struct map *map, const char *key)
{
    struct slot *slot = map_seek(map, key);
    return slot != NULL && strcmp(slot->key, key) == 0 ? slot->value : NULL;
}

struct slot *map_slot(struct map *map, const char *key)
{
    struct slot **path[MAP_LEVELS];
    struct slot *slot = descend(map, key, path);
    if (slot != NULL && strcmp(slot->key, key) == 0)
        return slot;

    size_t height = 1;
    for (uint64_t bits = hash_text(0, key); (bits & 3) == 0 && height < MAP_LEVELS; bits >>= 2)
        height++;
    size_t key_size = strlen(key) + 1;
    slot = xmalloc(sizeof(*slot) + height * sizeof(struct slot *) + key_size);
    slot->key = memcpy(&slot->next[height], key, key_size);
    slot->value = NULL;
    for (size_t level = 0; level < height; level++) {
        slot->next[level] = *path[level];
        *path[level] = slot;
    }
    map->count++;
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
    map->count--;
    free(slot);
}

void map_clear(struct map *map, void (*release)(void *))
{
    for (struct slot *slot = map->heads[0], *next; slot != NULL; slot = next) {
        next = slot->next[0];
        if (release != NULL)
            release(slot->value);
        free(slot);
    }
    *map = (struct map){0};
}
