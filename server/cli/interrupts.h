/* The signals that ask Raceway to stop, taken through the event loop so that it can clean up. */
#pragma once

#include <event2/event.h>

struct interrupts {
    struct event *events[4];
    int received; /* the first such signal, or 0 */
    /* Optional; without it, a signal ends the event loop. */
    void (*on_signal)(void *context, int number);
    void *context;
};

void interrupts_catch(struct interrupts *interrupts, struct event_base *base);
void interrupts_release(struct interrupts *interrupts);
