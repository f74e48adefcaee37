/* Pods and PodTemplates. No container ever runs. */
#include "apis/k8s/kinds/kinds.h"

#include <math.h>

#include "apis/k8s/conditions.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/kinds/pod_admission.h"
#include "apis/k8s/object.h"
#include "apis/k8s/request.h"
#include "apis/k8s/schema/quantity.h"
#include "apis/k8s/validation/kind_rules.h"
#include "apis/k8s/validation/pod_rules.h"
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

/* A Pod that has limits of its own requests what its containers do, or else those limits. */
static void request_for_whole_pod(json_t *spec)
{
    json_t *resources = json_object_get(spec, "resources");
    if (json_object_get(resources, "limits") == NULL)
        return;
    json_t *totals = pod_total_requests(spec),
           *requests = value_ensure(resources, "requests", json_object);
    for (const char *const *name = WORDS("cpu", "memory"); *name != NULL; name++) {
        json_t *total = json_object_get(totals, *name);
        if (total == NULL || json_object_get(requests, *name) != NULL)
            continue;
        double sum = json_real_value(total);
        json_t *text = fmod(sum, 1024000) == 0 && text_is(*name, "memory")
                           ? json_sprintf("%.0fKi", sum / 1024000)
                           : json_sprintf("%.0fm", sum);
        json_object_set_new(requests, *name,
                            quantity_canonical(text, QUANTITY_MILLI, &(const char *){0}));
        json_decref(text);
    }
    json_decref(totals);
    request_the_limits(resources);
}

static void use_host_port(json_t *port)
{
    if (json_object_get(port, "hostPort") == NULL && value_integer(port, "containerPort") != 0)
        json_object_set(port, "hostPort", json_object_get(port, "containerPort"));
}

/* Each of the two forms of the address fills in the other. If they differ, the older one counts. */
static void join_addresses(json_t *status)
{
    json_t *single = json_object_get(status, "podIP");
    json_t *first = value_member(json_array_get(json_object_get(status, "podIPs"), 0), "ip");
    if (single != NULL && !json_equal(single, first))
        json_object_set_new(status, "podIPs", json_pack("[{sO}]", "ip", single));
    else
        json_object_set(status, "podIP", first);
}

