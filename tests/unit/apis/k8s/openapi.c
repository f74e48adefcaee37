#include "apis/k8s/openapi/openapi.h"

#include "schema_support.h"

#define META "io.k8s.apimachinery.pkg.apis.meta.v1."

static json_t *document_at(const char *path)
{
    const struct openapi_kind kinds[] = {
        {"", "v1", "Secret", "secrets", true},
        {"example.com", "v2", "Widget", "widgets", false, true,
         test_json("{description: A widget., properties: {spec: {type: object}}}")},
    };
    struct http_request request = {0};
    struct http_response response = {0};
    http_set_target(&request, path);
    bool found = openapi_reply(&request, kinds, COUNT(kinds), &response);
    json_t *document = found ? test_keep(json_loads(response.body.data, 0, NULL)) : NULL;
    http_request_free(&request);
    http_response_free(&response);
    return document;
}

TEST(the_index_lists_each_group_version)
{
    CHECK_JSON(document_at("/openapi/v3"),
               "paths: {api/v1: {serverRelativeURL: /openapi/v3/api/v1}, apis/example.com/v2: "
               "{serverRelativeURL: /openapi/v3/apis/example.com/v2}}");
    CHECK(document_at("/openapi/v3/apis/example.com/v1") == NULL);
    CHECK(document_at("/openapi/v4") == NULL);
}

TEST(a_typed_kind_is_described_by_its_type)
{
    json_t *document = document_at("/openapi/v3/api/v1");
    CHECK_FITS(document, "paths: {'/api/v1/namespaces/{namespace}/secrets/{name}': {patch: "
                         "{parameters: [{name: dryRun}, {name: fieldValidation}], "
                         "x-kubernetes-group-version-kind: {kind: Secret}}}}");
    CHECK_FITS(
        value_at(document, "components.schemas"),
        "{io.k8s.api.core.v1.Secret: {properties: {data: {additionalProperties: {format: byte}}, "
        "metadata: {allOf: [{$ref: '#/components/schemas/" META "ObjectMeta'}]}}}, " META
        "ObjectMeta: {properties: {finalizers: {x-kubernetes-list-type: set}}}}");
}

TEST(a_custom_kind_is_described_by_its_schema)
{
    CHECK_FITS(value_at(document_at("/openapi/v3/apis/example.com/v2"), "components.schemas"),
               "com.example.v2.Widget: {description: A widget., "
               "properties: {kind: {type: string}, spec: {type: object}}}");
}
