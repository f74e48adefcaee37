/* The timeline: one page, whose markup, style and scripts are the files of page/. Its data is a
 * verdict and journal lines, each with the `causes` of causes_of_line if a rule touched it. */
#pragma once

#include "engine/engine.h"

/* Each appends to `out`. */

/* The page with its data inside. */
void timeline_write(json_t *verdict, const struct journal *journal, struct buffer *out);

/* The page with none, which polls the control API. */
void timeline_write_live(struct buffer *out);

/* The answer to a poll, as JSON, for a page that has the lines up to `after_seq`: the later lines,
 * those whose windows have closed since, and the calls that are held now. */
void timeline_write_update(const struct engine *engine, uint64_t after_seq, struct buffer *out);
