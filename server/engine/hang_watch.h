/* Tells when a client has clearly stopped making progress, with no need to wait in real time. */
#pragma once

#include "faults/faults.h"

/* A zeroed one watches nothing. */
struct hang_watch {
    void (*on_hang)(void *context);
    void *context;
    uint64_t calls_left;
    struct timer timer;
};

/* Calls `on_hang` once, after this much time on the client's clock, or this many more calls. */
void hang_watch_start(struct hang_watch *watch, struct clock *clock, int64_t timeout_ms,
                      uint64_t max_calls, void (*on_hang)(void *context), void *context);

/* Calls do not count while a fault's window is waiting for its time, since a client may poll. */
void hang_watch_see_call(struct hang_watch *watch, const struct faults *faults);

void hang_watch_stop(struct hang_watch *watch);
