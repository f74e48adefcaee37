/* What the real server checks in a CustomResourceDefinition. Each function adds to `causes`. */
#pragma once

#include "apis/k8s/custom/report.h"
#include "apis/k8s/custom/schema.h"
#include "apis/k8s/kind.h"

enum { CRD_MAX_VERSIONS = 100 };

#define APPROVAL_ANNOTATION "api-approved.kubernetes.io"

enum approval {
    APPROVAL_NOT_NEEDED, /* the group is not one of Kubernetes' own */
    APPROVAL_MISSING,
    APPROVAL_MALFORMED,
    APPROVAL_WAIVED,
    APPROVAL_GIVEN,
};

enum approval crd_approval(json_t *crd);

/* The kind's hook, which calls the others. */
void crd_validate(const struct write *write, json_t *causes);

/* That the schema gives each field one type, outside of its combinations. */
void crd_check_structure(json_t *causes, const struct json_place *place,
                         const struct jsonschema *schema);

/* All of one version's schema. */
void crd_check_schema(json_t *causes, const struct json_place *place,
                      const struct jsonschema *schema, bool has_status);

/* The CEL rules at any depth. They are compiled only if all else `is_sound`. */
void crd_check_rules(json_t *causes, const struct json_place *place,
                     const struct jsonschema *schema, bool is_sound);

/* Goes through the schemas directly below one. Start with the first two members. */
struct subschema_cursor {
    const struct jsonschema *parent;
    const struct json_place *parent_place;
    const struct jsonschema *schema;
    bool is_combined; /* by allOf, anyOf, oneOf or not */
    struct json_place place, list_place;
    size_t count;
};

bool subschema_next(struct subschema_cursor *at);
