/* Deployments, ReplicaSets, StatefulSets and DaemonSets. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/controllers/pods.h"
#include "apis/k8s/controllers/rollout.h"
#include "apis/k8s/object.h"
#include "apis/k8s/selector.h"
#include "apis/k8s/verbs/verbs.h"
#include "base/text.h"

static const struct default_value template_defaults[] = {{"spec", "{}"},
                                                         {"spec.template", "{}"},
                                                         {"spec.template.metadata", "{}"},
                                                         {"spec.template.spec", "{}"},
                                                         {0}};

/* `rolling` applies to the strategy at that path, unless it is of another type. */
static void set_defaults(json_t *object, const struct default_value *defaults, const char *path,
                         const struct default_value *rolling)
{
    defaults_apply(object, template_defaults);
    defaults_apply(object, defaults);
    pod_spec_set_defaults(value_at(object, "spec.template.spec"));
    json_t *strategy = path != NULL ? value_at(object, path) : NULL;
    defaults_apply(strategy, (const struct default_value[]){{"type", "\"RollingUpdate\""}, {0}});
    if (text_is(value_text(strategy, "type"), "RollingUpdate"))
        defaults_apply(value_ensure(strategy, "rollingUpdate", json_object), rolling);
}

static void set_deployment_defaults(json_t *object)
{
    static const struct default_value defaults[] = {{"spec.replicas", "1"},
                                                    {"spec.strategy", "{}"},
                                                    {"spec.revisionHistoryLimit", "10"},
                                                    {"spec.progressDeadlineSeconds", "600"},
                                                    {0}};
    static const struct default_value rolling[] = {
        {"maxUnavailable", "\"25%\""}, {"maxSurge", "\"25%\""}, {0}};
    set_defaults(object, defaults, "spec.strategy", rolling);
}

static void set_replica_set_defaults(json_t *object)
{
    set_defaults(object, (const struct default_value[]){{"spec.replicas", "1"}, {0}}, NULL, NULL);
}

static void set_stateful_set_defaults(json_t *object)
{
    static const struct default_value defaults[] = {
        {"spec.replicas", "1"},

        {"spec.podManagementPolicy", "\"OrderedReady\""},
        {"spec.updateStrategy", "{}"},
        {"spec.revisionHistoryLimit", "10"},
        {"spec.persistentVolumeClaimRetentionPolicy", "{}"},
        {"spec.persistentVolumeClaimRetentionPolicy.whenDeleted", "\"Retain\""},
        {"spec.persistentVolumeClaimRetentionPolicy.whenScaled", "\"Retain\""},
        {"spec.volumeClaimTemplates.*.apiVersion", "\"v1\""},
        {"spec.volumeClaimTemplates.*.kind", "\"PersistentVolumeClaim\""},
        {"spec.volumeClaimTemplates.*.spec.volumeMode", "\"Filesystem\""},
        {"spec.volumeClaimTemplates.*.status.phase", "\"Pending\""},
        {0},
    };
    static const struct default_value rolling[] = {{"partition", "0"}, {0}};
    set_defaults(object, defaults, "spec.updateStrategy", rolling);
}

static void set_daemon_set_defaults(json_t *object)
{
    static const struct default_value defaults[] = {
        {"spec.updateStrategy", "{}"}, {"spec.revisionHistoryLimit", "10"}, {0}};
    static const struct default_value rolling[] = {{"maxUnavailable", "1"}, {"maxSurge", "0"}, {0}};
    set_defaults(object, defaults, "spec.updateStrategy", rolling);
}

/* A Deployment's annotations count as part of its spec. */
static void prepare_deployment(const struct write *write)
{
    if (write->old != NULL &&
        !values_match(object_meta(write->old, "annotations"),
                      object_meta(write->object, "annotations")) &&
        write->subresource == NULL)
        object_count_generation(write->object, 1);
}

static void prepare_stateful_set(const struct write *write)
{
    defaults_apply(write->object,
                   (const struct default_value[]){{"spec.serviceName", "\"\""}, {0}});
}

static void validate(const struct write *write, json_t *causes)
{
    json_t *selector = value_at(write->object, "spec.selector");
    json_t *labels = value_at(write->object, "spec.template.metadata.labels");
    check_at_least(write->object, "spec.replicas", 0, causes);
    if (!json_is_object(selector))
        cause_required(causes, NULL, "spec.selector");
    label_selector_check(causes, selector, "spec.selector");
    if (!json_is_object(selector) || !label_selector_admits(selector, labels))
        cause_invalid(causes, labels, "`selector` does not match template `labels`",
                      "spec.template.metadata.labels");
    labels_check(causes, labels, "spec.template.labels");
    pod_spec_validate(value_at(write->object, "spec.template.spec"), "spec.template.spec", causes);
    check_immutable(write, "spec.selector", causes);
}

