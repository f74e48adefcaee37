/* index.html: the page that lists what `explore` found. */
#pragma once

#include "base/buffer.h"

/* Appends the page. `summary` is as in summary.json, and any of its members may be missing. */
void index_page_write(json_t *summary, struct buffer *out);
