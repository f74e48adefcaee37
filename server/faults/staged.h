/* Calls that the scenario makes itself, in `given` and `interleave`. They take a client's path
 * through their API, but see the truth and bypass rules and expectations. */
#pragma once

#include "faults/faults.h"

#define STAGED_KEYS "call", "with"

struct staged_call {
    const struct service *service;
    char *operation;
    json_t *with;
};

/* Both are NULL if the call succeeded. */
struct staged_failure {
    char *summary; /* fit to publish */
    char *detail;  /* may quote the scenario's own input; always there for a `given` call */
};

/* Reads `call` and `with`. ${object...} and ${request...} need `has_object`. */
void staged_read(struct staged_call *staged, const struct node *node, bool has_object,
                 struct reading *reading);

/* Makes the call, beside a client's call on an object or else with NULL and "", and journals it
 * with the `extra` fields, which it takes over. */
struct staged_failure staged_run(const struct staged_call *staged, const struct faults *faults,
                                 const struct call *beside, const char *object_name, json_t *extra);

void staged_free(struct staged_call *staged);
void staged_failure_free(struct staged_failure *failure);
