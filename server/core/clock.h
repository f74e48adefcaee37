/* The scenario's time and its queue of timers. Timers fire by deadline, then in the order they
 * were started. Nothing here reads the system's clock: the owner feeds wall time in. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where a manual clock starts: 2030-01-01T00:00:00Z. */
#define CLOCK_MANUAL_START_MS 1893456000000

typedef void timer_fn(void *context);

struct timer_queue {
    struct timer **heap;
    size_t count, capacity;
};

/* Embedded in its owner, who stops it before freeing it. A zeroed timer is stopped. */
struct timer {
    struct timer_queue *queue;
    size_t position;
    int64_t due_us;
    uint64_t sequence;
    timer_fn *fire;
    void *context;
};

struct clock {
    bool manual;
    int64_t wall_us, start_us;
    int64_t skipped_us; /* the part of the wall time since the start that was fast-forwarded */
    int64_t manual_us, manual_goal_us;
    struct timer_queue wall_timers, manual_timers;
    uint64_t started;
};

/* Wall times are microseconds since 1970, and never go back. */
void clock_init(struct clock *clock, bool manual, int64_t wall_us);
void clock_free(struct clock *clock);

/* The scenario's time, since 1970 and since the start. */
int64_t clock_now_ms(const struct clock *clock);
int64_t clock_elapsed_ms(const struct clock *clock);

/* Lets a manual clock move on. It does so as clock_fire_next is called, stopping at each timer. */
void clock_advance(struct clock *clock, int64_t milliseconds);

/* Fires the next timer that is due; false if there is none. */
bool clock_fire_next(struct clock *clock);

/* The wall time at which a timer next falls due, or -1. */
int64_t clock_next_wall_us(const struct clock *clock);

/* Starts or restarts a timer on the scenario's clock. With no delay it fires as soon as the current
 * step is over, on a manual clock too. */
void timer_start(struct clock *clock, struct timer *timer, int64_t delay_ms, timer_fn *fire,
                 void *context);

/* Fires once all else that is due now has, including what that starts without a delay. */
void timer_start_last(struct clock *clock, struct timer *timer, timer_fn *fire, void *context);

/* Like timer_start in wall time, for limits that must run out even if a manual clock stands still.
 */
void timer_start_wall(struct clock *clock, struct timer *timer, int64_t delay_ms, timer_fn *fire,
                      void *context);

void timer_stop(struct timer *timer);
