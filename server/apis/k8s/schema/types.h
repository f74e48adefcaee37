/* The Go types of the built-in kinds, as constant data. Protobuf, JSON decoding, patches, field
 * ownership and the OpenAPI documents all follow these. scripts/k8s_types generates type_table.c.
 */
#pragma once

#include "apis/k8s/schema/decoding.h"

enum type_form {
    TYPE_ANY, /* raw JSON */
    TYPE_TEXT,
    TYPE_BYTES, /* base64 in JSON */
    TYPE_BOOL,
    TYPE_INT32,
    TYPE_INT64,
    TYPE_DOUBLE,
    TYPE_TIME,
    TYPE_MICRO_TIME,
    TYPE_QUANTITY,
    TYPE_INT_OR_TEXT,
    TYPE_STRUCT,
    TYPE_CHOICE, /* in JSON, the value of one of its two fields */
    TYPE_LIST,
    TYPE_MAP,
};

enum type_field_flag {
    FIELD_ALWAYS = 1 << 0,   /* printed even when it is empty */
    FIELD_POINTER = 1 << 1,  /* zero and unset are different */
    FIELD_REQUIRED = 1 << 2, /* as OpenAPI says; each kind has its own validation */
    FIELD_ATOMIC = 1 << 3,   /* a map that is owned and applied as one whole */
    FIELD_SET = 1 << 4,      /* a list of distinct scalars */
    FIELD_ALLOWS_NUL = 1 << 5,
    /* The strategies of a strategic merge patch. */
    FIELD_PATCH_MERGES = 1 << 6,
    FIELD_PATCH_REPLACES = 1 << 7,
    FIELD_RETAINS_KEYS = 1 << 8,
};

enum { TYPE_MAX_FIELDS = 48 };

struct k8s_field {
    const char *name;
    const struct k8s_type *type;
    unsigned number; /* in protobuf; 0 if it is not sent, or only inside an embedded struct */
    unsigned flags;
    const char *const *list_keys; /* what tells items apart in an apply; ends in NULL */
    const char *merge_key;        /* the same in a strategic merge patch */
    const char *default_json;
};

/* A message inside its parent in protobuf, whose fields are the parent's own in JSON. */
struct k8s_embedding {
    const struct k8s_type *type;
    unsigned number;
    unsigned first; /* the index among the parent's fields at which its own are repeated */
};

struct k8s_type {
    enum type_form form;
    const char *go_name;            /* as in the real server's errors: "[]v1.Subject" */
    const char *package;            /* of a struct in Go, as OpenAPI has it: "io.k8s.api.core.v1" */
    const struct k8s_type *item;    /* of a list or a map */
    const char *const *values;      /* of an enumeration, ending in NULL */
    const struct k8s_field *fields; /* in the order in which they are printed */
    const struct k8s_embedding *embedded;
    unsigned count;
    bool atomic;
};

/* Sorted by kind. An empty `api_version` stands for any. */
extern const struct k8s_typed_kind {
    const char *kind, *api_version;
    const struct k8s_type *type;
} typed_kinds[];
extern const size_t typed_kind_count;

/* NULL unless this is a built-in kind. Either argument may be NULL. */
const struct k8s_type *type_of_kind(const char *api_version, const char *kind);

/* The type of the decoding's kind. For a custom resource, it has only the metadata. */
NEVER_NULL const struct k8s_type *type_of_decoding(const struct decoding *decoding);

/* Whether fields that the type lacks are kept, as they are in a custom resource. */
bool type_is_open(const struct k8s_type *type);

/* The field of a struct, or NULL. */
static inline const struct k8s_field *type_field(const struct k8s_type *type, const char *name)
{
    for (unsigned i = 0; i < type->count; i++)
        if (*type->fields[i].name == *name && strcmp(type->fields[i].name, name) == 0)
            return &type->fields[i];
    return NULL;
}

/* The type at a dotted path of fields, or NULL. `type` may be NULL. */
const struct k8s_type *type_at(const struct k8s_type *type, const char *path);

/* The field of a TYPE_CHOICE that takes this value, or else the one that is a struct. */
NEVER_NULL const struct k8s_field *type_choose(const struct k8s_type *choice, const json_t *value);

/* A struct's name without its package: "Subject". */
static inline const char *type_short_name(const struct k8s_type *type)
{
    return strchr(type->go_name, '.') + 1;
}
