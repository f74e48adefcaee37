/* One client's call on its way through the rules:
 *
 *     each rule's `before`, the handler, each `committed`, each `after`, the `answer`
 *
 * A rule may park the pipeline; it goes on from there when the rule's window closes. */
#pragma once

#include "faults/fault_record.h"
#include "faults/faults.h"

enum delivery {
    DELIVER_WHOLE,
    DELIVER_NOTHING,   /* reset the connection */
    DELIVER_HALF_BODY, /* then reset it */
    /* The same two, but the connection is closed in good order. */
    DELIVER_NOTHING_AND_CLOSE,
    DELIVER_HALF_AND_CLOSE,
};

enum stage {
    STAGE_BEFORE,
    STAGE_HANDLE,
    STAGE_AFTER,
};

/* The owner zeroes it, decodes `call`, and sets the three fields after that. */
struct pipeline {
    struct call call;
    struct faults *faults;
    /* The response is final. Called once. */
    void (*deliver)(struct pipeline *pipeline);
    /* Nothing more will happen here. Called once, last, so it may free the pipeline. */
    void (*finish)(struct pipeline *pipeline);

    /* Optional. Asked before the handler runs: true stops the pipeline until pipeline_resume. */
    bool (*awaits_body)(struct pipeline *pipeline);

    /* For actions to set. */
    bool skips_handler;
    bool answers_early; /* and then waits out the answering rule's window before the handler */
    enum delivery delivery;

    struct pending_write write;
    struct checkpoint before_handler;
    json_t *fault_names; /* of the rules that touched this call, or NULL */
    json_t *examples;    /* entries of those rules that wait for this call's outcome */

    struct fault_record fault_record;

    struct where_cache where_cache;
    struct match *matches, *answering;
    struct match *acting; /* whose hook is running */
    size_t match_count, next_match;
    enum stage stage;
    bool parked, delivered;
    const struct match *parked_by;
    struct window parking;
    struct span parking_span;
    struct timer pause;
};

/* Reads an action's `at`: before, the default, or after. */
enum stage read_stage(const struct node *node, struct problem *problem);

/* Must not be called from inside a step: it runs the world. */
void pipeline_start(struct pipeline *pipeline);

/* For a call that `interleave` makes, inside a step: runs the handler at once, under those rules
 * that act on such calls. Only `call` and `faults` need be set. It publishes nothing. */
void pipeline_run_interleaved(struct pipeline *pipeline);

/* The run is over. A parked call goes on as it would have in time, and so not at all if it was to
 * wait for ever before its effect. */
void pipeline_release(struct pipeline *pipeline);

/* A new object that says why a parked call waits: the "rule", what it waits "for", and for an
 * `until` on a call, whether that had "already_happened". */
json_t *pipeline_describe_wait(const struct pipeline *pipeline);

/* Goes on after `awaits_body`, once the current step is over. */
void pipeline_resume(struct pipeline *pipeline);

/* For hooks: waits out the rule's window. */
void pipeline_park(struct match *match);

/* `example`, borrowed and optional, gets the call's outcome once that is known. */
void pipeline_note_fault(struct pipeline *pipeline, const char *rule_name, json_t *example);

/* A new object of what the call's journal line has beyond the usual, or NULL. */
json_t *pipeline_extras(const struct pipeline *pipeline);

/* Frees what the pipeline owns, the call included. */
void pipeline_free(struct pipeline *pipeline);
