/* Parsing the text of a body. On failure these return NULL and append the cause to `error`, in the
 * real server's words where it would fail too. No result is too deep (base/value.h). */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "base/node.h"

/* A new value. The last of a repeated key wins, with a remark in `*remarks` (failure.h). */
json_t *syntax_parse_json(const struct buffer *text, json_t **remarks, struct buffer *error);

/* The same for YAML, which is most often JSON. */
json_t *syntax_parse_yaml(const struct buffer *text, json_t **remarks, struct buffer *error);

/* A new value for parsed YAML, read as version 1.1: `no` is false, and 0440 is 288. */
json_t *syntax_from_yaml(const struct node *node);

/* Whether a Content-Type header, or NULL, names this type. */
bool media_type_is(const char *header, const char *type);
