/* lag: the write commits, but some observers go on seeing the earlier state. */
#include "base/read.h"
#include "base/value.h"
#include "faults/pipeline.h"

struct lag_settings {
    struct audience audience;
    json_t *observers; /* NULL for whoever the real service can serve stale */
    json_t *callers;   /* NULL for all */
    int64_t fresh_calls;
};

struct lag {
    struct stale_window stale;
    struct window window;
    struct match match;
    int64_t fresh_calls_left;
    uint64_t last_fresh_call;
    bool held_a_watch;
    struct span span;
    struct hidden_write write;
};

static bool includes(const struct audience *audience, const struct view *view)
{
    const struct lag_settings *settings = CONTAINER(audience, struct lag_settings, audience);
    json_t *observers = settings->observers;
    return (observers != NULL ? globs_admit_name(observers, view->observer) : view->cached) &&
           globs_admit_text(settings->callers, view_caller(view));
}

static void read_lag(struct rule *rule, const struct node *node, struct rule_reader *reader)
{
    struct lag_settings *settings = rule->settings;
    struct problem *problem = reader->problem;
    settings->audience.includes = includes;
    if (node->type != NODE_SCALAR)
        read_keys(node, WORDS("from", "caller", "after", WINDOW_KEYS), problem);
    json_t *known =
        value_from_texts(WORDS(OBSERVER_AUTHORIZER, OBSERVER_REFERENCES, OBSERVER_WATCH));
    json_array_extend(known, reader->operations);
    settings->observers = read_name_globs(node_get(node, "from"), "observer", known, problem);
    json_decref(known);
    settings->callers = read_globs(node_get(node, "caller"), problem);
    settings->fresh_calls = read_integer(node_get(node, "after"), 0, INT32_MAX, 0, problem);
    window_plan_require(&rule->window, node, reader);
    if (rule->window.type == WINDOW_FOR && rule->window.duration_ms == 0)
        problem_at(problem, node, "lag must be longer than 0");

    const char *first = json_string_value(json_array_get(settings->observers, 0));
    if (json_array_size(settings->observers) == 1 && strcasecmp(first, OBSERVER_WATCH) == 0 &&
        (rule->window.type == WINDOW_CALLS || settings->fresh_calls > 0))
        problem_at(problem, node, "an open watch makes no calls to count: use for or until");
}

static void release_lag(void *value)
{
    struct lag_settings *settings = value;
    json_decref(settings->observers);
    json_decref(settings->callers);
}

static void hold_watch(struct lag *lag)
{
    lag->held_a_watch = true;
    match_fire(&lag->match, NULL);
    fault_record_held_watch(&lag->write, &lag->span);
}

static bool hides(struct stale_window *stale, const struct view *view)
{
    struct lag *lag = CONTAINER(stale, struct lag, stale);
    struct call *reader = view->reader;
    if (reader == NULL) {
        if (lag->fresh_calls_left > 0)
            return false;
        if (!lag->held_a_watch)
            hold_watch(lag);
        return true;
    }
    /* A call that an API makes for itself meets no rule. */
    if (reader->pipeline == NULL || reader->number == lag->last_fresh_call)
        return false;
    if (lag->fresh_calls_left > 0) {
        lag->last_fresh_call = reader->number;
        if (--lag->fresh_calls_left == 0)
            window_start(&lag->window, reader);
        return false;
    }
    if (!window_count(&lag->window, reader))
        return false;
    match_fire(&lag->match, reader->pipeline);
    return true;
}

static void on_hidden(struct stale_window *stale, const struct view *view,
                      const struct stale_read *hidden)
{
    if (view->reader != NULL)
        fault_record_stale_read(&CONTAINER(stale, struct lag, stale)->write, view, hidden);
}

static void on_close(struct window *window)
{
    struct lag *lag = CONTAINER(window, struct lag, window);
    stale_window_close(&lag->stale);
    span_close(&lag->span);
    hidden_write_free(&lag->write);
    match_free(&lag->match);
    free(lag);
}

static void hide_writes(struct match *match)
{
    const struct lag_settings *settings = match->rule->settings;
    const struct call *call = &match->pipeline->call;
    struct window_plan *plan = &match->rule->window;
    struct lag *lag = NEW(struct lag);
    lag->stale.audience = &settings->audience;
    lag->stale.hides = hides;
    lag->stale.on_hidden = on_hidden;
    lag->stale.counts_readers = plan->type == WINDOW_CALLS || settings->fresh_calls > 0;
    if (!stale_window_hide_fresh(&lag->stale, &call->world->store)) {
        match_cancel(match, "changed nothing, so there was nothing to hide");
        free(lag);
        return;
    }
    lag->match = match_keep(match);
    lag->span = span_open(match);
    lag->write = fault_record_hidden_write(match, &lag->stale);
    lag->fresh_calls_left = settings->fresh_calls;
    window_open(&lag->window, plan, call, on_close);
    if (settings->fresh_calls == 0)
        window_start(&lag->window, call);
    match_explain(match,
                  "was hidden by the lag, but no call that can be stale read it during that time");
}

const struct action lag_action = {
    .name = "lag",
    .settings_size = sizeof(struct lag_settings),
    .read = read_lag,
    .release = release_lag,
    .committed = hide_writes,
    .acts_on_interleaved = true,
};
