#include "apis/k8s/verbs/delete.h"

#include <sys/param.h>

#include "apis/k8s/admission/admission.h"
#include "apis/k8s/admission/conversion.h"
#include "apis/k8s/body.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/object.h"
#include "apis/k8s/reply.h"
#include "apis/k8s/storage.h"
#include "apis/k8s/verbs/filter.h"
#include "apis/k8s/verbs/write.h"
#include "base/read.h"
#include "base/text.h"

static enum propagation propagation_named(const char *policy)
{
    return text_is(policy, "Background")   ? PROPAGATE_BACKGROUND
           : text_is(policy, "Foreground") ? PROPAGATE_FOREGROUND
           : text_is(policy, "Orphan")     ? PROPAGATE_ORPHAN
                                           : PROPAGATE_AS_MARKED;
}

static json_t *read_options(struct call *call, json_t **options)
{
    json_t *refusal = body_delete_options(call, options);
    if (refusal != NULL)
        return refusal;
    json_t *causes = json_array();
    const char *policy = value_text(*options, "propagationPolicy");
    if (policy != NULL && json_object_get(*options, "orphanDependents") != NULL)
        cause_invalid_text(causes, policy,
                           "orphanDependents and deletionPropagation cannot be both set",
                           "propagationPolicy");
    if (policy != NULL && propagation_named(policy) == PROPAGATE_AS_MARKED)
        cause_unsupported(causes, policy, WORDS("Foreground", "Background", "Orphan", "nil"),
                          "propagationPolicy");
    write_check_dry_run(causes, json_incref(json_object_get(*options, "dryRun")));
    return write_check_options(call, "DeleteOptions", causes);
}

static enum propagation propagation_of(const struct kind *kind, json_t *object, json_t *options)
{
    json_t *orphans = json_object_get(options, "orphanDependents");
    if (orphans != NULL)
        return json_is_true(orphans) ? PROPAGATE_ORPHAN : PROPAGATE_BACKGROUND;
    enum propagation named = propagation_named(value_text(options, "propagationPolicy"));
    bool is_marked = object_has_finalizer(object, FINALIZER_FOREGROUND);
    return named == PROPAGATE_AS_MARKED && kind->orphans_by_default && !is_marked ? PROPAGATE_ORPHAN
                                                                                  : named;
}

json_t *delete_check_preconditions(const struct kind *kind, json_t *object, json_t *options)
{
    struct subject subject = {kind->group, kind->name, object_text(object, "name")};
    const char *uid = value_text_at(options, "preconditions.uid");
    const char *version = value_text_at(options, "preconditions.resourceVersion");
    if (uid != NULL && !text_is(uid, object_text(object, "uid")))
        return status_conflict(subject,
                               "the UID in the precondition (%s) does not match the UID in record "
                               "(%s). The object might have been deleted and then recreated",
                               uid, object_text(object, "uid"));
    if (version != NULL && !text_is(version, object_text(object, "resourceVersion")))
        return status_conflict(
            subject,
            "the ResourceVersion in the precondition (%s) does not match the "
            "ResourceVersion in record (%s). The object might have been modified",
            version, object_text(object, "resourceVersion"));
    return NULL;
}

static json_t *check_deletion(struct call *call, json_t *object, json_t *options)
{
    const struct kind *kind = request_of(call)->resource->kind;
    json_t *refusal = delete_check_preconditions(kind, object, options);
    if (refusal == NULL && kind->admit_deletion != NULL)
        refusal = kind->admit_deletion(object);
    return refusal != NULL ? refusal : admission_review_deletion(call, object, options);
}

/* Only a Pod that may be running on a node needs time to stop. */
static int64_t grace_seconds_of(const struct resource *resource, json_t *object, json_t *asked)
{
    const char *phase = value_text_at(object, "status.phase");
    if (!resource_is(resource, "", "pods") || value_at(object, "spec.nodeName") == NULL ||
        text_is(phase, "Succeeded") || text_is(phase, "Failed"))
        return 0;
    json_int_t seconds = json_integer_value(
        asked != NULL ? asked : value_at(object, "spec.terminationGracePeriodSeconds"));
    return seconds < 0 ? 1 : MIN(seconds, INT32_MAX);
}

