/* What a run came to: which faults fired, what was expected, and what the APIs found. */
#pragma once

#include "engine/engine.h"

/* A new object, as docs/reference/control-api.md describes it. It holds nothing secret. */
json_t *verdict_of(const struct engine *engine);

/* Adds how the command ended, which becomes part of the fingerprint. */
void verdict_add_command(json_t *verdict, int status, bool timed_out);

/* `next` is about to replace `earlier`, which this concludes. The verdict that `next` has once it
 * is concluded itself will include the expectations that were broken, the notes and any error. */
void verdict_carry_over(struct engine *earlier, struct engine *next);

/* Appends the verdict as lines for a terminal. */
void verdict_write(json_t *verdict, struct buffer *out);
void verdict_write_in_colour(json_t *verdict, struct buffer *out);
