#include "faults/faults.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"

static struct rule *find(const struct list *rules, const char *name)
{
    LIST_EACH (struct rule, rule, rules)
        if (text_is(rule->name, name))
            return rule;
    return NULL;
}

static void read_one(const struct faults *faults, const struct node *node, struct reading *reading,
                     struct list *read)
{
    char default_name[32];
    snprintf(default_name, sizeof(default_name), "fault-%" PRIu64,
             faults->rules_added + read->count + 1);
    struct rule *rule = rule_read(node, default_name, reading);
    if (find(&faults->rules, rule->name) != NULL || find(read, rule->name) != NULL)
        problem_at(reading->problem, node, "there is already a rule named \"%s\"", rule->name);
    if (faults->rules.count + read->count >= FAULTS_MAX_RULES)
        problem_at(reading->problem, node, "more than %d rules", FAULTS_MAX_RULES);
    list_append(read, &rule->link);
}

bool faults_add(struct faults *faults, const struct node *node, struct reading *reading,
                json_t *names)
{
    struct list read = {0};
    if (node->type != NODE_SEQUENCE)
        read_one(faults, node, reading, &read);
    NODE_EACH (item, node)
        if (node->type == NODE_SEQUENCE && reading->problem->message == NULL)
            read_one(faults, item, reading, &read);

    bool valid = reading->problem->message == NULL;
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
    return valid;
}

bool faults_remove(struct faults *faults, const char *name)
{
    struct rule *rule = find(&faults->rules, name);
    if (rule == NULL)
        return false;
    list_remove(&faults->rules, &rule->link);
    list_append(&faults->removed, &rule->link);
    rule->removed = true;
    window_plan_close_all(&rule->window);
    return true;
}

size_t faults_signal(struct faults *faults, const char *name)
{
    size_t closed = 0;
    LIST_EACH (struct rule, rule, &faults->rules)
        closed += window_plan_signal(&rule->window, name);
    return closed;
}

void faults_see_call(struct faults *faults, const struct call *call, enum repetition repetition,
                     bool answered)
{
    LIST_EACH (struct rule, rule, &faults->rules)
        window_plan_see_call(&rule->window, call, repetition, answered);
}

bool faults_close_windows(struct faults *faults)
{
    bool any = false;
    LIST_EACH (struct rule, rule, &faults->rules) {
        any |= rule->window.open.count > 0;
        window_plan_close_all(&rule->window);
    }
    return any;
}

void faults_free(struct faults *faults)
{
    LIST_EACH (struct rule, rule, &faults->rules)
        rule_free(rule);
    LIST_EACH (struct rule, rule, &faults->removed)
        rule_free(rule);
}
