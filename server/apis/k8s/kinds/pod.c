/* Pods and PodTemplates. No container ever runs. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/conditions.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/kinds/pod_admission.h"
#include "apis/k8s/object.h"
#include "apis/k8s/request.h"
#include "apis/k8s/schema/quantity.h"
#include "apis/k8s/validation/kind_rules.h"
#include "apis/k8s/verbs/scheduling.h"
#include "base/text.h"

#define PREFERRED "preferredDuringSchedulingIgnoredDuringExecution"
#define REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"

static void request_the_limits(json_t *resources)
{
    if (json_object_get(resources, "limits") != NULL)
        json_object_update_missing(value_ensure(resources, "requests", json_object),
                                   json_object_get(resources, "limits"));
}

static void use_host_port(json_t *port)
{
    if (json_object_get(port, "hostPort") == NULL && value_integer(port, "containerPort") != 0)
        json_object_set(port, "hostPort", json_object_get(port, "containerPort"));
}

static void set_defaults(json_t *pod)
{
    json_t *spec = json_object_get(pod, "spec");
    pod_spec_set_defaults(spec);
    defaults_apply(spec, DEFAULTS({"enableServiceLinks", "true"},
                                  {"containers.*.resources", .set = request_the_limits},
                                  {"initContainers.*.resources", .set = request_the_limits},
                                  {"resources", .set = request_the_limits}));
    if (value_is_true(spec, "hostNetwork"))
        defaults_apply(spec, DEFAULTS({"containers.*.ports.*", .set = use_host_port},
                                      {"initContainers.*.ports.*", .set = use_host_port}));
    if (value_integer(spec, "terminationGracePeriodSeconds") < 0)
        json_object_set_new(spec, "terminationGracePeriodSeconds", json_integer(1));
}

static const char *quality_class(json_t *spec)
{
    bool has_any = false, is_guaranteed = true;
    json_t *owners = json_array();
    if (json_object_size(json_object_get(spec, "resources")) > 0) {
        json_array_append(owners, spec);
    } else {
        json_array_extend(owners, json_object_get(spec, "containers"));
        json_array_extend(owners, json_object_get(spec, "initContainers"));
    }
    ITEM_EACH (owner, owners) {
        for (const char *const *name = WORDS("cpu", "memory"); *name != NULL; name++) {
            long double request =
                quantity_value(json_object_get(value_at(owner, "resources.requests"), *name));
            long double limit =
                quantity_value(json_object_get(value_at(owner, "resources.limits"), *name));
            has_any |= request > 0 || limit > 0;
            is_guaranteed &= limit > 0 && request == limit;
        }
    }
    json_decref(owners);
    return !has_any ? "BestEffort" : is_guaranteed ? "Guaranteed" : "Burstable";
}

/* matchLabelKeys and its opposite stand for the Pod's own values of those labels. */
static void select_by_own_labels(json_t *terms, json_t *labels)
{
    static const char *const ways[][2] = {{"matchLabelKeys", "In"}, {"mismatchLabelKeys", "NotIn"}};
    ITEM_EACH (item, terms) {
        json_t *term =
            value_member(item, "weight") != NULL ? value_member(item, "podAffinityTerm") : item;
        json_t *selector = json_object_get(term, "labelSelector");
        for (size_t i = 0; selector != NULL && i < COUNT(ways); i++)
            ITEM_EACH (key, json_object_get(term, ways[i][0]))
                if (json_object_get(labels, json_string_value(key)) != NULL)
                    json_array_append_new(
                        value_ensure(selector, "matchExpressions", json_array),
                        json_pack("{sO ss s[O]}", "key", key, "operator", ways[i][1], "values",
                                  json_object_get(labels, json_string_value(key))));
    }
}

static void prepare(const struct write *write)
{
    json_t *pod = write->object, *spec = json_object_get(pod, "spec");
    json_t *status = json_object_get(pod, "status");
    pod_spec_drop_disabled(spec);
    if (write->old != NULL) {
        tolerations_add_defaults(spec);
        return;
    }
    pod_complete(write);
    for (const char *const *path =
             WORDS("topologySpreadConstraints", "affinity.podAffinity." REQUIRED,
                   "affinity.podAffinity." PREFERRED, "affinity.podAntiAffinity." REQUIRED,
                   "affinity.podAntiAffinity." PREFERRED);
         *path != NULL; path++)
        select_by_own_labels(value_at(spec, *path), object_meta(pod, "labels"));
    json_object_set_new(status, "qosClass", json_string(quality_class(spec)));
    if (json_object_get(spec, "schedulingGates") != NULL)
        json_object_set_new(status, "conditions",
                            json_pack("[{ss ss sn sO ss ss}]", "type", "PodScheduled", "status",
                                      "False", "lastProbeTime", "lastTransitionTime",
                                      object_meta(pod, "creationTimestamp"), "reason",
                                      "SchedulingGated", "message",
                                      "Scheduling is blocked due to non-empty scheduling gates"));
}

