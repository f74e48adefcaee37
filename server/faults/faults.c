#include "faults/faults.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"

/* Clients can make up operations. */
enum { MAX_CACHED_OPERATIONS = 1000 };

static void free_operation_rules(void *value)
{
    struct operation_rules *relevant = value;
    free(relevant->rules);
    free(relevant->plans);
    free(relevant);
}

static void add_plan(struct operation_rules *relevant, struct window_plan *plan,
                     const char *operation)
{
    if (plan->type == WINDOW_UNTIL_CALL && globs_admit_name(plan->until.operations, operation))
        relevant->plans[relevant->plan_count++] = plan;
}

const struct operation_rules *faults_for_operation(struct faults *faults, const char *operation)
{
    static const struct operation_rules nothing;
    if (faults->rules.count == 0)
        return &nothing;
    struct operation_rules *relevant = map_get(&faults->by_operation, operation);
    if (relevant != NULL)
        return relevant;
    if (faults->by_operation.count == MAX_CACHED_OPERATIONS)
        map_clear(&faults->by_operation, free_operation_rules);
    relevant = map_slot(&faults->by_operation, operation)->value = NEW(struct operation_rules);
    relevant->rules = xcalloc(faults->rules.count, sizeof(struct rule *));
    relevant->plans = xcalloc(faults->rules.count * 2, sizeof(struct window_plan *));
    LIST_EACH (struct rule, rule, &faults->rules) {
        if (globs_admit_name(rule->matcher.operations, operation))
            relevant->rules[relevant->rule_count++] = rule;
        add_plan(relevant, &rule->window, operation);
        add_plan(relevant, &rule->active, operation);
    }
    return relevant;
}

static struct rule *find(const struct list *rules, const char *name)
{
    LIST_EACH (struct rule, rule, rules)
        if (text_is(rule->name, name))
            return rule;
    return NULL;
}

static void read_one(const struct faults *faults, const struct node *node,
                     struct rule_reader *reader, struct list *read)
{
    char default_name[32];
    snprintf(default_name, sizeof(default_name), "fault-%" PRIu64,
             faults->rules_added + read->count + 1);
    struct rule *rule = rule_read(node, default_name, reader);
    if (find(&faults->rules, rule->name) != NULL || find(read, rule->name) != NULL)
        problem_at(reader->problem, node, "there is already a rule named \"%s\"", rule->name);
    if (faults->rules.count + read->count >= FAULTS_MAX_RULES)
        problem_at(reader->problem, node, "more than %d rules", FAULTS_MAX_RULES);
    list_append(read, &rule->link);
}

bool faults_add(struct faults *faults, const struct node *node, struct rule_reader *reader,
                json_t *names)
{
    struct list read = {0};
    if (node->type != NODE_SEQUENCE)
        read_one(faults, node, reader, &read);
    NODE_EACH (item, node)
        if (node->type == NODE_SEQUENCE && reader->problem->message == NULL)
            read_one(faults, item, reader, &read);

    bool valid = reader->problem->message == NULL;
    LIST_EACH (struct rule, rule, &read) {
        if (!valid) {
            rule_free(rule);
            continue;
        }
        list_append(&faults->rules, &rule->link);
        faults->rules_added++;
        if (names != NULL)
            json_array_append_new(names, json_string(rule->name));
    }
    map_clear(&faults->by_operation, free_operation_rules);
    return valid;
}

/* Returns whether any was open. */
static bool close_windows(struct rule *rule)
{
    window_plan_close_all(&rule->window);
    window_plan_close_all(&rule->active);
    return rule->window.open.count + rule->active.open.count > 0;
}

bool faults_remove(struct faults *faults, const char *name)
{
    struct rule *rule = find(&faults->rules, name);
    if (rule == NULL)
        return false;
    list_remove(&faults->rules, &rule->link);
    list_append(&faults->removed, &rule->link);
    rule->removed = true;
    close_windows(rule);
    map_clear(&faults->by_operation, free_operation_rules);
    return true;
}

size_t faults_signal(struct faults *faults, const char *name)
{
    size_t closed = 0;
    LIST_EACH (struct rule, rule, &faults->rules)
        closed += window_plan_signal(&rule->window, name) + window_plan_signal(&rule->active, name);
    return closed;
}

bool faults_draw(const struct faults *faults)
{
    bool draws = false;
    LIST_EACH (struct rule, rule, &faults->rules)
        draws |= rule->probability < 1;
    LIST_EACH (struct rule, rule, &faults->removed)
        draws |= rule->probability < 1;
    return draws;
}

bool faults_may_park(struct faults *faults, const struct call *call)
{
    enum repetition repetition = write_history_repetition(faults->history, call);
    const struct operation_rules *relevant = faults_for_operation(faults, call->operation);
    for (size_t i = 0; i < relevant->rule_count; i++) {
        const struct rule *rule = relevant->rules[i];
        /* The window of an action on what has been committed keeps no call waiting. */
        if (rule->window.type == WINDOW_NONE || rule->action->committed != NULL)
            continue;
        for (size_t k = 0; k < call->object_count; k++)
            if (matcher_test(&rule->matcher, call, repetition, &call->objects[k]) == MISS_NONE)
                return true;
    }
    return false;
}

void faults_see_call(struct faults *faults, const struct call *call, enum repetition repetition,
                     bool answered)
{
    const struct operation_rules *relevant = faults_for_operation(faults, call->operation);
    for (size_t i = 0; i < relevant->plan_count; i++)
        window_plan_see_call(relevant->plans[i], call, repetition, answered);
}

static int64_t longer_if_open(int64_t longest_ms, const struct window_plan *plan)
{
    bool is_open = plan->type == WINDOW_FOR && plan->open.count > 0;
    return is_open && plan->duration_ms > longest_ms ? plan->duration_ms : longest_ms;
}

int64_t faults_longest_window_ms(const struct faults *faults)
{
    int64_t longest_ms = 0;
    LIST_EACH (struct rule, rule, &faults->rules)
        longest_ms = longer_if_open(longer_if_open(longest_ms, &rule->window), &rule->active);
    return longest_ms;
}

bool faults_close_windows(struct faults *faults)
{
    bool any = false;
    LIST_EACH (struct rule, rule, &faults->rules)
        any |= close_windows(rule);
    return any;
}

void faults_free(struct faults *faults)
{
    LIST_EACH (struct rule, rule, &faults->rules)
        rule_free(rule);
    LIST_EACH (struct rule, rule, &faults->removed)
        rule_free(rule);
    map_clear(&faults->by_operation, free_operation_rules);
}
