#include "apis/k8s/admission/conversion.h"

#include "apis/k8s/admission/webhook.h"
#include "apis/k8s/definition.h"
#include "apis/k8s/object.h"
#include "apis/k8s/request.h"
#include "apis/k8s/versions.h"
#include "base/hash.h"
#include "base/read.h"
#include "base/text.h"

enum { TIMEOUT_SECONDS = 30 };

/* A webhook may change these, and no other metadata. */
#define CONVERTED_METADATA "labels", "annotations"

static struct webhook webhook_of(const struct resource *resource)
{
    json_t *crd = resource->definition->crd, *settings = value_at(crd, "spec.conversion.webhook");
    return (struct webhook){REVIEW_CONVERSION, object_text(crd, "name"),
                            value_member(settings, "clientConfig"),
                            value_member(settings, "conversionReviewVersions"), TIMEOUT_SECONDS};
}

bool conversion_needs_webhook(const struct resource *target, json_t *object)
{
    return object != NULL && definition_has_webhook(target->definition) &&
           !text_is(value_text(object, "apiVersion"), target->api_version);
}

/* It leaves out what storing the object changes, so that one answer also serves for the reply. */
static char *key_of(const struct resource *target, json_t *object, char out[ID_HEX_SIZE])
{
    json_t *content = json_copy(object);
    json_object_set_new(content, "metadata",
                        value_copy_members(json_object(), object_metadata(object),
                                           WORDS("name", "namespace", CONVERTED_METADATA)));
    id_hex(hash_json(hash_text(0, target->api_version), content), out);
    json_decref(content);
    return out;
}

json_t *conversion_fetch(struct call *call, const struct resource *target, json_t *objects)
{
    json_t *missing = json_array(), *keys = json_array(), *refusal = NULL;
    ITEM_EACH (object, objects) {
        char key[ID_HEX_SIZE];
        if (refusal != NULL || !conversion_needs_webhook(target, object))
            continue;
        json_t *result = webhook_result(call, key_of(target, object, key));
        if (result == NULL) {
            json_array_append_new(missing, custom_refresh(target, object));
            json_array_append_new(keys, json_string(key));
        } else if (value_text(result, "failure") != NULL) {
            refusal = status_new(500, NULL, "conversion webhook for %s, Kind=%s failed: %s",
                                 value_text(object, "apiVersion"), target->kind->name,
                                 value_text(result, "failure"));
        }
    }
    if (refusal == NULL && json_array_size(missing) > 0) {
        struct webhook webhook = webhook_of(target);
        if (webhook_is_callable(call->world, call, &webhook))
            refusal = webhook_prepare(
                call, &webhook,
                json_pack("{ss sO}", "desiredAPIVersion", target->api_version, "objects", missing),
                json_incref(keys));
    }
    json_decref(keys);
    json_decref(missing);
    json_decref(objects);
    return refusal;
}

json_t *conversion_fetch_records(struct call *call, const struct record *const *records,
                                 size_t count)
{
    const struct resource *target = request_of(call)->resource;
    if (!definition_has_webhook(target->definition))
        return NULL;
    json_t *objects = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append(objects, records[i]->value);
    return conversion_fetch(call, target, objects);
}

json_t *conversion_fetch_target(struct call *call)
{
    const struct request *request = request_of(call);
    if (!definition_has_webhook(request->resource->definition) || !request->names_object)
        return NULL;
    /* A write builds on the truth, whatever the call sees. */
    struct view *view = text_is(request->verb, "get") ? &call->view : NULL;
    json_t *object = resource_get(request->resource, view, request->namespace, request->name);
    return conversion_fetch(call, request->resource, json_pack("[O*]", object));
}

json_t *conversion_result(const struct call *call, const struct resource *target, json_t *object)
{
    char key[ID_HEX_SIZE];
    json_t *answer = conversion_needs_webhook(target, object)
                         ? value_member(webhook_result(call, key_of(target, object, key)), "object")
                         : NULL;
    if (answer == NULL)
        return resource_convert(target, object);
    json_t *converted = json_copy(answer), *metadata = json_copy(object_metadata(object));
    for (const char *const *name = WORDS(CONVERTED_METADATA); *name != NULL; name++) {
        json_t *texts = object_meta(answer, *name);
        object_set_at(metadata, *name, json_object_size(texts) > 0 ? texts : NULL);
    }
    json_object_set_new(converted, "metadata", metadata);
    json_t *result = custom_recast(target, converted, false);
    json_decref(converted);
    return result;
}

json_t *conversion_convert(struct call *call, const struct resource *target, json_t **object)
{
    json_t *given = *object;
    json_t *refusal = conversion_needs_webhook(target, given)
                          ? conversion_fetch(call, target, json_pack("[O]", given))
                          : NULL;
    if (refusal == NULL) {
        *object = conversion_result(call, target, given);
        json_decref(given);
    }
    return refusal;
}

json_t *conversion_to_storage(struct write *write)
{
    const struct resource *resource = write->resource;
    if (resource->definition == NULL ||
        text_is(resource->kind->version, resource->definition->storage_version))
        return NULL;
    const struct resource *storage =
        cluster_find(write->cluster, resource->kind->group, resource->definition->storage_version,
                     resource->kind->plural);
    if (definition_has_webhook(resource->definition)) {
        struct webhook webhook = webhook_of(resource);
        /* Without its webhook, the object stays in its version: the other's schema would prune it.
         */
        if (!webhook_is_callable(write->call->world, write->call, &webhook))
            return NULL;
        json_t *refusal = conversion_convert(write->call, storage, &write->object);
        if (refusal != NULL)
            return refusal;
    }
    json_t *own = custom_recast(storage, write->object, true);
    json_decref(write->object);
    write->object = own;
    return conversion_fetch(write->call, resource, json_pack("[O]", own));
}
