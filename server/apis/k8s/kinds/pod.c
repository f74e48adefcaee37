/* Pods, and the pod specs in other kinds' templates. No container ever runs. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/conditions.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/object.h"
#include "apis/k8s/request.h"
#include "apis/k8s/verbs/scheduling.h"
#include "base/text.h"

static const struct default_value spec_defaults[] = {
    {"restartPolicy", "\"Always\""},
    {"terminationGracePeriodSeconds", "30"},
    {"dnsPolicy", "\"ClusterFirst\""},
    {"securityContext", "{}"},
    {"schedulerName", "\"default-scheduler\""},
    {"volumes.*.configMap.defaultMode", "420"},
    {"volumes.*.secret.defaultMode", "420"},
    {"volumes.*.projected.defaultMode", "420"},
    {"volumes.*.downwardAPI.defaultMode", "420"},
    {0},
};

static const struct default_value container_defaults[] = {
    {"resources", "{}"},
    {"terminationMessagePath", "\"/dev/termination-log\""},
    {"terminationMessagePolicy", "\"File\""},
    {"ports.*.protocol", "\"TCP\""},
    {"env.*.valueFrom.fieldRef.apiVersion", "\"v1\""},
    {0},
};

static const struct default_value probe_defaults[] = {
    {"httpGet.path", "\"/\""},
    {"httpGet.scheme", "\"HTTP\""},
    {"timeoutSeconds", "1"},
    {"periodSeconds", "10"},
    {"successThreshold", "1"},
    {"failureThreshold", "3"},
    {0},
};

static void set_container_defaults(json_t *container)
{
    const char *image = value_text_or(container, "image", ""), *slash = strrchr(image, '/');
    bool floats = strchr(slash ? slash : image, ':') == NULL || text_ends_with(image, ":latest");
    defaults_apply(container, container_defaults);
    defaults_apply(container,
                   (const struct default_value[]){
                       {"imagePullPolicy", floats ? "\"Always\"" : "\"IfNotPresent\""}, {0}});
    for (const char *const *key = WORDS("livenessProbe", "readinessProbe", "startupProbe");
         *key != NULL; key++)
        defaults_apply(json_object_get(container, *key), probe_defaults);
}

void pod_spec_set_defaults(json_t *spec)
{
    size_t index;
    json_t *container;
    defaults_apply(spec, spec_defaults);
    json_array_foreach (json_object_get(spec, "initContainers"), index, container)
        set_container_defaults(container);
    json_array_foreach (json_object_get(spec, "containers"), index, container)
        set_container_defaults(container);
    if (*value_text_or(spec, "serviceAccountName", "") != '\0')
        json_object_set(spec, "serviceAccount", json_object_get(spec, "serviceAccountName"));
    else if (*value_text_or(spec, "serviceAccount", "") != '\0')
        json_object_set(spec, "serviceAccountName", json_object_get(spec, "serviceAccount"));
}

void pod_spec_validate(json_t *spec, const char *field, json_t *causes)
{
    json_t *containers = json_object_get(spec, "containers"), *names = json_object(), *container;
    size_t index;
    if (json_array_size(containers) == 0)
        cause_required(causes, NULL, "%s.containers", field);
    json_array_foreach (containers, index, container) {
        const char *name = value_text_or(container, "name", "");
        char *path = xasprintf("%s.containers[%zu].name", field, index);
        if (*name == '\0')
            cause_required(causes, NULL, "%s", path);
        else
            name_validate(causes, NAME_DNS_LABEL, name, path);
        if (*value_text_or(container, "image", "") == '\0')
            cause_required(causes, NULL, "%s.containers[%zu].image", field, index);
        if (value_count(names, name, 1) > 1)
            cause_duplicate(causes, name, "%s", path);
        free(path);
    }
    json_decref(names);
}

static void set_defaults(json_t *pod)
{
    pod_spec_set_defaults(json_object_get(pod, "spec"));
    defaults_apply(pod, (const struct default_value[]){{"spec.enableServiceLinks", "true"}, {0}});
}

static const char *account_of(json_t *pod)
{
    const char *name = value_text_at(pod, "spec.serviceAccountName");
    return name != NULL && *name != '\0' ? name : "default";
}

/* Without controllers no namespace has its default account, so none is asked for. */
static json_t *admit(const struct write *write)
{
    const struct resource *accounts = cluster_find(write->cluster, "", "v1", "serviceaccounts");
    const char *account = account_of(write->object);
    if (write->old != NULL || !write->cluster->runs_controllers ||
        resource_get(accounts, &write->call->view, write->namespace, account) != NULL)
        return NULL;
    const char *name = *write->name ? write->name : object_text(write->object, "generateName");
    return status_forbidden(
        resource_subject(write->resource, name),
        "error looking up service account %s/%s: serviceaccount \"%s\" not found", write->namespace,
        account, account);
}

static void prepare(const struct write *write)
{
    json_t *spec = json_object_get(write->object, "spec");
    json_object_set_new(spec, "serviceAccountName", json_string(account_of(write->object)));
    json_object_set(spec, "serviceAccount", json_object_get(spec, "serviceAccountName"));
}

static void validate(const struct write *write, json_t *causes)
{
    pod_spec_validate(json_object_get(write->object, "spec"), "spec", causes);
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
    return json_pack("{ss so ss* sO so}", "phase",
                     runs     ? "Running"
                     : failed ? "Failed"
                              : "Succeeded",
                     "conditions", conditions, "message", failed ? run->outcome->message : NULL,
                     "startTime", run->now, "containerStatuses", container_statuses(run, runs));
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
                                 SUBRESOURCE_STATUS),
    .selectable_fields = WORDS("spec.nodeName", "spec.restartPolicy", "spec.schedulerName",
                               "spec.serviceAccountName", "status.phase", "status.podIP"),
    .first_status = STATUS_PENDING,
    .counts_generations = true,
    .delete_returns_object = true,
    .set_defaults = set_defaults,
    .admit = admit,
    .prepare = prepare,
    .validate = validate,
    .settled_status = settled_status,
};
