/* JSON as the query protocol's XML: an element a member, and a <member> for each item of a list. */
#pragma once

#include "base/buffer.h"

/* `text` is UTF-8, and gets escaped. What XML cannot carry at all becomes U+FFFD. */
void xml_add_element(struct buffer *out, const char *name, const char *text);

/* Appends the content of the element that stands for `value`. Keys become element names as they
 * are, so none may come from a client unchecked. */
void xml_add_value(struct buffer *out, json_t *value);

/* Appends the value as one item of a list. */
void xml_add_item(struct buffer *out, json_t *value);

/* As xml_add_value, in the form of EC2: names start in lower case, and a list's elements are
 * <item>. */
void xml_add_ec2_value(struct buffer *out, json_t *value);
