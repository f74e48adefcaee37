#include "faults/window.h"

#include <assert.h>
#include <inttypes.h>

#include "base/read.h"
#include "base/text.h"

/* Lists a window under one of its opener's objects. */
struct window_entry {
    struct link link;
    struct window *window;
    struct slot *slot;
    struct window_entry *next;
};

/* The last two calls that met `until`, by number. One of them may be the window's own opener. */
struct past_calls {
    uint64_t last, earlier;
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
                       WORDS(MATCHER_KEYS, OUTCOME_KEYS, "at", "past", "limit", "signal"), true,
                       reader);
    plan->until_answered = read_word(node_get(until, "at"), WORDS("before", "after"), 0, problem);
    plan->counts_past = read_bool(node_get(until, "past"), false, problem);
    if (plan->until.operations == NULL)
        problem_at(problem, until, "until needs match or signal");
    if (!plan->until_answered && (matcher_tests_outcome(&plan->until)))
        problem_at(problem, until, "a call has no outcome on arrival: add \"at: after\"");
}

bool window_is_forever(const struct node *node)
{
    return node != NULL && node->type == NODE_SCALAR && strcasecmp(node->text, "forever") == 0;
}

bool window_is_short_form(const struct node *node)
{
    return window_is_forever(node) ||
           (node->type == NODE_SCALAR && strpbrk(node->text, "0123456789") != NULL);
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
    } else if (window_is_forever(duration)) {
        plan->type = WINDOW_FOREVER;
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
    plan->limit_ms =
        window_is_forever(limit) ? WINDOW_NO_LIMIT : read_duration(limit, plan->limit_ms, problem);
    if (limit != NULL && node_is_null(calls) && node_is_null(until))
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

void window_plan_describe(const struct window_plan *plan, const char *object, struct buffer *out)
{
    if (plan->type == WINDOW_UNTIL_CALL) {
        matcher_describe(&plan->until, object, out);
        buffer_add(out, plan->until_answered ? " to be answered" : " to arrive");
    } else if (plan->type == WINDOW_UNTIL_SIGNAL) {
        buffer_printf(out, "the signal %s", plan->signal);
    } else if (plan->type == WINDOW_CALLS) {
        buffer_printf(out, "%" PRId64 " other call%s to read the same object", plan->calls,
                      plan->calls == 1 ? "" : "s");
    } else {
        buffer_add(out, plan->type == WINDOW_FOR ? "its delay to pass" : "the end of the run");
    }
}

void window_plan_free(struct window_plan *plan)
{
    assert(plan->open.count == 0 && plan->open_by_object.count == 0);
    map_clear(&plan->happened, free);
    matcher_free(&plan->until);
    free(plan->signal);
}

static void remove_entries(struct window *window)
{
    while (window->entries != NULL) {
        struct window_entry *entry = window->entries;
        struct list *listed = entry->slot->value;
        window->entries = entry->next;
        list_remove(listed, &entry->link);
        if (listed->count == 0) {
            map_remove(&window->plan->open_by_object, entry->slot->key);
            free(listed);
        }
        free(entry);
    }
}

static void finish(void *context)
{
    struct window *window = context;
    assert(window->plan->open.count > 0);
    list_remove(&window->plan->open, &window->link);
    remove_entries(window);
    stale_window_close(&window->counter);
    window->on_close(window);
}

static void on_limit(void *context)
{
    struct window *window = context;
    window->plan->limits_expired++;
    window->plan->expired_in_vain |= window->already_happened;
    finish(window);
}

void window_close(struct window *window)
{
    if (!window->closing)
        timer_start(&window->world->clock, &window->timer, 0, finish, window);
    window->closing = true;
}

static bool has_happened(const struct window_plan *plan, const struct call *opener)
{
    for (size_t i = 0; plan->happened.count > 0 && i < opener->object_count; i++) {
        const struct past_calls *past =
            map_get(&plan->happened, plan->until.same_object ? opener->objects[i].key : "");
        if (past != NULL && (past->last != opener->number || past->earlier != 0))
            return true;
    }
    return false;
}

bool window_plan_is_past(const struct window_plan *plan, const struct call *opener)
{
    return plan->counts_past && has_happened(plan, opener);
}

void window_open(struct window *window, struct window_plan *plan, const struct call *opener,
                 void (*on_close)(struct window *))
{
    assert(plan->type != WINDOW_NONE);
    *window = (struct window){.plan = plan,
                              .world = opener->world,
                              .on_close = on_close,
                              .already_happened = has_happened(plan, opener),
                              .opener = opener->number};
    list_append(&plan->open, &window->link);
    for (size_t i = 0; plan->until.same_object && i < opener->object_count; i++) {
        struct window_entry *entry = NEW(struct window_entry);
        entry->window = window;
        entry->next = window->entries;
        entry->slot = map_slot(&plan->open_by_object, opener->objects[i].key);
        if (entry->slot->value == NULL)
            entry->slot->value = NEW(struct list);
        list_append(entry->slot->value, &entry->link);
        window->entries = entry;
    }
}

void window_start(struct window *window, const struct call *current)
{
    const struct window_plan *plan = window->plan;
    struct clock *clock = &window->world->clock;
    assert(!window->started);
    window->started = true;
    window->opener = current->number;
    window->calls_left = plan->calls;
    if (plan->counts_past && window->already_happened)
        window_close(window);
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
    if (window->opener == call->number)
        return;
    if (window->started)
        window_close(window);
    else
        window->already_happened = true;
}

static void remember(struct window_plan *plan, const char *key, const struct call *call)
{
    struct slot *slot = map_slot(&plan->happened, key);
    if (slot->value == NULL)
        slot->value = NEW(struct past_calls);
    struct past_calls *past = slot->value;
    if (past->last != call->number)
        *past = (struct past_calls){call->number, past->last};
}

void window_plan_see_call(struct window_plan *plan, const struct call *call,
                          enum repetition repetition, bool answered)
{
    if (plan->type != WINDOW_UNTIL_CALL || plan->until_answered != answered)
        return;
    for (size_t i = 0; i < call->object_count; i++) {
        if (matcher_test(&plan->until, call, repetition, &call->objects[i]) != MISS_NONE)
            continue;
        remember(plan, plan->until.same_object ? call->objects[i].key : "", call);
        const struct list *listed = map_get(&plan->open_by_object, call->objects[i].key);
        if (listed != NULL) {
            LIST_EACH (struct window_entry, entry, listed)
                release_by(entry->window, call);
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
