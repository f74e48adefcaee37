/* The words for a value that does not fit its type. */
#pragma once

#include "apis/k8s/schema/types.h"

/* The real server has three decoders, each with its own words for a wrong type. */
enum dialect {
    DIALECT_JSON,
    DIALECT_STRATEGIC,
    DIALECT_APPLY, /* an unknown field is an error too */
};

/* Where a value stands, as a chain that leads back to the object. */
struct place {
    const struct place *parent; /* NULL for the object itself */
    const char *name;           /* NULL for an item of a list */
    size_t index;
    const char *owner; /* for a member of a struct, the struct's name */
    bool apart; /* on the object itself: its members are decoded one by one, as a custom resource's
                 */
};

/* Appends a path such as "rules[0].verbs". */
void place_add_path(struct buffer *out, const struct place *place);

void mismatch_describe(struct buffer *out, enum dialect dialect, const struct place *place,
                       const struct k8s_type *wanted, json_t *found);
