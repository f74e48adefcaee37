/* Reading Kubernetes objects. A path is dotted, as in "metadata.name", and what it leads to is
 * borrowed from the object. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* NULL if there is nothing at the path. */
json_t *object_get(const json_t *object, const char *path);

/* Empty if there is no string at the path. */
const char *object_text(const json_t *object, const char *path);

bool object_text_is(const json_t *object, const char *path, const char *text);

/* "NAMESPACE/NAME", for the caller to free. */
char *object_key(const json_t *object);
