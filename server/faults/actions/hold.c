/* hold: park the request before or after it takes effect. */
#include "base/read.h"
#include "faults/pipeline.h"

struct hold_settings {
    enum stage stage;
};

static void read_hold(struct rule *rule, const struct node *node, struct rule_reader *reader)
{
    struct hold_settings *settings = rule->settings;
    if (node->type != NODE_SCALAR)
        read_keys(node, WORDS("at", WINDOW_KEYS), reader->problem);
    settings->stage = read_stage(node_get(node, "at"), reader->problem);
    window_plan_require(&rule->window, node, reader);
    if (rule->window.type == WINDOW_CALLS && rule->window.limit_ms == 0)
        rule->window.limit_ms = WINDOW_DEFAULT_LIMIT_MS;
}

static void park(struct match *match)
{
    const struct hold_settings *settings = match->rule->settings;
    if (match->pipeline->stage != settings->stage)
        return;
    match_fire(match, match->pipeline);
    pipeline_park(match);
}

const struct action hold_action = {
    .name = "hold",
    .settings_size = sizeof(struct hold_settings),
    .read = read_hold,
    .before = park,
    .after = park,
};
