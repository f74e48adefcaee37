/* The bindings, indexed by subject. Finding what a user holds then takes the same time however many
 * bindings there are, and consults nothing that concerns only others. The index is in the store and
 * is written in the same step as the binding, so whatever lags the one lags the other. */
#pragma once

#include "apis/k8s/rbac/rbac.h"

/* One binding that applies to a user. Everything is borrowed. */
struct grant {
    const char *namespace, *binding; /* the namespace is "" for a ClusterRoleBinding */
    json_t *role_ref;
    const json_t *role; /* NULL if there is no such role */
};

/* Returns true to end the search. */
typedef bool grant_fn(void *context, const struct grant *grant);

/* Visits what the user has cluster-wide and then in the namespace, which may be "". A binding comes
 * once for each of the user's identities that it names. True if `visit` ended the search. A NULL
 * view sees the truth. */
bool grants_visit(const struct rbac *rbac, struct view *view, const json_t *user,
                  const char *namespace, grant_fn *visit, void *context);

/* The role that a binding in this namespace refers to, or NULL. */
json_t *grants_role(const struct rbac *rbac, struct view *view, const char *namespace,
                    const json_t *role_ref);

/* The first of the binding's subjects that stands for the user, or NULL. */
const json_t *grants_subject(const json_t *binding, const json_t *user);

/* The `touch` and `changed` hooks of both binding kinds. */
void grants_touch(struct cluster *cluster, json_t *binding);
void grants_update(struct cluster *cluster, const struct resource *resource, json_t *before,
                   json_t *after);
