/* A rule is a matcher, a count and one action. Actions know no API. */
#pragma once

#include "faults/where.h"
#include "faults/window.h"

struct rule;
struct pipeline;

/* One rule acting on one call. */
struct match {
    struct rule *rule;
    struct pipeline *pipeline;
    struct match_count **match_counts; /* the counts that this match has drawn on */
    struct object_history **object_histories;
    size_t object_count;
    size_t first_object; /* the index, in its call, of the first object that matched */
};

/* The hooks are optional, and run in this order. `before` and `after` may park. */
struct action {
    const char *name;
    size_t settings_size;
    void (*read)(struct rule *rule, const struct node *node, struct rule_reader *reader);
    void (*release)(void *settings);

    /* Goes with `answer`, and says at once whether and when the handler is to run. */
    void (*claim)(struct match *match);
    void (*before)(struct match *match);
    /* The handler has just run, and its writes are not yet published. */
    void (*committed)(struct match *match);
    void (*after)(struct match *match);
    /* Only the first rule with this hook acts on a call. */
    void (*answer)(struct match *match);

    /* Its `committed` hook also runs for the calls that `interleave` makes. */
    bool acts_on_interleaved;
};

extern const struct action lag_action, reply_action, hold_action, cut_action, settle_action,
    interleave_action, cert_action, restart_action;

/* A format for the name of a rule. */
#define RESTART_NEEDS_CONTROLLER                                                                   \
    "rule %s restarts the controller, so it needs run with --controller"

#define RULE_ALWAYS INT64_MAX

struct rule {
    struct link link;
    char *name;
    bool optional;
    bool removed; /* it does nothing more but give answers that it has promised */
    struct matcher matcher;
    struct prefilter prefilter;
    struct where_prefilter where_prefilter;
    int64_t skip, times;
    int64_t in_a_row;          /* 0 for any number */
    struct window_plan active; /* `times` as a window, which opens when the rule first acts */
    bool counts_overall;
    double probability;
    const struct action *action;
    void *settings;
    struct window_plan window;

    struct map match_counts;
    uint64_t fired;
    json_t *examples; /* the first calls that it fired on */
    json_t *closest;  /* until it fires: the calls that came closest, and why they missed */
    int closeness, misses_compared;
    int worth_noting; /* the least closeness that could still change `closest` */
};

/* Always returns a rule, to be freed if there was a problem. */
struct rule *rule_read(const struct node *node, const char *default_name,
                       struct rule_reader *reader);
void rule_free(struct rule *rule);

/* Counts a call whose operation the rule matches, and fills `match` if the rule is to act on it.
 * `outranked` says that an earlier rule answers the call. */
bool rule_select(struct rule *rule, struct pipeline *pipeline, bool outranked, struct match *match);

/* The first of its call's objects that the rule matched. */
const struct object *match_object(const struct match *match);

/* The action has had an effect: on the match's objects, and visibly to the `affected` call. */
void match_fire(const struct match *match, struct pipeline *affected);

/* The action found nothing to act on, so this match does not count towards `times` or `in_a_row`.
 */
void match_cancel(const struct match *match, const char *reason);

/* Notes why the rule has not fired yet although it has acted. */
void match_explain(const struct match *match, const char *reason);

/* A copy that can outlive the call, and so has no pipeline; for match_fire only. */
struct match match_keep(const struct match *match);
void match_free(struct match *match);
