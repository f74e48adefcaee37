#include "core/clock.h"

#include <assert.h>

#include "base/alloc.h"

static bool is_earlier(const struct timer *timer, const struct timer *other)
{
    return timer->due_us != other->due_us ? timer->due_us < other->due_us
                                          : timer->sequence < other->sequence;
}

static void place(struct timer_queue *queue, struct timer *timer, size_t position)
{
    queue->heap[position] = timer;
    timer->position = position;
}

/* Puts `timer` into the heap's hole at `position`, moving the hole up or down as needed. */
static void sift(struct timer_queue *queue, struct timer *timer, size_t position)
{
    while (position > 0 && is_earlier(timer, queue->heap[(position - 1) / 2])) {
        place(queue, queue->heap[(position - 1) / 2], position);
        position = (position - 1) / 2;
    }
    for (size_t child; (child = position * 2 + 1) < queue->count; position = child) {
        if (child + 1 < queue->count && is_earlier(queue->heap[child + 1], queue->heap[child]))
            child++;
        if (!is_earlier(queue->heap[child], timer))
            break;
        place(queue, queue->heap[child], position);
    }
    place(queue, timer, position);
}

void timer_stop(struct timer *timer)
{
    struct timer_queue *queue = timer->queue;
    if (queue == NULL)
        return;
    assert(queue->heap[timer->position] == timer);
    timer->queue = NULL;
    struct timer *last = queue->heap[--queue->count];
    if (last != timer)
        sift(queue, last, timer->position);
}

static void enqueue(struct clock *clock, struct timer_queue *queue, struct timer *timer,
                    int64_t due_us, timer_fn *fire, void *context)
{
    timer_stop(timer);
    *timer = (struct timer){queue, 0, due_us, clock->started++, fire, context};
    if (queue->count == queue->capacity) {
        queue->capacity = queue->capacity * 2 + 16;
        queue->heap = xrealloc(queue->heap, queue->capacity * sizeof(struct timer *));
    }
    sift(queue, timer, queue->count++);
}

void timer_start_wall(struct clock *clock, struct timer *timer, int64_t delay_ms, timer_fn *fire,
                      void *context)
{
    enqueue(clock, &clock->wall_timers, timer, clock->wall_us + delay_ms * 1000, fire, context);
}

void timer_start(struct clock *clock, struct timer *timer, int64_t delay_ms, timer_fn *fire,
                 void *context)
{
    if (clock->manual)
        enqueue(clock, &clock->manual_timers, timer, clock->manual_us + delay_ms * 1000, fire,
                context);
    else
        timer_start_wall(clock, timer, delay_ms, fire, context);
}

void timer_start_last(struct clock *clock, struct timer *timer, timer_fn *fire, void *context)
{
    timer_start(clock, timer, 0, fire, context);
    timer->sequence |= UINT64_C(1) << 63;
    sift(timer->queue, timer, timer->position);
}

void clock_init(struct clock *clock, bool manual, int64_t wall_us)
{
    *clock = (struct clock){.manual = manual, .wall_us = wall_us};
    clock->manual_us = clock->manual_goal_us = CLOCK_MANUAL_START_MS * 1000;
    clock->start_us = manual ? clock->manual_us : wall_us;
}

void clock_free(struct clock *clock)
{
    free(clock->wall_timers.heap);
    free(clock->manual_timers.heap);
}

static int64_t now_us(const struct clock *clock)
{
    return clock->manual ? clock->manual_us : clock->wall_us;
}

int64_t clock_now_ms(const struct clock *clock)
{
    return now_us(clock) / 1000;
}

int64_t clock_elapsed_ms(const struct clock *clock)
{
    return (now_us(clock) - clock->start_us) / 1000;
}

void clock_advance(struct clock *clock, int64_t milliseconds)
{
    assert(milliseconds >= 0);
    clock->manual_goal_us += milliseconds * 1000;
}

static struct timer *due_by(const struct timer_queue *queue, int64_t time_us)
{
    return queue->count > 0 && queue->heap[0]->due_us <= time_us ? queue->heap[0] : NULL;
}

bool clock_fire_next(struct clock *clock)
{
    struct timer *timer = due_by(&clock->manual_timers, clock->manual_goal_us);
    clock->manual_us = timer != NULL ? timer->due_us : clock->manual_goal_us;
    if (timer == NULL)
        timer = due_by(&clock->wall_timers, clock->wall_us);
    if (timer == NULL)
        return false;
    timer_stop(timer);
    timer->fire(timer->context);
    return true;
}

int64_t clock_next_wall_us(const struct clock *clock)
{
    return clock->wall_timers.count > 0 ? clock->wall_timers.heap[0]->due_us : -1;
}