json_t *delete_object(struct call *call, json_t *object, json_t *options)
{
    const struct request *request = request_of(call);
    const struct resource *resource = request->resource;
    struct cluster *cluster = cluster_of(call);
    json_t *grace = json_object_get(options, "gracePeriodSeconds");
    int64_t seconds = grace_seconds_of(resource, object, grace);
    json_int_t given = json_integer_value(object_meta(object, "deletionGracePeriodSeconds"));
    /* A grace period that has begun can only be made shorter. */
    if (given > 0 && (grace == NULL || json_integer_value(grace) >= given ||
                      (seconds == 0 && json_integer_value(grace) != 0)))
        return json_incref(object);
    json_t *marked =
        deletion_mark(cluster, resource, object, propagation_of(resource->kind, object, options),
                      object_is_terminating(object) ? MIN(seconds, given) : seconds);
    if (request->dry_run)
        return marked;
    if (marked != NULL)
        return json_incref(deletion_put_marked(cluster, resource, marked));
    if (call->from_scenario || given > 0)
        storage_remove(cluster, resource, object);
    else
        deletion_remove_soon(cluster, resource, object);
    return NULL;
}

static void reply_success(struct call *call, json_t *object)
{
    const struct request *request = request_of(call);
    json_t *status = json_pack("{ss ss s{} ss s{}}", "kind", "Status", "apiVersion", "v1",
                               "metadata", "status", "Success", "details");
    status_about(status, resource_subject(request->resource, request->name));
    json_object_set(status_details(status), "uid", object_meta(object, "uid"));
    reply_value(call, 200, status);
    json_decref(status);
}

static void reply_last_version(struct call *call, json_t *object)
{
    json_t *last = object_edit(object);
    if (!request_of(call)->dry_run)
        object_set_new_at(last, "metadata.resourceVersion",
                          version_new(call->world->store.revision));
    reply_object(call, 200, last);
    json_decref(last);
}

json_t *verb_delete(struct call *call)
{
    const struct request *request = request_of(call);
    const struct kind *kind = request->resource->kind;
    json_t *options, *refusal = read_options(call, &options), *object = request_target(call);
    if (refusal == NULL && object == NULL)
        refusal = status_not_found(resource_subject(request->resource, request->name));
    if (refusal == NULL && (refusal = check_deletion(call, object, options)) == NULL) {
        json_t *staying = delete_object(call, object, options);
        bool is_accepted = json_is_false(json_object_get(options, "orphanDependents"));
        if (staying != NULL)
            reply_object(call, is_accepted ? 202 : 200, staying);
        else if (kind->delete_returns_object)
            reply_last_version(call, object);
        else
            reply_success(call, object);
        json_decref(staying);
    }
    json_decref(options);
    return refusal;
}

static json_t *delete_selection(struct call *call, const struct selection *selection,
                                json_t *options)
{
    const struct resource *resource = request_of(call)->resource;
    json_t *refusal = conversion_fetch_records(call, selection->records, selection->count);
    for (size_t i = 0; i < selection->count && refusal == NULL; i++)
        refusal = check_deletion(call, selection->records[i]->value, options);
    if (refusal != NULL)
        return refusal;
    json_t *metadata =
        json_pack("{so}", "resourceVersion", version_new(call->world->store.revision));
    if (resource->definition != NULL)
        json_object_set_new(metadata, "continue", json_string(""));
    reply_list(call, metadata, selection->records, selection->count);
    json_decref(metadata);
    for (size_t i = 0; i < selection->count; i++) {
        json_t *object = resource_refresh(resource, selection->records[i]->value);
        if (object != NULL)
            json_decref(delete_object(call, object, options));
    }
    return NULL;
}

json_t *verb_delete_collection(struct call *call)
{
    struct filter filter;
    struct selection selection = {0};
    json_t *options = NULL, *refusal = filter_read(&filter, call);
    if (refusal == NULL && (refusal = read_options(call, &options)) == NULL) {
        filter_select(&filter, &call->view, request_of(call)->resource->collection, "", &selection);
        refusal = delete_selection(call, &selection, options);
    }
    free(selection.records);
    json_decref(options);
    filter_free(&filter);
    return refusal;
}
