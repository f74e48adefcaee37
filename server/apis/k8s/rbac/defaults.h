/* The roles and bindings that a cluster has at first. */
#pragma once

#include "apis/k8s/rbac/rbac.h"

void rbac_store_defaults(struct cluster *cluster);
