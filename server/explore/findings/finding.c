#include "explore/findings/finding.h"

#include "base/text.h"
#include "explore/fault_filter.h"
#include "explore/findings/call_excerpt.h"
#include "explore/findings/symptom.h"

enum { MAX_DAMAGE_TOLD = 5 };

char *finding_name(const struct fault *fault, bool hung, const struct damage *damage)
{
    if (!hung && damage == NULL)
        return xstrdup(fault->name);
    return xasprintf("%s-%s", fault->name,
                     hung ? FINDING_ENDING_HANG : damage_type_names[damage->type]);
}

static const char *sentence_on_second_run(const struct baseline *baseline,
                                          const struct evidence *run, enum outcome outcome)
{
    if (run->second == NULL)
        return "";
    if (outcome == OUTCOME_RECOVERS)
        return " A second run with no fault succeeds.";
    if (!evidence_command_failed(run->second))
        return " A second run with no fault succeeds, but does not repair the damage.";
    if (baseline->repeatable)
        return " A second run with no fault fails too.";
    if (outcome == OUTCOME_STUCK)
        return " It fails in a later step that has no fault, and a second run fails too.";
    return " It cannot be run a second time, even after a run with no fault.";
}

static char *describe_symptom(const struct baseline *baseline, const struct evidence *run,
                              enum outcome outcome)
{
    if (outcome == OUTCOME_HUNG)
        return xstrdup(run->restless ? "The controller never comes to rest."
                                     : "The command does not end.");
    if (outcome == OUTCOME_SILENTLY_WRONG)
        return xstrdup(run->has_controller
                           ? "The controller comes to rest, but the result is wrong."
                           : "The command exits 0, although it has gone wrong.");
    return xasprintf("The command exits with status %d.%s", run->status,
                     sentence_on_second_run(baseline, run, outcome));
}

static const char *output_of(const struct evidence *run)
{
    return run->output != NULL ? run->output : "";
}

struct finding *finding_new(const struct baseline *baseline, const struct evidence *run,
                            const struct fault *fault, const char *rule_name,
                            const struct judgement *judgement)
{
    enum outcome outcome = judgement->outcome;
    bool silent = outcome == OUTCOME_SILENTLY_WRONG;
    struct finding *finding = NEW(struct finding);
    *finding = (struct finding){
        .name = finding_name(fault, outcome == OUTCOME_HUNG,
                             silent ? LIST_ITEM(judgement->damage.first, struct damage) : NULL),
        .outcome = outcome,
        .mistake = mistake_of(fault->family, judgement),
        .fault = xstrdup(fault->sentence),
        .symptom = describe_symptom(baseline, run, outcome),
        .damage = json_array(),
        .also = json_array(),
        .calls = call_excerpt(run, fault, rule_name, &baseline->symbols),
        .printed = symptom_find(silent ? "" : output_of(run), output_of(baseline->runs[0])),
    };
    if (outcome == OUTCOME_STUCK)
        finding->printed_again = symptom_find(output_of(run->second), output_of(baseline->runs[0]));
    LIST_EACH (struct damage, damage, &judgement->damage)
        if (json_array_size(finding->damage) < MAX_DAMAGE_TOLD)
            json_array_append_new(finding->damage, json_string(damage->text));
    return finding;
}

static bool needs_two_faults(const struct finding *finding)
{
    return strstr(finding->name, FAULT_NAME_JOINT) != NULL;
}

int finding_compare(const struct finding *one, const struct finding *other)
{
    if (!text_is(outcome_label(one->outcome), outcome_label(other->outcome)))
        return (int)one->outcome - (int)other->outcome;
    if (needs_two_faults(one) != needs_two_faults(other))
        return needs_two_faults(one) ? 1 : -1;
    return (int)(one->mistake - other->mistake);
}

json_t *finding_describe(const struct finding *finding)
{
    const struct outcome_words *words = &outcome_words[finding->outcome];
    char *cause = mistake_cause_name(finding->mistake, finding->outcome);
    json_t *description = json_pack(
        "{ss ss ss ss ss ss sO sO sO}", "name", finding->name, "outcome", words->name, "severity",
        words->severity, "cause", cause, "fault", finding->fault, "symptom", finding->symptom,
        "damage", finding->damage, "also", finding->also, "calls", finding->calls);
    free(cause);
    return description;
}

static json_t *copy_texts(json_t *texts)
{
    json_t *copy = json_array();
    ITEM_EACH (text, texts)
        if (json_is_string(text))
            json_array_append(copy, text);
    return copy;
}

struct finding *finding_read(json_t *description)
{
    const char *name, *outcome_name, *severity, *cause, *fault, *symptom;
    json_t *damage, *also, *calls;
    if (json_unpack(description, "{ss ss ss ss ss ss so so so}", "name", &name, "outcome",
                    &outcome_name, "severity", &severity, "cause", &cause, "fault", &fault,
                    "symptom", &symptom, "damage", &damage, "also", &also, "calls", &calls) != 0)
        return NULL;
    enum outcome outcome = outcome_named(outcome_name, severity);
    const struct mistake *mistake = mistake_of_cause(cause, outcome);
    /* The name is part of paths. */
    if (!outcome_is_harmful(outcome) || mistake == NULL || strpbrk(name, "./") != NULL)
        return NULL;
    struct finding *finding = NEW(struct finding);
    *finding = (struct finding){.name = xstrdup(name),
                                .outcome = outcome,
                                .mistake = mistake,
                                .fault = xstrdup(fault),
                                .symptom = xstrdup(symptom),
                                .damage = copy_texts(damage),
                                .also = copy_texts(also),
                                .calls = copy_texts(calls)};
    return finding;
}

void finding_free(struct finding *finding)
{
    free(finding->name);
    free(finding->fault);
    free(finding->symptom);
    json_decref(finding->damage);
    json_decref(finding->also);
    json_decref(finding->calls);
    free(finding->printed);
    free(finding->printed_again);
    free(finding->scenario);
    free(finding);
}
