/* cut: reset or close the connection, or end a watch. */
#include "base/read.h"
#include "faults/pipeline.h"

enum cut_point {
    CUT_BEFORE,
    CUT_AFTER,
    CUT_MID_BODY,
};

struct cut_settings {
    enum cut_point point;
    bool closes; /* in good order; clients that give up on a reset may well retry after this */
};

static void read_cut(struct rule *rule, const struct node *node, struct rule_reader *reader)
{
    struct cut_settings *settings = rule->settings;
    struct problem *problem = reader->problem;
    const struct node *at = node;
    if (node->type == NODE_MAPPING) {
        read_keys(node, WORDS("at", "how"), problem);
        at = read_required(node, "at", problem);
    }
    int point = read_word(at, WORDS("before", "after", "mid-body"), -1, problem);
    if (point < 0)
        problem_at(problem, node, "cut must be before, after or mid-body");
    else
        settings->point = (enum cut_point)point;
    settings->closes = read_word(node_get(node, "how"), WORDS("reset", "close"), 0, problem);
}

static void decide_commit(struct match *match)
{
    const struct cut_settings *settings = match->rule->settings;
    match->pipeline->skips_handler = settings->point == CUT_BEFORE;
}

static void answer(struct match *match)
{
    const struct cut_settings *settings = match->rule->settings;
    struct pipeline *pipeline = match->pipeline;
    if (settings->point == CUT_MID_BODY)
        pipeline->delivery = settings->closes ? DELIVER_HALF_AND_CLOSE : DELIVER_HALF_BODY;
    else if (!pipeline->call.streaming)
        pipeline->delivery = settings->closes ? DELIVER_NOTHING_AND_CLOSE : DELIVER_NOTHING;
    pipeline->call.streaming = false;
}

const struct action cut_action = {
    .name = "cut",
    .settings_size = sizeof(struct cut_settings),
    .read = read_cut,
    .claim = decide_commit,
    .answer = answer,
};
