/* One run of check-broker, and the plan and check that it is at. */
#pragma once

#include "apis/osb/platform/checks.h"
#include "apis/osb/proxy_state.h"
#include "core/checker.h"
#include "core/ids.h"

enum { SESSION_MAX_OPERATIONS = 4 };

struct platform_resource {
    char id[ID_UUID_SIZE];
    bool may_exist, was_created;
    int refusal; /* the status that a create got, if it was neither accepted nor told to wait */
    struct {
        bool deletes;
        json_t *name; /* NULL if the broker gave none */
    } operations[SESSION_MAX_OPERATIONS];
    size_t operation_count;
};

struct platform_session {
    struct osb_proxy *proxy;
    const struct checker_task *task;
    struct checker_io *io;
    struct checker_result *result;
    int version;
    char *authorization; /* may be NULL */
    json_t *parameters;  /* by request: provision, update, bind */
    int64_t timeout_ms;

    const struct osb_plan *plan;
    char *plan_name; /* SERVICE/PLAN */
    bool is_asynchronous[PLATFORM_REQUESTS], refuses_updates;
    bool gives_up_on_plan;

    const char *check_name;
    uint64_t ids_made;
    struct platform_resource resources[TARGET_CATALOG];
    bool has_sent_delete[TARGET_CATALOG]; /* during another write, whose poll may then find nothing
                                           */
    bool cleans_up;
};

/* requests.c */

const struct osb_route *platform_route(enum platform_request kind);

/* Both fill a zeroed request. */
void platform_build(const struct platform_session *session, enum platform_request kind,
                    struct http_request *request);
void platform_build_poll(const struct platform_session *session, enum osb_target target,
                         json_t *operation, struct http_request *request);
void platform_build_catalog(const struct platform_session *session, struct http_request *request);

/* Whether the plan and the version have this request. */
bool platform_can_send(const struct platform_session *session, enum platform_request kind);

/* steps.c */

/* Runs the check with new ids, and cleans up. False, with an error in the result or the world, if
 * it could not reach its end. */
bool platform_run_check(struct platform_session *session, const struct platform_check *check);
