#include "base/read.h"
#include "base/text.h"
#include "faults/rule.h"

static const struct action *const actions[] = {&lag_action,  &reply_action,  &hold_action,
                                               &cut_action,  &settle_action, &interleave_action,
                                               &cert_action, &restart_action};

static int64_t read_active_window(struct window_plan *active, const struct node *node,
                                  struct rule_reader *reader)
{
    read_keys(node, WORDS("for", "until", "limit"), reader->problem);
    window_plan_read(active, node, reader);
    if (active->type == WINDOW_NONE)
        problem_at(reader->problem, node, "times as a window needs for or until");
    return RULE_ALWAYS;
}

static int64_t read_times(struct rule *rule, const struct node *node, struct rule_reader *reader)
{
    struct problem *problem = reader->problem;
    if (node != NULL && node->type == NODE_MAPPING)
        return read_active_window(&rule->active, node, reader);
    const char *text = read_text(node, problem);
    int64_t times = 1;
    if (window_is_forever(node) || (text != NULL && strcasecmp(text, "always") == 0))
        return RULE_ALWAYS;
    if (text != NULL && (!text_to_integer(text, &times) || times < 1))
        problem_at(problem, node, "times must be a number from 1 or \"always\", not \"%s\"", text);
    return times;
}

static double read_probability(const struct node *node, struct problem *problem)
{
    const char *text = read_text(node, problem);
    if (text == NULL)
        return 1;
    char *end;
    double probability = strtod(text, &end);
    bool percent = text_is(end + strspn(end, " "), "%");
    if (percent)
        probability /= 100;
    if (end == text || (*end != '\0' && !percent) || !(probability >= 0 && probability <= 1))
        problem_at(problem, node,
                   "probability must be from 0 to 1, such as 0.25 or 25%%, not \"%s\"", text);
    return probability;
}

static void check_keys(const struct node *node, struct problem *problem)
{
    static const char *const common[] = {"name", "description", MATCHER_KEYS,
                                         "skip", "times",       "in_a_row",
                                         "per",  "probability", "optional"};
    const char *keys[COUNT(common) + COUNT(actions) + 1] = {0};
    memcpy(keys, common, sizeof(common));
    for (size_t i = 0; i < COUNT(actions); i++)
        keys[COUNT(common) + i] = actions[i]->name;
    read_keys(node, keys, problem);
}

static void refuse_without_action(const struct node *node, struct problem *problem)
{
    struct buffer names = {0};
    for (size_t i = 0; i + 1 < COUNT(actions); i++)
        buffer_printf(&names, "%s%s", i > 0 ? ", " : "", actions[i]->name);
    problem_at(problem, node, "a rule needs an action: %s or %s", names.data,
               actions[COUNT(actions) - 1]->name);
    buffer_free(&names);
}

static void read_action(struct rule *rule, const struct node *node, struct rule_reader *reader)
{
    for (size_t i = 0; i < COUNT(actions); i++) {
        const struct node *settings = node_get(node, actions[i]->name);
        if (settings == NULL)
            continue;
        if (rule->action != NULL) {
            problem_at(reader->problem, settings,
                       "a rule has one action, and this one has %s and %s: write two rules",
                       rule->action->name, actions[i]->name);
            return;
        }
        rule->action = actions[i];
        rule->settings = xcalloc(1, actions[i]->settings_size);
        actions[i]->read(rule, settings, reader);
    }
    if (rule->action == NULL)
        refuse_without_action(node, reader->problem);
}

struct rule *rule_read(const struct node *node, const char *default_name,
                       struct rule_reader *reader)
{
    struct problem *problem = reader->problem;
    struct rule *rule = NEW(struct rule);
    rule->examples = json_array();
    rule->closest = json_array();
    const struct node *status = node_get(node, "status");
    if (status != NULL)
        problem_at(
            problem, status,
            "a rule is matched before there is a status; to answer with one, put it under reply");
    check_keys(node, problem);
    const char *name = read_text(node_get(node, "name"), problem);
    rule->name = xstrdup(name != NULL ? name : default_name);
    if (read_required(node, "match", problem) == NULL)
        return rule;
    read_text(node_get(node, "description"), problem);
    matcher_read(&rule->matcher, node, false, reader);
    rule->prefilter = matcher_prefilter(&rule->matcher);
    rule->where_prefilter = where_prefilter(rule->matcher.where);
    rule->skip = read_integer(node_get(node, "skip"), 0, INT32_MAX, 0, problem);
    rule->times = read_times(rule, node_get(node, "times"), reader);
    rule->in_a_row = read_integer(node_get(node, "in_a_row"), 1, INT32_MAX, 0, problem);
    rule->counts_overall = read_word(node_get(node, "per"), WORDS("object", "rule"), 0, problem);
    rule->probability = read_probability(node_get(node, "probability"), problem);
    rule->optional = read_bool(node_get(node, "optional"), false, problem);
    read_action(rule, node, reader);
    return rule;
}

void rule_free(struct rule *rule)
{
    if (rule->action != NULL && rule->action->release != NULL)
        rule->action->release(rule->settings);
    free(rule->settings);
    window_plan_free(&rule->window);
    window_plan_free(&rule->active);
    matcher_free(&rule->matcher);
    map_clear(&rule->match_counts, free);
    json_decref(rule->examples);
    json_decref(rule->closest);
    free(rule->prefilter.text);
    free(rule->name);
    free(rule);
}
