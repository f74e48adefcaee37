/* The Pods of ReplicaSets, ReplicationControllers, StatefulSets, DaemonSets and Jobs. */
#pragma once

#include "apis/k8s/controllers/task.h"

enum { TEMPLATE_HASH_LENGTH = 10 };

/* A new string: the workload's name and a hash of its template. */
json_t *workload_revision_name(json_t *workload);

/* Creates and deletes Pods until the stored workload has those that its spec asks for. New ones
 * fare as the run's outcome says. Does nothing for other kinds. */
void pods_follow_spec(const struct task_run *run);

/* Has a Pod that has gone replaced, if its workload still wants it. */
void pods_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                 json_t *after);
