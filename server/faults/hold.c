/* hold: park the request before or after it takes effect. */
#include "base/read.h"
#include "faults/passage.h"

struct hold_settings {
    enum stage stage;
};

static void read_hold(struct rule *rule, const struct node *node, struct reading *reading)
{
    struct hold_settings *settings = rule->settings;
    if (node->type != NODE_SCALAR)
        read_keys(node, WORDS("at", WINDOW_KEYS), reading->problem);
    settings->stage = read_stage(node_get(node, "at"), reading->problem);
    window_plan_require(&rule->window, node, reading);
    if (rule->window.type == WINDOW_CALLS && rule->window.limit_ms == 0)
        rule->window.limit_ms = WINDOW_DEFAULT_LIMIT_MS;
}

static void park(struct match *match)
{
    const struct hold_settings *settings = match->rule->settings;
    if (match->passage->stage != settings->stage)
        return;
    match_fire(match, match->passage);
    passage_park(match);
}

const struct action hold_action = {
    .name = "hold",
    .settings_size = sizeof(struct hold_settings),
    .read = read_hold,
    .before = park,
    .after = park,
};
