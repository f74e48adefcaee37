#include "apis/k8s/decode.h"

#include <ctype.h>

#include "apis/k8s/auth/auth.h"
#include "apis/k8s/body.h"
#include "apis/k8s/object.h"
#include "apis/k8s/paths.h"
#include "apis/k8s/selector.h"
#include "apis/k8s/verbs/scheduling.h"
#include "apis/k8s/verbs/verbs.h"
#include "base/text.h"

enum { MAX_SEGMENTS = 10 };

static bool is_plain(const char *text)
{
    for (; *text != '\0'; text++)
        if (*text == '%' || (unsigned char)*text >= 0x80)
            return false;
    return true;
}

/* Fills the request's text with the method in lower case, the decoded path, and a second copy of
 * that to cut into segments, which is the result. NULL if the path cannot be decoded. */
static char *copy_path(struct request *request, const struct http_request *http)
{
    const char *path = http->path;
    json_t *decoded = NULL;
    if (!is_plain(path)) {
        decoded = url_decode(path, strlen(path), false);
        if (decoded == NULL)
            return NULL;
        path = json_string_value(decoded);
    }
    size_t method_size = strlen(http->method) + 1, path_size = strlen(path) + 1;
    char *text = request->text = xmalloc(method_size + 2 * path_size);
    for (size_t i = 0; i < method_size; i++)
        text[i] = (char)tolower((unsigned char)http->method[i]);
    request->verb = text;
    request->path = memcpy(text + method_size, path, path_size);
    char *copy = memcpy(text + method_size + path_size, path, path_size);
    json_decref(decoded);
    return copy;
}

/* /api/VERSION or /apis/GROUP/VERSION, then [watch/][namespaces/NAMESPACE/]PLURAL[/NAME[/SUB]].
 * Returns whether the path asks for a watch. */
static bool read_segments(struct request *request, char *path)
{
    const char *segments[MAX_SEGMENTS + 1], **next = segments;
    char *rest = NULL;
    for (size_t i = 0; i < COUNT(segments); i++) {
        const char *segment = strtok_r(i == 0 ? path : NULL, "/", &rest);
        segments[i] = segment != NULL ? segment : "";
    }
    bool has_group = text_is(*next, "apis");
    if ((!has_group && !text_is(*next, "api")) || *next[has_group + 2] == '\0')
        return false;
    request->is_resource = true;
    request->group = has_group ? *++next : "";
    request->version = next[1];
    next += 2;
    bool watches = text_is(*next, "watch") && *next[1] != '\0';
    next += watches;
    if (text_is(*next, "namespaces")) {
        request->namespace = next[1];
        request->names_namespace =
            *next[2] != '\0' && !text_is(next[2], "status") && !text_is(next[2], "finalize");
        next += request->names_namespace ? 2 : 0;
    }
    request->plural = next[0];
    request->name = next[1];
    request->subresource = next[2];
    request->names_object = *next[1] != '\0';
    request->goes_beyond = *next[3] != '\0';
    return watches;
}

/* The authorizer lets a list or watch of one name pass on a rule with resourceNames. */
static void read_selected_name(struct request *request)
{
    const char *selector = request_option(request, "fieldSelector");
    if (*selector == '\0' || request->names_object)
        return;
    json_t *requirements = json_array();
    char *problem = selector_parse_fields(selector, requirements);
    const char *name = selector_exact_value(requirements, "metadata.name");
    if (problem == NULL && name != NULL && name_is_valid(NAME_PATH_SEGMENT, name))
        request->name = request->selected_name = xstrdup(name);
    free(problem);
    json_decref(requirements);
}

static void name_operation(struct call *call)
{
    const struct request *request = request_of(call);
    char *both = *request->subresource ? address_of(request->plural, request->subresource) : NULL;
    call_name(call, "k8s", both != NULL ? both : request->plural, request->verb);
    free(both);
}

static void name_object(struct call *call)
{
    const struct request *request = request_of(call);
    const char *namespace = request->names_namespace ? request->namespace : "";
    const char *name = request->name;
    if (!request->names_object && text_is(request->verb, "create"))
        name = request_new_name(call, call->params);
    struct collection *collection = request->resource != NULL
                                        ? request->resource->collection
                                        : store_collection(&call->world->store, "k8s");
    char *address = *name != '\0' ? address_of(namespace, name) : xstrdup(namespace);
    call_concerns(call, collection, address);
    free(address);
}

/* Reviews and token requests are created, and leave nothing behind. */
static bool stores(const struct request *request)
{
    return request->resource == NULL || request->body_kind == &binding_kind ||
           (request->resource->kind->answer == NULL && request->body_kind != &token_request_kind);
}

static void decode_resource_request(struct call *call, bool watches)
{
    struct request *request = request_of(call);
    const struct verb *verb = verb_for(call->request.method, request->names_object);
    if (verb != NULL && verb->effect == EFFECT_READ &&
        (watches || (!request->names_object && request_flag(request, "watch"))))
        verb = verb_named("watch");
    request->verb = verb != NULL ? verb->name : "";
    request->handler = verb;
    request_find_resource(call);
    name_operation(call);
    if (verb != NULL && verb->effect != EFFECT_READ) {
        body_decode(call);
        bool has_options = verb->effect == EFFECT_DELETE && call->request.body.length > 0;
        request->dry_run = has_options
                               ? json_array_size(json_object_get(call->params, "dryRun")) > 0
                               : json_object_get(request->query, "dryRun") != NULL;
        call->effect = stores(request) && !request->dry_run ? verb->effect : EFFECT_READ;
        call->noted = request->dry_run ? json_pack("{sb}", "dry_run", true) : NULL;
    } else {
        read_selected_name(request);
        call->params = json_incref(request->query);
        call->cached = text_is(request->verb, "watch") ||
                       text_is(request_option(request, "resourceVersion"), "0");
    }
    name_object(call);
}

void request_decode(struct call *call)
{
    struct request *request = request_of(call);
    request->verb = request->path = request->group = request->version = request->plural = "";
    request->subresource = request->namespace = request->name = "";
    char *path = copy_path(request, &call->request);
    bool has_query = *call->request.query != '\0';
    request->query = has_query ? http_query(&call->request) : NULL;
    if (path == NULL || (has_query && request->query == NULL)) {
        status_send(call, status_bad_request("the URL is not valid UTF-8, or holds a NUL"));
        return;
    }
    bool watches = read_segments(request, path);
    if (request->is_resource)
        decode_resource_request(call, watches);
    else
        paths_name_operation(call);
    auth_authenticate(call);
    if (call->request.oversized || call->request.body.length > BODY_MAX_BYTES)
        status_send(call, call->response.status == 0 ? status_too_large() : NULL);
}
