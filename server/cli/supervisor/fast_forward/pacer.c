#include "cli/supervisor/fast_forward/pacer.h"

#include <sys/param.h>

enum {
    MIN_PAUSE_US = 20,
    MAX_PAUSE_US = 10000,
    /* A pause is this fraction of the time that the work has taken so far. Short work is followed
     * closely, and long work costs few observations. */
    PAUSE_DIVISOR = 16,
};

struct pacer pacer_make(int64_t now_us)
{
    return (struct pacer){.busy_since_us = now_us};
}

static struct pace pause_for_work(const struct pacer *pacer, int64_t now_us)
{
    int64_t pause_us = (now_us - pacer->busy_since_us) / PAUSE_DIVISOR;
    return (struct pace){0, MIN(MAX(pause_us, MIN_PAUSE_US), MAX_PAUSE_US)};
}

struct pace pacer_decide(struct pacer *pacer, const struct observation *observation)
{
    int64_t now_us = observation->now_us;
    bool was_idle = pacer->confirming, progressed = observation->progress != pacer->progress;
    pacer->progress = observation->progress;
    pacer->confirming = !was_idle && observation->activity == ACTIVITY_IDLE;
    if (pacer->confirming)
        return (struct pace){0, 0};

    if (observation->activity != ACTIVITY_IDLE || progressed || observation->deadline_us <= now_us)
        return pause_for_work(pacer, now_us);
    int64_t jump_us = observation->deadline_us - now_us;
    if (jump_us > PACER_MAX_SKIPPED_US - pacer->skipped_us)
        return pause_for_work(pacer, now_us);
    pacer->skipped_us += jump_us;
    pacer->busy_since_us = observation->deadline_us;
    return (struct pace){jump_us, MIN_PAUSE_US};
}
