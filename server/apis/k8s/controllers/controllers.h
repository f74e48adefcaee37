/* What a cluster's controllers do in answer to writes. They read and write the truth. */
#pragma once

#include "apis/k8s/cluster.h"

/* The cluster's `on_change`: tells each controller. */
void controllers_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                        json_t *after);
