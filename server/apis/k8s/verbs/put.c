#include "apis/k8s/verbs/put.h"

#include "apis/k8s/auth/auth.h"
#include "apis/k8s/body.h"
#include "apis/k8s/object.h"
#include "apis/k8s/reply.h"
#include "apis/k8s/verbs/write.h"
#include "base/text.h"

/* Answers with the result unless there is a refusal, which it passes on. */
static json_t *finish(struct write *write, json_t *refusal)
{
    int status = write->old == NULL ? 201 : 200;
    if (refusal == NULL && write->stored != NULL)
        reply_record(write->call, status, write->stored);
    else if (refusal == NULL)
        reply_object(write->call, status, write->object);
    write_free(write);
    return refusal;
}

static json_t *read_object(struct write *write, const char *options_kind)
{
    json_t *refusal = write_check_options(write->call, options_kind, json_array());
    if (refusal == NULL)
        refusal = body_object(write->call, write->resource->kind, &write->object);
    return refusal != NULL ? refusal : write_check_address(write, write->object);
}

json_t *verb_create(struct call *call)
{
    struct write write = write_begin(call);
    json_t *refusal = read_object(&write, "CreateOptions");
    if (refusal != NULL)
        return finish(&write, refusal);
    write_drop_system_fields(&write);
    write_track_fields(&write);
    if (write.resource->kind->answer != NULL) {
        if ((refusal = write.resource->kind->answer(call, write.object)) == NULL)
            reply_value(call, 201, write.object);
        write_free(&write);
        return refusal;
    }
    write.name = object_text(write.object, "name");
    return finish(&write, write_create(&write));
}

/* A PUT or an apply that finds no object needs the right to create one as well. */
static json_t *create_instead(struct write *write)
{
    struct request *request = request_of(write->call);
    const char *verb = request->verb;
    request->verb = "create";
    json_t *refusal = auth_authorize(write->call);
    request->verb = verb;
    json_object_del(object_metadata(write->object), "resourceVersion");
    write_drop_system_fields(write);
    return refusal != NULL ? refusal : write_create(write);
}

static json_t *check_uid(const struct write *write)
{
    const struct kind *kind = write->resource->kind;
    const char *uid = object_text(write->object, "uid"), *stored = object_text(write->old, "uid");
    if (*uid == '\0' || text_is(uid, stored))
        return NULL;
    bool custom = write->resource->definition != NULL;
    return status_conflict(resource_subject(write->resource, write->name),
                           "StorageError: invalid object, Code: 4, Key: /registry/%s%s%s/%s, "
                           "ResourceVersion: 0, AdditionalErrorMsg: Precondition failed: UID in "
                           "precondition: %s, UID in object meta: %s",
                           custom ? kind->group : "", custom ? "/" : "", kind->plural,
                           write->call->objects[0].name, uid, stored);
}

json_t *verb_update(struct call *call)
{
    struct write write = write_begin(call);
    json_t *refusal = read_object(&write, "UpdateOptions");
    bool exists = write_find_old(&write);
    bool may_create = write.resource->kind->create_on_update && write.subresource == NULL;
    if (refusal == NULL && !exists && !may_create)
        refusal = status_not_found(resource_subject(write.resource, write.name));
    if (refusal != NULL || (refusal = check_uid(&write)) != NULL)
        return finish(&write, refusal);
    write_track_fields(&write);
    return finish(&write, exists ? write_update(&write) : create_instead(&write));
}

static json_t *check_patch_options(const struct call *call, enum patch_type type)
{
    const struct request *request = request_of(call);
    json_t *causes = json_array();
    if (type == PATCH_APPLY && *request_option(request, "fieldManager") == '\0')
        cause_required(causes, "is required for apply patch", "fieldManager");
    if (type != PATCH_APPLY && json_object_get(request->query, "force") != NULL)
        cause_forbidden(causes, "may not be specified for non-apply patch", "force");
    return write_check_options(call, "PatchOptions", causes);
}

json_t *write_patch(const struct write *write, const struct kind *kind, json_t *live,
                    json_t **patched, bool *applied)
{
    struct call *call = write->call;
    struct decoding *decoding = body_begin(call, kind);
    enum patch_type type;
    if (!patch_type_of(decoding, http_header(&call->request, "Content-Type"), &type))
        return json_incref(decoding->failure);
    json_t *refusal = check_patch_options(call, type);
    if (refusal != NULL)
        return refusal;
    *applied = type == PATCH_APPLY;
    if (live == NULL && (!*applied || write->subresource != NULL))
        return status_not_found(resource_subject(write->resource, write->name));
    struct field_manager manager = write_manager(write);
    json_t *decoded = *applied ? patch_apply(decoding, &manager, live, &call->request.body)
                               : patch_object(decoding, type, live, &call->request.body);
    refusal = body_finish(call, kind, decoded, patched);
    if (refusal == NULL && body_is_outgrown(live, *patched))
        return status_too_large();
    return refusal != NULL ? refusal : write_check_address(write, *patched);
}

json_t *verb_patch(struct call *call)
{
    struct write write = write_begin(call);
    bool exists = write_find_old(&write), applied = false;
    json_t *refusal = write_patch(&write, write.resource->kind, write.old, &write.object, &applied);
    if (refusal != NULL)
        return finish(&write, refusal);
    const char *uid = object_text(write.object, "uid");
    if (!exists && *uid != '\0')
        return finish(&write, status_conflict(resource_subject(write.resource, write.name),
                                              "uid mismatch: the provided object specified uid %s, "
                                              "and no existing object was found",
                                              uid));
    if (!applied)
        write_track_fields(&write);
    return finish(&write, exists ? write_update(&write) : create_instead(&write));
}
