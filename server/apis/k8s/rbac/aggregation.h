/* The controller that fills a ClusterRole with the rules of those that its aggregationRule selects.
 */
#pragma once

#include "apis/k8s/rbac/rbac.h"

/* The `changed` hook of ClusterRoles. If the change bears on any aggregate, it starts the work that
 * refills those, and no others, so that one write's work cannot stand in for another's. */
void aggregation_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                        json_t *after);

/* The API's `arrive`: refills that have been put off happen before a call that could see them. */
void aggregation_catch_up(const struct call *call);
