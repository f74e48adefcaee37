/* Stands in for the workload controllers and the nodes: what a spec asks for is so at once. */
#pragma once

#include "apis/k8s/cluster.h"

void readiness_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                      json_t *after);
