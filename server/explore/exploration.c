#include "explore/exploration.h"

#include <inttypes.h>

#include "base/text.h"
#include "explore/scenario_text.h"

enum {
    /* A run may take this many times as long as a clean one, and this much more for its retries. */
    TIMEOUT_FACTOR = 3,
    TIMEOUT_MARGIN_MS = 30000,
    /* On a fast-forwarded clock. An SDK's 25 attempts take 72 minutes. */
    CLIENT_TIMEOUT_MARGIN_MS = 2 * 3600 * 1000,
    MAX_CALLS_FACTOR = 10,
    MAX_CALLS_MARGIN = 5000,

    MAX_FAILED_CLEAN_RUNS = 5,
    MAX_MISSES = 2,
    MAX_UNCONFIRMED_FAILURES = 3,
    CONFIRMATIONS_IN_DOUBT = 4,
    MAX_EXPECTATIONS = 5,
};

static int64_t timeout_of(const struct exploration *exploration)
{
    return exploration->timeout_ms > 0
               ? exploration->timeout_ms
               : exploration->baseline.longest_ms * TIMEOUT_FACTOR + TIMEOUT_MARGIN_MS;
}

static void set_limits(const struct exploration *exploration, struct experiment *experiment)
{
    experiment->timeout_ms = exploration->timeout_ms;
    if (exploration->baseline.count < BASELINE_RUNS_TO_PLAN)
        return;
    const struct evidence *clean = exploration->baseline.runs[0];
    int64_t last_call_ms = clean->call_count > 0 ? clean->calls[clean->call_count - 1].at_ms : 0;
    experiment->timeout_ms = timeout_of(exploration);
    experiment->client_timeout_ms = last_call_ms * TIMEOUT_FACTOR + CLIENT_TIMEOUT_MARGIN_MS;
    experiment->max_calls = clean->call_count * MAX_CALLS_FACTOR + MAX_CALLS_MARGIN;
    experiment->own_rules = json_array_size(clean->rules);
}

static char *write_scenario(const struct exploration *exploration,
                            const struct experiment *experiment, const char *preface,
                            json_t *rule_names)
{
    const struct scenario_text parts = {
        exploration->base,       exploration->baseline.runs[0], experiment->batch.faults,
        experiment->batch.count, &experiment->expected_damage,  preface};
    return scenario_text_write(&parts, rule_names);
}

struct finding *exploration_finding(const struct exploration *exploration, const char *name)
{
    LIST_EACH (struct finding, finding, &exploration->findings)
        if (text_is(finding->name, name))
            return finding;
    return NULL;
}

/* True if a finding of that name is at least as bad, so that the fault needs no other run. */
static bool add_to_known_finding(struct exploration *exploration, struct fault *fault,
                                 const struct finding *candidate)
{
    struct finding *known = exploration_finding(exploration, candidate->name);
    if (known == NULL || finding_compare(known, candidate) > 0)
        return false;
    fault_settle(fault, candidate->outcome);
    if (!text_is(known->fault, fault->sentence) && !value_has_text(known->also, fault->sentence))
        json_array_append_new(known->also, json_string(fault->sentence));
    return true;
}

bool exploration_is_broken(const struct exploration *exploration)
{
    return exploration->clean_finished - (int64_t)exploration->baseline.count >=
           MAX_FAILED_CLEAN_RUNS;
}

static bool wants_clean_run(const struct exploration *exploration)
{
    size_t count = exploration->baseline.count;
    if (count < BASELINE_RUNS_TO_PLAN)
        return exploration->clean_started < BASELINE_RUNS_TO_PLAN;
    if (count == BASELINE_RUNS || exploration->clean_started > exploration->clean_finished)
        return false;
    bool wanted = exploration->queue.doubts_names || exploration->unexplained_runs > 0;
    LIST_EACH (struct fault, fault, &exploration->queue.faults)
        wanted |= fault->state == FAULT_SUSPECT;
    return wanted;
}

/* The baseline may have grown since the suspect's run, so that is judged again. False if that
 * settles the fault. */
