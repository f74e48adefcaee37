#include "explore/exploration.h"

#include "base/text.h"
#include "explore/evidence.h"
#include "explore/scenario_text.h"

enum {
    CLEAN_RUNS = 2,
    /* A run may take this many times as long as a clean one, and this much more for its retries. */
    PATIENCE_FACTOR = 3,
    PATIENCE_MS = 30000,
    MAX_MISSES = 2,
    MAX_SIGHTINGS = 3,
    CONFIRMATIONS_IN_DOUBT = 4,
    /* So many like faults with one cause, and none survived, speak for the rest. */
    LIKES_THAT_SUFFICE = 3,
};

static int64_t timeout_of(const struct exploration *exploration)
{
    return exploration->timeout_ms > 0
               ? exploration->timeout_ms
               : exploration->baseline.longest_ms * PATIENCE_FACTOR + PATIENCE_MS;
}

static struct scenario_text script_of(const struct exploration *exploration,
                                      struct fault *const *faults, size_t count, json_t *damage)
{
    return (struct scenario_text){exploration->base, json_array_get(exploration->baseline.runs, 0),
                                  faults, count, damage};
}

static void presume_likes(struct exploration *exploration, struct finding *finding)
{
    const char *likes = finding->fault->likes;
    bool uniform = json_array_size(finding->also) + 1 >= LIKES_THAT_SUFFICE;
    LIST_EACH (struct fault, fault, &exploration->queue.faults)
        uniform &= !text_is(fault->likes, likes) || fault->state != FAULT_JUDGED ||
                   fault->outcome == finding->result.outcome;
    LIST_EACH (struct fault, fault, &exploration->queue.faults) {
        if (uniform && fault->state == FAULT_WAITING && text_is(fault->likes, likes)) {
            fault->state = FAULT_PRESUMED;
            finding_absorb(finding, fault, true);
        }
    }
}

/* True if the result needs no other run: it is harmless, or has a known cause. */
static bool settle_if_known(struct exploration *exploration, struct fault *fault,
                            const struct result *result)
{
    bool harmless = result->outcome == OUTCOME_TOLERATED;
    struct finding *known = harmless ? NULL : findings_match(&exploration->findings, result);
    if (harmless || known != NULL)
        fault_settle(fault, result->outcome);
    if (known != NULL) {
        finding_absorb(known, fault, false);
        presume_likes(exploration, known);
    }
    return harmless || known != NULL;
}

/* Two runs can agree by chance, so a third is made before a mere difference is held against the
 * client. */
static bool awaits_third_run(const struct exploration *exploration, const struct fault *fault)
{
    return fault->state == FAULT_SUSPECT && fault->outcome == OUTCOME_SUCCEEDED_WRONGLY &&
           fault->sighting != NULL && exploration->clean_finished == CLEAN_RUNS;
}

static bool wants_clean_run(const struct exploration *exploration)
{
    if (exploration->clean_started != CLEAN_RUNS)
        return exploration->clean_started < CLEAN_RUNS;
    bool wanted = exploration->queue.doubts_names;
    LIST_EACH (struct fault, fault, &exploration->queue.faults)
        wanted |= awaits_third_run(exploration, fault);
    return wanted;
}

static bool pick_suspect(struct exploration *exploration, struct experiment *experiment)
{
    LIST_EACH (struct fault, fault, &exploration->queue.faults) {
        if (fault->state != FAULT_SUSPECT || awaits_third_run(exploration, fault))
            continue;
        struct result result = {0};
        if (fault->sighting != NULL)
            result = result_of(&exploration->baseline, fault, fault->sighting);
        if (fault->sighting == NULL || !settle_if_known(exploration, fault, &result)) {
            experiment->purpose = PURPOSE_CONFIRM;
            experiment->batch = (struct batch){{fault}, 1};
            struct scenario_text script = script_of(exploration, &fault, 1, result.damage);
            experiment->scenario = scenario_text_write(&script, experiment->rule_names);
        }
        result_free(&result);
        if (experiment->scenario != NULL)
            return true;
    }
    return false;
}

