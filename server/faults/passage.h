/* One client's call on its way through the rules:
 *
 *     each rule's `before`, the handler, each `committed`, each `after`, the `answer`
 *
 * A rule may park the passage; it goes on from there when the rule's window closes. */
#pragma once

#include "faults/faults.h"
#include "faults/imprint.h"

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
struct passage {
    struct call call;
    struct faults *faults;
    /* The response is final. Called once. */
    void (*deliver)(struct passage *passage);
    /* Nothing more will happen here. Called once, last, so it may free the passage. */
    void (*finish)(struct passage *passage);

    /* Optional. Asked before the handler runs: true stops the passage until passage_resume. */
    bool (*awaits_body)(struct passage *passage);

    /* For actions to set. */
    bool skips_handler;
    bool answers_early; /* and then waits out the answering rule's window before the handler */
    enum delivery delivery;

    struct pending_write write;
    struct checkpoint before_handler;
    json_t *fault_names; /* of the rules that touched this call, or NULL */
    json_t *examples;    /* entries of those rules that wait for this call's outcome */

    struct imprint imprint;

    struct where_look look;
    struct match *matches, *answering;
    struct match *acting; /* whose hook is running */
    size_t match_count, next_match;
    enum stage stage;
    bool parked, delivered;
    struct window parking;
    struct span parking_span;
    struct timer pause;
};

/* Reads an action's `at`: before, the default, or after. */
enum stage read_stage(const struct node *node, struct problem *problem);

/* Must not be called from inside a step: it runs the world. */
void passage_start(struct passage *passage);

/* Goes on after `awaits_body`, once the current step is over. */
void passage_resume(struct passage *passage);

/* For hooks: waits out the rule's window. */
void passage_park(struct match *match);

/* `example`, borrowed and optional, gets the call's outcome once that is known. */
void passage_note_fault(struct passage *passage, const char *rule_name, json_t *example);

/* A new object of what the call's journal line has beyond the usual, or NULL. */
json_t *passage_extras(const struct passage *passage);

/* Frees what the passage owns, the call included. */
void passage_free(struct passage *passage);
