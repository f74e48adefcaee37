/* The documents that tell clients which groups, versions and resources there are. */
#pragma once

#include "apis/k8s/cluster.h"

/* A new document for /api, /api/VERSION, /apis, /apis/GROUP or /apis/GROUP/VERSION; or NULL. */
json_t *discovery_document(const struct cluster *cluster, const char *path);

/* Higher for the version that clients should prefer: v2, v1, v1beta2, v1beta1, v1alpha1, others. */
uint64_t version_rank(const char *version);
