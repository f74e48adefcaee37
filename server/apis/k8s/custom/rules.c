#include "apis/k8s/custom/rules.h"

#include <ctype.h>

#include "base/text.h"
#include "base/value.h"
#include "jsonschema/check.h"
#include "jsonschema/items.h"

#define NO_FURTHER "no further validation rules will be run"

enum {
    MAX_COST_OF_RULE = 1000 * 1000,
    MAX_COST_OF_OBJECT = 10 * 1000 * 1000,
    MAX_MESSAGE_BYTES = 5 << 10,
};

struct rule_walk {
    const struct rule_outcomes *outcomes;
    int64_t ticks_left; /* negative once the walk has stopped */
};

struct rule_subject {
    const struct jsonschema *schema;
    const struct json_place *place;
    json_t *value, *old;
    /* The nearest value, from this one up, that can be paired with an old one; or NULL. */
    struct rule_subject *paired;
    enum { SUBJECT_NOT_COMPARED, SUBJECT_UNCHANGED, SUBJECT_CHANGED } comparison;
};

char *rule_text_trimmed(const char *text)
{
    text = text != NULL ? text + strspn(text, " \t\n\v\f\r") : "";
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    return xstrndup(text, length);
}

/* For the caller to free. */
static char *name_of(const struct custom_rule *rule)
{
    return rule_text_trimmed(
        value_text_or(rule->source, "message", value_text(rule->source, "rule")));
}

/* Takes over the detail. */
static void report_trouble(struct rule_walk *walk, const struct rule_subject *at, char *detail)
{
    report_text_at(walk->outcomes->causes, at->place, CAUSE_INVALID, custom_type_name(at->schema),
                   detail);
    free(detail);
}

static struct cel_value evaluate(struct rule_walk *walk, const struct rule_subject *at,
                                 const struct cel_program *program, struct cel_run *run)
{
    *run = (struct cel_run){MAX_COST_OF_RULE};
    struct cel_value value = cel_evaluate(
        run, program, (json_t *[]){[RULE_SELF] = at->value, [RULE_OLD_SELF] = at->old});
    walk->ticks_left -= cel_is_exhausted(run) ? MAX_COST_OF_RULE * CEL_TICKS_PER_COST : run->ticks;
    return value;
}

/* For the caller to free. */
static char *message_of(struct rule_walk *walk, const struct rule_subject *at,
                        const struct custom_rule *rule)
{
    if (rule->message != NULL) {
        struct cel_run run;
        struct cel_value value = evaluate(walk, at, rule->message, &run);
        char *message = rule_text_trimmed(value.kind == CEL_STRING ? value.text : NULL);
        cel_pool_free(&run.pool);
        if (*message != '\0' && strlen(message) <= MAX_MESSAGE_BYTES && !strchr(message, '\n'))
            return message;
        free(message);
    }
    char *name = name_of(rule);
    char *message =
        xasprintf("%s%s", value_text(rule->source, "message") ? "" : "failed rule: ", name);
    free(name);
    return message;
}

/* Many items of one list may ask. */
static bool is_unchanged(struct rule_subject *paired)
{
    if (paired->comparison == SUBJECT_NOT_COMPARED)
        paired->comparison = jsonschema_is_unchanged(paired->schema, paired->value, paired->old)
                                 ? SUBJECT_UNCHANGED
                                 : SUBJECT_CHANGED;
    return paired->comparison == SUBJECT_UNCHANGED;
}

