/* A Deployment's ReplicaSets: one for each template it has had. Helm 3 waits on these, and
 * `kubectl rollout` reads its history from them. */
#pragma once

#include "apis/k8s/controllers/task.h"

/* Scales the ReplicaSet of the current template up and the others down, and completes
 * `status`, which has the counts of a finished rollout. The stored Deployment may change on the
 * way. */
void rollout_run(const struct task_run *run, json_t *status);
