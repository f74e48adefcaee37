/* What a rule did to a call, in one plain sentence. Every report takes its wording from here. */
#pragma once

#include "core/journal.h"

/* A new array of {"rule", "text"}, one for each rule that touched the call of this journal line.
 * A text has no full stop. */
json_t *cause_of_line(json_t *line);

/* A new array of {"seq", "rule", "text"}: the first call that each rule changed, in order. If none
 * changed any, it has the first duplicate that was refused, with no `rule`, or is empty. */
json_t *cause_story(const struct journal *journal);
