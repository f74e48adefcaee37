#include "apis/k8s/verbs/scheduling.h"

#include "apis/k8s/admission/admission.h"
#include "apis/k8s/body.h"
#include "apis/k8s/conditions.h"
#include "apis/k8s/object.h"
#include "apis/k8s/reply.h"
#include "apis/k8s/selector.h"
#include "apis/k8s/storage.h"
#include "apis/k8s/verbs/delete.h"
#include "base/read.h"
#include "base/text.h"
#include "core/notes.h"

/* Turns the object into the Status with which both answer. */
static void make_success(json_t *object)
{
    json_object_clear(object);
    json_object_update_new(object, json_pack("{ss ss s{} ss si}", "kind", "Status", "apiVersion",
                                             "v1", "metadata", "status", "Success", "code", 201));
}

static json_t *check_binding(json_t *binding, json_t *pod)
{
    const char *name = object_text(binding, "name"), *uid = object_text(binding, "uid");
    const char *node = value_text_at(pod, "spec.nodeName");
    const char *kind = value_text_at(binding, "target.kind");
    struct subject subject = {"", "pods/binding", name};
    if (kind != NULL && !text_is(kind, "Node"))
        return status_new(500, NULL,
                          "target.kind: Unsupported value: \"%s\": supported values: \"Node\", "
                          "\"<empty>\"",
                          kind);
    if (json_string_length(value_at(binding, "target.name")) == 0)
        return status_new(500, NULL, "target.name: Required value");
    if (*name == '\0')
        return status_bad_request("Name parameter required.");
    json_t *refusal = request_check_name(name);
    if (refusal != NULL)
        return refusal;
    if (*name == '\0')
        return status_bad_request("Name parameter required.");
    if (!name_is_valid(NAME_PATH_SEGMENT, name))
        return status_bad_request("Name parameter invalid: \"%s\"", name);
    if (pod == NULL)
        return status_not_found((struct subject){"", "pods", name});
    if (*uid != '\0' && !text_is(uid, object_text(pod, "uid")))
        return status_conflict(
            (struct subject){"", "pods", name},
            "Precondition failed: UID in precondition: %s, UID in object meta: %s", uid,
            object_text(pod, "uid"));
    if (object_is_terminating(pod))
        return status_conflict(subject, "pod %s is being deleted, cannot be assigned to a host",
                               name);
    if (node != NULL)
        return status_conflict(subject, "pod %s is already assigned to node \"%s\"", name, node);
    if (json_array_size(value_at(pod, "spec.schedulingGates")) > 0)
        return status_conflict(subject, "pod %s has non-empty .spec.schedulingGates", name);
    return NULL;
}

static json_t *bind_pod(struct call *call, json_t *binding)
{
    const struct request *request = request_of(call);
    const struct resource *pods = cluster_find(cluster_of(call), "", "v1", "pods");
    json_t *pod = resource_get(pods, NULL, request->namespace, object_text(binding, "name"));
    json_t *refusal = check_binding(binding, pod), *value;
    if (refusal != NULL)
        return refusal;
    if (!request->dry_run) {
        json_t *bound = object_edit(pod), *now = timestamp_new(clock_now_ms(&call->world->clock));
        const char *key;
        object_set_at(bound, "spec.nodeName", value_at(binding, "target.name"));
        json_object_foreach (object_meta(binding, "annotations"), key, value)
            object_add_at(bound, "metadata.annotations", key, json_incref(value));
        condition_set(bound, now, (struct condition){"PodScheduled", true});
        storage_put(cluster_of(call), pods, bound);
        json_decref(now);
    }
    make_success(binding);
    return NULL;
}

static json_t *too_few_to_disrupt(json_t *budget)
{
    json_t *status =
        status_new(429, "TooManyRequests",
                   "Cannot evict pod as it would violate the pod's disruption budget.");
    json_t *counts = value_member(budget, "status");
    json_array_append_new(
        status_causes(status),
        json_pack(
            "{ss so}", "reason", "DisruptionBudget", "message",
            json_sprintf("The disruption budget %s needs %d healthy pods and has %d currently",
                         object_text(budget, "name"), (int)value_integer(counts, "desiredHealthy"),
                         (int)value_integer(counts, "currentHealthy"))));
    return status;
}

/* The budget that an eviction draws on, or NULL. Raceway's own controllers keep none up to date. */
static json_t *budget_of(struct cluster *cluster, const struct resource *budgets, json_t *pod)
{
    if (object_is_terminating(pod) || !text_is(value_text_at(pod, "status.phase"), "Running"))
        return NULL;
    char *prefix = address_of(object_text(pod, "namespace"), "");
    json_t *budget = NULL;
    for (struct scan scan = view_scan(NULL, budgets->collection, prefix);
         budget == NULL && scan_next(&scan);) {
        json_t *selector = value_at(scan.record->value, "spec.selector");
        if (selector == NULL || !label_selector_admits(selector, object_meta(pod, "labels")))
            continue;
        if (cluster->runs_controllers)
            world_note(cluster->world, NOTE_NOT_ENFORCED,
                       "the PodDisruptionBudget %s was not enforced", scan.name);
        else
            budget = scan.record->value;
    }
    free(prefix);
    return budget;
}

static json_t *evict_pod(struct call *call, json_t *eviction)
{
    struct request *request = request_of(call);
    struct cluster *cluster = cluster_of(call);
    const struct resource *budgets = cluster_find(cluster, "policy", "v1", "poddisruptionbudgets");
    json_t *pod = request_target(call), *options = value_member(eviction, "deleteOptions");
    if (pod == NULL)
        return status_not_found(resource_subject(request->resource, request->name));
    json_t *budget = budget_of(cluster, budgets, pod);
    json_int_t allowed = json_integer_value(value_at(budget, "status.disruptionsAllowed"));
    json_t *refusal = budget != NULL && allowed <= 0
                          ? too_few_to_disrupt(budget)
                          : delete_check_preconditions(request->resource->kind, pod, options);
    if (refusal != NULL)
        return refusal;
    request->dry_run |= json_array_size(value_member(options, "dryRun")) > 0;
    if (budget != NULL && !request->dry_run) {
        json_t *drawn = object_edit(budget);
        object_set_new_at(drawn, "status.disruptionsAllowed", json_integer(allowed - 1));
        object_add_at(drawn, "status.disruptedPods", request->name,
                      timestamp_new(clock_now_ms(&call->world->clock)));
        storage_put(cluster, budgets, drawn);
    }
    json_decref(delete_object(call, pod, options));
    make_success(eviction);
    return NULL;
}

const struct kind binding_kind = {
    "", "v1", "Binding", "bindings", .namespaced = true, .answer = bind_pod};
const struct kind eviction_kind = {"policy", "v1", "Eviction", .answer = evict_pod};

static void handle(struct call *call, const struct kind *kind)
{
    json_t *object = NULL, *refusal = body_object(call, kind, &object);
    if (refusal == NULL)
        refusal = admission_review_part(call, &object, NULL);
    if (refusal == NULL && !text_is(object_text(object, "name"), request_of(call)->name))
        refusal = status_bad_request("name in URL does not match name in %s object", kind->name);
    if (!status_send(call, refusal != NULL ? refusal : kind->answer(call, object)))
        reply_value(call, 201, object);
    json_decref(object);
}

void binding_handle(struct call *call)
{
    handle(call, &binding_kind);
}

void eviction_handle(struct call *call)
{
    handle(call, &eviction_kind);
}
