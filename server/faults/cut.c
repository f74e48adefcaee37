/* cut: reset the connection, or end a watch. */
#include "base/read.h"
#include "faults/passage.h"

enum cut_point {
    CUT_BEFORE,
    CUT_AFTER,
    CUT_MID_BODY,
};

static void read_cut(struct rule *rule, const struct node *node, struct reading *reading)
{
    int point = read_word(node, WORDS("before", "after", "mid-body"), -1, reading->problem);
    if (point < 0)
        problem_at(reading->problem, node, "cut must be before, after or mid-body");
    else
        *(enum cut_point *)rule->settings = (enum cut_point)point;
}

static enum cut_point point_of(const struct match *match)
{
    return *(const enum cut_point *)match->rule->settings;
}

static void decide_commit(struct match *match)
{
    match->passage->skips_handler = point_of(match) == CUT_BEFORE;
}

static void answer(struct match *match)
{
    struct passage *passage = match->passage;
    if (point_of(match) == CUT_MID_BODY)
        passage->delivery = DELIVER_HALF_BODY;
    else if (!passage->call.streaming)
        passage->delivery = DELIVER_NOTHING;
    passage->call.streaming = false;
}

const struct action cut_action = {
    .name = "cut",
    .settings_size = sizeof(enum cut_point),
    .read = read_cut,
    .claim = decide_commit,
    .answer = answer,
};
