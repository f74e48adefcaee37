/* settle: decide when and how the background work that a call starts ends. */
#include "base/read.h"
#include "core/work.h"
#include "faults/pipeline.h"

struct settle_settings {
    bool decides_outcome, fails;
    char *message;
};

struct pinned_work {
    struct window window;
    struct span span;
    struct work_range work;
};

static void check_work_is_known(const struct rule *rule, const struct node *node,
                                struct rule_reader *reader)
{
    const struct api *forwarded = NULL;
    for (size_t i = 0; i < reader->services->count; i++) {
        if (!matcher_reaches(&rule->matcher, reader, i))
            continue;
        forwarded = reader->services->all[i].api;
        if (forwarded->upstream == NULL)
            return;
    }
    if (forwarded != NULL)
        problem_at(reader->problem, node,
                   "settle cannot work with --upstream %s, because the upstream does the work",
                   forwarded->name);
}

static void read_settle(struct rule *rule, const struct node *node, struct rule_reader *reader)
{
    struct settle_settings *settings = rule->settings;
    struct problem *problem = reader->problem;
    if (node->type != NODE_SCALAR)
        read_keys(node, WORDS("outcome", "message", WINDOW_KEYS), problem);
    bool is_outcome = node->type == NODE_SCALAR && !window_is_short_form(node);
    int outcome = read_word(is_outcome ? node : node_get(node, "outcome"),
                            WORDS("succeeded", "failed"), -1, problem);
    const char *message = read_text(node_get(node, "message"), problem);
    settings->decides_outcome = outcome >= 0 || message != NULL;
    settings->fails = outcome == 1;
    settings->message = message != NULL ? xstrdup(message) : NULL;
    window_plan_read(&rule->window, node, reader);
    check_work_is_known(rule, node, reader);
    if (!settings->decides_outcome && rule->window.type == WINDOW_NONE)
        problem_at(problem, node, "settle needs an outcome, or one of calls, for and until");
}

static void release_settle(void *settings)
{
    free(((struct settle_settings *)settings)->message);
}

static void on_close(struct window *window)
{
    struct pinned_work *pinned = CONTAINER(window, struct pinned_work, window);
    for (uint64_t id = pinned->work.after + 1; id <= pinned->work.last; id++)
        work_unpin(window->world, id);
    span_close(&pinned->span);
    free(pinned);
}

static void take_over_work(struct match *match)
{
    const struct settle_settings *settings = match->rule->settings;
    struct pipeline *pipeline = match->pipeline;
    struct world *world = pipeline->call.world;
    struct work_range work = {pipeline->before_handler.last_work, world->last_work};
    /* A duplicate starts no work of its own, so it stands for that of the call that it repeats. */
    if (!work_range_is_pending(world, work))
        work = pipeline->write.repeated_work;
    if (!work_range_is_pending(world, work)) {
        match_cancel(match, "started no background work");
        return;
    }
    match_fire(match, pipeline);
    if (settings->decides_outcome)
        fault_record_note(match, "outcome", settings->fails ? "failed" : "succeeded");
    bool timed = match->rule->window.type != WINDOW_NONE;
    for (uint64_t id = work.after + 1; id <= work.last; id++) {
        if (settings->decides_outcome)
            work_set_outcome(world, id, (struct work_outcome){settings->fails, settings->message});
        if (timed)
            work_pin(world, id);
    }
    if (!timed)
        return;
    struct pinned_work *pinned = NEW(struct pinned_work);
    pinned->span = span_open(match);
    pinned->work = work;
    window_begin(&pinned->window, &match->rule->window, &pipeline->call, on_close);
}

const struct action settle_action = {
    .name = "settle",
    .settings_size = sizeof(struct settle_settings),
    .read = read_settle,
    .release = release_settle,
    .committed = take_over_work,
};
