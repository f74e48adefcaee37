/* Two CRDs of one group cannot have the same name for a resource, or for a kind. */
#pragma once

#include "apis/k8s/cluster.h"

/* Sets status.acceptedNames and the condition NamesAccepted in a result of object_edit. Returns
 * whether all the names are accepted. */
bool crd_accept_names(const struct cluster *cluster, json_t *crd, json_t *now);

/* The next CRD in the scan that has the same group as this one, and another name; or NULL. */
json_t *crd_next_in_group(struct scan *scan, json_t *crd);
