#include "apis/k8s/admission/admission.h"

#include "apis/k8s/admission/conversion.h"
#include "apis/k8s/admission/unenforced.h"
#include "apis/k8s/admission/webhook.h"
#include "apis/k8s/body.h"
#include "apis/k8s/cel/match_conditions.h"
#include "apis/k8s/object.h"
#include "apis/k8s/patch/documents.h"
#include "apis/k8s/reply.h"
#include "base/read.h"
#include "base/text.h"
#include "core/notes.h"

enum { DEFAULT_TIMEOUT_SECONDS = 10 };

/* One call of one webhook. */
struct invocation {
    struct admission *admission;
    json_t *settings; /* the webhook's entry in its configuration */
    struct webhook webhook;
    const struct resource *version; /* in which the webhook wants the objects */
    size_t place;                   /* among the calls of its phase, a second round included */
    bool is_called, has_changed;
};

/* The webhooks of one type, by their configurations' names. A call goes on with those that it has
 * started with. Borrowed; NULL if there are none. */
static json_t *webhooks_of(const struct admission *admission, enum review_type type, json_t **kept)
{
    if (*kept != NULL)
        return *kept;
    for (struct scan scan = admission_scan(
             admission->cluster, type == REVIEW_MUTATING ? "mutatingwebhookconfigurations"
                                                         : "validatingwebhookconfigurations");
         scan_next(&scan);) {
        *kept = *kept != NULL ? *kept : json_array();
        json_array_extend(*kept, value_member(scan.record->value, "webhooks"));
    }
    return *kept;
}

static struct invocation invocation_of(struct admission *admission, enum review_type type,
                                       json_t *settings, size_t place)
{
    int64_t timeout = value_integer(settings, "timeoutSeconds");
    return (struct invocation){
        admission,
        settings,
        {type, value_text_or(settings, "name", ""), value_member(settings, "clientConfig"),
         value_member(settings, "admissionReviewVersions"),
         timeout > 0 ? timeout : DEFAULT_TIMEOUT_SECONDS},
        admission_match(admission, settings, value_member(settings, "rules")),
        place,
    };
}

/* The kind of the objects under review. */
static const struct kind *kind_in(const struct admission *admission, const struct resource *version)
{
    const struct subresource *subresource = admission->subresource;
    return subresource != NULL && subresource->kind != NULL ? subresource->kind : version->kind;
}

static json_t *options_of(const struct admission *admission)
{
    const struct request *request = request_of(admission->call);
    const char *kind = admission->object == NULL ? "DeleteOptions"
                       : admission->old == NULL  ? "CreateOptions"
                                                 : "UpdateOptions";
    json_t *options = json_pack("{ss ss}", "kind", kind, "apiVersion", "meta.k8s.io/v1");
    if (request->dry_run)
        json_object_set_new(options, "dryRun", json_pack("[s]", "All"));
    if (admission->object != NULL)
        return value_copy_members(options, request->query,
                                  WORDS("fieldManager", "fieldValidation"));
    json_object_update_missing(options, admission->options);
    return options;
}

static void describe_version(json_t *review, const char *kind_key, const char *resource_key,
                             const struct admission *admission, const struct resource *version)
{
    const struct kind *kind = kind_in(admission, version), *parent = version->kind;
    json_object_set_new(review, kind_key,
                        json_pack("{ss ss ss}", "group", kind->group, "version", kind->version,
                                  "kind", kind->name));
    json_object_set_new(review, resource_key,
                        json_pack("{ss ss ss}", "group", parent->group, "version", parent->version,
                                  "resource", parent->plural));
}

/* A new AdmissionRequest, but for its uid. */
static json_t *request_for(const struct invocation *invocation, json_t *object, json_t *old)
{
    const struct admission *admission = invocation->admission;
    const struct request *request = request_of(admission->call);
    const char *part = admission->subresource != NULL ? admission->subresource->name : NULL;
    /* A Namespace counts as being in itself. */
    const char *namespace = admission->resource == admission->cluster->namespaces
                                ? admission->name
                                : admission->namespace;
    json_t *review = json_pack(
        "{ss* ss* ss* ss* ss sO sb so}", "subResource", part, "requestSubResource", part, "name",
        *admission->name != '\0' ? admission->name : NULL, "namespace",
        *namespace != '\0' ? namespace : NULL, "operation", admission->operation, "userInfo",
        request->user.info, "dryRun", request->dry_run, "options", options_of(admission));
    describe_version(review, "kind", "resource", admission, invocation->version);
    describe_version(review, "requestKind", "requestResource", admission, admission->resource);
    json_object_set(review, "object", object != NULL ? object : json_null());
    json_object_set(review, "oldObject", old != NULL ? old : json_null());
    return review;
}

