/* Who is calling, and what they may do. */
#pragma once

#include "apis/k8s/kind.h"
#include "base/node.h"

/* The RBAC and review kinds, ending in NULL. */
extern const struct kind *const auth_kinds[];

/* What serviceaccounts/token takes, and its handler. */
extern const struct kind token_request_kind;
void auth_request_token(struct call *call);

/* The `changed` hook of Secrets, which has those that ask for a ServiceAccount's token filled. */
void auth_notice_secret(struct cluster *cluster, const struct resource *resource, json_t *before,
                        json_t *after);

/* Reads `users` and `client_ca` from the settings, which may be NULL. The result becomes the
 * cluster's `auth`. */
struct auth *auth_start(const struct node *settings, struct problem *problem);
void auth_stop(struct auth *auth);

/* The last step of decoding: sets the request's user and the call's caller. A scenario's own call
 * is the admin's. */
void auth_authenticate(struct call *call);

/* The first step of handling: returns the refusal, or NULL if the call may go on. */
json_t *auth_authorize(struct call *call);
