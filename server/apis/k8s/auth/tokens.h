/* Bearer tokens. A ServiceAccount's has the form and claims of a real one, for clients that look
 * inside, but the server knows it by memory: its signature is only a hash. */
#pragma once

#include "apis/k8s/auth/users.h"

/* The issuer of tokens, and the audience that stands for the API server. */
#define TOKEN_ISSUER "https://kubernetes.default.svc.cluster.local"

#define TOKEN_MAX_SECONDS (1LL << 32)

/* Everything is borrowed. */
struct token_order {
    json_t *account;
    json_t *audiences;
    int64_t lifetime_seconds;
    const struct resource
        *holder_resource; /* with `holder`, what it lives and dies with; or NULL */
    json_t *holder;
};

/* A new string. */
json_t *token_issue(struct cluster *cluster, const struct token_order *order);

/* Everything is borrowed. Without a `user`, the token is not valid. */
struct token_verdict {
    json_t *user;
    json_t *audiences; /* NULL for a user's token, which is for the API server alone */
    char *problem;     /* why a ServiceAccount's token no longer holds, for the caller to free */
};

/* Leaves it to the caller to look at the audiences. */
struct token_verdict token_verify(const struct cluster *cluster, const char *token);
