#include "core/clock.h"
#include "support/test.h"

enum { TIMERS = 200 };

struct probe {
    struct timer timer;
    struct clock *clock;
    int64_t due_ms, fired_at_ms;
    int *fired_so_far;
    int started, rank;
};

static void record_firing(void *context)
{
    struct probe *probe = context;
    probe->fired_at_ms = clock_elapsed_ms(probe->clock);
    probe->rank = ++*probe->fired_so_far;
}

TEST(timers_fire_at_their_time_by_deadline_and_then_by_start)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        struct clock clock;
        struct probe probes[TIMERS] = {0};
        int fired = 0;
        clock_init(&clock, true, 0);
        for (int i = 1; i <= TIMERS * 2; i++) {
            struct probe *probe = &probes[test_random(&random, TIMERS)];
            timer_stop(&probe->timer);
            *probe = (struct probe){.clock = &clock, .fired_so_far = &fired};
            if (test_random(&random, 5) == 0)
                continue;
            probe->started = i;
            probe->due_ms = (int64_t)test_random(&random, 10);
            timer_start(&clock, &probe->timer, probe->due_ms, record_firing, probe);
        }
        clock_advance(&clock, 50);
        while (clock_fire_next(&clock))
            continue;
        CHECK_INT(clock_elapsed_ms(&clock), 50);
        for (const struct probe *probe = probes; probe < probes + TIMERS; probe++) {
            int rank = probe->started > 0;
            for (const struct probe *other = probes; rank > 0 && other < probes + TIMERS; other++)
                rank += other->started > 0 && other->due_ms * 1000 + other->started <
                                                  probe->due_ms * 1000 + probe->started;
            CHECK_INT(probe->rank, rank);
            CHECK_INT(probe->fired_at_ms, probe->due_ms);
        }
        clock_free(&clock);
    }
}
