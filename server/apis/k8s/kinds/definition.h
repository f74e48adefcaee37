/* Kinds that are defined while running: by a CustomResourceDefinition, or by `k8s.resources`. */
#pragma once

#include "apis/k8s/cluster.h"
#include "base/node.h"

/* One version of such a kind. Its resource owns it, and it is rewritten when its CRD changes. */
struct definition {
    struct kind kind;
    const char *list_name, *storage_version;
    json_t *schema, *columns, *scale;     /* as in a CRD's version, or NULL */
    json_t *crd;                          /* holds all the strings and values above */
    const struct resource *first_version; /* of those with its plural, in any group */
    uint64_t revision;                    /* of the store, when this was written */
    struct jsonschema *compiled;          /* the schema, once custom/custom.c has needed it */
    char *deprecation;                    /* the warning for each request, or NULL */
    bool is_declared;                     /* served by the scenario, whatever CRDs come and go */

    const char **short_names, **categories, **selectable_fields;
    struct subresource *subresources;
};

bool definition_has_webhook(const struct definition *definition);

/* Serves the versions that a valid CRD says to, and no others; none at all unless `served`. */
void definitions_follow(struct cluster *cluster, json_t *crd, bool served);

/* Any version of the CRD's kind, served or not; or NULL. */
struct resource *definitions_find(const struct cluster *cluster, json_t *crd);

/* Reads `k8s.resources`, which may be NULL. */
void definitions_read(struct cluster *cluster, const struct node *list, struct problem *problem);

/* New settings that name the kinds which CRDs have added beyond those; NULL if there are none. */
json_t *definitions_added(void *cluster);

void definitions_free(struct cluster *cluster);