static void validate_stateful_set(const struct write *write, json_t *causes)
{
    validate(write, causes);
    const char *const *path =
        WORDS("spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates");
    while (*path && values_match(value_at(write->object, *path), value_at(write->old, *path)))
        path++;
    if (write->old != NULL && *path != NULL)
        cause_forbidden(
            causes,
            "updates to statefulset spec for fields other than 'replicas', 'ordinals', "
            "'template', 'updateStrategy', 'revisionHistoryLimit', "
            "'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden",
            "spec");
}

/* Sets each of `keys` to `count`. */
static json_t *with_counts(json_t *status, json_int_t count, const char *const *keys)
{
    for (; *keys != NULL; keys++)
        json_object_set_new(status, *keys, json_integer(count));
    return status;
}

/* `asked` get the number of pods wanted, and `ready` those that work. */
static json_t *counted_status(const struct task_run *run, json_int_t wanted,
                              const char *const *asked, const char *const *ready)
{
    json_t *status =
        json_pack("{sO}", "observedGeneration", object_meta(run->object, "generation"));
    return with_counts(with_counts(status, wanted, asked), run->outcome->failed ? 0 : wanted,
                       ready);
}

static json_int_t replicas_of(json_t *object)
{
    json_t *replicas = value_at(object, "spec.replicas");
    return replicas != NULL ? json_integer_value(replicas) : 1;
}

json_t *replica_set_status(const struct task_run *run)
{
    return counted_status(run, replicas_of(run->object), WORDS("replicas", "fullyLabeledReplicas"),
                          WORDS("readyReplicas", "availableReplicas"));
}

static json_t *deployment_status(const struct task_run *run)
{
    json_t *status =
        counted_status(run, replicas_of(run->object), WORDS("replicas", "updatedReplicas"),
                       WORDS("readyReplicas", "availableReplicas"));
    json_object_set_new(status, "conditions", rollout_run(run));
    return status;
}

static json_t *stateful_set_status(const struct task_run *run)
{
    json_t *status = counted_status(run, replicas_of(run->object),
                                    WORDS("replicas", "currentReplicas", "updatedReplicas"),
                                    WORDS("readyReplicas", "availableReplicas"));
    json_t *revision = workload_revision_name(run->object);
    json_object_set(status, "currentRevision", revision);
    json_object_set_new(status, "updateRevision", revision);
    return status;
}

/* As on a cluster of one node. */
static json_t *daemon_set_status(const struct task_run *run)
{
    json_t *status = counted_status(
        run, 1, WORDS("currentNumberScheduled", "desiredNumberScheduled", "updatedNumberScheduled"),
        WORDS("numberReady", "numberAvailable"));
    return with_counts(status, 0, WORDS("numberMisscheduled"));
}

#define WORKLOAD .categories = WORDS("all"), .namespaced = true, .counts_generations = true
#define SCALABLE .subresources = SUBRESOURCES(SUBRESOURCE_SCALE, SUBRESOURCE_STATUS)

const struct kind deployment_kind = {
    "apps",
    "v1",
    "Deployment",
    "deployments",
    .short_names = WORDS("deploy"),
    WORKLOAD,
    SCALABLE,
    .set_defaults = set_deployment_defaults,
    .prepare = prepare_deployment,
    .validate = validate,
    .settled_status = deployment_status,
};

const struct kind replica_set_kind = {
    "apps",
    "v1",
    "ReplicaSet",
    "replicasets",
    .short_names = WORDS("rs"),
    WORKLOAD,
    SCALABLE,
    .first_status = STATUS_NO_REPLICAS,
    .set_defaults = set_replica_set_defaults,
    .validate = validate,
    .settled_status = replica_set_status,
};

const struct kind stateful_set_kind = {
    "apps",
    "v1",
    "StatefulSet",
    "statefulsets",
    .short_names = WORDS("sts"),
    WORKLOAD,
    SCALABLE,
    .name_rule = NAME_DNS_LABEL,
    .first_status = "{\"replicas\":0,\"availableReplicas\":0}",
    .set_defaults = set_stateful_set_defaults,
    .prepare = prepare_stateful_set,
    .validate = validate_stateful_set,
    .settled_status = stateful_set_status,
};

const struct kind daemon_set_kind = {
    "apps",
    "v1",
    "DaemonSet",
    "daemonsets",
    .short_names = WORDS("ds"),
    WORKLOAD,
    .subresources = SUBRESOURCES(SUBRESOURCE_STATUS),
    .first_status = "{\"currentNumberScheduled\":0,\"numberMisscheduled\":0,"
                    "\"desiredNumberScheduled\":0,\"numberReady\":0}",
    .set_defaults = set_daemon_set_defaults,
    .validate = validate,
    .settled_status = daemon_set_status,
};
