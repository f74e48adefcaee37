/* What `explore` has to know of the real services, beyond what their APIs say of each call. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* The code of the passing error that the operation can get; NULL if it is not to be explored. */
const char *habits_passing_error(const char *operation);

/* A new action by which another writer gets in the way of the operation, or NULL if none can. */
json_t *habits_rival(const char *operation);

/* Whether the service promises that the same write, sent again, does nothing more. */
bool habits_forgives_repeats(const char *operation);

/* Whether the field at `path` of the object, or with "" the object itself, is bookkeeping: it tells
 * of the way to the end state, and not of that state. */
bool habits_is_incidental(const char *key, const char *path);

/* Whether an API's finding shows harm done. */
bool habits_is_harm(json_t *finding);