/* Converts an object under review, unless it is of a subresource's own kind. */
static json_t *convert(const struct admission *admission, const struct resource *version,
                       json_t **object)
{
    if (kind_in(admission, version) != version->kind)
        return NULL;
    /* The second form of a built-in kind is converted by way of the form that is stored. */
    const struct resource *from = map_get(&admission->cluster->plurals, version->kind->plural);
    while (from != NULL && !text_is(from->api_version, value_text(*object, "apiVersion")))
        from = from->next_namesake;
    if (from != NULL && from != version && from->kind->to_stored != NULL) {
        json_t *given = *object;
        *object = from->kind->to_stored(given);
        json_decref(given);
    }
    return conversion_convert(admission->call, version, object);
}

static json_t *internal_error(const char *what, const char *name, const char *cause)
{
    char *message = xasprintf("%s \"%s\"%s", what, name, cause);
    json_t *status = status_new(500, "InternalError", "Internal error occurred: %s", message);
    json_array_append_new(status_causes(status),
                          json_pack("{so}", "message", value_from_bytes(message)));
    free(message);
    return status;
}

static json_t *failure_of(const struct invocation *invocation, const char *failure)
{
    if (text_is(value_text(invocation->settings, "failurePolicy"), "Ignore"))
        return NULL;
    char *cause = xasprintf(": %s", failure);
    json_t *status = internal_error("failed calling webhook", invocation->webhook.name, cause);
    free(cause);
    return status;
}

static json_t *denial_of(const char *name, json_t *said)
{
    json_int_t code = value_integer(said, "code");
    const char *reason = value_text_or(said, "reason", "");
    const char *message = value_text_or(said, "message", "");
    message = *message != '\0' ? message : reason;
    json_t *status =
        status_new(code >= 400 && code < 600 ? (int)code : 400, *reason != '\0' ? reason : NULL,
                   "admission webhook \"%s\" denied the request%s%s", name,
                   *message != '\0' ? ": " : " without explanation", message);
    if (json_is_object(value_member(said, "details")))
        json_object_update(status_details(status), value_member(said, "details"));
    return status;
}

/* For a patch that fails on the object: the first of its operations to do so. */
static json_t *failing_operation(json_t *object, json_t *patch)
{
    size_t sound = 0, failing = json_array_size(patch); /* lengths of the patch's start */
    while (sound + 1 < failing) {
        json_t *start = json_array();
        while (json_array_size(start) < (sound + failing) / 2)
            json_array_append(start, json_array_get(patch, json_array_size(start)));
        struct decoding decoding = {0};
        json_t *patched = json_patch(&decoding, object, start);
        *(patched != NULL ? &sound : &failing) = json_array_size(start);
        json_decref(patched);
        json_decref(start);
        decoding_free(&decoding);
    }
    return json_array_get(patch, sound);
}

static json_t *refuse_patch(const char *name, json_t *sent, json_t *patch)
{
    json_t *operation = failing_operation(sent, patch);
    char *cause =
        xasprintf(" sent a patch that cannot be applied: %s operation does not apply to "
                  "the path \"%s\"",
                  value_text_or(operation, "op", "an"), value_text_or(operation, "path", ""));
    json_t *refusal = internal_error("admission webhook", name, cause);
    free(cause);
    return refusal;
}

/* The patched object is decoded and defaulted like a body. `sent` is what the webhook has seen. */
static json_t *apply_patch(struct invocation *invocation, json_t *sent, json_t *patch)
{
    struct admission *admission = invocation->admission;
    const char *name = invocation->webhook.name;
    if (sent == NULL)
        return internal_error("admission webhook", name,
                              " attempted to modify the object, which is not supported for this "
                              "operation");
    const struct kind *kind = kind_in(admission, admission->resource);
    struct decoding *decoding = body_begin(admission->call, kind);
    decoding->validation = FIELD_VALIDATION_IGNORE;
    json_t *patched = json_patch(decoding, sent, patch), *object = NULL, *refusal = NULL;
    if (value_integer(decoding->failure, "code") == 422)
        return refuse_patch(name, sent, patch);
    bool is_sound =
        json_is_object(object_metadata(patched)) && !value_is_too_deep(patched) &&
        !body_is_outgrown(sent, patched) &&
        json_equal(value_member(patched, "apiVersion"), value_member(sent, "apiVersion"));
    if (is_sound && invocation->version != admission->resource)
        refusal = convert(admission, admission->resource, &patched);
    if (is_sound && refusal == NULL)
        json_decref(body_finish(admission->call, kind, schema_decode(decoding, patched), &object));
    json_decref(patched);
    if (refusal == NULL && (object == NULL || decoding->failure != NULL)) {
        char *cause =
            xasprintf(" sent a patch that cannot be applied: %s",
                      value_text_or(decoding->failure, "message", "the result is no object"));
        refusal = internal_error("admission webhook", name, cause);
        free(cause);
    }
    if (refusal == NULL) {
        invocation->has_changed = !json_equal(object, admission->object);
        json_decref(admission->object);
        admission->object = json_incref(object);
    }
    json_decref(object);
    return refusal;
}

