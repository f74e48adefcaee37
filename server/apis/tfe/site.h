/* The API's state, and what a decoded call holds. */
#pragma once

#include "core/api.h"
#include "core/ids.h"

/* In the order in which a run goes through them. */
enum tfe_stage {
    TFE_PLAN,
    TFE_COST_ESTIMATE,
    TFE_POLICY_CHECK,
    TFE_STAGES,
};

/* Workspaces are stored as ORGANIZATION/NAME, and the others under their keys: an id is its type's
 * prefix and a key, and a run shares its key with its stages. */
struct tfe_site {
    struct world *world;
    struct collection *organizations, *workspaces, *configurations, *runs;
    json_t *workspace_names;         /* by key */
    json_t *counts;                  /* by kind and workspace, of what has been made there */
    const char *bundles[TFE_STAGES]; /* that each stage's agent trusts; the world's */
    bool has_settings;               /* so the scenario is about this API */
};

/* What a route's first wildcard, or its body, names. */
enum tfe_subject {
    TFE_NOTHING,
    TFE_ORGANIZATION,
    TFE_WORKSPACE_BY_NAME,
    TFE_WORKSPACE,
    TFE_WORKSPACE_IN_BODY,
    TFE_CONFIGURATION,
    TFE_RUN,
};

enum tfe_access {
    TFE_BY_TOKEN,
    TFE_OPEN,
    TFE_BY_SECRET, /* the path's last segment */
};

struct tfe_route {
    const char *operation, *method;
    const char *path; /* a segment that ends in a star takes anything there */
    enum effect effect;
    enum tfe_subject subject;
    enum tfe_access access;
    void (*handle)(struct call *call);
};

struct tfe_request {
    const struct tfe_route *route;
    char key[ID_HEX_SIZE]; /* of the subject; empty if it cannot be one */
    bool admitted;
};

static inline struct tfe_request *tfe_request_of(const struct call *call)
{
    return call->detail;
}
