/* Roles, ClusterRoles and their bindings. Wherever rbac/ takes a user, that is a UserInfo. */
#pragma once

#include "apis/k8s/cluster.h"

#define RBAC_GROUP "rbac.authorization.k8s.io"

/* The user names and groups that mean something to the server. */
#define USER_ANONYMOUS "system:anonymous"
#define USER_ACCOUNT_PREFIX "system:serviceaccount:"
#define GROUP_MASTERS "system:masters"
#define GROUP_AUTHENTICATED "system:authenticated"
#define GROUP_UNAUTHENTICATED "system:unauthenticated"

struct rbac {
    const struct resource *roles, *cluster_roles, *bindings, *cluster_bindings;
    struct collection *grants; /* see grants.h */
    json_t *aggregates;        /* the names of the ClusterRoles that have an aggregationRule */
    json_t *due;               /* those of them that are to be refilled when `refill` fires */
    struct timer refill;
    json_t *unfilled; /* while aggregating, those of them still to be refilled; or NULL */
};

extern const struct kind role_kind, cluster_role_kind, role_binding_kind, cluster_role_binding_kind;

/* The real server validates an update of these kinds twice, and lists each cause both times. */
static inline int rbac_validation_passes(const struct write *write)
{
    return write->old != NULL ? 2 : 1;
}

/* Sets the cluster's `rbac`. */
void rbac_start(struct cluster *cluster);
void rbac_stop(struct rbac *rbac);
