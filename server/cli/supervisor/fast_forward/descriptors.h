/* Where a descriptor leads: to the command or Raceway, or to something outside, which may answer at
 * any moment. What cannot be told counts as outside. */
#pragma once

#include "cli/supervisor/fast_forward/pacer.h"
#include "cli/supervisor/fast_forward/waits.h"

struct descriptors {
    const struct tracer *tracer;
    int diag;
    struct map known;    /* pipes and sockets, by device and inode */
    bool checks_transit; /* whether data that is on its way through TCP counts as work */
    /* Set by that check if TCP would hold back a peer's next write, which then wakes nobody. */
    bool may_hold_back;
    /* After ACTIVITY_OUTSIDE: what the thread waits for, as in "waited for the terminal". */
    const char *awaited;
};

void descriptors_open(struct descriptors *descriptors, const struct tracer *tracer);
void descriptors_close(struct descriptors *descriptors);

/* Judges all that a blocked thread waits for. */
enum activity descriptors_inspect(struct descriptors *descriptors,
                                  const struct traced_thread *thread);
