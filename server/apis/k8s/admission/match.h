/* Which requests a webhook or an admission policy is about. */
#pragma once

#include "apis/k8s/cluster.h"

#define ADMISSION_GROUP "admissionregistration.k8s.io"

/* A write as admission sees it. Everything is borrowed, unless a mutation replaces `object`. */
struct admission {
    struct cluster *cluster;
    struct call *call; /* NULL for a write of the server's own */
    const struct resource *resource;
    const struct subresource *subresource; /* NULL for the object itself */
    const char *operation;                 /* CREATE, UPDATE or DELETE */
    const char *namespace, *name;
    json_t *object, *old; /* NULL for a delete and for a create */
    json_t *options;      /* of a delete */
};

/* The version of the resource that one of `rules` names, or NULL. `constraints` holds the
 * matchPolicy, the namespaceSelector and the objectSelector. */
const struct resource *admission_match(const struct admission *admission, json_t *constraints,
                                       json_t *rules);

/* Whether the two selectors admit the write. */
bool admission_is_selected(const struct admission *admission, json_t *constraints);

/* Visits the stored objects of a kind of ADMISSION_GROUP. */
struct scan admission_scan(const struct cluster *cluster, const char *plural);
