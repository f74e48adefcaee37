#include "apis/k8s/verbs/verbs.h"

#include "apis/k8s/admission/conversion.h"
#include "apis/k8s/definition.h"
#include "apis/k8s/paths.h"
#include "apis/k8s/reply.h"
#include "apis/k8s/verbs/delete.h"
#include "apis/k8s/verbs/put.h"
#include "apis/k8s/verbs/read.h"
#include "apis/k8s/verbs/watch.h"
#include "base/read.h"
#include "base/text.h"

static const struct verb verbs[] = {
    {"get", "GET", true, EFFECT_READ, verb_get},
    {"list", "GET", false, EFFECT_READ, verb_list},
    {"watch", "GET", false, EFFECT_READ, verb_watch},
    {"create", "POST", false, EFFECT_CREATE, verb_create},
    {"update", "PUT", true, EFFECT_UPDATE, verb_update},
    {"patch", "PATCH", true, EFFECT_UPDATE, verb_patch},
    {"delete", "DELETE", true, EFFECT_DELETE, verb_delete},
    {"deletecollection", "DELETE", false, EFFECT_DELETE, verb_delete_collection},
};

const struct verb *verb_named(const char *name)
{
    for (size_t i = 0; i < COUNT(verbs); i++)
        if (text_is(verbs[i].name, name))
            return &verbs[i];
    return NULL;
}

const struct verb *verb_for(const char *method, bool names_object)
{
    const struct verb *misplaced = NULL;
    for (size_t i = 0; i < COUNT(verbs); i++) {
        if (!text_is(verbs[i].method, text_is(method, "HEAD") ? "GET" : method))
            continue;
        if (verbs[i].names_object == names_object)
            return &verbs[i];
        misplaced = &verbs[i];
    }
    return misplaced;
}

static bool path_exists(const struct request *request, const struct subresource *subresource)
{
    const struct resource *resource = request->resource;
    if (resource == NULL || !resource->served || request->goes_beyond ||
        (*request->subresource != '\0' && subresource == NULL) ||
        (request->names_object && resource->kind->answer != NULL))
        return false;
    if (resource->kind->namespaced)
        return request->names_namespace || !request->names_object;
    return !request->names_namespace;
}

static bool verb_fits(const struct request *request, const struct subresource *subresource)
{
    const struct verb *verb = request->handler;
    const struct kind *kind = request->resource->kind;
    if (!text_is_among(request->verb, verbs_of(kind, subresource)))
        return false;
    if (subresource != NULL || verb->handle == verb_watch)
        return true;
    bool spans_namespaces = kind->namespaced && !request->names_namespace;
    return verb->names_object == request->names_object &&
           (verb->effect == EFFECT_READ || !spans_namespaces);
}

void verbs_handle(struct call *call)
{
    struct request *request = request_of(call);
    if (request->resource == NULL)
        request_find_resource(call);
    const struct subresource *subresource =
        request->resource ? resource_subresource(request->resource, request->subresource) : NULL;
    const struct definition *definition = request->resource != NULL && request->resource->served
                                              ? request->resource->definition
                                              : NULL;
    if (definition != NULL && definition->deprecation != NULL)
        reply_warn(call, definition->deprecation);
    if (definition != NULL && subresource == NULL && *request->subresource != '\0')
        status_send(call, status_not_found(resource_subject(request->resource, request->name)));
    else if (!path_exists(request, subresource))
        paths_reply_unknown(call);
    else if (!verb_fits(request, subresource))
        status_send(call, status_general(405));
    else if (!presentation_negotiate(&request->presentation, http_header(&call->request, "Accept"),
                                     request->resource->definition != NULL))
        status_send(call, status_general(406));
    else if (status_send(call, request_check_name(request->name)) ||
             status_send(call, reply_check_presentation(call)) ||
             status_send(call, conversion_fetch_target(call)))
        return;
    else if (subresource != NULL && subresource->handle != NULL)
        subresource->handle(call);
    else
        status_send(call, request->handler->handle(call));
}
