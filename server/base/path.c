#include "base/path.h"

#include <stdlib.h>
#include <string.h>

struct path_walk {
    unsigned steps;
    path_visitor *visit;
    void *context;
};

static bool walk_from(const json_t *value, const char *path, const struct path_walk *walk);

/* `rest` is what follows the step that led to `next`: nothing, or a dot and more steps. */
static bool walk_on(json_t *next, const char *rest, const struct path_walk *walk)
{
    if (next == NULL)
        return false;
    return *rest == '\0' ? walk->visit(next, walk->context) : walk_from(next, rest + 1, walk);
}

static bool walk_list(const json_t *list, const char *path, const struct path_walk *walk)
{
    size_t digits = strspn(path, "0123456789");
    if (digits > 0 && (path[digits] == '.' || path[digits] == '\0'))
        return walk_on(json_array_get(list, strtoul(path, NULL, 10)), path + digits, walk);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (walk_from(json_array_get(list, i), path, walk))
            return true;
    return false;
}

static bool walk_star(const json_t *list, const char *rest, const struct path_walk *walk)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (walk_on(json_array_get(list, i), rest, walk))
            return true;
    return false;
}

static bool walk_from(const json_t *value, const char *path, const struct path_walk *walk)
{
    if (json_is_array(value) && (walk->steps & PATH_STARS))
        return *path == '*' && walk_star(value, path + 1, walk);
    if (json_is_array(value))
        return (walk->steps & PATH_LISTS) && walk_list(value, path, walk);
    for (const char *end = strchrnul(path, '.');; end = strchrnul(end + 1, '.')) {
        if (walk_on(json_object_getn(value, path, (size_t)(end - path)), end, walk))
            return true;
        if (*end == '\0' || !(walk->steps & PATH_DOTTED_KEYS))
            return false;
    }
}

bool path_visit(const json_t *value, const char *path, unsigned steps, path_visitor *visit,
                void *context)
{
    return walk_from(value, path, &(struct path_walk){steps, visit, context});
}

static bool keep(json_t *value, void *context)
{
    *(json_t **)context = value;
    return true;
}

json_t *path_first(const json_t *value, const char *path, unsigned steps)
{
    json_t *found = NULL;
    path_visit(value, path, steps, keep, &found);
    return found;
}

void path_set(json_t *object, const char *path, json_t *value)
{
    if (value == NULL && path_first(object, path, PATH_KEYS_ONLY) == NULL)
        return;
    for (size_t length; path[length = strcspn(path, ".")] != '\0'; path += length + 1) {
        json_t *member = json_object_getn(object, path, length);
        json_t *copy = json_is_object(member) ? json_copy(member) : json_object();
        if (json_object_setn_new_nocheck(object, path, length, copy) != 0)
            return;
        object = copy;
    }
    if (value != NULL)
        json_object_set_nocheck(object, path, value);
    else
        json_object_del(object, path);
}