struct experiment *exploration_next(struct exploration *exploration)
{
    if (exploration->max_runs > 0 && exploration->started >= exploration->max_runs)
        return NULL;
    struct experiment *experiment = NEW(struct experiment);
    struct batch *batch = &experiment->batch;
    experiment->rule_names = json_array();
    experiment->timeout_ms =
        exploration->clean_started < CLEAN_RUNS ? exploration->timeout_ms : timeout_of(exploration);
    if (wants_clean_run(exploration)) {
        exploration->clean_started++;
        experiment->scenario = xstrdup(buffer_text(exploration->base));
    } else if (!pick_suspect(exploration, experiment)) {
        experiment->purpose = PURPOSE_SEARCH;
        batch_fill(batch, &exploration->queue.faults);
        if (batch->count == 0) {
            experiment_free(experiment);
            return NULL;
        }
        struct scenario_text script = script_of(exploration, batch->faults, batch->count, NULL);
        experiment->scenario = scenario_text_write(&script, experiment->rule_names);
    }
    for (size_t i = 0; i < batch->count; i++)
        batch->faults[i]->state = FAULT_RUNNING;
    experiment->number = ++exploration->started;
    return experiment;
}

static enum outcome learn_from_clean_run(struct exploration *exploration, json_t *run)
{
    json_t *verdict = json_object_get(run, "verdict"), *command = value_at(verdict, "command");
    exploration->clean_finished++;
    if (value_is_true(command, "timed_out") || value_integer(command, "status") != 0 ||
        !value_is_true(verdict, "passed")) {
        exploration->unexplained_runs++;
        return value_is_true(command, "timed_out") ? OUTCOME_HUNG : OUTCOME_FAILED_CLEANLY;
    }
    baseline_add(&exploration->baseline, run);
    if (json_array_size(exploration->baseline.runs) == CLEAN_RUNS ||
        exploration->queue.doubts_names)
        fault_queue_start(&exploration->queue, &exploration->baseline);
    return OUTCOME_TOLERATED;
}

static bool has_failed(enum outcome outcome)
{
    return outcome == OUTCOME_FAILED_CLEANLY || outcome == OUTCOME_FAILED_WITH_DAMAGE;
}

/* A silent failure is confirmed only by a run that the finding's own expectations have failed. */
static bool confirms(const struct fault *fault, const struct result *result, json_t *run)
{
    if (result->outcome == OUTCOME_SUCCEEDED_WRONGLY)
        return fault->outcome == result->outcome &&
               !value_is_true(json_object_get(run, "verdict"), "passed");
    return fault->outcome == result->outcome ||
           (has_failed(fault->outcome) && has_failed(result->outcome));
}

static struct finding *confirm(struct exploration *exploration, struct fault *fault,
                               struct result *result)
{
    if (result->outcome == OUTCOME_SUCCEEDED_WRONGLY && fault->sighting != NULL) {
        result_free(result);
        *result = result_of(&exploration->baseline, fault, fault->sighting);
    }
    fault_settle(fault, result->outcome);
    struct finding *finding = finding_new(fault, result);
    struct scenario_text script = script_of(exploration, &fault, 1, finding->result.damage);
    char *preface = finding_preface(finding, timeout_of(exploration));
    script.preface = preface;
    finding->scenario = scenario_text_write(&script, NULL);
    free(preface);
    list_append(&exploration->findings, &finding->link);
    return finding;
}

/* A delay may break a client only when the machine happens to be slow or quick. */
static bool depends_on_pace(const struct fault *fault)
{
    return fault->family == FAMILY_LATE_EVENT || fault->family == FAMILY_SLOW;
}

bool exploration_is_flaky(const struct exploration *exploration)
{
    bool flaky = exploration->unexplained_runs > 0;
    LIST_EACH (struct fault, fault, &exploration->queue.faults)
        flaky |= fault->state == FAULT_JUDGED && fault->outcome == OUTCOME_NOT_REPEATED &&
                 !depends_on_pace(fault);
    return flaky;
}

/* That includes a failure which comes after the client has got over the fault. */
static bool may_be_chance(const struct exploration *exploration, const struct fault *fault,
                          const char *rule_name, json_t *run, const struct result *result)
{
    return depends_on_pace(fault) || exploration_is_flaky(exploration) ||
           (result->outcome == OUTCOME_FAILED_CLEANLY &&
            !batch_accuses(fault, rule_name, run, result->damage));
}

