/* The built-in kinds, but for those of RBAC and the reviews. */
#pragma once

#include "apis/k8s/cluster.h"
#include "apis/k8s/kinds/defaults.h"
#include "base/read.h"

#define SECRET_TYPE_TOKEN "kubernetes.io/service-account-token"
#define ANNOTATION_ACCOUNT_NAME "kubernetes.io/service-account.name"

#define STATUS_PENDING "{\"phase\":\"Pending\"}"

/* Adds them all to a new cluster. */
void kinds_add(struct cluster *cluster);

/* The rows that have hooks, from the files beside this one. */
extern const struct kind namespace_kind, config_map_kind, secret_kind, event_kind, newer_event_kind;
extern const struct kind pod_kind, pod_template_kind, deployment_kind, replica_set_kind;
extern const struct kind replication_controller_kind, stateful_set_kind, daemon_set_kind, job_kind;
extern const struct kind cron_job_kind, service_kind, endpoints_kind, endpoint_slice_kind;
extern const struct kind ingress_kind, ingress_class_kind, network_policy_kind, claim_kind;
extern const struct kind persistent_volume_kind, storage_class_kind, attributes_class_kind;
extern const struct kind csi_driver_kind, crd_kind;

/* What a cluster has from the start. */
void namespaces_add_first(struct cluster *cluster);

/* Reads `k8s.service_cidr`, which may be NULL, and adds the Service `kubernetes`. */
void kubernetes_service_add(struct cluster *cluster, const struct node *range,
                            struct problem *problem);

/* Refuses a new object in a namespace that is missing or terminating. */
json_t *namespaces_admit_content(const struct write *write);

void events_free_expiries(struct cluster *cluster);

/* The CRD that defines a resource, if it is terminating; else NULL. */
json_t *crd_if_terminating(const struct cluster *cluster, const struct resource *instances);

/* The `changed` of every defined kind. */
void crd_notice_instance(struct cluster *cluster, const struct resource *resource, json_t *before,
                         json_t *after);

/* The settled_status of what a load balancer stands before. */
json_t *balancer_status(const struct task_run *run);

/* The name of the newest class whose annotation of this name is "true", or NULL. Borrowed. */
json_t *default_class_name(const struct cluster *cluster, const struct kind *classes,
                           const char *annotation);

/* Adds a cause if an update changes the value at this dotted path. */
void kinds_check_immutable(const struct write *write, const char *path, json_t *causes);
