#include "engine/hang_watch.h"

static void report_hang(void *context)
{
    struct hang_watch *watch = context;
    hang_watch_stop(watch);
    watch->on_hang(watch->context);
}

void hang_watch_start(struct hang_watch *watch, struct clock *clock, int64_t timeout_ms,
                      uint64_t max_calls, void (*on_hang)(void *context), void *context)
{
    watch->on_hang = on_hang;
    watch->context = context;
    watch->calls_left = max_calls;
    timer_start_wall(clock, &watch->timer, timeout_ms, report_hang, watch);
}

void hang_watch_see_call(struct hang_watch *watch, const struct faults *faults)
{
    if (watch->calls_left > 0 && faults_longest_window_ms(faults) == 0 && --watch->calls_left == 0)
        report_hang(watch);
}

void hang_watch_stop(struct hang_watch *watch)
{
    watch->calls_left = 0;
    timer_stop(&watch->timer);
}
