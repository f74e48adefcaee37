/* Raceway as the client: an API's proxy sends requests of its own to the upstream, and judges the
 * answers. The checker does no I/O itself. */
#pragma once

#include "base/node.h"
#include "core/http.h"

struct checker_call {
    struct http_request request;   /* `exchange` takes it over */
    struct http_response response; /* the checker frees it; no status after two interrupts */
};

struct checker_io {
    /* Sends the requests through the API all at once, and returns when each has its answer. */
    void (*exchange)(struct checker_io *io, struct checker_call *calls, size_t count);
    void (*pause)(struct checker_io *io, int64_t milliseconds);
    /* A whole sentence with no full stop, about the progress. */
    void (*tell)(struct checker_io *io, const char *sentence);
    /* After one, the checker only cleans up. After two, it stops at once. */
    int interrupts;
};

/* All of it is borrowed, and may be NULL or 0. */
struct checker_task {
    json_t *plans, *only; /* globs on the plans' names or ids, and on the checks' names */
    const struct node *parameters;
    const char *version;
    int64_t timeout_ms; /* for each operation */
    char *(*variable)(const char *name);
};

/* Arrays of sentences with no full stop, which the caller makes. */
struct checker_result {
    json_t *errors;      /* why something could not be checked */
    json_t *not_removed; /* what may still exist at the upstream */
    size_t checks;       /* that ran to their end */
};

struct api_checker {
    /* Appends an expectation for each duty, as in a scenario. */
    void (*list_expectations)(json_t *expectations);
    /* Each finding gets "options": the words that choose the check that showed it. A mistake in
     * the task is a problem, and then nothing is changed. */
    void (*run)(void *state, const struct checker_task *task, struct checker_io *io,
                struct checker_result *result, struct problem *problem);
};
