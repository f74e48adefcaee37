#include "apis/tfe/stages.h"

#include "apis/tfe/tfe.h"
#include "base/text.h"
#include "base/value.h"
#include "core/work.h"

const char *const tfe_stage_names[] = {"plan", "cost_estimate", "policy_check", NULL};

static const struct {
    const char *run_waiting; /* the run's status while the stage is next */
    const char *done, *unreached;
} statuses[] = {
    [TFE_PLAN] = {"plan_queued", "finished", "unreachable"},
    [TFE_COST_ESTIMATE] = {"cost_estimating", "finished", "canceled"},
    [TFE_POLICY_CHECK] = {"policy_checking", "passed", "unreachable"},
    [TFE_STAGES] = {"planned_and_finished"},
};

static enum tfe_stage next_stage(json_t *run)
{
    return (enum tfe_stage)value_integer(run, "done");
}

bool tfe_stage_is_over(json_t *run, enum tfe_stage stage)
{
    return stage < next_stage(run) || value_text(run, "ending") != NULL;
}

bool tfe_run_is_over(json_t *run)
{
    return tfe_stage_is_over(run, TFE_STAGES - 1);
}

const char *tfe_run_status(json_t *run)
{
    return value_text_or(run, "ending", statuses[next_stage(run)].run_waiting);
}

const char *tfe_stage_status(json_t *run, enum tfe_stage stage)
{
    if (!tfe_stage_is_over(run, stage))
        return "pending";
    if (stage == next_stage(run))
        return value_text(run, "ending");
    return stage < next_stage(run) ? statuses[stage].done : statuses[stage].unreached;
}

/* NULL if the agent trusts the server, or else a new object that says why not. */
static json_t *attempt(const struct tfe_site *site, enum tfe_stage stage)
{
    char *reason = trust_verify(site->world, TFE_HOST, site->bundles[stage]);
    if (reason == NULL)
        return NULL;
    json_t *failure = json_pack("{ss ss so}", "stage", tfe_stage_names[stage], "bundle",
                                site->bundles[stage], "reason", value_from_bytes(reason));
    free(reason);
    return failure;
}

static void advance(struct tfe_site *site, json_t *run)
{
    enum tfe_stage stage = next_stage(run);
    json_t *failure = NULL, *advanced = json_copy(run);
    while (stage < TFE_STAGES && (failure = attempt(site, stage)) == NULL)
        stage++;
    json_object_set_new(advanced, "started", json_true());
    json_object_set_new(advanced, "done", json_integer(stage));
    if (failure != NULL)
        json_object_set_new(advanced, "failure", failure);
    else
        json_object_del(advanced, "failure");
    if (json_equal(advanced, run))
        json_decref(advanced);
    else
        store_put(site->runs, value_text(run, "key"), advanced);
}

void tfe_advance_run(struct tfe_site *site, const char *key)
{
    json_t *run = record_value(store_get(site->runs, key));
    if (value_is_true(run, "started") && !tfe_run_is_over(run))
        advance(site, run);
}

bool tfe_end_run(struct tfe_site *site, const char *key, const char *ending, const char *message)
{
    json_t *run = record_value(store_get(site->runs, key));
    if (tfe_run_is_over(run))
        return false;
    json_t *ended = json_copy(run);
    json_object_set_new(ended, "ending", json_string(ending));
    if (message != NULL)
        json_object_set_new(ended, "message", value_from_bytes(message));
    store_put(site->runs, key, ended);
    return true;
}

static void leave_queue(void *state, json_t *key, const struct work_outcome *outcome)
{
    struct tfe_site *site = state;
    json_t *run = record_value(store_get(site->runs, json_string_value(key)));
    if (outcome->failed)
        tfe_end_run(site, json_string_value(key), "errored", outcome->message);
    else if (!tfe_run_is_over(run))
        advance(site, run);
}

void tfe_queue_run(struct tfe_site *site, json_t *run)
{
    work_start(site->world, leave_queue, site, json_incref(json_object_get(run, "key")), 0);
}

void tfe_audit(void *state, json_t *findings)
{
    const struct tfe_site *site = state;
    for (struct scan scan = view_scan(NULL, site->runs, ""); scan_next(&scan);) {
        json_t *run = scan.record->value, *failure = json_object_get(run, "failure");
        if (failure == NULL)
            continue;
        char *message = xasprintf("the %s of run-%s is stuck on the bundle %s: %s",
                                  value_text(failure, "stage"), scan.name,
                                  value_text(failure, "bundle"), value_text(failure, "reason"));
        api_add_finding(findings, TFE_FINDING_STUCK, FINDING_WARNING, value_text(run, "workspace"),
                        message);
        free(message);
    }
}
