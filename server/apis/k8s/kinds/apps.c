/* Deployments, ReplicaSets, ReplicationControllers, StatefulSets and DaemonSets. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/controllers/pods.h"
#include "apis/k8s/controllers/rollout.h"
#include "apis/k8s/object.h"
#include "apis/k8s/validation/kind_rules.h"
#include "apis/k8s/verbs/scale.h"
#include "base/text.h"

#define TEMPLATE_GENERATION "deprecated.daemonset.template.generation"

/* `rolling` applies to the strategy at that path, unless it is of another type. */
static void set_strategy(json_t *object, const char *path, const struct default_value *rolling)
{
    json_t *strategy = value_at(object, path);
    defaults_apply(strategy, DEFAULTS({"type", TEXT("RollingUpdate")}));
    if (text_is(value_text(strategy, "type"), "RollingUpdate"))
        defaults_apply(strategy, DEFAULTS({"rollingUpdate", "{}", rolling}));
}

static void set_replica_set_defaults(json_t *object)
{
    defaults_apply(object, DEFAULTS({"spec.replicas", "1"},
                                    {"spec.template.spec", .set = pod_spec_set_defaults}));
}

static void set_controller_defaults(json_t *object)
{
    json_t *labels = value_at(object, "spec.template.metadata.labels");
    set_replica_set_defaults(object);
    if (value_at(object, "spec.selector") == NULL)
        object_set_at(object, "spec.selector", labels);
    if (object_meta(object, "labels") == NULL)
        json_object_set(object_metadata(object), "labels", labels);
}

static void set_deployment_defaults(json_t *object)
{
    set_replica_set_defaults(object);
    set_strategy(object, "spec.strategy",
                 DEFAULTS({"maxUnavailable", TEXT("25%")}, {"maxSurge", TEXT("25%")}));
    defaults_apply(object, DEFAULTS({"spec.revisionHistoryLimit", "10"},
                                    {"spec.progressDeadlineSeconds", "600"}));
}

static void set_claim_type(json_t *claim)
{
    json_object_set_new(claim, "kind", json_string("PersistentVolumeClaim"));
    json_object_set_new(claim, "apiVersion", json_string("v1"));
}

static const struct default_value stateful_set_defaults[] = {
    {"podManagementPolicy", TEXT("OrderedReady")},
    {"updateStrategy.rollingUpdate", .members = DEFAULTS({"partition", "0"})},
    {"revisionHistoryLimit", "10"},
    {"persistentVolumeClaimRetentionPolicy", "{}",
     DEFAULTS({"whenDeleted", TEXT("Retain")}, {"whenScaled", TEXT("Retain")})},
    {"volumeClaimTemplates.*", NULL,
     DEFAULTS({"spec", .members = claim_spec_defaults}, {"status.phase", TEXT("Pending")}),
     set_claim_type},
    {0},
};

static void set_stateful_set_defaults(json_t *object)
{
    set_replica_set_defaults(object);
    if (value_at(object, "spec.updateStrategy.type") == NULL)
        set_strategy(object, "spec.updateStrategy", NULL);
    defaults_apply(json_object_get(object, "spec"), stateful_set_defaults);
}

static void set_daemon_set_defaults(json_t *object)
{
    pod_spec_set_defaults(value_at(object, "spec.template.spec"));
    set_strategy(object, "spec.updateStrategy",
                 DEFAULTS({"maxUnavailable", "1"}, {"maxSurge", "0"}));
    defaults_apply(object, DEFAULTS({"spec.revisionHistoryLimit", "10"},
                                    {"spec.updateStrategy.rollingUpdate.maxUnavailable", "0"},
                                    {"spec.updateStrategy.rollingUpdate.maxSurge", "0"}));
    if (json_object_get(object_meta(object, "annotations"), TEMPLATE_GENERATION) == NULL)
        object_add_at(object, "metadata.annotations", TEMPLATE_GENERATION, json_string("0"));
}

static void prepare_template(const struct write *write)
{
    pod_spec_drop_disabled(value_at(write->object, "spec.template.spec"));
}

/* A Deployment's annotations count as part of its spec. */
static void prepare_deployment(const struct write *write)
{
    prepare_template(write);
    if (write->old != NULL &&
        !values_match(object_meta(write->old, "annotations"),
                      object_meta(write->object, "annotations")) &&
        write->subresource == NULL)
        object_count_generation(write->object, 1);
}

static void prepare_stateful_set(const struct write *write)
{
    prepare_template(write);
    defaults_drop(write->object, WORDS("spec.updateStrategy.rollingUpdate.maxUnavailable"));
}

static const char *template_generation(json_t *daemon_set)
{
    return value_text_or(object_meta(daemon_set, "annotations"), TEMPLATE_GENERATION, "0");
}

static json_t *admit_daemon_set(const struct write *write)
{
    const char *count = template_generation(write->object);
    if (text_to_integer(count, &(int64_t){0}))
        return NULL;
    return status_bad_request("DaemonSet in version \"v1\" cannot be handled as a DaemonSet: "
                              "strconv.ParseInt: parsing \"%s\": invalid syntax",
                              count);
}

/* An annotation counts the changes of its template. Only a create can set it. */
static void prepare_daemon_set(const struct write *write)
{
    int64_t count = 0;
    prepare_template(write);
    text_to_integer(template_generation(write->old != NULL ? write->old : write->object), &count);
    if (write->old == NULL)
        count = count > 1 ? count : 1;
    else if (count < INT64_MAX)
        count += !values_match(value_at(write->old, "spec.template"),
                               value_at(write->object, "spec.template"));
    object_add_at(write->object, "metadata.annotations", TEMPLATE_GENERATION,
                  version_new((uint64_t)count));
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

static json_t *replica_set_status(const struct task_run *run)
{
    return counted_status(run, replicas_of(run->object), WORDS("replicas", "fullyLabeledReplicas"),
                          WORDS("readyReplicas", "availableReplicas"));
}

static json_t *deployment_status(const struct task_run *run)
{
    json_t *status =
        counted_status(run, replicas_of(run->object), WORDS("replicas", "updatedReplicas"),
                       WORDS("readyReplicas", "availableReplicas"));
    rollout_run(run, status);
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
    .rules = deployment_rules,
    .settled_status = deployment_status,
};

const struct kind replica_set_kind = {
    "apps",
    "v1",
    "ReplicaSet",
    "replicasets",
    .short_names = WORDS("rs"),
    .selectable_fields = WORDS("status.replicas"),
    WORKLOAD,
    SCALABLE,
    .set_defaults = set_replica_set_defaults,
    .prepare = prepare_template,
    .rules = replica_set_rules,
    .settled_status = replica_set_status,
};

const struct kind replication_controller_kind = {
    "",
    "v1",
    "ReplicationController",
    "replicationcontrollers",
    .short_names = WORDS("rc"),
    WORKLOAD,
    SCALABLE,
    .selectable_fields = WORDS("status.replicas"),
    .orphans_by_default = true,
    .set_defaults = set_controller_defaults,
    .prepare = prepare_template,
    .rules = replication_controller_rules,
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
    .set_defaults = set_stateful_set_defaults,
    .prepare = prepare_stateful_set,
    .rules = stateful_set_rules,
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
    .set_defaults = set_daemon_set_defaults,
    .admit = admit_daemon_set,
    .prepare = prepare_daemon_set,
    .rules = daemon_set_rules,
    .settled_status = daemon_set_status,
};
