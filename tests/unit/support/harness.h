/* A whole server without sockets or waiting. Harnesses and answers are freed when the test ends. */
#pragma once

#include "base/read.h"
#include "base/value.h"
#include "control/simulator.h"
#include "support/test.h"

struct harness {
    struct simulator simulator;
    const char
        *problem; /* "LINE: MESSAGE" if the scenario was refused; the harness is then unusable */
    struct list answers;
};

/* Fills in as the server answers, which for a held call or a watch is later. */
struct answer {
    struct peer peer;
    struct link link;
    int status; /* 0 while there is none */
    struct buffer headers, body;
    enum delivery delivery;
    bool streaming;
};

/* With the product's APIs. A refused scenario ends the test program. */
struct harness *harness_start(const char *scenario);

/* A refused scenario sets `problem`. NULL `apis` means the product's. */
struct harness *harness_try(const char *scenario, const struct api *const *apis,
                            struct overrides overrides);

/* The product's APIs as under this value of --upstream, kept until the test ends. */
const struct api *const *harness_apis_with(const char *upstream);

/* With the upstream that the text of a built-in scenario asks for, if any. */
struct harness *harness_try_builtin(const char *scenario);

/* Frees a harness early, for tests that make thousands. */
void harness_stop(struct harness *harness);

/* `headers` are "Name: value", as from WORDS(), or NULL; `body` may be NULL. */
struct answer *harness_send(struct harness *harness, const char *method, const char *target,
                            const char *const *headers, const char *body);

/* For what harness_send cannot say, such as TLS or a binary body. Takes over the request. */
struct answer *harness_submit(struct harness *harness, struct http_request *request);

/* The client hangs up. */
void harness_leave(struct harness *harness, struct answer *answer);

/* Lets time pass: on the wall, and on a manual clock as well. */
void harness_wait(struct harness *harness, int64_t milliseconds);

/* These are kept until the test ends. */
json_t *answer_json(const struct answer *answer);
json_t *answer_lines(const struct answer *answer); /* an array, from JSON Lines */
const char *answer_header(const struct answer *answer, const char *name);
json_t *harness_verdict(struct harness *harness);
json_t *harness_journal(struct harness *harness);
json_t *harness_state(struct harness *harness);

static inline const char *answer_text(const struct answer *answer)
{
    return buffer_text(&answer->body);
}
