/* Text that must stay text inside another format. Each function appends to `out`. */
#pragma once

#include "base/buffer.h"

/* For an element or a quoted attribute of XML or HTML. Control characters are left as they are. */
void escape_xml(struct buffer *out, const char *text);

/* For the inside of a JSON string: no quotes are added. */
void escape_json(struct buffer *out, const char *text);
