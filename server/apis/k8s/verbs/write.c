#include "apis/k8s/verbs/write.h"

#include "apis/k8s/admission/admission.h"
#include "apis/k8s/admission/conversion.h"
#include "apis/k8s/body.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/kinds/kinds.h"
#include "apis/k8s/object.h"
#include "apis/k8s/schema/conform.h"
#include "apis/k8s/storage.h"
#include "apis/k8s/validation/site.h"
#include "apis/k8s/verbs/metadata.h"
#include "base/read.h"
#include "base/text.h"

enum { MAX_MANAGER_LENGTH = 128 };

void write_free(struct write *write)
{
    json_decref(write->object);
    json_decref(write->old);
}

bool write_find_old(struct write *write)
{
    write->old = conversion_result(write->call, write->resource, request_target(write->call));
    return write->old != NULL;
}

json_t *write_check_options(const struct call *call, const char *options_kind, json_t *causes)
{
    const struct request *request = request_of(call);
    const char *validation = request_option(request, "fieldValidation");
    const char *dry_run = value_text_or(request->query, "dryRun", "All");
    if (strlen(request_option(request, "fieldManager")) > MAX_MANAGER_LENGTH)
        cause_too_long(causes, MAX_MANAGER_LENGTH, "fieldManager");
    if (!text_is(dry_run, "All"))
        write_check_dry_run(causes, json_pack("[s]", dry_run));
    if (*validation != '\0' && !text_is(validation, "Ignore") && !text_is(validation, "Warn") &&
        !text_is(validation, "Strict"))
        cause_unsupported(causes, validation, WORDS("", "Ignore", "Strict", "Warn"),
                          "fieldValidation");
    return status_invalid((struct subject){"meta.k8s.io", options_kind}, causes);
}

void write_check_dry_run(json_t *causes, json_t *values)
{
    for (size_t i = 0; i < json_array_size(values); i++) {
        if (text_is(json_string_value(json_array_get(values, i)), "All"))
            continue;
        struct buffer message = {0};
        buffer_add(&message, "Unsupported value: ");
        buffer_add_json(&message, values);
        buffer_add(&message, ": supported values: \"All\"");
        cause_add(causes, "FieldValueNotSupported", message.data, "dryRun");
        buffer_free(&message);
        break;
    }
    json_decref(values);
}

json_t *write_check_namespace(const struct write *write, json_t *object)
{
    const char *namespace = object_text(object, "namespace");
    if (*write->namespace == '\0')
        json_object_del(object_metadata(object), "namespace");
    else if (*namespace == '\0')
        json_object_set_new(object_metadata(object), "namespace", json_string(write->namespace));
    else if (!text_is(namespace, write->namespace))
        return status_bad_request("the namespace of the provided object does not match the "
                                  "namespace sent on the request");
    return NULL;
}

json_t *write_check_address(const struct write *write, json_t *object)
{
    json_t *refusal = write_check_namespace(write, object);
    const char *name = object_text(object, "name");
    if (refusal != NULL || !request_of(write->call)->names_object || text_is(name, write->name))
        return refusal;
    if (*name == '\0')
        return status_bad_request("the name of the object (%s based on URL) was undeterminable: "
                                  "name must be provided",
                                  write->name);
    return status_bad_request("the name of the object (%s) does not match the name on the URL (%s)",
                              name, write->name);
}

struct field_manager write_manager(const struct write *write)
{
    struct request *request = request_of(write->call);
    const char *name = request_option(request, "fieldManager");
    if (*name == '\0' && request->agent == NULL) {
        const char *agent = http_header(&write->call->request, "User-Agent");
        size_t length = agent != NULL ? strcspn(agent, "/") : 0;
        request->agent =
            json_stringn(agent, length < MAX_MANAGER_LENGTH ? length : MAX_MANAGER_LENGTH);
    }
    if (*name == '\0')
        name = json_string_length(request->agent) ? json_string_value(request->agent) : "unknown";
    const struct subresource *status = resource_subresource(write->resource, "status");
    return (struct field_manager){
        .name = name,
        .subresource = write->subresource != NULL ? write->subresource->name : NULL,
        .separate_status = status != NULL && status->field != NULL,
        .fixed_spec = write->resource->kind->has_fixed_spec,
        .force = request_flag(request, "force"),
        .now_ms = clock_now_ms(&write->cluster->world->clock),
    };
}

