/* What a rule did to a call, in one plain sentence. Every report takes its wording from here. */
#pragma once

#include "core/records/journal.h"

/* A new array of {"rule", "text"} for a journal line: one for each rule that touched its call, and
 * one with no `rule` if its API explains a failure that needs no rule. A text has no full stop. */
json_t *causes_of_line(const struct api *const *apis, json_t *line);

/* The same with each line's `seq`, in order, for the first call that each rule changed and the
 * first such failure. If there is none, it tells of the first duplicate that was refused, or is
 * empty.
 */
json_t *causes_of_journal(const struct journal *journal);
