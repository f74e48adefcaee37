/* How each API is asked to keep one number, the mark, in one object. */
#pragma once

#include "base/buffer.h"

#define MARK_PREFIX "mark-"

enum step {
    STEP_CREATE,
    STEP_UPDATE,
    STEP_DELETE,
    STEP_READ,
    STEP_POLL, /* after a 202 */
    STEP_COUNT,
};

/* In these, $N is the object's name, $S its namespace, $M its mark and $A its ARN. */
struct request_form {
    const char *start, *headers, *body;
};

struct kind {
    const char *collection; /* as in the server's state */
    bool watched;
    struct request_form forms[STEP_COUNT];
    const char *absent;  /* in the answer about an object that is not there */
    const char *present; /* in the refusal of a second create, or NULL if that succeeds */
};

enum { KIND_COUNT = 6 };

extern const struct kind kinds[KIND_COUNT];

#define WATCH_START "GET " RBAC_NAMESPACES "$S/rolebindings?watch=1&timeoutSeconds=30"
#define RBAC_NAMESPACES "/apis/rbac.authorization.k8s.io/v1/namespaces/"