static bool needs_confirming(struct exploration *exploration, struct fault *fault,
                             struct list *expected_damage)
{
    const struct evidence *run = fault->failed_run;
    if (run == NULL)
        return true;
    struct judgement judgement = judge_run(&exploration->baseline, run, fault->failed_rule_name);
    fault->outcome = judgement.outcome;
    if (outcome_is_harmful(judgement.outcome)) {
        struct finding *candidate =
            finding_new(&exploration->baseline, run, fault, fault->failed_rule_name, &judgement);
        /* Without a second run, a failure's severity is not known yet. */
        if (run->second != NULL || !outcome_is_failure(judgement.outcome))
            add_to_known_finding(exploration, fault, candidate);
        finding_free(candidate);
    } else {
        fault_settle(fault, judgement.outcome);
    }
    bool needed = fault->state != FAULT_JUDGED;
    LIST_EACH (struct damage, damage, &judgement.damage) {
        if (needed && judgement.outcome == OUTCOME_SILENTLY_WRONG &&
            expected_damage->count < MAX_EXPECTATIONS) {
            list_remove(&judgement.damage, &damage->link);
            list_append(expected_damage, &damage->link);
        }
    }
    damage_free_all(&judgement.damage);
    return needed;
}

static bool pick_suspect(struct exploration *exploration, struct experiment *experiment)
{
    LIST_EACH (struct fault, fault, &exploration->queue.faults) {
        if (fault->state == FAULT_SUSPECT && exploration->baseline.count == BASELINE_RUNS &&
            needs_confirming(exploration, fault, &experiment->expected_damage)) {
            experiment->batch = (struct batch){{fault}, 1};
            return true;
        }
    }
    return false;
}

struct experiment *exploration_next(struct exploration *exploration)
{
    if ((exploration->max_runs > 0 && exploration->started >= exploration->max_runs) ||
        exploration_is_broken(exploration))
        return NULL;
    struct experiment *experiment = NEW(struct experiment);
    struct batch *batch = &experiment->batch;
    experiment->rule_names = json_array();
    if (wants_clean_run(exploration)) {
        exploration->clean_started++;
        experiment->scenario = xstrdup(buffer_text(exploration->base));
        if (exploration->baseline.count == BASELINE_RUNS_TO_PLAN)
            experiment->second_run = SECOND_RUN_AFTER_SUCCESS;
    } else {
        experiment->purpose =
            pick_suspect(exploration, experiment) ? PURPOSE_CONFIRM : PURPOSE_SEARCH;
        if (experiment->purpose == PURPOSE_SEARCH)
            batch_fill(batch, &exploration->queue.faults);
        if (batch->count == 0) {
            experiment_free(experiment);
            return NULL;
        }
        experiment->scenario =
            write_scenario(exploration, experiment, NULL, experiment->rule_names);
        /* A shared run that fails is made again with one fault, so its second run can wait. */
        if (batch->count == 1 && !exploration->baseline.hangs_when_repeated)
            experiment->second_run = SECOND_RUN_AFTER_FAILURE;
        if (batch->count == 1 && exploration_upstream(exploration) != NULL)
            experiment->control_scenario = exploration->base;
    }
    for (size_t i = 0; i < batch->count; i++)
        batch->faults[i]->state = FAULT_RUNNING;
    set_limits(exploration, experiment);
    experiment->number = ++exploration->started;
    return experiment;
}

static enum outcome learn_from_clean_run(struct exploration *exploration, struct evidence *run)
{
    exploration->clean_finished++;
    if (evidence_command_failed(run) || !run->passed) {
        exploration->unexplained_runs++;
        return evidence_hung(run) ? OUTCOME_HUNG : OUTCOME_FAILS;
    }
    baseline_add(&exploration->baseline, run);
    if (exploration->baseline.count == BASELINE_RUNS_TO_PLAN || exploration->queue.doubts_names)
        fault_queue_start(&exploration->queue, &exploration->baseline);
    return OUTCOME_TOLERATED;
}

bool exploration_is_flaky(const struct exploration *exploration)
{
    bool flaky = exploration->was_flaky || exploration->unexplained_runs > 0;
    /* A restored fault has no rule, and `was_flaky` speaks for it. */
    LIST_EACH (struct fault, fault, &exploration->queue.faults)
        flaky |= fault->rule != NULL && fault->state == FAULT_JUDGED &&
                 fault->outcome == OUTCOME_NOT_REPEATED && !fault_depends_on_pace(fault);
    return flaky;
}

/* A silent failure is confirmed only by a run that the finding's own expectations have failed. */
static bool shows_it_again(const struct experiment *experiment, enum outcome before,
                           const struct evidence *run, const struct judgement *judgement)
{
    if (experiment->purpose != PURPOSE_CONFIRM)
        return false;
    if (judgement->outcome != OUTCOME_SILENTLY_WRONG)
        return before == judgement->outcome ||
               (outcome_is_failure(before) && outcome_is_failure(judgement->outcome));
    const struct damage *expected = LIST_ITEM(experiment->expected_damage.first, struct damage);
    return expected != NULL && !run->passed &&
           expected->type == LIST_ITEM(judgement->damage.first, struct damage)->type;
}