/* The run went wrong, and no other fault fired in it. */
static const struct finding *learn_of_culprit(struct exploration *exploration, struct fault *fault,
                                              const char *rule_name, json_t *run,
                                              enum purpose purpose)
{
    struct result result = result_of(&exploration->baseline, fault, run);
    struct finding *finding = NULL;
    bool again = purpose == PURPOSE_CONFIRM && confirms(fault, &result, run);
    exploration->confirmations += again;
    if (settle_if_known(exploration, fault, &result)) {
        /* Nothing more to learn. */
    } else if (again && ++fault->confirmations < CONFIRMATIONS_IN_DOUBT &&
               may_be_chance(exploration, fault, rule_name, run, &result)) {
        fault->state = FAULT_SUSPECT;
        fault->sightings += fault->sightings == 0;
    } else if (again) {
        finding = confirm(exploration, fault, &result);
    } else if (++fault->sightings == MAX_SIGHTINGS) {
        fault_settle(fault, OUTCOME_NOT_REPEATED);
    } else {
        fault_settle(fault, result.outcome);
        fault->state = FAULT_SUSPECT;
        fault->sighting = json_incref(run);
    }
    result_free(&result);
    return finding;
}

/* Those that the run accuses go on alone. If it accuses none, they go on in smaller groups. */
static void learn_of_group(const struct batch *fired, json_t *rule_names, json_t *run,
                           json_t *damage, enum outcome outcome)
{
    bool any = false;
    for (size_t i = 0; i < fired->count; i++) {
        struct fault *fault = fired->faults[i];
        bool accused =
            batch_accuses(fault, json_string_value(json_array_get(rule_names, i)), run, damage);
        fault->state = accused ? FAULT_SUSPECT : FAULT_WAITING;
        fault->outcome = outcome;
        fault->tries++;
        any |= accused;
    }
    for (size_t i = 0; !any && i < fired->count; i++)
        fired->faults[i]->max_batch = fired->count / 2;
}

static bool has_fired(json_t *run, json_t *rule_name)
{
    ITEM_EACH (rule, value_at(run, "verdict.faults"))
        if (json_equal(json_object_get(rule, "name"), rule_name))
            return value_integer(rule, "fired") > 0;
    return false;
}

/* 0 if it touched no call, as a late event does not. */
static int64_t first_call_struck(json_t *run, json_t *rule_name)
{
    ITEM_EACH (call, json_object_get(run, "calls"))
        if (value_has_text(json_object_get(call, "faults"), json_string_value(rule_name)))
            return value_integer(call, "number");
    return 0;
}

/* A fault gets another turn if some other, or a failure of the command's own, may have kept the
 * client from reaching it. */
static void requeue_unfired(const struct batch *batch, const struct experiment_result *learned)
{
    bool passed = learned->outcome == OUTCOME_TOLERATED, cut_short = !passed && learned->fired > 0;
    for (size_t i = 0; i < batch->count; i++) {
        struct fault *fault = batch->faults[i];
        if (fault->state != FAULT_RUNNING)
            continue;
        fault->state = FAULT_WAITING;
        if (!cut_short && ((passed && batch->count == 1) || ++fault->misses == MAX_MISSES))
            fault_settle(fault, fault->sightings > 0 ? OUTCOME_NOT_REPEATED : OUTCOME_NEVER_FIRED);
    }
}

struct experiment_result exploration_learn(struct exploration *exploration,
                                           const struct experiment *experiment, json_t *run)
{
    exploration->finished++;
    if (experiment->purpose == PURPOSE_CLEAN)
        return (struct experiment_result){learn_from_clean_run(exploration, run)};
    struct batch fired = {0};
    json_t *names = json_array(), *damage = json_array();
    ITEM_EACH (name, experiment->rule_names) {
        if (has_fired(run, name)) {
            fired.faults[fired.count] = experiment->batch.faults[name_index];
            fired.faults[fired.count++]->call_number = first_call_struck(run, name);
            json_array_append(names, name);
        }
    }
    struct experiment_result learned = {
        judge_run(&exploration->baseline, run, fired.count <= 1, damage), fired.count};
    if (learned.outcome == OUTCOME_TOLERATED) {
        fault_queue_survived(&exploration->queue, &exploration->baseline, run, fired.faults,
                             fired.count);
    } else if (fired.count == 1) {
        learned.finding =
            learn_of_culprit(exploration, fired.faults[0],
                             json_string_value(json_array_get(names, 0)), run, experiment->purpose);
    } else {
        exploration->unexplained_runs += fired.count == 0;
        learn_of_group(&fired, names, run, damage, learned.outcome);
    }
    requeue_unfired(&experiment->batch, &learned);
    json_decref(names);
    json_decref(damage);
    return learned;
}

void experiment_free(struct experiment *experiment)
{
    json_decref(experiment->rule_names);
    free(experiment->scenario);
    free(experiment);
}

void exploration_free(struct exploration *exploration)
{
    LIST_EACH (struct finding, finding, &exploration->findings)
        finding_free(finding);
    fault_queue_free(&exploration->queue);
    baseline_free(&exploration->baseline);
}
