/* Kubernetes requests with an identity, for the tests of authentication and RBAC. */
#pragma once

#include "support/k8s.h"

#define RBAC "/apis/rbac.authorization.k8s.io/v1"
#define RBAC_DEFAULT RBAC "/namespaces/default"

/* A scenario's settings for ann, who is in the group dev, and bob. */
#define TWO_USERS "k8s: {users: [{name: ann, groups: [dev]}, bob]}\n"
#define ANN "ann-token"
#define BOB "bob-token"
#define ADMIN "admin-token"

/* Over TLS. `token` and `yaml`, the body, may be NULL. */
struct answer *send_as(struct harness *harness, const char *token, const char *method,
                       const char *target, const char *yaml);

/* The status of a list of the default namespace's Secrets. */
int list_secrets(struct harness *harness, const char *token);

/* Stores a Role "reader" that allows that list. */
void add_reader(struct harness *harness);

/* Creates or replaces the RoleBinding `name`, from "reader" to a YAML list of subjects. */
void bind_reader(struct harness *harness, const char *name, const char *subjects);
