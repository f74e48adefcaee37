/* A Deployment's ReplicaSets: one for each template it has had. Helm 3 waits on these, and
 * `kubectl rollout` reads its history from them. */
#pragma once

#include "apis/k8s/controllers/task.h"

/* Scales the ReplicaSet of the current template up and the others down. Returns the Deployment's
 * new list of conditions. */
json_t *rollout_run(const struct task_run *run);
