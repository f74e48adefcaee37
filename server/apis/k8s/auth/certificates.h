/* Client certificates as credentials. The common name is the user, and the organizations are the
 * groups. They come from `k8s.client_ca`, or from the cluster's own signer. */
#pragma once

#include "apis/k8s/cluster.h"
#include "base/node.h"

/* Reads `k8s.client_ca`, which may be NULL. */
struct client_cas *client_cas_new(const struct node *setting, struct problem *problem);
void client_cas_free(struct client_cas *cas);

/* The UserInfo, borrowed, for a chain in PEM; NULL unless it is trusted and valid at that time. */
json_t *client_cas_identify(struct client_cas *cas, const char *chain, int64_t now_ms);

/* A new certificate in PEM for a signing request in PEM, for the caller to free. NULL if the
 * request cannot be read, or is not signed with its own key. */
char *client_cas_sign(struct client_cas *cas, const char *request, int64_t now_ms,
                      int64_t lifetime_seconds);
