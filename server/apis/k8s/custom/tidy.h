/* Pruning and defaulting: what a custom resource's schema does to it before any check. */
#pragma once

#include "apis/k8s/custom/schema.h"

/* Set the two flags, and release the rest with tidying_free. */
struct tidying {
    bool fills_defaults;
    bool keeps_nulls;    /* where a type forbids them, for the checks to refuse */
    json_t *remarks;     /* on the unknown fields, as in schema/failure.h */
    struct buffer error; /* why an embedded resource cannot be read */
    size_t added_bytes;
};

/* Drops unknown fields and forbidden nulls, and fills in defaults, in place. It never changes the
 * root's metadata. False if the defaults make the value too large or too deep. */
bool custom_tidy(struct tidying *tidying, const struct jsonschema *schema, json_t *value);

void tidying_free(struct tidying *tidying);
