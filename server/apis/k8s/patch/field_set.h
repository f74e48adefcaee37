/* Sets of fields, kept in the form that they have in managedFields: a tree of JSON objects with
 * keys such as "f:data" and "k:{\"name\":\"web\"}". A node is itself in the set if it is empty or
 * has the key ".". NULL is the empty set. Sets are shared, and changed only by copy on write. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

bool field_set_has_self(const json_t *set);

/* The node that is in the set and has no children. Borrowed. */
json_t *field_set_leaf(void);

/* A node to build on, which may be NULL. With `self`, that key comes first, as in a sorted set. */
json_t *field_set_begin(bool self);

/* Building a node: takes over `child`, and does nothing if that is NULL. */
void field_set_put(json_t **node, const char *key, json_t *child);

/* Takes over a node that is not shared, or NULL, and returns it finished. */
json_t *field_set_finish(json_t *node, bool self);

/* These two change `*set`, and borrow `other`. */
void field_set_add(json_t **set, json_t *other);
void field_set_remove(json_t **set, json_t *other);

/* A new set. The time that it takes follows the size of the first. */
json_t *field_set_common(json_t *set, json_t *other);

/* A new reference to an equal set, with its keys in order. */
json_t *field_set_sorted(json_t *set);

/* Whether a value from a client is such a tree. */
bool field_set_is_valid(json_t *set);

/* Appends to an array each field's path, such as .spec.ports[port=80], in the real order. */
void field_set_list(json_t *set, json_t *paths);

/* Appends what a key looks like in such a path. */
void field_set_add_step(struct buffer *path, const char *key);
