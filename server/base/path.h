/* Dotted paths into JSON values, such as "metadata.name". */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* What a path may step through, beyond the plain keys of objects. These can be combined. */
enum path_steps {
    PATH_KEYS_ONLY = 0,
    /* Lists: into one item by its index from 0, or else into every item. */
    PATH_LISTS = 1,
    /* Keys that hold dots themselves, as those of labels do. Shorter keys are tried first. */
    PATH_DOTTED_KEYS = 2,
    /* Lists, but only by the step "*", which is every item. */
    PATH_STARS = 4,
};

/* Returns true to stop the walk. */
typedef bool path_visitor(json_t *value, void *context);

/* Visits each value at `path`, in order, and returns whether a visit stopped the walk. A list at
 * the end of the path is visited as a whole. `value` may be NULL. */
bool path_visit(const json_t *value, const char *path, unsigned steps, path_visitor *visit,
                void *context);

/* The first value at `path`, borrowed, or NULL. */
json_t *path_first(const json_t *value, const char *path, unsigned steps);

/* Sets the value at a path of plain keys, or removes it for NULL. The objects on the way are made
 * or copied, so that shared ones stay as they are. Borrows `value`. */
void path_set(json_t *object, const char *path, json_t *value);
