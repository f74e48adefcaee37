/* Jobs, which complete at once, and CronJobs, which never start one. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/conditions.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/object.h"
#include "apis/k8s/validation/kind_rules.h"
#include "core/notes.h"

#define OWN_CONTROLLER "kubernetes.io/job-controller"

static void set_condition_status(json_t *pattern)
{
    if (*value_text_or(pattern, "status", "") == '\0')
        json_object_set_new(pattern, "status", json_string("True"));
}

static const struct default_value template_defaults[] = {
    {"template.spec", .set = pod_spec_set_defaults},
    {"podFailurePolicy.rules.*.onPodConditions.*", .set = set_condition_status},
    {0},
};

static void set_job_defaults(json_t *job)
{
    json_t *spec = json_object_get(job, "spec");
    if (json_object_get(spec, "parallelism") == NULL)
        defaults_apply(spec, DEFAULTS({"completions", "1"}));
    defaults_apply(spec, DEFAULTS({"parallelism", "1"},
                                  {"backoffLimit",
                                   value_member(spec, "backoffLimitPerIndex") ? "2147483647" : "6"},
                                  {"manualSelector", "false"},
                                  {"completionMode", TEXT("NonIndexed")}, {"suspend", "false"},
                                  {"podReplacementPolicy", value_member(spec, "podFailurePolicy")
                                                               ? TEXT("Failed")
                                                               : TEXT("TerminatingOrFailed")},
                                  {"", .members = template_defaults}));
    if (object_meta(job, "labels") == NULL)
        json_object_set(object_metadata(job), "labels", value_at(spec, "template.metadata.labels"));
}

/* A Job selects its pods by its own uid. One with no labels of its own shares theirs. */
static void prepare_job(const struct write *write)
{
    json_t *job = write->object, *spec = json_object_get(job, "spec");
    pod_spec_drop_disabled(value_at(spec, "template.spec"));
    if (write->old != NULL || value_is_true(spec, "manualSelector"))
        return;
    json_t *uid = object_meta(job, "uid"), *name = object_meta(job, "name");
    json_t *labels =
        json_pack("{sO sO sO sO}", "batch.kubernetes.io/controller-uid", uid,
                  "batch.kubernetes.io/job-name", name, "controller-uid", uid, "job-name", name);
    json_object_update(labels, value_at(spec, "template.metadata.labels"));
    if (object_meta(job, "labels") == value_at(spec, "template.metadata.labels"))
        json_object_set(object_metadata(job), "labels", labels);
    object_set_new_at(spec, "template.metadata.labels", labels);
    json_object_update_missing_new(
        value_ensure(value_ensure(spec, "selector", json_object), "matchLabels", json_object),
        json_pack("{sO}", "batch.kubernetes.io/controller-uid", uid));
}

static json_t *finished_job(const struct task_run *run)
{
    json_t *spec = json_object_get(run->object, "spec"),
           *old = json_object_get(run->object, "status");
    if (condition_find(old, "Complete") != NULL || condition_find(old, "Failed") != NULL ||
        !text_is(value_text_or(spec, "managedBy", OWN_CONTROLLER), OWN_CONTROLLER))
        return NULL;
    if (value_is_true(spec, "suspend")) {
        struct condition suspended = {"Suspended", true, "JobSuspended", "Job suspended"};
        return json_pack("{s[o]}", "conditions", condition_new(old, run->now, suspended));
    }
    if (value_member(spec, "ttlSecondsAfterFinished") != NULL)
        world_note(run->cluster->world, NOTE_NOT_ENFORCED,
                   "the ttlSecondsAfterFinished of a Job was not enforced");
    if (run->outcome->failed) {
        const char *message = run->outcome->message;
        struct condition failed = {"Failed", true, "BackoffLimitExceeded",
                                   message ? message
                                           : "Job has reached the specified backoff limit"};
        return json_pack("{s[o] sO si}", "conditions", condition_new(old, run->now, failed),
                         "startTime", run->now, "failed", 1);
    }
    struct condition complete = {"Complete", true, "CompletionsReached",
                                 "Reached expected number of succeeded pods"};
    json_t *count = json_object_get(spec, "completions");
    return json_pack("{s[o] sO sO sO}", "conditions", condition_new(old, run->now, complete),
                     "startTime", run->now, "completionTime", run->now, "succeeded",
                     count != NULL ? count : json_object_get(spec, "parallelism"));
}

const struct kind job_kind = {
    "batch",
    "v1",
    "Job",
    "jobs",
    .categories = WORDS("all"),
    .namespaced = true,
    .subresources = SUBRESOURCES(SUBRESOURCE_STATUS),
    .selectable_fields = WORDS("status.successful=status.succeeded"),
    .counts_generations = true,
    .orphans_by_default = true,
    .set_defaults = set_job_defaults,
    .prepare = prepare_job,
    .rules = job_rules,
    .settled_status = finished_job,
};

static void set_cron_job_defaults(json_t *cron_job)
{
    defaults_apply(json_object_get(cron_job, "spec"),
                   DEFAULTS({"concurrencyPolicy", TEXT("Allow")}, {"suspend", "false"},
                            {"jobTemplate.spec", .members = template_defaults},
                            {"successfulJobsHistoryLimit", "3"}, {"failedJobsHistoryLimit", "1"}));
}

static void prepare_cron_job(const struct write *write)
{
    pod_spec_drop_disabled(value_at(write->object, "spec.jobTemplate.spec.template.spec"));
}

const struct kind cron_job_kind = {
    "batch",
    "v1",
    "CronJob",
    "cronjobs",
    .short_names = WORDS("cj"),
    .categories = WORDS("all"),
    .namespaced = true,
    .subresources = SUBRESOURCES(SUBRESOURCE_STATUS),
    .counts_generations = true,
    .set_defaults = set_cron_job_defaults,
    .prepare = prepare_cron_job,
    .rules = cron_job_rules,
};
