/* Changing a YAML document, and writing it out again. */
#pragma once

#include "base/buffer.h"
#include "base/node.h"

/* Adds an object's members to a mapping: mappings merge, lists grow, null removes, and anything
 * else replaces what was there. */
void node_merge(struct node *mapping, json_t *members);

/* Appends text that reads back as the same node. */
void node_write(const struct node *node, struct buffer *out);

/* The same for one member of a mapping, key and all. */
void node_write_member(const struct node *member, struct buffer *out);
