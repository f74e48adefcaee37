/* Decides what a user may do. It reads as the `authorizer` observer of the call that asks. */
#pragma once

#include "apis/k8s/rbac/rbac.h"
#include "apis/k8s/rbac/rules.h"

bool user_is_master(const json_t *user);

bool authorizer_allows(struct call *call, const json_t *user, const struct access *access);

/* The same, and appends the reason that an access review gives, if there is one. */
bool authorizer_explain(struct call *call, const json_t *user, const struct access *access,
                        struct buffer *reason);

/* The 403 for what the user may not do, or NULL. */
json_t *authorizer_check(struct call *call, const json_t *user, const struct access *access);

/* All that a user holds in one namespace, with what is cluster-wide. */
struct user_rules {
    json_t *rules;
    json_t *dangling; /* the roleRefs that lead nowhere */
};

/* A NULL view sees the truth. */
struct user_rules holdings_of(const struct rbac *rbac, struct view *view, const json_t *user,
                              const char *namespace);
void holdings_free(struct user_rules *holdings);

/* Appends "KIND "NAME" not found" for each of these roleRefs, as the real server joins errors. With
 * a `kind`, that is used for them all. */
void describe_dangling(struct buffer *out, const json_t *role_refs, const char *kind);
