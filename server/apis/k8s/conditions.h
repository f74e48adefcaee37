/* The list of conditions in an object's status. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

struct condition {
    const char *type;
    bool holds;
    const char *reason, *message; /* may be NULL */
};

/* The condition of this type in a status, or NULL. */
json_t *condition_find(json_t *status, const char *type);

/* A new condition. It keeps the transition time that it has in `old_status`, unless it changes. */
json_t *condition_new(json_t *old_status, json_t *now, struct condition condition);

/* Adds or replaces a condition in a result of object_edit. */
void condition_set(json_t *object, json_t *now, struct condition condition);
