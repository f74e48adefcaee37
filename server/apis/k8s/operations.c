#include "apis/k8s/operations.h"

#include "apis/k8s/object.h"
#include "apis/k8s/paths.h"
#include "apis/k8s/verbs/verbs.h"
#include "base/text.h"

static json_t *operations_of(const struct kind *kind)
{
    json_t *names = json_array();
    for (const char *const *verb = verbs_of(kind, NULL); *verb != NULL; verb++)
        json_array_append_new(names, json_sprintf("k8s.%s.%s", kind->plural, *verb));
    for (const struct subresource *sub = kind->subresources; sub && sub->name; sub++)
        for (const char *const *verb = verbs_of(kind, sub); *verb != NULL; verb++)
            json_array_append_new(names,
                                  json_sprintf("k8s.%s/%s.%s", kind->plural, sub->name, *verb));
    return names;
}

void operations_list(void *state, json_t *names)
{
    const struct cluster *cluster = state;
    paths_list_operations(names);
    LIST_EACH (struct resource, resource, &cluster->resources) {
        if (resource->operations == NULL)
            resource->operations = operations_of(resource->kind);
        json_array_extend(names, resource->operations);
    }
}

/* Among the resources of one plural: the one that the object names, or else the first served. */
static const struct resource *choose_resource(const struct cluster *cluster, const char *plural,
                                              json_t *with)
{
    const struct resource *first = map_get(&cluster->plurals, plural), *chosen = first;
    for (const struct resource *other = first; other != NULL; other = other->next_namesake) {
        if (text_is(other->api_version, value_text(with, "apiVersion")))
            return other;
        if (other->served && !chosen->served)
            chosen = other;
    }
    return chosen;
}

static char *compose_target(const struct resource *resource, const struct subresource *subresource,
                            const struct verb *verb, json_t *with, struct http_request *request)
{
    const char *name = object_text(with, "name"), *namespace = object_text(with, "namespace");
    bool names_object = verb->names_object || subresource != NULL;
    if (names_object && *name == '\0')
        return xstrdup("with needs a metadata.name that is text");
    struct buffer target = {0};
    resource_add_path(&target, resource, namespace, names_object ? name : "");
    if (subresource != NULL)
        buffer_printf(&target, "/%s", subresource->name);
    /* A misspelt field in a scenario is an error, as any other unknown key there is. */
    buffer_add(&target, "?fieldValidation=Strict");
    http_set_target(request, target.data);
    buffer_free(&target);
    return NULL;
}

static void compose_body(const struct resource *resource, const struct verb *verb, json_t *with,
                         struct http_request *request)
{
    json_t *body = json_copy(with);
    /* The body of a custom resource must name its type, which the operation has told already. */
    if (resource->definition != NULL)
        json_object_update_missing_new(body, json_pack("{ss ss}", "kind", resource->kind->name,
                                                       "apiVersion", resource->api_version));
    if (verb->effect == EFFECT_DELETE) {
        json_object_del(body, "apiVersion");
        json_object_del(body, "kind");
        json_object_del(body, "metadata");
    }
    http_add_request_header(request, "User-Agent", "raceway");
    http_add_request_header(request, "Content-Type",
                            text_is(verb->name, "patch") ? "application/merge-patch+json"
                                                         : "application/json");
    if (verb->effect != EFFECT_READ)
        buffer_add_json(&request->body, body);
    json_decref(body);
}

char *operations_compose(void *state, const char *operation, json_t *with,
                         const struct call *beside UNUSED, struct http_request *request)
{
    const char *rest = text_after(operation, "k8s."), *dot = strrchr(rest, '.');
    const struct verb *verb = dot != NULL ? verb_named(dot + 1) : NULL;
    if (verb == NULL || text_is(verb->name, "watch"))
        return xstrdup("only a client can make this call");
    char *plural = xstrndup(rest, (size_t)(dot - rest)), *slash = strchr(plural, '/');
    if (slash != NULL)
        *slash = '\0';
    const struct resource *resource = choose_resource(state, plural, with);
    const struct subresource *subresource =
        slash ? resource_subresource(resource, slash + 1) : NULL;
    free(plural);
    if (slash != NULL && subresource == NULL)
        return xasprintf("%s has no such subresource", resource->api_version);
    request->method = verb->method;
    compose_body(resource, verb, with, request);
    return compose_target(resource, subresource, verb, with, request);
}
