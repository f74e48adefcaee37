/* The schemas in OpenAPI documents. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#define OPENAPI_KIND_TAG "x-kubernetes-group-version-kind"

/* One served version of one kind. Everything is borrowed. */
struct openapi_kind {
    const char *group; /* empty for the core group */
    const char *version, *kind, *plural;
    bool namespaced;
    bool custom;
    json_t *custom_schema; /* a CRD version's openAPIV3Schema, or NULL */
};

enum openapi_version { OPENAPI_V2, OPENAPI_V3 };

/* Adds the kind's schema to an object of them by name, with all those that it refers to. */
void openapi_define(json_t *schemas, enum openapi_version version, const struct openapi_kind *kind);

/* A new object of the kind's group, version and name. */
json_t *openapi_kind_tag(const struct openapi_kind *kind);
