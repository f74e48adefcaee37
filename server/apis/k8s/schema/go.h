/* JSON values as the real server's Go code shows them, for its error messages and annotations. */
#pragma once

#include "base/buffer.h"

/* "object", "array", "string", "number", "bool" or "null". */
const char *go_json_type(const json_t *value);

/* The type of the value once parsed, such as "[]interface {}". */
const char *go_type(const json_t *value);

/* A new number as Go prints it, which is without a point if it is whole. NULL if not finite. */
json_t *go_number(double real);

/* Appends the name that the server has for a kind, such as "rbac.Role". */
void go_add_internal_type(struct buffer *out, const char *api_version, const char *kind);

/* Appends what %v prints: map[a:[1 x]]. */
void go_print(struct buffer *out, json_t *value);

/* Appends compact JSON with sorted keys and with <, > and & escaped. */
void go_marshal(struct buffer *out, const json_t *value);

/* The object's keys in order and then NULL. The caller frees the array; the keys are borrowed. */
const char **sorted_keys(json_t *object);