void write_track_fields(const struct write *write)
{
    struct field_manager manager = write_manager(write);
    managed_fields_update(&request_of(write->call)->decoding, &manager, write->old, write->object);
}

static json_t *admit(struct write *write)
{
    const struct kind *kind = write->resource->kind;
    json_t *refusal = write->old == NULL ? namespaces_admit_content(write) : NULL;
    if (refusal == NULL && kind->admit != NULL)
        refusal = kind->admit(write);
    json_t *given = json_incref(write->object);
    if (refusal == NULL)
        refusal = admission_mutate(write);
    if (refusal == NULL && write->object != given)
        refusal = write_check_address(write, write->object);
    if (refusal == NULL && write->object != given && kind->admit != NULL)
        refusal = kind->admit(write);
    json_decref(given);
    return refusal;
}

static json_t *validate(const struct write *write)
{
    const struct kind *kind = write->resource->kind;
    json_t *causes = json_array();
    metadata_validate(write, causes);
    if (kind->rules != NULL)
        site_validate(write, kind->rules, causes);
    if (kind->validate != NULL)
        kind->validate(write, causes);
    json_t *refusal =
        status_invalid((struct subject){kind->group, kind->name, write->name}, causes);
    if (refusal == NULL && kind->admit_valid != NULL)
        refusal = kind->admit_valid(write);
    return refusal != NULL ? refusal : admission_validate(write);
}

static void set_result(struct write *write, json_t *result)
{
    json_incref(result);
    json_decref(write->object);
    write->object = result;
}

static json_t *store(struct write *write)
{
    json_t *refusal = conversion_to_storage(write);
    if (refusal == NULL && !write->dry_run)
        write->stored = deletion_put(write->cluster, write->resource, json_incref(write->object));
    if (write->stored != NULL)
        set_result(write, write->stored->value);
    return refusal;
}

static json_t *check_is_new(const struct write *write)
{
    struct subject subject = resource_subject(write->resource, write->name);
    uint64_t revision;
    if (version_parse(object_text(write->object, "resourceVersion"), &revision) && revision != 0)
        return status_new(500, NULL, "resourceVersion should not be set on objects to be created");
    json_t *existing = resource_get(write->resource, NULL, write->namespace, write->name);
    if (existing == NULL)
        return NULL;
    return object_is_terminating(existing) ? status_being_deleted(subject)
                                           : status_already_exists(subject);
}

static json_t *first_status(const struct resource *resource)
{
    const struct kind *kind = resource->kind;
    if (kind->first_status != NULL)
        return json_loads(kind->first_status, 0, NULL);
    const struct decoding decoding = {resource->api_version, kind->name,
                                      resource->definition != NULL};
    return json_deep_copy(json_object_get(conform_empty(&decoding), "status"));
}

void write_drop_system_fields(const struct write *write)
{
    json_t *metadata = object_metadata(write->object);
    for (const char *const *key = WORDS("uid", "creationTimestamp", "deletionTimestamp",
                                        "deletionGracePeriodSeconds", "selfLink");
         *key != NULL; key++)
        json_object_del(metadata, *key);
}

json_t *write_create(struct write *write)
{
    const struct kind *kind = write->resource->kind;
    json_t *refusal = admit(write);
    if (refusal != NULL)
        return refusal;
    json_t *metadata = object_metadata(write->object);
    if (kind->counts_generations)
        json_object_del(metadata, "generation");
    if (resource_subresource(write->resource, "status") != NULL && !kind->created_with_status)
        object_set_new_at(write->object, "status", first_status(write->resource));
    if (*write->name == '\0') {
        write->name = request_new_name(write->call, write->object);
        json_object_set_new(metadata, "name", json_string(write->name));
    }
    storage_identify(write->cluster, write->resource, write->object);
    if (kind->prepare != NULL)
        kind->prepare(write);
    if ((refusal = validate(write)) != NULL || (refusal = check_is_new(write)) != NULL)
        return refusal;
    return store(write);
}

