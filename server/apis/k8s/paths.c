#include "apis/k8s/paths.h"

#include "apis/k8s/controllers/api_services.h"
#include "apis/k8s/definition.h"
#include "apis/k8s/discovery.h"
#include "apis/k8s/openapi/openapi.h"
#include "apis/k8s/reply.h"
#include "base/text.h"
#include "base/value.h"
#include "core/api.h"
#include "core/notes.h"

/* Each is false if there is nothing at `rest`, which follows the prefix and its slash. */
static bool serve_discovery(struct call *call, UNUSED const char *rest)
{
    json_t *document = discovery_document(cluster_of(call), request_of(call)->path);
    if (document != NULL)
        reply_value(call, 200, document);
    json_decref(document);
    return document != NULL;
}

static bool serve_version(struct call *call, const char *rest)
{
    if (*rest == '\0')
        buffer_add(reply_begin(call, 200),
                   "{\"major\":\"1\",\"minor\":\"34\",\"emulationMajor\":\"1\","
                   "\"emulationMinor\":\"34\",\"minCompatibilityMajor\":\"1\","
                   "\"minCompatibilityMinor\":\"33\",\"gitVersion\":\"v1.34.3+raceway\","
                   "\"gitCommit\":\"\",\"gitTreeState\":\"\",\"buildDate\":\"\",\"goVersion\":\"\","
                   "\"compiler\":\"\",\"platform\":\"\"}\n");
    return *rest == '\0';
}

static bool serve_health(struct call *call, const char *rest)
{
    bool exists = *rest == '\0' || text_is(rest, "ping");
    if (exists)
        http_reply_text(&call->response, 200, "ok");
    return exists;
}

static bool serve_openapi(struct call *call, UNUSED const char *rest)
{
    const struct list *resources = &cluster_of(call)->resources;
    struct openapi_kind *kinds = xcalloc(resources->count, sizeof(*kinds));
    size_t count = 0;
    LIST_EACH (struct resource, resource, resources) {
        const struct kind *kind = resource->kind;
        const struct definition *definition = resource->definition;
        if (resource->served)
            kinds[count++] = (struct openapi_kind){
                .group = kind->group,
                .version = kind->version,
                .kind = kind->name,
                .plural = kind->plural,
                .namespaced = kind->namespaced,
                .custom = definition != NULL,
                .custom_schema = definition != NULL ? definition->schema : NULL,
            };
    }
    bool exists = openapi_reply(&call->request, kinds, count, &call->response);
    free(kinds);
    return exists;
}

static const struct route {
    const char *prefix, *operation;
    bool (*serve)(struct call *call, const char *rest);
} routes[] = {
    {"/api", "discovery", serve_discovery}, {"/apis", "discovery", serve_discovery},
    {"/openapi", "openapi", serve_openapi}, {"/version", "version", serve_version},
    {"/healthz", "health", serve_health},   {"/livez", "health", serve_health},
    {"/readyz", "health", serve_health},
};

static const struct route *find_route(const char *path, const char **rest)
{
    for (size_t i = 0; i < COUNT(routes); i++) {
        const char *after = text_after(path, routes[i].prefix);
        if (after != NULL && (*after == '\0' || *after == '/')) {
            *rest = after + (*after == '/');
            return &routes[i];
        }
    }
    return NULL;
}

void paths_name_operation(struct call *call)
{
    const char *rest;
    const struct route *route = find_route(request_of(call)->path, &rest);
    if (route != NULL)
        call_name(call, "k8s", route->operation, NULL);
}

void paths_list_operations(json_t *names)
{
    for (size_t i = 0; i < COUNT(routes); i++)
        if (i == 0 || routes[i].serve != routes[i - 1].serve)
            json_array_append_new(names, json_sprintf("k8s.%s", routes[i].operation));
}

void paths_handle(struct call *call)
{
    const struct request *request = request_of(call);
    const char *rest;
    const struct route *route = find_route(request->path, &rest);
    if (route != NULL && !text_is(request->verb, "get") && !text_is(request->verb, "head"))
        status_send(call, status_general(405));
    else if (route == NULL || !route->serve(call, rest))
        paths_reply_unknown(call);
}

static bool is_in_built_in_group(const struct cluster *cluster, const char *path)
{
    const char *rest = text_after(path, "/apis/");
    LIST_EACH (struct resource, resource, &cluster->resources)
        if (resource->definition == NULL &&
            text_after(text_after(rest, resource->kind->group), "/"))
            return true;
    return text_after(path, "/api/") != NULL;
}

/* The name of the APIService without a backend that the path leads to, or NULL. */
static const char *broken_api_service(const struct cluster *cluster, const char *path)
{
    for (struct scan scan = api_services_scan(cluster); scan_next(&scan);) {
        json_t *spec = value_member(scan.record->value, "spec");
        const char *rest = text_after(text_after(path, "/apis/"), value_text_or(spec, "group", ""));
        rest = text_after(text_after(rest, "/"), value_text_or(spec, "version", ""));
        if (rest != NULL && (*rest == '\0' || *rest == '/') &&
            api_service_lacks_backend(cluster, scan.record->value))
            return scan.name;
    }
    return NULL;
}

void paths_reply_unknown(struct call *call)
{
    const char *broken = broken_api_service(cluster_of(call), request_of(call)->path);
    if (broken != NULL) {
        world_note(call->world, NOTE_RUN,
                   "the APIService %s answered 503, since nothing runs behind its Service", broken);
        http_reply_text(&call->response, 503, "service unavailable\n");
        call->error = API_ERROR_UNAVAILABLE;
        return;
    }
    if (is_in_built_in_group(cluster_of(call), request_of(call)->path)) {
        status_send(call, status_general(404));
        return;
    }
    http_reply_text(&call->response, 404, "404 page not found\n");
    call->error = "NotFound";
}