static json_t *container_statuses(const struct task_run *run, bool runs)
{
    json_t *statuses = json_array(), *container;
    bool failed = run->outcome->failed;
    size_t index;
    json_array_foreach (value_at(run->object, "spec.containers"), index, container) {
        json_t *state = runs ? json_pack("{s{sO}}", "running", "startedAt", run->now)
                             : json_pack("{s{si ss sO sO}}", "terminated", "exitCode", failed,
                                         "reason", failed ? "Error" : "Completed", "startedAt",
                                         run->now, "finishedAt", run->now);
        json_array_append_new(statuses, json_pack("{sO so sb si sO ss sb}", "name",
                                                  json_object_get(container, "name"), "state",
                                                  state, "ready", runs, "restartCount", 0, "image",
                                                  json_object_get(container, "image"), "imageID",
                                                  "", "started", runs));
    }
    return statuses;
}

/* A pod that is meant to end does so at once, which is what hooks and tests wait for. */
static json_t *settled_status(const struct task_run *run)
{
    bool failed = run->outcome->failed;
    bool runs = !failed && text_is(value_text_at(run->object, "spec.restartPolicy"), "Always");
    json_t *old = json_object_get(run->object, "status"), *conditions = json_array();
    const char *const *type = WORDS("PodScheduled", "Initialized", "ContainersReady", "Ready");
    for (size_t i = 0; type[i] != NULL; i++)
        json_array_append_new(
            conditions, condition_new(old, run->now, (struct condition){type[i], runs || i < 2}));
    return json_pack("{ss so ss* sO so sO*}", "phase",
                     runs     ? "Running"
                     : failed ? "Failed"
                              : "Succeeded",
                     "conditions", conditions, "message", failed ? run->outcome->message : NULL,
                     "startTime", run->now, "containerStatuses", container_statuses(run, runs),
                     "qosClass", json_object_get(old, "qosClass"));
}

/* Nothing has run, so nothing was logged. */
static void reply_log(struct call *call)
{
    const struct request *request = request_of(call);
    if (resource_get(request->resource, &call->view, request->namespace, request->name) != NULL)
        http_reply_text(&call->response, 200, "%s", "");
    else
        status_send(call, status_not_found(resource_subject(request->resource, request->name)));
}

const struct kind pod_kind = {
    "",
    "v1",
    "Pod",
    "pods",
    .short_names = WORDS("po"),
    .categories = WORDS("all"),
    .namespaced = true,
    .subresources = SUBRESOURCES(SUBRESOURCE_BINDING, SUBRESOURCE_EVICTION,
                                 {.name = "log", .verbs = WORDS("get"), .handle = reply_log},
                                 {"ephemeralcontainers"}, {"resize"}, SUBRESOURCE_STATUS),
    .selectable_fields = WORDS("spec.nodeName", "spec.restartPolicy", "spec.schedulerName",
                               "spec.serviceAccountName", "status.phase", "spec.hostNetwork",
                               "status.podIP", "status.nominatedNodeName"),
    .first_status = STATUS_PENDING,
    .counts_generations = true,
    .delete_returns_object = true,
    .set_defaults = set_defaults,
    .admit = pod_admit,
    .prepare = prepare,
    .rules = pod_kind_rules,
    .settled_status = settled_status,
};

static void set_template_defaults(json_t *template)
{
    pod_spec_set_defaults(value_at(template, "template.spec"));
}

static void prepare_template(const struct write *write)
{
    pod_spec_drop_disabled(value_at(write->object, "template.spec"));
}

const struct kind pod_template_kind = {
    "",
    "v1",
    "PodTemplate",
    "podtemplates",
    .namespaced = true,
    .counts_generations = true,
    .delete_returns_object = true,
    .set_defaults = set_template_defaults,
    .prepare = prepare_template,
    .rules = pod_template_kind_rules,
};
