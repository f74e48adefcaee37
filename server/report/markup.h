/* Text inside HTML and XML. */
#pragma once

#include "base/buffer.h"

/* Appends `format`, in which each "%s" stands for the next argument: UTF-8 text, or NULL for none.
 * It stays text in an element and in a quoted attribute alike. Control characters show as \xNN. */
void markup_add(struct buffer *out, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same for one text of several lines, which keeps its line feeds. */
void markup_add_lines(struct buffer *out, const char *text);
