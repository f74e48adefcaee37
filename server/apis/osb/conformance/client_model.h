/* What a client can know of a resource from the answers that have reached it. Where those leave
 * room for two readings a model holds neither, so that no finding rests on a guess. */
#pragma once

#include "apis/osb/conformance/findings.h"
#include "apis/osb/resource.h"

enum existence {
    EXISTENCE_UNKNOWN, /* nothing has said that it exists */
    EXISTENCE_PRESENT, /* created, or being created */
    EXISTENCE_FAILED,  /* its creation has failed */
    EXISTENCE_GONE,    /* deleted */
    EXISTENCE_UNCLEAR, /* the client may take it to exist, or not */
};

/* A client sleeps on the wall's time, or on the scenario's if a test drives both. */
struct moment {
    int64_t wall_ms, scenario_ms;
};

/* An operation that was accepted with 202, and whose end the client has not heard of. */
struct pending {
    enum osb_action action;       /* ACTION_NONE if there is none */
    uint64_t accepted_after;      /* the last call to have arrived by then */
    uint64_t write;               /* its request's hash */
    json_t *operation, *replaced; /* strings or NULL; `replaced` is of the one that it stopped */
    json_t *changes;              /* to the facts */
    int64_t deadline_ms;          /* on the scenario's clock; 0 for none */
};

/* The 422 that the last write got. */
struct last_422 {
    enum osb_action action; /* ACTION_NONE if it got none */
    enum osb_error error;
    uint64_t plan; /* a hash of the plan_id it had */
    struct moment at;
};

struct client_model {
    enum existence existence;
    bool own; /* the client has asked for it to be created */
    /* Under the names of `previous_values`: service_id, plan_id, organization_id, space_id; and
     * maintenance_version and expires_at. */
    json_t *facts;
    json_t *created_with; /* the request's params, until an update makes them obsolete */
    struct pending pending;
    struct last_422 last_422;

    unsigned unanswered;         /* writes that have arrived and have no answer yet */
    bool unsure;                 /* a write may have taken effect without the client being told */
    enum osb_action last_action; /* of the last write */
    uint64_t last_write;         /* its hash, unless it has come to nothing */
    uint64_t deleted_by;         /* calls numbered below this have been overtaken by a delete */

    const char *cleanup_reason; /* static; why the client owes a delete, or NULL */
    const char *failed_call;    /* static; "delete" or "fetch" if the last such has failed */
    unsigned ending_polls;      /* that have said succeeded or failed since the last write */
    bool was_present, gone_by_410, unusable;
    uint64_t unrepeatable;        /* the hash of an update that must not be repeated */
    uint64_t catalog_stale_after; /* the last call before MaintenanceInfoConflict, or 0 */
    uint64_t last_fetch;          /* the hash of the last body fetched */
    int64_t retry_after_ms;
    struct moment retry_after_from;
};

struct osb_conformance {
    struct map models[TARGET_CATALOG]; /* by object name */
    struct map bindings_by_id;         /* the model that last had the id */
    struct osb_findings findings;
    bool client_seen;
    bool catalog_forged; /* a rule has shown the client some other catalog */
    uint64_t last_catalog_call;
};

static inline struct osb_conformance *osb_conformance_of(const struct call *call)
{
    return ((struct osb_broker *)call->state)->conformance;
}

/* Whether the call is a well-formed one about an instance or a binding. */
bool osb_is_followed(const struct call *call);

/* The model about a followed call's object, made on first use. */
struct client_model *osb_model_of(const struct call *call);

/* For reading only: an empty model if there is none. */
const struct client_model *osb_model_about(const struct osb_conformance *conformance,
                                           enum osb_target target, const char *name);

/* Whether the client cannot tell what its writes have done. */
static inline bool osb_is_in_doubt(const struct client_model *model)
{
    return model->unanswered > 0 || model->unsure;
}

bool osb_is_overdue(const struct pending *pending, const struct world *world);
bool osb_owes_catalog_fetch(const struct osb_conformance *conformance,
                            const struct client_model *model);

/* Forgets the operation, and the facts that it may or may not have changed. */
void osb_drop_pending(struct client_model *model);
void osb_forget_facts(struct client_model *model, json_t *changes);

struct moment osb_now(const struct world *world);
int64_t osb_ms_since(const struct world *world, struct moment moment);

uint64_t osb_plan_hash(const struct call *call);

/* duties.c: records what is wrong with a request that has just arrived. */
void osb_judge(const struct call *call);
