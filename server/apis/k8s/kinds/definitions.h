/* Kinds that are defined while running: by a CustomResourceDefinition, or by `k8s.resources`. */
#pragma once

#include "apis/k8s/cluster.h"
#include "base/node.h"

/* Serves the versions that a valid CRD says to, and no others; none at all unless `served`. */
void definitions_follow(struct cluster *cluster, json_t *crd, bool served);

/* Any version of the CRD's kind, served or not; or NULL. */
struct resource *definitions_find(const struct cluster *cluster, json_t *crd);

/* Reads `k8s.resources`, which may be NULL. */
void definitions_read(struct cluster *cluster, const struct node *list, struct problem *problem);

/* New settings that name the kinds which CRDs have added beyond those; NULL if there are none. */
json_t *definitions_added(void *cluster);

void definitions_free(struct cluster *cluster);
