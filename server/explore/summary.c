#include "explore/summary.h"

#include "base/value.h"

static json_t *describe_untried(const struct fault *fault)
{
    char *sentence = fault_sentence(fault);
    const char *remark = "";
    if (fault->state == FAULT_PRESUMED)
        remark = " It is presumed to fail as its like have.";
    else if (fault->outcome != OUTCOME_TOLERATED &&
             (fault->state == FAULT_SUSPECT || fault->sighting))
        remark = " A run with it has gone wrong, which is not confirmed.";
    json_t *text = json_sprintf("%s%s", sentence, remark);
    free(sentence);
    return text;
}

json_t *summary_of(const struct exploration *exploration, json_t *accepted)
{
    json_t *outcomes = json_object(), *faults = json_array(), *untried = json_array();
    json_t *findings = json_array();
    for (size_t outcome = 0; outcome < OUTCOMES; outcome++)
        value_count(outcomes, outcome_names[outcome], 0);
    LIST_EACH (struct fault, fault, &exploration->queue.faults) {
        if (fault->state != FAULT_JUDGED) {
            json_array_append_new(untried, describe_untried(fault));
            continue;
        }
        char *sentence = fault_sentence(fault);
        value_count(outcomes, outcome_names[fault->outcome], 1);
        json_array_append_new(faults, json_pack("{ss ss}", "fault", sentence, "outcome",
                                                outcome_names[fault->outcome]));
        free(sentence);
    }
    LIST_EACH (struct finding, finding, &exploration->findings)
        json_array_append_new(findings, finding_describe(finding, accepted));
    return json_pack("{sI sI sI sI sb sb so so so so}", "runs", (json_int_t)exploration->finished,
                     "clean_runs", (json_int_t)exploration->clean_finished, "confirming_runs",
                     (json_int_t)exploration->confirmations, "unexplained_runs",
                     (json_int_t)exploration->unexplained_runs, "flaky",
                     exploration_is_flaky(exploration), "complete",
                     exploration->queue.rules != NULL &&
                         summary_faults_done(exploration) == exploration->queue.faults.count,
                     "outcomes", outcomes, "findings", findings, "untried", untried, "tried",
                     faults);
}

size_t summary_faults_done(const struct exploration *exploration)
{
    size_t done = 0;
    LIST_EACH (struct fault, fault, &exploration->queue.faults)
        done += fault->state == FAULT_JUDGED || fault->state == FAULT_PRESUMED;
    return done;
}

/* Harmless faults share runs. Each of the others spoils one and needs another for itself, and they
 * are taken to be as common as they have been so far. */
int64_t summary_runs_left(const struct exploration *exploration)
{
    int64_t waiting = 0, met = 1, harmful = 0, left = exploration->started - exploration->finished;
    LIST_EACH (struct fault, fault, &exploration->queue.faults) {
        waiting += fault->state == FAULT_WAITING;
        left += fault->state == FAULT_SUSPECT;
        met += fault->state == FAULT_JUDGED || fault->state == FAULT_SUSPECT || fault->tries > 0;
        harmful += fault->state == FAULT_SUSPECT ||
                   (fault->state == FAULT_JUDGED && fault->outcome != OUTCOME_TOLERATED &&
                    fault->outcome != OUTCOME_NEVER_FIRED);
    }
    left += (int64_t)batch_runs_needed(&exploration->queue.faults) + 2 * waiting * harmful / met;
    int64_t allowed = exploration->max_runs - exploration->finished;
    return exploration->max_runs > 0 && allowed < left ? allowed : left;
}
