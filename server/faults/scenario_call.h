/* Calls that the scenario makes itself, in `given` and `interleave`. They take a client's path
 * through their API, but see the truth, and no expectation counts them. Of the rules, only a lag
 * applies, and only to an interleaved call. */
#pragma once

#include "faults/faults.h"

#define SCENARIO_CALL_KEYS "call", "with"

/* By this, a lag rule can pick interleaved calls or leave them out. */
#define INTERLEAVED_CALLER "other-actor"

struct scenario_call {
    const struct service *service;
    char *operation;
    json_t *with;
};

/* Both are NULL if the call succeeded. */
struct scenario_call_failure {
    char *summary; /* fit to publish */
    char *detail;  /* may quote the scenario's own input; always there for a `given` call */
};

/* Reads `call` and `with`. ${object...} and ${request...} need `has_object`. */
void scenario_call_read(struct scenario_call *scenario_call, const struct node *node,
                        bool has_object, struct rule_reader *reader);

/* Makes the call, beside a client's call on an object or else with NULL and "", and journals it
 * with the `extra` fields, which it takes over. */
struct scenario_call_failure scenario_call_run(const struct scenario_call *scenario_call,
                                               struct faults *faults, const struct call *beside,
                                               const char *object_name, json_t *extra);

void scenario_call_free(struct scenario_call *scenario_call);
void scenario_call_failure_free(struct scenario_call_failure *failure);
