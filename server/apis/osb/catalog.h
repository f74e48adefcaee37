/* The services and plans on offer. A catalog does not change while its scenario runs. */
#pragma once

#include "apis/osb/versions.h"
#include "base/buffer.h"
#include "base/list.h"
#include "base/map.h"
#include "base/read.h"

/* From least to most asynchronous. */
enum osb_mode {
    MODE_SYNC,
    MODE_OPTIONAL, /* asynchronous for a client that accepts it */
    MODE_ASYNC,
};

struct osb_plan {
    struct link link;
    const char *id, *name, *service_id;
    json_t *value, *service; /* as the newest version serves them; the catalog's */

    /* From the plan's `raceway` key, which is not served. */
    enum osb_mode mode, binding_mode;
    bool requires_app, checks_parameters;
    int64_t binding_lifetime_ms;               /* 0 for ever */
    json_t *credentials, *labels, *attributes; /* NULL for made-up ones */
};

struct osb_catalog {
    json_t *services;
    struct list plans; /* in the order written */
    struct map services_by_id, plans_by_id;
    struct buffer texts[OSB_NEWEST + 1];
};

/* A null `node` gives the default catalog. */
void osb_catalog_read(struct osb_catalog *catalog, const struct node *node,
                      struct problem *problem);
/* Replaces the catalog with a real broker's services, which are borrowed and taken on trust. */
void osb_catalog_adopt(struct osb_catalog *catalog, json_t *services);
void osb_catalog_free(struct osb_catalog *catalog);

/* The response body, without the fields that the version lacks. */
const struct buffer *osb_catalog_text(struct osb_catalog *catalog, int version);

/* Each is NULL for an unknown or a NULL id. */
json_t *osb_catalog_service(const struct osb_catalog *catalog, const char *id);
const struct osb_plan *osb_catalog_plan(const struct osb_catalog *catalog, const char *id);

/* NULL if the ids are a service's and one of its plans', else what is wrong. Either may be NULL. */
const char *osb_catalog_check_ids(const struct osb_catalog *catalog, const char *service_id,
                                  const char *plan_id);

/* A boolean field of the plan, or failing that of its service. */
bool osb_plan_allows(const struct osb_plan *plan, const char *field);
