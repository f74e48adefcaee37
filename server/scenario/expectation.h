/* What a scenario expects of a correct client. Calls are tallied as they are answered, so the
 * result does not depend on what the journal still holds. */
#pragma once

#include "faults/matcher.h"

struct expectation;

/* Appends the expectations of a list node to `expectations`, even if there is a problem. */
void expectations_read(struct list *expectations, const struct node *node,
                       struct rule_reader *reader);

void expectations_see_call(struct list *expectations, const struct call *call,
                           enum repetition repetition);

/* A new array with, for each, its "line", "description", "passed" and "failures". */
json_t *expectations_judge(const struct list *expectations, json_t *leftovers, json_t *findings);

void expectations_free(struct list *expectations);
