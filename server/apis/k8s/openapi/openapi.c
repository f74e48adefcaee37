#include "apis/k8s/openapi/openapi.h"

#include "apis/k8s/patch/patch.h"
#include "apis/k8s/schema/shape.h"
#include "base/text.h"
#include "base/value.h"

#define TAG "x-kubernetes-group-version-kind"
#define V2_PROTOBUF "application/com.github.proto-openapi.spec.v2.v1.0+protobuf"

static const struct {
    const char *type, *format;
} types[] = {
    [SHAPE_ANY] = {"object"},
    [SHAPE_TEXT] = {"string"},
    [SHAPE_BASE64] = {"string", "byte"},
    [SHAPE_BOOL] = {"boolean"},
    [SHAPE_INT32] = {"integer", "int32"},
    [SHAPE_INT64] = {"integer", "int64"},
    [SHAPE_TIME] = {"string", "date-time"},
    [SHAPE_MICRO_TIME] = {"string", "date-time"},
    [SHAPE_STRUCT] = {"object"},
    [SHAPE_LIST] = {"array"},
    [SHAPE_MAP] = {"object"},
};

static json_t *schema_of(const struct shape *shape, json_t *components);

static void add_members(json_t *properties, const struct shape *shape, json_t *components)
{
    for (size_t i = 0; i < shape->count; i++)
        json_object_set_new(properties, shape->members[i].name,
                            schema_of(shape->members[i].shape, components));
}

/* A struct becomes one of the components, and is referred to by its name. */
static json_t *schema_of(const struct shape *shape, json_t *components)
{
    json_t *schema =
        json_pack("{ss ss*}", "type", types[shape->type].type, "format", types[shape->type].format);
    if (shape->item != NULL)
        json_object_set_new(schema, shape->type == SHAPE_LIST ? "items" : "additionalProperties",
                            schema_of(shape->item, components));
    if (shape->type != SHAPE_STRUCT)
        return schema;
    add_members(value_ensure(schema, "properties", json_object), shape, components);
    json_object_set_new(components, shape->go_name, schema);
    return json_pack("{ss+}", "$ref", "#/components/schemas/", shape->go_name);
}

static json_t *tag_of(const struct openapi_kind *kind)
{
    return json_pack("{ss ss ss}", "group", kind->group, "kind", kind->kind, "version",
                     kind->version);
}

static void add_schema(json_t *components, const struct openapi_kind *kind)
{
    char *api_version = xasprintf("%s%s%s", kind->group, *kind->group ? "/" : "", kind->version);
    const struct shape *shape = shape_of(&(struct decoding){api_version, kind->kind});
    json_t *schema = json_pack("{ss s[o]}", "type", "object", TAG, tag_of(kind));
    json_t *properties =
        json_pack("{s{ss} s{ss}}", "apiVersion", "type", "string", "kind", "type", "string");
    add_members(properties, shape, components);
    json_object_update_missing(properties, json_object_get(kind->custom_schema, "properties"));
    json_object_set_new(schema, "properties", properties);
    json_object_update_missing(schema, kind->custom_schema);
    if (shape->open && kind->custom_schema == NULL)
        json_object_set_new(schema, "x-kubernetes-preserve-unknown-fields", json_true());
    char *name =
        xasprintf("%s.%s.%s", *kind->group ? kind->group : "core", kind->version, kind->kind);
    json_object_set_new(components, name, schema);
    free(name);
    free(api_version);
}

/* The fieldValidation parameter tells clients to leave validation to the server. Strategic merge is
 * not listed, so that kubectl works such patches out from the full types that it has built in. */
static void add_path(json_t *paths, const char *prefix, const struct openapi_kind *kind)
{
    char *path = xasprintf("/%s%s/%s/{name}", prefix,
                           kind->namespaced ? "/namespaces/{namespace}" : "", kind->plural);
    json_t *body = json_pack("{s{s{} s{} s{}}}", "content", patch_media_types[PATCH_JSON],
                             patch_media_types[PATCH_MERGE], patch_media_types[PATCH_APPLY]);
    json_t *parameter = json_pack("{ss ss s{ss}}", "name", "fieldValidation", "in", "query",
                                  "schema", "type", "string");
    json_object_set_new(paths, path,
                        json_pack("{s{s[o] so s{s{ss}} so}}", "patch", "parameters", parameter,
                                  "requestBody", body, "responses", "200", "description", "OK", TAG,
                                  tag_of(kind)));
    free(path);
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

static json_t *new_document(const char *format, const char *version)
{
    return json_pack("{ss s{ss ss} s{}}", format, version, "info", "title", "Kubernetes", "version",
                     "unversioned", "paths");
}

static json_t *document_of(const char *wanted, const struct openapi_kind *kinds, size_t count)
{
    json_t *document = new_document("openapi", "3.0.0"),
           *paths = json_object_get(document, "paths");
    json_t *components =
        value_ensure(value_ensure(document, "components", json_object), "schemas", json_object);
    for (size_t i = 0; i < count; i++) {
        char *prefix = prefix_of(&kinds[i]);
        if (text_is(prefix, wanted)) {
            add_path(paths, prefix, &kinds[i]);
            add_schema(components, &kinds[i]);
        }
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
    json_t *document;
    if (text_is(request->path, "/openapi/v2") && accept != NULL &&
        strstr(accept, "protobuf") != NULL) {
        /* No bytes are a document with no definitions, against which clients check nothing. */
        response->status = 200;
        http_add_header(response, "Content-Type", V2_PROTOBUF);
        return true;
    }
    if (text_is(request->path, "/openapi/v2"))
        document = new_document("swagger", "2.0");
    else if (text_is(request->path, "/openapi/v3"))
        document = index_of(kinds, count);
    else
        document = document_of(text_after(request->path, "/openapi/v3/"), kinds, count);
    if (document == NULL)
        return false;
    http_reply_json(response, 200, document);
    json_decref(document);
    return true;
}
