/* Checking a value against a compiled schema. */
#pragma once

#include "jsonschema/jsonschema.h"

enum { MAX_VIOLATIONS = 100 };

enum violation_type {
    VIOLATION_KEYWORD,
    VIOLATION_NOT_ALLOWED, /* the schema is `false` */
    VIOLATION_TOO_COSTLY,  /* the check gave up here */
};

/* Borrows from the schema and the value. */
struct violation {
    enum violation_type type;
    const struct jsonschema *schema;
    enum jsonschema_keyword keyword;
    char *path;     /* for `required`, of the missing member */
    json_t *value;  /* for `required`, the object */
    size_t fitting; /* for a combination, how many of its schemas the value fits */
};

struct violations {
    struct violation *all;
    size_t count;
};

/* The first ways in which the value breaks the schema, for violations_free. Paths start with
 * `name`, unless that is NULL. If `old` is not NULL, what has not changed from it may stay wrong.
 */
struct violations jsonschema_check(const struct jsonschema *schema, json_t *value, json_t *old,
                                   const char *name);

/* As Kubernetes sees it: a list with keys may have a new order, and an object with a member that
 * has no schema always counts as changed. `old` may be NULL. */
bool jsonschema_is_unchanged(const struct jsonschema *schema, json_t *value, json_t *old);

void violations_free(struct violations *violations);

/* For the caller to free. It starts with the path, and never quotes the value. */
char *violation_describe(const struct violation *violation);

/* For a single check against a standard schema: NULL, or the first violation described. */
char *jsonschema_first_problem(json_t *source, json_t *value, const char *name);
