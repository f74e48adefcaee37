/* What a scenario expects of a correct client. Calls are tallied as they are answered, so the
 * result does not depend on what the journal still holds. */
#pragma once

#include "scenario/scenario.h"

/* Appends the expectations of a list node to `expectations`, even if there is a problem. */
void expectations_read(struct list *expectations, const struct node *node,
                       struct rule_reader *reader);

void expectations_see_call(struct list *expectations, const struct call *call,
                           const struct pending_write *write);

enum expectation_scope {
    EXPECT_EVERYTHING,
    /* For a run that is cut short: only what has happened and must not, never what is missing. */
    EXPECT_NO_HARM,
};

/* A new array with, for each, its "line", "description" and "passed"; whether the client "reached"
 * one of its operations; its "failures" as sentences; and as "calls" the journal's `seq` of the
 * calls behind those. */
json_t *expectations_judge(const struct scenario *scenario, json_t *leftovers, json_t *findings,
                           enum expectation_scope scope);

void expectations_free(struct list *expectations);
