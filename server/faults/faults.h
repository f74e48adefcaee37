/* The rules in force, in file order, and the events that reach all of them. */
#pragma once

#include "core/records/journal.h"
#include "core/records/trace.h"
#include "faults/rule.h"

enum { FAULTS_MAX_RULES = 1000 };

/* The owner sets the pointers, which are borrowed. */
struct faults {
    const struct services *services;
    struct write_history *history;
    struct journal *journal;
    struct trace *trace; /* or NULL */
    struct list rules;
    struct list removed; /* kept, since calls on their way may still refer to them */
    uint64_t rules_added;
    struct map by_operation; /* by operation, made as calls come */
};

/* What one operation can concern, so that other rules cost its calls nothing. */
struct operation_rules {
    struct rule **rules;        /* in file order */
    struct window_plan **plans; /* whose `until` it can meet */
    size_t rule_count, plan_count;
};

/* Adds one rule, or a list of them: all, or none and a problem. Appends their names to `names`
 * unless that is NULL. */
bool faults_add(struct faults *faults, const struct node *node, struct rule_reader *reader,
                json_t *names);

/* Takes a rule out and closes its windows; false if there is none of that name. */
bool faults_remove(struct faults *faults, const char *name);

/* Returns how many windows the signal closed. */
size_t faults_signal(struct faults *faults, const char *name);

/* Valid until the next call of a function here. */
const struct operation_rules *faults_for_operation(struct faults *faults, const char *operation);

/* Whether another seed could make other faults fire. */
bool faults_draw(const struct faults *faults);

/* Whether a rule that parks calls matches this one. It counts nothing. */
bool faults_may_park(struct faults *faults, const struct call *call);

void faults_see_call(struct faults *faults, const struct call *call, enum repetition repetition,
                     bool answered);

/* Of the open windows that close when their time has passed, the longest; 0 if there is none. */
int64_t faults_longest_window_ms(const struct faults *faults);

/* Returns whether any window was open. They close as the world runs. */
bool faults_close_windows(struct faults *faults);

/* No window may be open. */
void faults_free(struct faults *faults);
