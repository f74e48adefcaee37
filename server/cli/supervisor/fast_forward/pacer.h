/* Decides when the clock jumps, and how far. It does no I/O: the caller observes the processes, and
 * acts on the pace. Times are microseconds on the client's monotonic clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define DEADLINE_NEVER INT64_MAX

/* Enough for a one-year certificate to expire. A longer wait is meant to last for ever. */
#define PACER_MAX_SKIPPED_US (INT64_C(730) * 24 * 3600 * 1000000)

enum activity {
    ACTIVITY_WORKING, /* something runs, or waits for a thing that takes real time */
    ACTIVITY_OUTSIDE, /* nothing runs, but something outside the command may answer */
    ACTIVITY_IDLE,    /* only the passing of time can wake anything */
};

struct observation {
    int64_t now_us;
    enum activity activity;
    /* Changes whenever anything has run. It is read before the activity is. */
    uint64_t progress;
    int64_t deadline_us; /* the earliest, or DEADLINE_NEVER */
};

struct pace {
    int64_t jump_us;  /* 0 for no jump */
    int64_t pause_us; /* until the next observation */
};

struct pacer {
    int64_t skipped_us;
    /* The last observation was idle. The next one need not look at the threads again: it is idle
     * unless there has been progress. */
    bool confirming;
    uint64_t progress;
    int64_t busy_since_us;
};

struct pacer pacer_make(int64_t now_us);

/* Threads are observed one by one, and one may wake another meanwhile. So a jump takes two idle
 * observations with no progress between them, which prove that all were idle at the same time. */
struct pace pacer_decide(struct pacer *pacer, const struct observation *observation);
