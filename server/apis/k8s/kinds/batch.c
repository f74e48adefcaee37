/* Jobs, which complete at once and without Pods, and CronJobs, which never start one. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/conditions.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/object.h"
#include "base/text.h"

static void set_job_defaults(json_t *job)
{
    static const struct default_value defaults[] = {
        {"spec", "{}"},
        {"spec.parallelism", "1"},
        {"spec.backoffLimit", "6"},
        {"spec.manualSelector", "false"},
        {"spec.completionMode", "\"NonIndexed\""},
        {"spec.suspend", "false"},
        {"spec.podReplacementPolicy", "\"TerminatingOrFailed\""},
        {0},
    };
    if (value_at(job, "spec.parallelism") == NULL)
        defaults_apply(job, (const struct default_value[]){{"spec.completions", "1"}, {0}});
    defaults_apply(job, defaults);
    pod_spec_set_defaults(value_at(job, "spec.template.spec"));
}

/* A Job selects its pods by its own uid. */
static void prepare_job(const struct write *write)
{
    json_t *job = write->object, *spec = json_object_get(job, "spec");
    if (write->old != NULL || value_is_true(spec, "manualSelector"))
        return;
    json_t *uid = object_meta(job, "uid"), *name = object_meta(job, "name");
    json_t *labels =
        json_pack("{sO sO sO sO}", "batch.kubernetes.io/controller-uid", uid,
                  "batch.kubernetes.io/job-name", name, "controller-uid", uid, "job-name", name);
    json_object_update(labels, value_at(spec, "template.metadata.labels"));
    if (object_meta(job, "labels") == NULL)
        json_object_set(object_metadata(job), "labels", labels);
    object_set_new_at(spec, "template.metadata.labels", labels);
    json_object_set_new(
        spec, "selector",
        json_pack("{s{sO}}", "matchLabels", "batch.kubernetes.io/controller-uid", uid));
}

static void check_template(json_t *object, const char *path, json_t *causes)
{
    json_t *spec = value_at(object, path);
    pod_spec_validate(spec, path, causes);
    if (text_is(value_text_or(spec, "restartPolicy", "Always"), "Always"))
        cause_required(causes, "valid values: \"OnFailure\", \"Never\"", "%s.restartPolicy", path);
}

static void validate_job(const struct write *write, json_t *causes)
{
    check_at_least(write->object, "spec.parallelism", 0, causes);
    check_at_least(write->object, "spec.completions", 0, causes);
    check_at_least(write->object, "spec.backoffLimit", 0, causes);
    check_template(write->object, "spec.template.spec", causes);
    check_immutable(write, "spec.selector", causes);
    if (!json_is_true(value_at(write->old, "spec.suspend")))
        check_immutable(write, "spec.template", causes);
}

static json_t *finished_job(const struct task_run *run)
{
    json_t *spec = json_object_get(run->object, "spec"),
           *old = json_object_get(run->object, "status");
    if (condition_find(old, "Complete") != NULL || condition_find(old, "Failed") != NULL)
        return NULL;
    if (value_is_true(spec, "suspend")) {
        struct condition suspended = {"Suspended", true, "JobSuspended", "Job suspended"};
        return json_pack("{s[o]}", "conditions", condition_new(old, run->now, suspended));
    }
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
    .validate = validate_job,
    .settled_status = finished_job,
};

static void set_cron_job_defaults(json_t *cron_job)
{
    static const struct default_value defaults[] = {
        {"spec.concurrencyPolicy", "\"Allow\""},
        {"spec.suspend", "false"},
        {"spec.jobTemplate.metadata", "{}"},
        {"spec.jobTemplate.spec.template.metadata", "{}"},
        {"spec.successfulJobsHistoryLimit", "3"},
        {"spec.failedJobsHistoryLimit", "1"},
        {0},
    };
    defaults_apply(cron_job, defaults);
    pod_spec_set_defaults(value_at(cron_job, "spec.jobTemplate.spec.template.spec"));
}

static void validate_cron_job(const struct write *write, json_t *causes)
{
    if (json_string_length(value_at(write->object, "spec.schedule")) == 0)
        cause_required(causes, NULL, "spec.schedule");
    check_template(write->object, "spec.jobTemplate.spec.template.spec", causes);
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
    .validate = validate_cron_job,
};
