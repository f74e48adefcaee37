#include "cli/supervisor/fast_forward/pacer.h"
#include "support/test.h"

#define IDLE ACTIVITY_IDLE
#define WORKING ACTIVITY_WORKING
#define OUTSIDE ACTIVITY_OUTSIDE
#define NEVER DEADLINE_NEVER

TEST(a_jump_takes_two_idle_observations_with_no_progress_between)
{
    static const struct {
        const char *name;
        struct observation first, second;
        int64_t jump_us;
    } cases[] = {
        {"idle", {10, IDLE, 7, NEVER}, {20, IDLE, 7, 500}, 480},
        {"something ran", {10, IDLE, 7, NEVER}, {20, IDLE, 8, 500}, 0},
        {"idle only now", {10, WORKING, 7, NEVER}, {20, IDLE, 7, 500}, 0},
        {"an answer from outside may just have come", {10, OUTSIDE, 7}, {20, IDLE, 7, 500}, 0},
        {"work has begun", {10, IDLE, 7, NEVER}, {20, WORKING, 7, 500}, 0},
        {"something outside may answer", {10, IDLE, 7, NEVER}, {20, OUTSIDE, 7, 500}, 0},
        {"a timer is due already", {10, IDLE, 7, NEVER}, {20, IDLE, 7, 15}, 0},
        {"no deadline", {10, IDLE, 7, NEVER}, {20, IDLE, 7, NEVER}, 0},
        {"up to the limit", {0, IDLE}, {0, IDLE, 0, PACER_MAX_SKIPPED_US}, PACER_MAX_SKIPPED_US},
        {"beyond the limit", {0, IDLE}, {0, IDLE, 0, PACER_MAX_SKIPPED_US + 1}, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s", cases[i].name);
        struct pacer pacer = pacer_make(0);
        CHECK_INT(pacer_decide(&pacer, &cases[i].first).jump_us, 0);
        CHECK_INT(pacer_decide(&pacer, &cases[i].second).jump_us, cases[i].jump_us);
        CHECK_INT(pacer.skipped_us, cases[i].jump_us);
    }
}

TEST(long_work_is_observed_seldom_and_short_work_closely)
{
    struct pacer pacer = pacer_make(0);
    int64_t now_us = 0, observations = 0;
    for (; now_us < 10000000; observations++) {
        int64_t pause_us = pacer_decide(&pacer, &(struct observation){now_us, WORKING}).pause_us;
        CHECK(pause_us > 0 && pause_us <= 10000 && pause_us <= 50 + now_us / 10);
        now_us += pause_us;
    }
    CHECK(observations < 1200);

    struct observation idle = {now_us, IDLE, 0, now_us + 1000000};
    CHECK_INT(pacer_decide(&pacer, &idle).pause_us, 0);
    CHECK(pacer_decide(&pacer, &idle).jump_us > 0);
    CHECK(pacer_decide(&pacer, &(struct observation){idle.deadline_us + 30, WORKING}).pause_us <
          50);
}

TEST(whatever_is_observed_the_clock_passes_no_deadline_and_no_limit)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        struct pacer pacer = pacer_make(0);
        struct observation last = {0};
        int64_t skipped_us = 0, jumps = 0;
        for (int step = 0; step < 300; step++) {
            int64_t real_us = (int64_t)test_random(&random, 100);
            struct observation next = {last.now_us + real_us, IDLE, last.progress};
            if (test_random(&random, 4) == 0)
                next.activity = test_random(&random, 2) == 0 ? WORKING : OUTSIDE;
            next.progress += test_random(&random, 4) == 0;
            next.deadline_us = last.now_us + (INT64_C(1) << test_random(&random, 42));
            struct pace pace = pacer_decide(&pacer, &next);
            if (pace.jump_us != 0) {
                CHECK(last.activity == IDLE && next.activity == IDLE);
                CHECK(pace.jump_us > 0 && last.progress == next.progress && !pacer.confirming);
                CHECK_INT(next.now_us + pace.jump_us, next.deadline_us);
                jumps++;
            }
            skipped_us += pace.jump_us;
            last = next;
            last.now_us += pace.jump_us;
        }
        CHECK(jumps > 0 && skipped_us <= PACER_MAX_SKIPPED_US);
        CHECK_INT(pacer.skipped_us, skipped_us);
    }
}
