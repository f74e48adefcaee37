#include "apis/k8s/verbs/scale.h"

#include "apis/k8s/admission/admission.h"
#include "apis/k8s/admission/conversion.h"
#include "apis/k8s/body.h"
#include "apis/k8s/definition.h"
#include "apis/k8s/object.h"
#include "apis/k8s/reply.h"
#include "apis/k8s/selector.h"
#include "apis/k8s/verbs/write.h"
#include "base/read.h"
#include "base/text.h"

const struct kind scale_kind = {.group = "autoscaling", .version = "v1", .name = "Scale"};

/* The dotted path that a definition gives under `key`, or else the usual one. */
static const char *path_of(const struct resource *resource, const char *key, const char *usual)
{
    const char *given = resource->definition ? value_text(resource->definition->scale, key) : NULL;
    return given != NULL && *given == '.' ? given + 1 : usual;
}

static json_t *selector_of(const struct resource *resource, json_t *parent)
{
    if (resource->definition != NULL)
        return json_incref(
            value_at(parent, path_of(resource, "labelSelectorPath", "status.selector")));
    struct buffer text = {0};
    json_t *given = value_at(parent, "spec.selector");
    /* A ReplicationController's selector is only labels. */
    json_t *general = *resource->kind->group == '\0' ? json_pack("{sO*}", "matchLabels", given)
                                                     : json_incref(given);
    label_selector_add_text(&text, general);
    json_decref(general);
    json_t *selector = json_string(buffer_text(&text));
    buffer_free(&text);
    return selector;
}

static json_t *scale_of(const struct resource *resource, json_t *parent)
{
    json_t *wanted = value_at(parent, path_of(resource, "specReplicasPath", "spec.replicas"));
    json_t *actual = value_at(parent, path_of(resource, "statusReplicasPath", "status.replicas"));
    json_t *scale = json_pack(
        "{ss ss s{} s{sO*} s{sI so*}}", "kind", "Scale", "apiVersion", "autoscaling/v1", "metadata",
        "spec", "replicas", json_integer_value(wanted) != 0 ? wanted : NULL, "status", "replicas",
        json_integer_value(actual), "selector", selector_of(resource, parent));
    value_copy_members(object_metadata(scale), object_metadata(parent),
                       WORDS("name", "namespace", "uid", "resourceVersion", "creationTimestamp"));
    return scale;
}

static json_t *read_scale(const struct write *write, json_t **scale)
{
    json_t *live = scale_of(write->resource, write->old), *refusal;
    bool applied;
    if (!text_is(request_of(write->call)->verb, "update"))
        refusal = write_patch(write, &scale_kind, live, scale, &applied);
    else if ((refusal = write_check_options(write->call, "UpdateOptions", json_array())) == NULL &&
             (refusal = body_object(write->call, &scale_kind, scale)) == NULL)
        refusal = write_check_address(write, *scale);
    if (refusal == NULL)
        refusal = admission_review_part(write->call, scale, live);
    json_decref(live);
    return refusal;
}

static json_t *rescale(struct write *write, json_t *scale)
{
    json_t *replicas = value_at(scale, "spec.replicas"), *causes = json_array();
    json_int_t count = json_integer_value(replicas);
    if (replicas != NULL && (!json_is_integer(replicas) || count < 0))
        cause_invalid(causes, replicas, "must be greater than or equal to 0", "spec.replicas");
    json_t *refusal = status_invalid((struct subject){"autoscaling", "Scale", write->name}, causes);
    if (refusal != NULL)
        return refusal;
    write->object = object_clone(write->old);
    object_set_new_at(write->object, path_of(write->resource, "specReplicasPath", "spec.replicas"),
                      json_integer(count));
    if (*object_text(scale, "resourceVersion") != '\0')
        object_set_at(write->object, "metadata.resourceVersion",
                      object_meta(scale, "resourceVersion"));
    body_begin(write->call, write->resource->kind);
    write_track_fields(write);
    return write_update(write);
}

void scale_handle(struct call *call)
{
    struct write write = write_begin(call);
    json_t *refusal = NULL, *scale = NULL;
    if (text_is(request_of(call)->verb, "get"))
        write.object =
            json_incref(resource_get(write.resource, &call->view, write.namespace, write.name));
    else if (write_find_old(&write) && (refusal = read_scale(&write, &scale)) == NULL)
        refusal = rescale(&write, scale);
    if (refusal == NULL && write.object == NULL)
        refusal = status_not_found(resource_subject(write.resource, write.name));
    json_decref(scale);
    if (!status_send(call, refusal)) {
        json_t *parent = conversion_result(call, write.resource, write.object);
        scale = scale_of(write.resource, parent);
        json_decref(parent);
        reply_value(call, 200, scale);
        json_decref(scale);
    }
    write_free(&write);
}
