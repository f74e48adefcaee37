#include "faults/window.h"

#include "base/read.h"
#include "base/text.h"

/* Lists a window under one of its opener's objects. */
struct window_tie {
    struct link link;
    struct window *window;
    struct slot *slot;
    struct window_tie *next;
};

static void read_until(struct window_plan *plan, const struct node *until,
                       struct rule_reader *reader)
{
    struct problem *problem = reader->problem;
    const char *signal = read_text(node_get(until, "signal"), problem);
    if (signal != NULL) {
        plan->type = WINDOW_UNTIL_SIGNAL;
        plan->signal = xstrdup(signal);
        read_keys(until, WORDS("signal", "limit"), problem);
        return;
    }
    plan->type = WINDOW_UNTIL_CALL;
    matcher_read_keyed(&plan->until, until,
                       WORDS(MATCHER_KEYS, OUTCOME_KEYS, "at", "limit", "signal"), true, reader);
    plan->until_answered = read_word(node_get(until, "at"), WORDS("before", "after"), 0, problem);
    if (plan->until.operations == NULL)
        problem_at(problem, until, "until needs match or signal");
    if (!plan->until_answered && (matcher_tests_outcome(&plan->until)))
        problem_at(problem, until, "a call has no outcome on arrival: add \"at: after\"");
}

bool window_is_short_form(const struct node *node)
{
    return node->type == NODE_SCALAR && strpbrk(node->text, "0123456789") != NULL;
}

void window_plan_read(struct window_plan *plan, const struct node *node, struct rule_reader *reader)
{
    struct problem *problem = reader->problem;
    const struct node *calls = node_get(node, "calls"), *until = node_get(node, "until");
    const struct node *duration = window_is_short_form(node) ? node : node_get(node, "for");
    if (!node_is_null(calls) + !node_is_null(duration) + !node_is_null(until) > 1) {
        problem_at(problem, node, "give only one of calls, for and until");
    } else if (!node_is_null(calls)) {
        plan->type = WINDOW_CALLS;
        plan->calls = read_integer(calls, 1, INT32_MAX, 1, problem);
    } else if (!node_is_null(duration)) {
        plan->type = WINDOW_FOR;
        plan->duration_ms = read_duration(duration, 0, problem);
    } else if (!node_is_null(until)) {
        plan->limit_ms = WINDOW_DEFAULT_LIMIT_MS;
        read_until(plan, until, reader);
    }

    const struct node *limit = node_get(until, "limit");
    if (limit != NULL && node_get(node, "limit") != NULL)
        problem_at(problem, limit, "limit is given twice");
    if (limit == NULL)
        limit = node_get(node, "limit");
    plan->limit_ms = read_duration(limit, plan->limit_ms, problem);
    if (limit != NULL && (plan->type == WINDOW_NONE || plan->type == WINDOW_FOR))
        problem_at(problem, limit, "limit goes with until or calls");
    if (limit != NULL && plan->limit_ms == 0)
        problem_at(problem, limit, "limit must be longer than 0");
}

void window_plan_require(struct window_plan *plan, const struct node *node,
                         struct rule_reader *reader)
{
    window_plan_read(plan, node, reader);
    if (plan->type == WINDOW_NONE)
        problem_at(reader->problem, node, "%s needs one of calls, for and until", node->key);
}

void window_plan_free(struct window_plan *plan)
{
    matcher_free(&plan->until);
    free(plan->signal);
}

static void untie(struct window *window)
{
    while (window->ties != NULL) {
        struct window_tie *tie = window->ties;
        struct list *tied = tie->slot->value;
        window->ties = tie->next;
        list_remove(tied, &tie->link);
        if (tied->count == 0) {
            map_remove(&window->plan->open_by_object, tie->slot->key);
            free(tied);
        }
        free(tie);
    }
}

