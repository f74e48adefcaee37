#include "explore/finding.h"

#include <inttypes.h>

#include "base/text.h"
#include "explore/evidence.h"
#include "explore/symptom.h"

enum { MAX_DAMAGE_TOLD = 5 };

static char *name_for(const struct fault *fault, const struct result *result)
{
    const char *ending = result->outcome == OUTCOME_HUNG ? "hang" : "";
    if (result->outcome == OUTCOME_SUCCEEDED_WRONGLY)
        ending = value_text(json_array_get(result->damage, 0), "type");
    return xasprintf("%s%s%s%s%s", fault->parent != NULL ? fault->parent->name : "",
                     fault->parent != NULL ? "-then-" : "", fault->name, *ending ? "-" : "",
                     ending);
}

/* A client that goes wrong in silence is known by what it leaves. */
static char *cause_of(const struct fault *fault, const struct result *result)
{
    bool silent = result->outcome == OUTCOME_SUCCEEDED_WRONGLY;
    char *sign = silent ? xstrdup(value_text(json_array_get(result->damage, 0), "text"))
                        : symptom_blur(result->printed, value_text(fault->rule, "match"));
    char *cause = *sign != '\0' ? xasprintf("%s %d %s", fault->likes, result->outcome, sign) : NULL;
    free(sign);
    return cause;
}

struct result result_of(const struct baseline *baseline, const struct fault *fault, json_t *run)
{
    struct result result = {
        .damage = json_array(),
        .status = (int)json_integer_value(value_at(run, "verdict.command.status")),
        .printed = symptom_find(value_text_or(run, "output", ""),
                                value_text_or(json_array_get(baseline->runs, 0), "output", "")),
    };
    result.outcome = judge_run(baseline, run, true, result.damage);
    while (json_array_size(result.damage) > MAX_DAMAGE_TOLD)
        json_array_remove(result.damage, json_array_size(result.damage) - 1);
    result.name = name_for(fault, &result);
    result.cause = cause_of(fault, &result);
    return result;
}

void result_free(struct result *result)
{
    json_decref(result->damage);
    free(result->printed);
    free(result->name);
    free(result->cause);
    *result = (struct result){0};
}

struct finding *finding_new(const struct fault *fault, struct result *result)
{
    struct finding *finding = NEW(struct finding);
    *finding = (struct finding){.result = *result,
                                .fault = fault,
                                .names = json_pack("[s]", result->name),
                                .also = json_array()};
    *result = (struct result){0};
    return finding;
}

struct finding *findings_match(const struct list *findings, const struct result *result)
{
    LIST_EACH (struct finding, finding, findings)
        if (value_has_text(finding->names, result->name) ||
            text_is(finding->result.cause, result->cause))
            return finding;
    return NULL;
}

void finding_absorb(struct finding *finding, const struct fault *fault, bool presumed)
{
    char *name = name_for(fault, &finding->result), *sentence = fault_sentence(fault);
    if (!value_has_text(finding->names, name))
        json_array_append_new(finding->names, json_string(name));
    if (!presumed)
        json_array_append_new(finding->also, json_string(sentence));
    free(sentence);
    free(name);
}

char *finding_symptom(const struct finding *finding)
{
    const struct result *result = &finding->result;
    if (result->outcome == OUTCOME_HUNG)
        return xstrdup("The command does not end.");
    if (result->outcome == OUTCOME_SUCCEEDED_WRONGLY)
        return xstrdup("The command exits 0, although it has gone wrong.");
    return xasprintf("The command exits with status %d.", result->status);
}

char *finding_preface(const struct finding *finding, int64_t timeout_ms)
{
    struct buffer text = {0};
    char *symptom = finding_symptom(finding);
    buffer_printf(&text, "Found by raceway explore: %s.\n%s\n",
                  outcome_names[finding->result.outcome], symptom);
    free(symptom);
    ITEM_EACH (harm, finding->result.damage)
        buffer_printf(&text, "%s\n", value_text(harm, "text"));
    buffer_printf(&text,
                  "\nThis fails while the bug is there, and passes once it is fixed:\n"
                  "  raceway run %s.yaml --scratch",
                  finding->result.name);
    if (finding->result.outcome == OUTCOME_HUNG)
        buffer_printf(&text, " --timeout %" PRId64 "s", (timeout_ms + 999) / 1000);
    buffer_add(&text, " -- COMMAND...");
    return buffer_take(&text);
}

json_t *finding_describe(const struct finding *finding, json_t *accepted)
{
    json_t *damage = json_array();
    ITEM_EACH (harm, finding->result.damage)
        json_array_append(damage, json_object_get(harm, "text"));
    bool is_accepted = false;
    ITEM_EACH (known, finding->names)
        is_accepted |= accepted != NULL && globs_admit_name(accepted, json_string_value(known));
    const char *name = finding->result.name;
    char *sentence = fault_sentence(finding->fault), *symptom = finding_symptom(finding);
    json_t *description = json_pack(
        "{ss ss ss ss so sO sO sb ss++ ss++}", "name", name, "outcome",
        outcome_names[finding->result.outcome], "fault", sentence, "symptom", symptom, "damage",
        damage, "also", finding->also, "names", finding->names, "accepted", is_accepted, "scenario",
        "findings/", name, ".yaml", "timeline", "findings/", name, "/timeline.html");
    free(sentence);
    free(symptom);
    return description;
}

void finding_free(struct finding *finding)
{
    result_free(&finding->result);
    json_decref(finding->names);
    json_decref(finding->also);
    free(finding->scenario);
    free(finding);
}
