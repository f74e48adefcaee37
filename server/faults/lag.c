/* lag: the write commits, but some observers go on seeing the earlier state. */
#include "base/read.h"
#include "base/value.h"
#include "faults/passage.h"

struct lag_settings {
    struct audience audience;
    json_t *observers; /* NULL for whoever the real service can serve stale */
    int64_t fresh_calls;
};

struct lag {
    struct veil veil;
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
    json_t *observers = CONTAINER(audience, struct lag_settings, audience)->observers;
    return observers != NULL ? globs_admit_name(observers, view->observer) : view->cached;
}

static void read_lag(struct rule *rule, const struct node *node, struct reading *reading)
{
    struct lag_settings *settings = rule->settings;
    struct problem *problem = reading->problem;
    settings->audience.includes = includes;
    if (node->type != NODE_SCALAR)
        read_keys(node, WORDS("from", "after", WINDOW_KEYS), problem);
    json_t *known =
        value_from_texts(WORDS(OBSERVER_AUTHORIZER, OBSERVER_REFERENCES, OBSERVER_WATCH));
    json_array_extend(known, reading->operations);
    settings->observers = read_name_globs(node_get(node, "from"), "observer", known, problem);
    json_decref(known);
    settings->fresh_calls = read_integer(node_get(node, "after"), 0, INT32_MAX, 0, problem);
    window_plan_require(&rule->window, node, reading);
    if (rule->window.type == WINDOW_FOR && rule->window.duration_ms == 0)
        problem_at(problem, node, "lag must be longer than 0");

    const char *first = json_string_value(json_array_get(settings->observers, 0));
    if (json_array_size(settings->observers) == 1 && strcasecmp(first, OBSERVER_WATCH) == 0 &&
        (rule->window.type == WINDOW_CALLS || settings->fresh_calls > 0))
        problem_at(problem, node, "an open watch makes no calls to count: use for or until");
}

static void release_lag(void *settings)
{
    json_decref(((struct lag_settings *)settings)->observers);
}

static void hold_watch(struct lag *lag)
{
    lag->held_a_watch = true;
    match_fire(&lag->match, NULL);
    imprint_held_watch(&lag->write, &lag->span);
}

static bool hides(struct veil *veil, const struct view *view)
{
    struct lag *lag = CONTAINER(veil, struct lag, veil);
    struct call *reader = view->reader;
    if (reader == NULL) {
        if (lag->fresh_calls_left > 0)
            return false;
        if (!lag->held_a_watch)
            hold_watch(lag);
        return true;
    }
    if (reader->number == lag->last_fresh_call)
        return false;
    if (lag->fresh_calls_left > 0) {
        lag->last_fresh_call = reader->number;
        if (--lag->fresh_calls_left == 0)
            window_start(&lag->window, reader);
        return false;
    }
    if (!window_count(&lag->window, reader))
        return false;
    match_fire(&lag->match, CONTAINER(reader, struct passage, call));
    return true;
}

static void on_hidden(struct veil *veil, const struct view *view, const struct hidden *hidden)
{
    if (view->reader != NULL)
        imprint_stale_read(&CONTAINER(veil, struct lag, veil)->write, view, hidden);
}

static void on_close(struct window *window)
{
    struct lag *lag = CONTAINER(window, struct lag, window);
    veil_lift(&lag->veil);
    span_close(&lag->span);
    hidden_write_free(&lag->write);
    match_free(&lag->match);
    free(lag);
}

static void cover_writes(struct match *match)
{
    const struct lag_settings *settings = match->rule->settings;
    const struct call *call = &match->passage->call;
    struct window_plan *plan = &match->rule->window;
    struct lag *lag = NEW(struct lag);
    lag->veil.audience = &settings->audience;
    lag->veil.hides = hides;
    lag->veil.on_hidden = on_hidden;
    lag->veil.counts_readers = plan->type == WINDOW_CALLS || settings->fresh_calls > 0;
    if (!veil_cover_fresh(&lag->veil, &call->world->store)) {
        match_waive(match, "changed nothing");
        free(lag);
        return;
    }
    lag->match = match_keep(match);
    lag->span = span_open(match);
    lag->write = imprint_hidden_write(match, &lag->veil);
    lag->fresh_calls_left = settings->fresh_calls;
    window_open(&lag->window, plan, call, on_close);
    if (settings->fresh_calls == 0)
        window_start(&lag->window, call);
    match_explain(match, "was made to lag, but no observer looked while it did");
}

const struct action lag_action = {
    .name = "lag",
    .settings_size = sizeof(struct lag_settings),
    .read = read_lag,
    .release = release_lag,
    .committed = cover_writes,
};
