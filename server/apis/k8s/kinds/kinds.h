/* The built-in kinds, but for those of RBAC and the reviews. */
#pragma once

#include "apis/k8s/cluster.h"
#include "base/read.h"

#define SECRET_TYPE_TOKEN "kubernetes.io/service-account-token"
#define ANNOTATION_ACCOUNT_NAME "kubernetes.io/service-account.name"

#define STATUS_PENDING "{\"phase\":\"Pending\"}"
#define STATUS_NO_REPLICAS "{\"replicas\":0}"

/* Adds them all to a new cluster. */
void kinds_add(struct cluster *cluster);

/* The rows that have hooks, from the files beside this one. */
extern const struct kind namespace_kind, config_map_kind, secret_kind, event_kind, lease_kind;
extern const struct kind newer_event_kind;
extern const struct kind pod_kind, deployment_kind, replica_set_kind, stateful_set_kind;
extern const struct kind daemon_set_kind, job_kind, cron_job_kind;
extern const struct kind service_kind, ingress_kind, network_policy_kind, crd_kind;

/* What a cluster has from the start. */
void namespaces_add_first(struct cluster *cluster);
void kubernetes_service_add(struct cluster *cluster);

/* Refuses a new object in a namespace that is missing or terminating. */
json_t *namespaces_admit_content(const struct write *write);

void events_free_expiries(struct cluster *cluster);

/* The CRD that defines a resource, if it is terminating; else NULL. */
json_t *crd_if_terminating(const struct cluster *cluster, const struct resource *instances);

/* The `changed` of every defined kind. */
void crd_notice_instance(struct cluster *cluster, const struct resource *resource, json_t *before,
                         json_t *after);

/* The settled_status of a ReplicaSet. */
json_t *replica_set_status(const struct task_run *run);

/* A value, as JSON text, for a field that is absent though its parent is there. In the dotted
 * path, "*" is each item of a list. Tables of these end in a zeroed row. */
struct default_value {
    const char *path, *json;
};

void defaults_apply(json_t *object, const struct default_value *defaults);

/* For the spec of a Pod or of a template, which may be NULL; `field` is its path. */
void pod_spec_set_defaults(json_t *spec);
void pod_spec_validate(json_t *spec, const char *field, json_t *causes);

/* Adds a cause if an update changes the value at this dotted path. */
void check_immutable(const struct write *write, const char *path, json_t *causes);

/* Adds a cause if there is a number below `least` at this dotted path. */
void check_at_least(json_t *object, const char *path, int least, json_t *causes);
