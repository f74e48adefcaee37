#include "apis/k8s/openapi/openapi.h"

#include "apis/k8s/openapi/definitions.h"
#include "apis/k8s/openapi/v2_protobuf.h"
#include "apis/k8s/patch/patch.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

#define V2_PROTOBUF "application/com.github.proto-openapi.spec.v2.v1.0+protobuf"

/* From this one operation, clients learn which patches a kind takes, and that they can leave
 * validation and dry runs to the server. */
static json_t *patch_operation(enum openapi_version version, const struct openapi_kind *kind)
{
    json_t *parameters = json_array();
    json_t *operation = json_pack("{so s{s{ss}} so}", "parameters", parameters, "responses", "200",
                                  "description", "OK", OPENAPI_KIND_TAG, openapi_kind_tag(kind));
    for (const char *const *name = WORDS("dryRun", "fieldValidation"); *name != NULL; name++)
        json_array_append_new(parameters, version == OPENAPI_V2
                                              ? json_pack("{ss ss ss}", "name", *name, "in",
                                                          "query", "type", "string")
                                              : json_pack("{ss ss s{ss}}", "name", *name, "in",
                                                          "query", "schema", "type", "string"));
    for (enum patch_type type = PATCH_JSON; type <= PATCH_APPLY; type++) {
        if (kind->custom && type == PATCH_STRATEGIC)
            continue;
        if (version == OPENAPI_V2)
            json_array_append_new(value_ensure(operation, "consumes", json_array),
                                  json_string(patch_media_types[type]));
        else
            value_ensure(value_ensure(value_ensure(operation, "requestBody", json_object),
                                      "content", json_object),
                         patch_media_types[type], json_object);
    }
    return operation;
}

/* "api/v1" or "apis/GROUP/VERSION", for the caller to free. */
static char *prefix_of(const struct openapi_kind *kind)
{
    return *kind->group != '\0' ? xasprintf("apis/%s/%s", kind->group, kind->version)
                                : xasprintf("api/%s", kind->version);
}

static json_t *index_of(const struct openapi_kind *kinds, size_t count)
{
    json_t *paths = json_object();
    for (size_t i = 0; i < count; i++) {
        char *prefix = prefix_of(&kinds[i]);
        json_object_set_new(paths, prefix,
                            json_pack("{ss+}", "serverRelativeURL", "/openapi/v3/", prefix));
        free(prefix);
    }
    return json_pack("{so}", "paths", paths);
}

/* Version 3 has a document for each prefix, and version 2 one for all. NULL if it is empty. */
static json_t *document_of(enum openapi_version version, const char *wanted,
                           const struct openapi_kind *kinds, size_t count)
{
    bool is_v2 = version == OPENAPI_V2;
    json_t *paths = json_object(), *schemas = json_object();
    json_t *document =
        json_pack("{ss s{ss ss} so so}", is_v2 ? "swagger" : "openapi", is_v2 ? "2.0" : "3.0.0",
                  "info", "title", "Kubernetes", "version", "unversioned", "paths", paths,
                  is_v2 ? "definitions" : "components",
                  is_v2 ? schemas : json_pack("{so}", "schemas", schemas));
    for (const struct openapi_kind *kind = kinds; kind < kinds + count; kind++) {
        char *prefix = prefix_of(kind);
        char *path = xasprintf("/%s%s/%s/{name}", prefix,
                               kind->namespaced ? "/namespaces/{namespace}" : "", kind->plural);
        if (is_v2 || text_is(prefix, wanted)) {
            json_object_set_new(paths, path,
                                json_pack("{so}", "patch", patch_operation(version, kind)));
            openapi_define(schemas, version, kind);
        }
        free(path);
        free(prefix);
    }
    if (json_object_size(paths) > 0)
        return document;
    json_decref(document);
    return NULL;
}

bool openapi_reply(const struct http_request *request, const struct openapi_kind *kinds,
                   size_t count, struct http_response *response)
{
    const char *accept = http_header(request, "Accept");
    bool is_v2 = text_is(request->path, "/openapi/v2");
    json_t *document = text_is(request->path, "/openapi/v3")
                           ? index_of(kinds, count)
                           : document_of(is_v2 ? OPENAPI_V2 : OPENAPI_V3,
                                         text_after(request->path, "/openapi/v3/"), kinds, count);
    if (document == NULL)
        return false;
    if (is_v2 && accept != NULL && strstr(accept, "protobuf") != NULL) {
        response->status = 200;
        http_add_header(response, "Content-Type", V2_PROTOBUF);
        openapi_add_v2_protobuf(&response->body, document);
    } else {
        http_reply_json(response, 200, document);
    }
    json_decref(document);
    return true;
}
