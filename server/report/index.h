/* The page that lists what `explore` found. */
#pragma once

#include "base/buffer.h"

/* Appends the page. `summary` is borrowed, and any of its members may be missing:
 *
 *     command, runs, seconds
 *     outcomes   names to counts
 *     findings   each: name, outcome, accepted; the sentences fault and symptom; lists of
 *                sentences in damage and also; the relative paths scenario and timeline
 *     untried    sentences
 */
void index_write(json_t *summary, struct buffer *out);
