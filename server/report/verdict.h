/* What a run came to: which faults fired, what was expected, and what the APIs found. */
#pragma once

#include "engine/engine.h"

/* A new object, as docs/reference/control-api.md describes it. It holds nothing secret. */
json_t *verdict_of(const struct engine *engine);

/* Appends the verdict as lines for a terminal. */
void verdict_write(json_t *verdict, struct buffer *out);
void verdict_write_in_colour(json_t *verdict, struct buffer *out);
