/* A server in front of an upstream that the test plays, request by request. */
#pragma once

#include "support/harness.h"

#define SIGNED_AS(service)                                                                         \
    "Authorization: AWS4-HMAC-SHA256 Credential=K/20300101/us-east-1/" service "/aws4_request"

struct played_upstream {
    struct outbound outbound;
    struct harness *harness;
    struct list asked; /* what awaits an answer, oldest first */
};

/* Kept until the test ends. `upstream` is as for --upstream. */
struct played_upstream *played_start(const char *scenario, const char *upstream);

/* A client's call to IAM. `form` starts with the action. */
struct answer *played_iam(struct played_upstream *played, const char *form);

/* "METHOD TARGET BODY" of the oldest request that awaits an answer, or "" if there is none. */
const char *played_asked(struct played_upstream *played);

/* Both end the oldest request. */
void played_answer(struct played_upstream *played, int status, const char *body);
void played_fail(struct played_upstream *played, enum outbound_failure failure, const char *reason);