static void finish(void *context)
{
    struct window *window = context;
    list_remove(&window->plan->open, &window->link);
    untie(window);
    stale_window_close(&window->counter);
    window->on_close(window);
}

static void on_limit(void *context)
{
    struct window *window = context;
    window->plan->limits_expired++;
    finish(window);
}

void window_close(struct window *window)
{
    if (!window->closing)
        timer_start(&window->world->clock, &window->timer, 0, finish, window);
    window->closing = true;
}

void window_open(struct window *window, struct window_plan *plan, const struct call *opener,
                 void (*on_close)(struct window *))
{
    *window = (struct window){.plan = plan, .world = opener->world, .on_close = on_close};
    list_append(&plan->open, &window->link);
    for (size_t i = 0; plan->until.same_object && i < opener->object_count; i++) {
        struct window_tie *tie = NEW(struct window_tie);
        tie->window = window;
        tie->next = window->ties;
        tie->slot = map_slot(&plan->open_by_object, opener->objects[i].key);
        if (tie->slot->value == NULL)
            tie->slot->value = NEW(struct list);
        list_append(tie->slot->value, &tie->link);
        window->ties = tie;
    }
}

void window_start(struct window *window, const struct call *current)
{
    const struct window_plan *plan = window->plan;
    struct clock *clock = &window->world->clock;
    window->opener = current->number;
    window->calls_left = plan->calls;
    if (window->closing)
        return;
    if (plan->type == WINDOW_FOR)
        timer_start(clock, &window->timer, plan->duration_ms, finish, window);
    else if (plan->limit_ms > 0)
        timer_start_wall(clock, &window->timer, plan->limit_ms, on_limit, window);
}

bool window_count(struct window *window, const struct call *call)
{
    if (window->plan->type != WINDOW_CALLS || call->number == window->last_counted)
        return true;
    if (window->calls_left == 0)
        return false;
    window->last_counted = call->number;
    if (--window->calls_left == 0)
        window_close(window);
    return true;
}

static bool count_reader(struct stale_window *stale, const struct view *view)
{
    struct window *window = CONTAINER(stale, struct window, counter);
    if (view->reader != NULL && view->reader->number != window->opener)
        window_count(window, view->reader);
    return false;
}

void window_begin(struct window *window, struct window_plan *plan, const struct call *opener,
                  void (*on_close)(struct window *))
{
    window_open(window, plan, opener, on_close);
    window_start(window, opener);
    window->counter = (struct stale_window){.hides = count_reader, .counts_readers = true};
    for (size_t i = 0; plan->type == WINDOW_CALLS && i < opener->object_count; i++)
        stale_window_observe(&window->counter, opener->objects[i].collection,
                             opener->objects[i].name);
}

static void release_by(struct window *window, const struct call *call)
{
    if (window->opener != 0 && window->opener != call->number)
        window_close(window);
}

void window_plan_see_call(struct window_plan *plan, const struct call *call,
                          enum repetition repetition, bool answered)
{
    if (plan->open.count == 0 || plan->type != WINDOW_UNTIL_CALL ||
        plan->until_answered != answered)
        return;
    for (size_t i = 0; i < call->object_count; i++) {
        if (matcher_test(&plan->until, call, repetition, &call->objects[i]) != MISS_NONE)
            continue;
        const struct list *tied = map_get(&plan->open_by_object, call->objects[i].key);
        if (tied != NULL) {
            LIST_EACH (struct window_tie, tie, tied)
                release_by(tie->window, call);
        } else if (!plan->until.same_object) {
            LIST_EACH (struct window, window, &plan->open)
                release_by(window, call);
        }
    }
}

size_t window_plan_signal(struct window_plan *plan, const char *name)
{
    if (!text_is(plan->signal, name))
        return 0;
    window_plan_close_all(plan);
    return plan->open.count;
}

void window_plan_close_all(struct window_plan *plan)
{
    LIST_EACH (struct window, window, &plan->open)
        window_close(window);
}
