/* Passes one of a command's output streams on, and searches it on the way. While the reader of that
 * stream is slow, the command waits and the server does not. */
#pragma once

#include <event2/event.h>

#include "cli/supervisor/output_search.h"

/* Nothing is done with a zeroed relay. */
struct relay {
    struct output_search *search; /* borrowed */
    int stream, pipe[2];
    struct event *readable, *retry;
};

bool relay_open(struct relay *relay, struct event_base *base, int stream,
                struct output_search *search);

/* In the command's process: makes the stream lead here. */
void relay_attach(const struct relay *relay);

/* Passes on what is left. */
void relay_close(struct relay *relay);
