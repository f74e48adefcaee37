/* Gives each namespace its default ServiceAccount, and empties the ones that are terminating. */
#pragma once

#include "apis/k8s/cluster.h"

void namespaces_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                       json_t *after);
