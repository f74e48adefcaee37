/* Kubernetes requests for unit tests, with bodies written in YAML. */
#pragma once

#include "support/harness.h"

#define K8S_NAMESPACES "/api/v1/namespaces"
#define K8S_CORE K8S_NAMESPACES "/default"
#define K8S_MAPS K8S_CORE "/configmaps"
#define K8S_APPS "/apis/apps/v1/namespaces/default"
#define K8S_CRDS "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

/* `line` is "METHOD TARGET". `body` may be NULL; it goes as JSON, and for PATCH as a merge patch.
 */
struct answer *k8s_send(struct harness *harness, const char *line, const char *body);

/* The same for a request that has to succeed. Returns the reply's body. */
json_t *k8s_must(struct harness *harness, const char *line, const char *body);

/* A request, and the status and the YAML that its reply has to fit; `body` and `fits` may be NULL.
 */
struct k8s_step {
    const char *line, *body;
    int status;
    const char *fits;
};

/* Takes the steps in order, as in K8S_STEPS(harness, {"GET /api", NULL, 200}, {...}). */
#define K8S_STEPS(harness, ...)                                                                    \
    k8s_steps(HERE, harness, (const struct k8s_step[]){__VA_ARGS__, {0}})
void k8s_steps(const char *file, int line, struct harness *harness, const struct k8s_step *steps);

/* The names in a list's items, as in "a b". */
const char *k8s_names(json_t *list);

/* The events that a watch has had so far, as in "ADDED a, BOOKMARK, DELETED a". */
const char *k8s_events(const struct answer *watch);

/* The resourceVersion of the latest write. */
uint64_t k8s_revision(struct harness *harness);