static void report_failure(struct rule_walk *walk, const struct rule_subject *at,
                           const struct custom_rule *rule)
{
    const char *reason = value_text(rule->source, "reason");
    enum cause_type type = text_is(reason, "FieldValueForbidden")   ? CAUSE_FORBIDDEN
                           : text_is(reason, "FieldValueRequired")  ? CAUSE_REQUIRED
                           : text_is(reason, "FieldValueDuplicate") ? CAUSE_DUPLICATE
                                                                    : CAUSE_INVALID;
    bool is_spared = walk->outcomes->spared != NULL && !cel_uses(rule->test, RULE_OLD_SELF) &&
                     at->paired != NULL && is_unchanged(at->paired);
    struct buffer path = {0};
    custom_follow_path(&(const struct jsonschema *){at->schema},
                       value_text_or(rule->source, "fieldPath", ""), true, &path);
    char *message = message_of(walk, at, rule);
    report_text_at(is_spared ? walk->outcomes->spared : walk->outcomes->causes,
                   path.length > 0 ? PLACE_MEMBER(at->place, path.data) : at->place, type,
                   custom_type_name(at->schema), type == CAUSE_DUPLICATE ? "" : message);
    free(message);
    buffer_free(&path);
}

static void report_error(struct rule_walk *walk, const struct rule_subject *at,
                         const struct custom_rule *rule, const struct cel_run *run,
                         const char *error)
{
    char *name = name_of(rule);
    if (cel_is_exhausted(run)) {
        report_trouble(walk, at,
                       xasprintf("'%s': " NO_FURTHER " due to call cost exceeds limit for rule: %s",
                                 error, name));
        walk->ticks_left = -1;
    } else if (run->unsupported != NULL) {
        json_array_append_new(walk->outcomes->unsupported,
                              json_pack("[ss]", name, run->unsupported));
    } else if (text_after(error, "no such overload") != NULL) {
        report_trouble(walk, at,
                       xasprintf("'%s': call arguments did not match a supported operator, "
                                 "function or macro signature for rule: %s",
                                 error, name));
    } else {
        report_trouble(walk, at, xasprintf("%s evaluating rule: %s", error, name));
    }
    free(name);
}

static void apply_rule(struct rule_walk *walk, const struct rule_subject *at,
                       const struct custom_rule *rule)
{
    if (rule->test == NULL || (at->old == NULL && cel_uses(rule->test, RULE_OLD_SELF) &&
                               !value_is_true(rule->source, "optionalOldSelf")))
        return;
    struct cel_run run;
    struct cel_value value = evaluate(walk, at, rule->test, &run);
    if (walk->ticks_left >= 0 && value.kind != CEL_ERROR &&
        !(value.kind == CEL_BOOL && value.boolean))
        report_failure(walk, at, rule);
    if (walk->ticks_left < 0)
        report_trouble(walk, at,
                       xstrdup("validation failed due to running out of cost budget, " NO_FURTHER));
    else if (value.kind == CEL_ERROR)
        report_error(walk, at, rule, &run, value.text);
    cel_pool_free(&run.pool);
}

static void visit(struct rule_walk *walk, struct rule_subject at)
{
    const struct jsonschema *schema = at.schema;
    if (schema == NULL || !custom_node(schema)->has_rules || json_is_null(at.value))
        return;
    at.paired = at.old != NULL ? &at : at.paired;
    at.old = json_is_null(at.old) ? NULL : at.old;
    for (size_t i = 0; i < custom_node(schema)->rule_count && walk->ticks_left >= 0; i++)
        apply_rule(walk, &at, &custom_rules_of(schema)[i]);
    json_t *olds = items_index(at.old, schema->item_keys), *member;
    ITEM_EACH (item, at.value)
        visit(walk, (struct rule_subject){schema->items, PLACE_ITEM(at.place, item_index), item,
                                          items_find(olds, schema->item_keys, item), at.paired});
    json_decref(olds);
    const char *name;
    json_object_foreach (at.value, name, member) {
        const struct jsonschema *own = jsonschema_member(schema, name);
        struct json_place place = {at.place, name, .is_key = own == schema->additional};
        visit(walk,
              (struct rule_subject){own, &place, member, value_member(at.old, name), at.paired});
    }
}

void custom_check_rules(const struct rule_outcomes *outcomes, const struct json_place *place,
                        const struct jsonschema *schema, json_t *value, json_t *old)
{
    visit(&(struct rule_walk){outcomes, (int64_t)MAX_COST_OF_OBJECT * CEL_TICKS_PER_COST},
          (struct rule_subject){schema, place, value, old});
}