static json_t *follow_result(struct invocation *invocation, json_t *sent, json_t *result)
{
    invocation->is_called = true;
    if (value_text(result, "failure") != NULL)
        return failure_of(invocation, value_text(result, "failure"));
    ITEM_EACH (warning, value_member(result, "warnings"))
        reply_warn(invocation->admission->call, json_string_value(warning));
    if (!value_is_true(result, "allowed"))
        return denial_of(invocation->webhook.name, value_member(result, "status"));
    json_t *patch = value_member(result, "patch");
    return patch != NULL ? apply_patch(invocation, sent, patch) : NULL;
}

/* Whether the webhook's matchConditions hold. If they cannot be evaluated, it may set `*refusal`.
 */
static bool meets_conditions(const struct invocation *invocation, json_t *object, json_t *old,
                             json_t **refusal)
{
    const struct admission *admission = invocation->admission;
    json_t *conditions = value_member(invocation->settings, "matchConditions");
    if (json_array_size(conditions) == 0)
        return true;
    json_t *request = request_for(invocation, object, old);
    struct buffer reason = {0};
    enum match_result result = match_conditions_test(conditions, request, &reason);
    if (result == MATCH_UNSUPPORTED)
        world_note(admission->call->world, NOTE_NOT_ENFORCED,
                   "the webhook %s was not called: Raceway does not support %s in matchConditions",
                   invocation->webhook.name, reason.data);
    else if (result == MATCH_ERROR &&
             !text_is(value_text(invocation->settings, "failurePolicy"), "Ignore"))
        *refusal = status_forbidden(resource_subject(admission->resource, admission->name), "%s",
                                    reason.data);
    buffer_free(&reason);
    json_decref(request);
    return result == MATCH_YES;
}

/* With the objects in the webhook's version. */
static json_t *invoke_with(struct invocation *invocation, json_t *object, json_t *old)
{
    const struct admission *admission = invocation->admission;
    struct call *call = admission->call;
    json_t *refusal = NULL;
    if (!meets_conditions(invocation, object, old, &refusal))
        return refusal;
    json_t *key = json_sprintf("%u %zu %s", invocation->webhook.type, invocation->place,
                               object_text(old, "resourceVersion"));
    json_t *result = webhook_result(call, json_string_value(key));
    if (result != NULL) {
        refusal = follow_result(invocation, object, result);
    } else {
        refusal = webhook_prepare(call, &invocation->webhook, request_for(invocation, object, old),
                                  json_pack("[O]", key));
    }
    json_decref(key);
    return refusal;
}

static json_t *invoke(struct invocation *invocation)
{
    const struct admission *admission = invocation->admission;
    if (invocation->version == NULL ||
        !webhook_is_callable(admission->cluster->world, admission->call, &invocation->webhook))
        return NULL;
    json_t *object = json_incref(admission->object), *old = json_incref(admission->old);
    json_t *refusal = convert(admission, invocation->version, &old);
    if (refusal == NULL && invocation->version != admission->resource)
        refusal = convert(admission, invocation->version, &object);
    if (refusal == NULL)
        refusal = invoke_with(invocation, object, old);
    json_decref(object);
    json_decref(old);
    return refusal;
}

/* A webhook whose reinvocationPolicy is IfNeeded is called a second time if another one has changed
 * the object since its first call. `admission` holds a reference to its object. */