static json_t *check_version(const struct write *write)
{
    struct subject subject = resource_subject(write->resource, write->name);
    const char *text = object_text(write->object, "resourceVersion");
    uint64_t revision, current;
    version_parse(object_text(write->old, "resourceVersion"), &current);
    if (!version_parse(text, &revision))
        return status_new(500, NULL, "strconv.ParseUint: parsing \"%s\": invalid syntax", text);
    if (revision != 0 || !write->resource->kind->needs_version)
        return revision == 0 || revision == current ? NULL : status_modified(subject);
    json_t *causes = json_array();
    cause_add(causes, "FieldValueInvalid", "Invalid value: 0: must be specified for an update",
              "metadata.resourceVersion");
    return status_invalid(subject, causes);
}

/* A subresource with a field changes only that, and nothing else changes it. */
static void confine_to_endpoint(struct write *write)
{
    const struct subresource *own = write->subresource;
    if (own == NULL || own->field == NULL) {
        const struct subresource *other = write->resource->kind->subresources;
        for (; other != NULL && other->name != NULL; other++)
            if (other->field != NULL)
                object_set_new_at(write->object, other->field,
                                  json_deep_copy(value_at(write->old, other->field)));
        return;
    }
    json_t *confined = object_clone(write->old);
    const char *from_metadata =
        write->resource->kind->guards_metadata ? "metadata.managedFields" : "metadata";
    object_set_at(confined, from_metadata, value_at(write->object, from_metadata));
    object_set_at(confined, own->field, value_at(write->object, own->field));
    json_decref(write->object);
    write->object = confined;
}

static void inherit_metadata(const struct write *write)
{
    json_t *metadata = object_metadata(write->object);
    for (const char *const *key = WORDS("resourceVersion", "generation", "creationTimestamp");
         *key != NULL; key++)
        object_set_at(metadata, *key, object_meta(write->old, *key));
    /* The real server drops this as it stores the object. */
    if (!write->dry_run)
        json_object_del(metadata, "selfLink");
    if (object_is_terminating(write->old))
        object_set_at(metadata, "deletionTimestamp", object_meta(write->old, "deletionTimestamp"));
    for (const char *const *key = WORDS("uid", "deletionGracePeriodSeconds"); *key != NULL; key++)
        if (json_object_get(metadata, *key) == NULL)
            object_set_at(metadata, *key, object_meta(write->old, *key));
}

static void count_generation(const struct write *write)
{
    const struct subresource *subresource = write->subresource;
    bool is_declared = subresource && subresource->kind == NULL && write->resource->definition;
    if (!write->resource->kind->counts_generations || is_declared ||
        (subresource != NULL && subresource->field != NULL))
        return;
    json_t *content = json_copy(write->object);
    json_object_set(content, "metadata", object_metadata(write->old));
    bool is_counted = !values_match(object_meta(write->object, "generation"),
                                    object_meta(write->old, "generation"));
    if (!is_counted && !json_equal(content, write->old))
        object_count_generation(write->object, 1);
    json_decref(content);
}

json_t *write_update(struct write *write)
{
    const struct kind *kind = write->resource->kind;
    json_t *refusal = admit(write);
    if (refusal != NULL || (refusal = check_version(write)) != NULL)
        return refusal;
    confine_to_endpoint(write);
    inherit_metadata(write);
    storage_identify(write->cluster, write->resource, write->object);
    if (kind->prepare != NULL)
        kind->prepare(write);
    count_generation(write);
    if ((refusal = validate(write)) != NULL)
        return refusal;
    if (!managed_fields_is_noop(write->old, write->object))
        return store(write);
    set_result(write, write->old);
    return NULL;
}
