/* Label and field selectors. Both become an array of requirements, each an object of key, operator
 * and values, as in a LabelSelector's matchExpressions. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "base/buffer.h"

/* Each appends to `requirements`, and returns NULL or a message for the caller to free. */
char *selector_parse_labels(const char *text, json_t *requirements);
char *selector_parse_fields(const char *text, json_t *requirements);

/* `labels` may be NULL. */
bool selector_admits_labels(json_t *requirements, json_t *labels);
bool selector_admits_fields(json_t *requirements, json_t *object);

/* The one value that the requirements allow for `key`, or NULL. */
const char *selector_exact_value(json_t *requirements, const char *key);

/* Appends a LabelSelector object in the syntax of a labelSelector parameter, in key order. */
void label_selector_add_text(struct buffer *out, json_t *selector);

/* For a LabelSelector object. An empty one admits everything. */
bool label_selector_admits(json_t *selector, json_t *labels);
