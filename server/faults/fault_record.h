/* What rules did to a call, gathered for its journal line: the fields `actions`, `stale` and
 * `arrived_*` of docs/reference/control-api.md. A call that no rule touches has no fault record,
 * and costs nothing.
 *
 * Parts of a fault record are shared with the line, so that what happens later, such as the end of
 * a window, still shows there. */
#pragma once

#include "core/records/journal.h"
#include "faults/rule.h"

/* A zeroed fault record is empty. */
struct fault_record {
    json_t *fields;
    json_t *identity;        /* how stale calls will refer to this one */
    const char *last_hidden; /* the store's own pointer to an object's name; only compared */
    bool changed_store;
};

/* The record of what the rule does to the call, borrowed, and made if need be. An action that
 * fires gets one without asking. */
json_t *fault_record_action(const struct match *match);

/* Adds a field to that record. Journals get published: `text` must be no secret. */
void fault_record_note(const struct match *match, const char *key, const char *text);

/* The rule has answered in place of the API, whose own status was `own_status`, or 0. */
void fault_record_answer(const struct match *match, int own_status);

/* The call is about to wait, so its answer will not tell when it came. */
void fault_record_arrival(struct pipeline *pipeline);

/* Adds the call's line, with the fault record so far and `extra`, which it takes over and may be
 * NULL.
 */
void fault_record_journal(struct pipeline *pipeline, json_t *extra);

/* The same as journal_preview. */
json_t *fault_record_preview(const struct pipeline *pipeline, json_t *extra);

void fault_record_free(struct fault_record *fault_record);

/* Records when an action's window opens and closes. It may outlive the call. */
struct span {
    json_t *action;
    struct journal *journal;
    const struct clock *clock;
};

struct span span_open(const struct match *match);
void span_close(struct span *span);

/* A write that a lag hides. It outlives its call. */
struct hidden_write {
    const struct api *const *apis;
    const char *rule_name;
    json_t *identity;
    const struct stale_window *stale;
    const struct collection *collection; /* of the object that the rule matched */
    char *name;
    uint64_t last_reader;
    /* The last record made, and of which versions: stale reads come in runs. */
    json_t *record;
    uint64_t seen_revision, true_revision;
};

/* For a `committed` hook. */
struct hidden_write fault_record_hidden_write(const struct match *match,
                                              const struct stale_window *stale);
void hidden_write_free(struct hidden_write *write);

/* Tells the view's call what it saw beside what was true: once for each write, and of a rule's
 * many writes to one object only for the oldest. */
void fault_record_stale_read(struct hidden_write *write, const struct view *view,
                             const struct stale_read *hidden);

/* A watch is no call, so this goes on the line of the write. */
void fault_record_held_watch(const struct hidden_write *write, const struct span *span);
