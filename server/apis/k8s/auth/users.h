/* The users that a cluster knows, and their tokens. */
#pragma once

#include "apis/k8s/rbac/rbac.h"
#include "base/node.h"

#define AUTHENTICATION_GROUP "authentication.k8s.io"
#define AUTHORIZATION_GROUP "authorization.k8s.io"
#define ADMIN_NAME "admin"
/* Of the user `controller`, unless the scenario lists that user. */
#define CONTROLLER_TOKEN "raceway-controller-token"

struct auth {
    json_t *admin, *anonymous; /* UserInfos */
    json_t *users;             /* each user's token, to a UserInfo */
    struct client_cas *client_cas;
    json_t *issued;        /* each ServiceAccount token, to what it stands for */
    json_t *issued_counts; /* by the account's uid */
};

/* Sets `admin` and `users` from `k8s.users`, which may be NULL. */
void users_read(struct auth *auth, const struct node *users, struct problem *problem);

/* A new UserInfo. It takes over `groups`, which may be NULL, and adds the group that says whether
 * the user is authenticated. */
json_t *user_new(const char *name, const char *uid, json_t *groups);

/* A new array of the groups that every ServiceAccount in the namespace is in. */
json_t *account_groups(const char *namespace);
