/* A CRD's openAPIV3Schema, compiled: JSON Schema, with what Kubernetes adds in each extension. */
#pragma once

#include "cel/cel.h"
#include "jsonschema/jsonschema.h"

#define X_EMBEDDED "x-kubernetes-embedded-resource"
#define X_INT_OR_STRING "x-kubernetes-int-or-string"
#define X_LIST_KEYS "x-kubernetes-list-map-keys"
#define X_LIST_TYPE "x-kubernetes-list-type"
#define X_MAP_TYPE "x-kubernetes-map-type"
#define X_PRESERVE "x-kubernetes-preserve-unknown-fields"
#define X_RULES "x-kubernetes-validations"

/* An entry of X_RULES. A program is NULL if it is absent or not valid. */
struct custom_rule {
    json_t *source;
    struct cel_program *test, *message;
    char *test_error, *message_error; /* why it is not valid */
};

struct custom_node {
    struct cel_type type; /* its kind is CEL_ERROR if CEL cannot see the value */
    struct cel_type optional_type;
    const struct jsonschema *schema;
    double least_bytes; /* of a value's JSON */
    json_t *default_value;
    bool is_resource; /* the root, or embedded: it has an apiVersion, a kind and metadata */
    bool preserves_unknown;
    bool gives_defaults; /* to its own properties */
    /* These are about the node and all below it. */
    bool has_rules, has_resources, has_unordered_lists;
    size_t rule_count;
    struct custom_rule *rules; /* see custom_rules_of */
};

/* For jsonschema_free. `source` must outlive the result; NULL gives NULL. */
struct jsonschema *custom_schema_compile(json_t *source);

static inline struct custom_node *custom_node(const struct jsonschema *schema)
{
    return schema->extension;
}

/* "" if it has none. */
const char *custom_type_name(const struct jsonschema *schema);

/* Whether the member is one that every resource has. */
bool custom_is_meta_field(const struct jsonschema *schema, const char *name);

/* The node's rules, which are compiled on first use. */
const struct custom_rule *custom_rules_of(const struct jsonschema *schema);

enum { RULE_SELF, RULE_OLD_SELF }; /* the indexes of their variables */

/* Follows ".a.b" or, if it `takes_brackets`, ".a['b']" down from `*schema`, and appends the path as
 * a cause has it. Returns NULL, or what is wrong. */
const char *custom_follow_path(const struct jsonschema **schema, const char *path,
                               bool takes_brackets, struct buffer *out);
