/* The signals that ask Raceway to stop, taken through the event loop so that it can clean up. */
#pragma once

#include <event2/event.h>
#include <stdbool.h>

struct interrupts {
    struct event *events[4];
    int received;        /* the first such signal, or 0 */
    bool missed_own_job; /* it was a key press, and went to a command that had the terminal */
    /* Optional; without it, a signal ends the event loop. */
    void (*on_signal)(void *context, int number);
    void *context;
};

void interrupts_catch(struct interrupts *interrupts, struct event_base *base);
void interrupts_release(struct interrupts *interrupts);

/* After the release and all cleaning up: if a signal came, dies of it. That is what tells a calling
 * script to stop as well. */
void interrupts_pass_on(const struct interrupts *interrupts);