static bool has_known_cause(const struct exploration *exploration, const struct finding *candidate)
{
    LIST_EACH (struct finding, finding, &exploration->findings)
        if (finding->mistake == candidate->mistake && finding->outcome == candidate->outcome)
            return true;
    return false;
}

void exploration_add_replay(const struct exploration *exploration, const char *start,
                            const struct finding *finding, struct buffer *out)
{
    buffer_printf(out, "%s%s.yaml", start, finding->name);
    if (finding->outcome == OUTCOME_HUNG)
        buffer_printf(out, " --timeout %" PRId64 "s", (timeout_of(exploration) + 999) / 1000);
    buffer_add(out, exploration->replay_end != NULL ? exploration->replay_end : "");
}

static char *write_preface(const struct exploration *exploration, const struct finding *finding)
{
    struct buffer text = {0};
    buffer_printf(&text, "Found by raceway explore: %s.\n%s\n%s\n", outcome_label(finding->outcome),
                  finding->mistake->title, finding->symptom);
    ITEM_EACH (sentence, finding->damage)
        buffer_printf(&text, "%s\n", json_string_value(sentence));
    buffer_add(&text,
               exploration_upstream(exploration) != NULL ? FINDING_UPSTREAM_CAVEAT "\n" : "");
    buffer_add(&text,
               "\nThis command fails while the bug is there, and passes once it is fixed:\n");
    exploration_add_replay(exploration, "  raceway run ", finding, &text);
    return buffer_take(&text);
}

static void keep_finding(struct exploration *exploration, const struct experiment *experiment,
                         struct finding *finding)
{
    struct finding *milder = exploration_finding(exploration, finding->name);
    if (milder != NULL) {
        json_array_append_new(finding->also, json_string(milder->fault));
        json_array_extend(finding->also, milder->also);
        list_remove(&exploration->findings, &milder->link);
        finding_free(milder);
    }
    char *preface = write_preface(exploration, finding);
    finding->scenario = write_scenario(exploration, experiment, preface, NULL);
    free(preface);
    fault_settle(experiment->batch.faults[0], finding->outcome);
    list_append(&exploration->findings, &finding->link);
}

/* The run went wrong, and no other fault fired in it. Returns the finding, if that is settled. */
static const struct finding *learn_of_one(struct exploration *exploration,
                                          const struct experiment *experiment, struct fault *fault,
                                          const char *rule_name, struct evidence *run,
                                          const struct judgement *judgement)
{
    struct finding *candidate =
        finding_new(&exploration->baseline, run, fault, rule_name, judgement);
    bool again = shows_it_again(experiment, fault->outcome, run, judgement);
    /* The failure may be chance if it comes after the client has got over the fault. */
    bool in_doubt = fault_depends_on_pace(fault) || exploration_is_flaky(exploration) ||
                    (outcome_is_failure(judgement->outcome) && judgement->damage.count == 0 &&
                     judge_blame(run, judgement, rule_name, fault->objects) == BLAME_NONE);
    /* One run is enough if it plainly shows a cause that other runs have confirmed. */
    bool plain = !in_doubt && experiment->batch.count == 1 &&
                 outcome_is_failure(judgement->outcome) && has_known_cause(exploration, candidate);
    exploration->confirmations += again;
    fault->confirmations += again;
    if (plain || (again && (!in_doubt || fault->confirmations >= CONFIRMATIONS_IN_DOUBT))) {
        if (!add_to_known_finding(exploration, fault, candidate)) {
            keep_finding(exploration, experiment, candidate);
            return candidate;
        }
    } else if (!again && fault->failed_alone + 1 >= MAX_UNCONFIRMED_FAILURES) {
        fault->state = FAULT_ABANDONED;
    } else {
        fault->failed_alone += !again || fault->failed_alone == 0;
        fault_suspect(fault, judgement->outcome, run, rule_name);
    }
    finding_free(candidate);
    return NULL;
}

/* Those that are most to blame go on alone. If none is, they go on in smaller groups. */
static void learn_of_several(const struct batch *fired, json_t *rule_names,
                             const struct evidence *run, const struct judgement *judgement)
{
    enum blame blames[BATCH_MAX], most = BLAME_NONE;
    for (size_t i = 0; i < fired->count; i++) {
        blames[i] = judge_blame(run, judgement, json_string_value(json_array_get(rule_names, i)),
                                fired->faults[i]->objects);
        most = blames[i] > most ? blames[i] : most;
    }
    for (size_t i = 0; i < fired->count; i++) {
        struct fault *fault = fired->faults[i];
        fault->state = FAULT_WAITING;
        fault->failed_otherwise++;
        if (most == BLAME_NONE)
            fault->max_batch = fired->count / 2;
        else if (blames[i] == most)
            fault_suspect(fault, judgement->outcome, NULL, NULL);
    }
}

