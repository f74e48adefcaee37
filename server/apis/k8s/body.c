#include "apis/k8s/body.h"

#include "apis/k8s/custom/custom.h"
#include "apis/k8s/definition.h"
#include "apis/k8s/object.h"
#include "apis/k8s/reply.h"
#include "apis/k8s/schema/failure.h"
#include "apis/k8s/schema/syntax.h"
#include "base/text.h"

static const struct kind delete_options_kind = {.name = "DeleteOptions"};

bool body_is_outgrown(json_t *live, json_t *patched)
{
    size_t size = value_size(patched);
    return size > BODY_MAX_BYTES && size > value_size(live);
}

struct decoding *body_begin(struct call *call, const struct kind *kind)
{
    struct request *request = request_of(call);
    const struct definition *definition =
        kind == request->resource->kind ? request->resource->definition : NULL;
    const char *validation = request_option(request, "fieldValidation");
    decoding_free(&request->decoding);
    free(request->body_version);
    request->body_kind = kind;
    request->body_version =
        kind_api_version(kind == &delete_options_kind ? request->resource->kind : kind);
    request->decoding = (struct decoding){
        .api_version = request->body_version,
        .kind = kind->name,
        .custom = definition != NULL,
        .custom_schema = definition != NULL ? definition->schema : NULL,
        .validation = text_is(validation, "Strict")   ? FIELD_VALIDATION_STRICT
                      : text_is(validation, "Ignore") ? FIELD_VALIDATION_IGNORE
                                                      : FIELD_VALIDATION_WARN,
    };
    return &request->decoding;
}

static json_t *decode_as(struct call *call, const struct kind *kind)
{
    return schema_decode_body(body_begin(call, kind), http_header(&call->request, "Content-Type"),
                              &call->request.body);
}

/* For matchers alone: the body as JSON or YAML, or else as text. */
static json_t *decode_loosely(const struct buffer *body)
{
    json_t *remarks = NULL;
    struct buffer error = {0};
    json_t *value = *body->data == '[' ? syntax_parse_json(body, &remarks, &error)
                                       : syntax_parse_yaml(body, &remarks, &error);
    json_decref(remarks);
    buffer_free(&error);
    if (json_is_object(value) || json_is_array(value))
        return value;
    json_decref(value);
    return json_pack("{so}", "text", value_from_bytes(buffer_text(body)));
}

static const struct kind *expected_kind(const struct request *request)
{
    if (request->resource == NULL || text_is(request->verb, "patch"))
        return NULL;
    if (request->handler->effect == EFFECT_DELETE)
        return &delete_options_kind;
    const struct subresource *subresource =
        resource_subresource(request->resource, request->subresource);
    return subresource && subresource->kind ? subresource->kind : request->resource->kind;
}

void body_decode(struct call *call)
{
    const struct request *request = request_of(call);
    const struct buffer *body = &call->request.body;
    if (body->length == 0 || body->length > BODY_MAX_BYTES) {
        call->params = json_incref(request->query);
        return;
    }
    const struct kind *kind = expected_kind(request);
    call->params = kind != NULL ? decode_as(call, kind) : NULL;
    if (call->params == NULL)
        call->params = decode_loosely(body);
}

json_t *body_finish(struct call *call, const struct kind *kind, json_t *decoded, json_t **object)
{
    struct decoding *decoding = &request_of(call)->decoding;
    *object = NULL;
    if (decoded == NULL)
        return json_incref(decoding->failure);
    /* Only hooks change an object below its metadata, and a deep copy is slow. */
    bool has_hooks = kind->set_defaults != NULL || kind->prepare != NULL || kind->answer != NULL;
    bool is_changed = (has_hooks && !kind->copies_on_write) || kind->plural == NULL;
    *object = is_changed ? object_clone(decoded) : object_edit(decoded);
    if (kind->set_defaults != NULL)
        kind->set_defaults(*object);
    if (decoding->custom_schema != NULL)
        custom_decode(call, decoded, *object);
    json_decref(decoded);
    size_t index;
    json_t *warning;
    json_array_foreach (decoding->warnings, index, warning)
        reply_warn(call, json_string_value(warning));
    return json_incref(decoding->failure);
}

json_t *body_object(struct call *call, const struct kind *kind, json_t **object)
{
    const struct request *request = request_of(call);
    /* A definition may have changed while the call was held. */
    if (request->body_kind != kind || request->decoding.custom)
        return body_finish(call, kind, decode_as(call, kind), object);
    return body_finish(call, kind, request->decoding.failure ? NULL : json_incref(call->params),
                       object);
}

json_t *body_delete_options(struct call *call, json_t **options)
{
    const struct request *request = request_of(call);
    if (call->request.body.length > 0)
        return body_object(call, &delete_options_kind, options);
    *options = json_pack("{sO* s{sO* sO*}}", "propagationPolicy",
                         json_object_get(request->query, "propagationPolicy"), "preconditions",
                         "uid", json_object_get(request->query, "uid"), "resourceVersion",
                         json_object_get(request->query, "resourceVersion"));
    if (json_object_get(request->query, "orphanDependents") != NULL)
        json_object_set_new(*options, "orphanDependents",
                            json_boolean(request_flag(request, "orphanDependents")));
    int64_t grace;
    if (text_to_integer(request_option(request, "gracePeriodSeconds"), &grace))
        json_object_set_new(*options, "gracePeriodSeconds", json_integer(grace));
    return NULL;
}