static json_t *mutate(struct admission *admission, json_t **kept)
{
    json_t *webhooks = webhooks_of(admission, REVIEW_MUTATING, kept), *refusal = NULL;
    size_t count = json_array_size(webhooks), changes = 0;
    if (count == 0)
        return NULL;
    size_t *seen_changes = xcalloc(count, sizeof(size_t)); /* plus 1; 0 if it is not called again */
    for (size_t place = 0; place < 2 * count && refusal == NULL; place++) {
        size_t *seen = &seen_changes[place % count];
        if (place >= count && (*seen == 0 || *seen > changes))
            continue;
        json_t *settings = json_array_get(webhooks, place % count);
        struct invocation invocation = invocation_of(admission, REVIEW_MUTATING, settings, place);
        refusal = invoke(&invocation);
        changes += invocation.has_changed;
        if (invocation.is_called && text_is(value_text(settings, "reinvocationPolicy"), "IfNeeded"))
            *seen = changes + 1;
    }
    free(seen_changes);
    return refusal;
}

/* Every webhook is called, even after one has denied the request. The first refusal counts. */
static json_t *validate(struct admission *admission, json_t **kept)
{
    json_t *first = NULL;
    ITEM_EACH (settings, webhooks_of(admission, REVIEW_VALIDATING, kept)) {
        struct invocation invocation =
            invocation_of(admission, REVIEW_VALIDATING, settings, settings_index);
        json_t *refusal = invoke(&invocation);
        if (refusal != NULL && !invocation.is_called) {
            json_decref(first);
            return refusal;
        }
        if (first == NULL)
            first = refusal;
        else
            json_decref(refusal);
    }
    if (first == NULL)
        unenforced_note(admission);
    return first;
}

static struct admission admission_of(const struct write *write)
{
    return (struct admission){
        .cluster = write->cluster,
        .call = write->call,
        .resource = write->resource,
        .subresource = write->subresource,
        .operation = write->old == NULL      ? "CREATE"
                     : write->object == NULL ? "DELETE"
                                             : "UPDATE",
        .namespace = write->namespace,
        .name = write->name,
        .object = write->object,
        .old = write->old,
    };
}

/* Such a write has been reviewed as the subresource's own kind. */
static bool is_of_other_kind(const struct write *write)
{
    return write->subresource != NULL && write->subresource->kind != NULL;
}

json_t *admission_mutate(struct write *write)
{
    if (is_of_other_kind(write))
        return NULL;
    struct request *request = request_of(write->call);
    struct admission admission = admission_of(write);
    json_t *given = json_incref(write->object);
    json_t *refusal = mutate(&admission, &request->mutating_webhooks);
    write->object = admission.object;
    /* A webhook cannot choose these for a new object. */
    if (write->object != given && write->old == NULL) {
        json_object_del(object_metadata(write->object), "uid");
        json_object_del(object_metadata(write->object), "creationTimestamp");
    }
    if (write->object != given && !request->names_object)
        write->name = object_text(write->object, "name");
    json_decref(given);
    return refusal;
}

json_t *admission_validate(const struct write *write)
{
    struct admission admission = admission_of(write);
    return is_of_other_kind(write)
               ? NULL
               : validate(&admission, &request_of(write->call)->validating_webhooks);
}

static json_t *review(struct admission *admission)
{
    struct request *request = request_of(admission->call);
    json_t *refusal = mutate(admission, &request->mutating_webhooks);
    return refusal != NULL ? refusal : validate(admission, &request->validating_webhooks);
}

json_t *admission_review_part(struct call *call, json_t **object, json_t *old)
{
    struct write write = write_begin(call);
    write.object = *object;
    write.old = old;
    struct admission admission = admission_of(&write);
    json_t *refusal = review(&admission);
    *object = admission.object;
    return refusal;
}

json_t *admission_review_deletion(struct call *call, json_t *object, json_t *options)
{
    struct write write = write_begin(call);
    write.name = object_text(object, "name");
    write.old = object;
    struct admission admission = admission_of(&write);
    admission.options = options;
    return review(&admission);
}

void admission_note_change(struct cluster *cluster, const struct resource *resource, json_t *before,
                           json_t *after)
{
    /* The deletion dates from the write that made the object terminating. */
    if (after == NULL && object_is_terminating(before))
        return;
    bool deletes = after == NULL || object_is_terminating(after) != object_is_terminating(before);
    bool is_of_status =
        before != NULL && !deletes &&
        !values_match(value_member(before, "status"), value_member(after, "status"));
    json_t *either = after != NULL ? after : before;
    struct admission admission = admission_of(&(struct write){
        cluster,
        .resource = resource,
        .subresource = is_of_status ? resource_subresource(resource, "status") : NULL,
        .namespace = object_text(either, "namespace"),
        .name = object_text(either, "name"),
        .object = deletes ? NULL : after,
        .old = before,
    });
    json_t *mutating = NULL, *validating = NULL;
    mutate(&admission, &mutating);
    validate(&admission, &validating);
    json_decref(mutating);
    json_decref(validating);
}