/* 0 if it touched no call, as a late event does not. */
static json_int_t first_call_touched(const struct evidence *run, json_t *rule_name)
{
    CALL_EACH (call, run)
        if (value_has_text(call->faults, json_string_value(rule_name)))
            return call->number;
    return 0;
}

/* A fault gets another turn if some other, or a failure of the command's own, may have kept the
 * client from reaching it. */
static void requeue_unfired(const struct batch *batch, const struct experiment_result *learned)
{
    bool passed = !outcome_is_harmful(learned->outcome), cut_short = !passed && learned->fired > 0;
    for (size_t i = 0; i < batch->count; i++) {
        struct fault *fault = batch->faults[i];
        if (fault->state != FAULT_RUNNING)
            continue;
        fault->state = fault->failed_run != NULL ? FAULT_SUSPECT : FAULT_WAITING;
        fault->failed_otherwise += !passed && !cut_short;
        if (cut_short || (++fault->misses < MAX_MISSES && !(passed && batch->count == 1)))
            continue;
        if (passed)
            fault_settle(fault,
                         fault->failed_alone > 0 ? OUTCOME_NOT_REPEATED : OUTCOME_NEVER_FIRED);
        else
            fault->state = FAULT_ABANDONED;
    }
}

struct experiment_result exploration_learn(struct exploration *exploration,
                                           const struct experiment *experiment,
                                           struct evidence *run)
{
    const struct evidence *last = run->second != NULL ? run->second : run;
    exploration->skipped_ms +=
        last->call_count > 0 ? last->calls[last->call_count - 1].skipped_ms : 0;
    exploration->finished++;
    if (experiment->purpose == PURPOSE_CLEAN)
        return (struct experiment_result){learn_from_clean_run(exploration, run)};
    exploration->shared_runs += experiment->batch.count > 1;
    struct batch fired = {0};
    json_t *names = json_array();
    ITEM_EACH (name, experiment->rule_names) {
        if (experiment_has_fired(experiment, name_index, run->rules)) {
            fired.faults[fired.count] = experiment->batch.faults[name_index];
            fired.faults[fired.count++]->call_number = first_call_touched(run, name);
            json_array_append(names, name);
        }
    }
    const char *only = fired.count == 1 ? json_string_value(json_array_get(names, 0)) : NULL;
    struct judgement judgement =
        judge_run(&exploration->baseline, run, fired.count == 0 ? "" : only);
    struct experiment_result learned = {judgement.outcome, fired.count};
    if (judgement.outcome == OUTCOME_TOLERATED) {
        fault_queue_tolerated(&exploration->queue, &exploration->baseline, run, fired.faults,
                              fired.count);
    } else if (only != NULL && judgement.outcome == OUTCOME_ENDED_EARLY) {
        fault_settle(fired.faults[0], judgement.outcome);
    } else if (only != NULL) {
        learned.finding =
            learn_of_one(exploration, experiment, fired.faults[0], only, run, &judgement);
    } else {
        exploration->unexplained_runs += fired.count == 0;
        learn_of_several(&fired, names, run, &judgement);
    }
    requeue_unfired(&experiment->batch, &learned);
    json_decref(names);
    damage_free_all(&judgement.damage);
    return learned;
}

void exploration_skip(struct exploration *exploration, const struct experiment *experiment)
{
    exploration->finished++;
    for (size_t i = 0; i < experiment->batch.count; i++) {
        struct fault *fault = experiment->batch.faults[i];
        fault->state = experiment->batch.count > 1 ? FAULT_WAITING : FAULT_ABANDONED;
        fault->failed_otherwise++;
        fault->max_batch = (experiment->batch.count + 1) / 2;
    }
}

const char *exploration_upstream(const struct exploration *exploration)
{
    for (const struct api *const *api = exploration->baseline.symbols.apis; *api != NULL; api++)
        if ((*api)->upstream != NULL)
            return (*api)->name;
    return NULL;
}

void exploration_free(struct exploration *exploration)
{
    LIST_EACH (struct finding, finding, &exploration->findings)
        finding_free(finding);
    fault_queue_free(&exploration->queue);
    baseline_free(&exploration->baseline);
}
