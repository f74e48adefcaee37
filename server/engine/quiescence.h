/* Waits until a controller has come to rest: nothing has changed for a while, and the faults'
 * windows have had their time. Objects that their API's traits ignore, such as heartbeats, do not
 * count. */
#pragma once

#include "core/controller.h"
#include "scenario/scenario.h"

/* How long nothing may change. */
enum rest_length {
    REST_SHORT,   /* between the user's writes; after a fault it is as long as the next */
    REST_LONG,    /* before the verdict */
    REST_LONGEST, /* before a verdict that would fail */
};

/* The owner zeroes it, and sets the fields above the gap. */
struct rest {
    struct scenario *scenario;
    void (*on_over)(struct rest *rest); /* a wait has ended, with or without rest */

    bool waiting;
    bool gave_up; /* the last wait has ended without rest */
    bool waited_longest;
    bool heard_controller;
    const char *busy_kind; /* the store's; what changed last, or NULL if the controller exited */
    int exits;             /* of the controller, by itself */

    enum rest_length length;
    bool disturbed; /* the controller has been restarted since the last rest */
    uint64_t faults_fired, revision, first_revision;
    int64_t started_us, quiet_since_us;
    /* The longest window that this wait has seen open, which it waits for on top. It cannot wait
     * until none is open, because a lag on every heartbeat would always keep one open. */
    int64_t window_ms;
    struct timer tick, backoff;
};

/* Starts a wait, in place of any that is under way. */
void rest_await(struct rest *rest, enum rest_length length);

/* `is_new` says that no call before it had this operation. */
void rest_see_call(struct rest *rest, const struct call *call, bool is_new);

/* The controller has exited by itself, and is started again after a pause, as in a Pod. */
void rest_see_exit(struct rest *rest);

/* Stops the timers, and calls no hook. */
void rest_stop(struct rest *rest);

/* A new object in the form of an expectation's result in the verdict. */
json_t *rest_describe(const struct rest *rest);