static void set_defaults(json_t *pod)
{
    json_t *spec = json_object_get(pod, "spec");
    join_addresses(json_object_get(pod, "status"));
    pod_spec_set_defaults(spec);
    defaults_apply(spec, DEFAULTS({"enableServiceLinks", "true"},
                                  {"containers.*.resources", .set = request_the_limits},
                                  {"initContainers.*.resources", .set = request_the_limits},
                                  {"", .set = request_for_whole_pod}));
    if (value_is_true(spec, "hostNetwork"))
        defaults_apply(spec, DEFAULTS({"containers.*.ports.*", .set = use_host_port},
                                      {"initContainers.*.ports.*", .set = use_host_port}));
    if (value_integer(spec, "terminationGracePeriodSeconds") < 0)
        json_object_set_new(spec, "terminationGracePeriodSeconds", json_integer(1));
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

/* The older way to give a container its AppArmor profile sets the field too. */
static void follow_app_armor_annotation(json_t *pod, json_t *container)
{
    char *key = xasprintf(APP_ARMOR_ANNOTATION "%s", value_text_or(container, "name", ""));
    const char *name = value_text(object_meta(pod, "annotations"), key);
    const char *local = text_after(name, "localhost/");
    const char *type = local != NULL                      ? "Localhost"
                       : text_is(name, "runtime/default") ? "RuntimeDefault"
                       : text_is(name, "unconfined")      ? "Unconfined"
                                                          : NULL;
    json_t *profile = json_pack("{ss ss*}", "type", type, "localhostProfile", local);
    if (profile != NULL && value_at(container, "securityContext.appArmorProfile") == NULL &&
        !json_equal(profile, value_at(pod, "spec.securityContext.appArmorProfile")))
        object_set_at(container, "securityContext.appArmorProfile", profile);
    json_decref(profile);
    free(key);
}

/* `resize` and `ephemeralcontainers` take only their own fields from the Pod that is sent. */
static void confine_to_subresource(const struct write *write)
{
    json_t *given = json_object_get(write->object, "spec");
    json_t *spec = json_deep_copy(json_object_get(write->old, "spec"));
    bool resizes = text_is(write->subresource->name, "resize");
    if (!resizes)
        object_set_at(spec, "ephemeralContainers", json_object_get(given, "ephemeralContainers"));
    for (const char *const *list = WORDS("containers", "initContainers"); resizes && *list != NULL;
         list++) {
        json_t *sent = json_object_get(given, *list);
        ITEM_EACH (container, json_object_get(spec, *list))
            for (const char *const *key = WORDS("resources", "resizePolicy"); *key != NULL; key++)
                object_set_at(container, *key,
                              json_object_get(json_array_get(sent, container_index), *key));
        /* This is left for validation to refuse. */
        if (json_array_size(sent) != json_array_size(json_object_get(spec, *list)))
            object_set_at(spec, *list, sent);
    }
    json_object_set_new(write->object, "spec", spec);
    for (const char *const *key = WORDS("labels", "annotations", "finalizers", "ownerReferences");
         *key != NULL; key++)
        object_set_at(object_metadata(write->object), *key, object_meta(write->old, *key));
}

static void prepare(const struct write *write)
{
    if (write->subresource != NULL && write->subresource->field == NULL)
        confine_to_subresource(write);
    json_t *pod = write->object, *spec = json_object_get(pod, "spec");
    json_t *status = json_object_get(pod, "status");
    pod_spec_drop_disabled(spec);
    if (write->old != NULL) {
        for (const char *const *key = WORDS("priority", "preemptionPolicy"); *key != NULL; key++)
            if (json_object_get(spec, *key) == NULL)
                json_object_set(spec, *key, value_member(value_member(write->old, "spec"), *key));
        if (json_object_get(status, "qosClass") == NULL)
            json_object_set(status, "qosClass", value_at(write->old, "status.qosClass"));
        tolerations_add_defaults(spec);
        return;
    }
    /* A built-in controller's Pod has not been through pod_admit. */
    if (write->call == NULL)
        pod_complete(write);
    for (const char *const *list = CONTAINER_LISTS; *list != NULL; list++)
        ITEM_EACH (container, json_object_get(spec, *list))
            follow_app_armor_annotation(pod, container);
    for (const char *const *path =
             WORDS("topologySpreadConstraints", "affinity.podAffinity." REQUIRED,
                   "affinity.podAffinity." PREFERRED, "affinity.podAntiAffinity." REQUIRED,
                   "affinity.podAntiAffinity." PREFERRED);
         *path != NULL; path++)
        select_by_own_labels(value_at(spec, *path), object_meta(pod, "labels"));
    json_object_set_new(status, "qosClass", json_string(pod_quality_class(spec)));
    if (json_object_get(spec, "schedulingGates") != NULL)
        json_object_set_new(status, "conditions",
                            json_pack("[{ss ss sn sO ss ss}]", "type", "PodScheduled", "status",
                                      "False", "lastProbeTime", "lastTransitionTime",
                                      object_meta(pod, "creationTimestamp"), "reason",
                                      "SchedulingGated", "message",
                                      "Scheduling is blocked due to non-empty scheduling gates"));
}

static json_t *container_status(const struct task_run *run, json_t *container, bool runs,
                                bool failed)
{
    json_t *state = runs ? json_pack("{s{sO}}", "running", "startedAt", run->now)
                         : json_pack("{s{si ss sO sO}}", "terminated", "exitCode", failed, "reason",
                                     failed ? "Error" : "Completed", "startedAt", run->now,
                                     "finishedAt", run->now);
    return json_pack("{sO so sb si sO ss sb}", "name", json_object_get(container, "name"), "state",
                     state, "ready", runs, "restartCount", 0, "image",
                     json_object_get(container, "image"), "imageID", "", "started", runs);
}

/* Returns the status. Init containers have completed, but for sidecars, which run with the rest. */
static json_t *with_containers(json_t *status, const struct task_run *run, bool runs)
{
    ITEM_EACH (container, value_at(run->object, "spec.initContainers"))
        json_array_append_new(value_ensure(status, "initContainerStatuses", json_array),
                              container_status(run, container,
                                               runs && value_member(container, "restartPolicy"),
                                               false));
    ITEM_EACH (container, value_at(run->object, "spec.containers"))
        json_array_append_new(value_ensure(status, "containerStatuses", json_array),
                              container_status(run, container, runs, run->outcome->failed));
    return status;
}

/* A pod that is meant to end does so at once, which is what hooks and tests wait for. */
static json_t *settled_status(const struct task_run *run)
{
    if (value_at(run->object, "spec.schedulingGates") != NULL)
        return NULL;
    bool failed = run->outcome->failed;
    bool runs = !failed && text_is(value_text_at(run->object, "spec.restartPolicy"), "Always");
    json_t *old = json_object_get(run->object, "status"), *conditions = json_array();
    const char *const *type = WORDS("PodScheduled", "Initialized", "ContainersReady", "Ready");
    for (size_t i = 0; type[i] != NULL; i++)
        json_array_append_new(
            conditions, condition_new(old, run->now, (struct condition){type[i], runs || i < 2}));
    json_t *status =
        json_pack("{ss so ss* sO sO*}", "phase",
                  runs     ? "Running"
                  : failed ? "Failed"
                           : "Succeeded",
                  "conditions", conditions, "message", failed ? run->outcome->message : NULL,
                  "startTime", run->now, "qosClass", json_object_get(old, "qosClass"));
    return with_containers(value_copy_members(status, old, WORDS("startTime")), run, runs);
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
    .admit_valid = pod_admit_overhead,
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
