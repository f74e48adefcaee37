/* Reading and changing the parts that all Kubernetes objects have. */
#pragma once

#include <stdint.h>

#include "base/path.h"
#include "base/value.h"

enum { MAX_ANNOTATION_BYTES = 256 << 10 };

static inline json_t *object_metadata(const json_t *object)
{
    return value_member(object, "metadata");
}

/* A member of the metadata, or NULL. */
static inline json_t *object_meta(const json_t *object, const char *key)
{
    return value_member(object_metadata(object), key);
}

/* A string of the metadata, or "". */
static inline const char *object_text(const json_t *object, const char *key)
{
    return value_text_or(object_metadata(object), key, "");
}

static inline bool object_is_terminating(const json_t *object)
{
    return object_meta(object, "deletionTimestamp") != NULL;
}

/* A new object whose own members and those of its metadata may be set. The rest is shared. */
json_t *object_edit(json_t *object);

/* A new object that may be changed at any depth, but for the entries of its managedFields. */
json_t *object_clone(json_t *object);

/* Sets the value at a dotted path of `object`, or removes it for NULL, copying the objects on the
 * way so that shared ones stay as they are. Borrows `value`. */
static inline void object_set_at(json_t *object, const char *path, json_t *value)
{
    path_set(object, path, value);
}

/* The same, but takes over `value`. */
void object_set_new_at(json_t *object, const char *path, json_t *value);

/* The same for one member, whose key may hold dots, of the object at that path. */
void object_add_at(json_t *object, const char *path, const char *key, json_t *value);

/* Adds or removes a finalizer in a result of object_edit. */
void object_set_finalizer(json_t *object, const char *finalizer, bool present);

/* The same for a text in the list at any dotted path. An emptied list goes. */
void object_set_listed(json_t *object, const char *path, const char *text, bool present);

static inline bool object_has_finalizer(const json_t *object, const char *finalizer)
{
    return value_has_text(object_meta(object, "finalizers"), finalizer);
}

/* Adds to metadata.generation in a result of object_edit. */
void object_count_generation(json_t *object, int change);

/* A new string for a resourceVersion. */
json_t *version_new(uint64_t revision);

/* Reads a resourceVersion, of which "" is 0. */
bool version_parse(const char *text, uint64_t *revision);

/* Like json_equal, but two NULLs are equal. */
bool values_match(const json_t *value, const json_t *other);

/* A new string: the bytes in base64. */
json_t *base64_new(const void *bytes, size_t length);

/* A new string such as "2030-01-01T00:00:00Z". */
json_t *timestamp_new(int64_t milliseconds);
