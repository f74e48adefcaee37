/* The platform's duties, checked as a request arrives. */
#include "apis/osb/conformance/belief.h"

enum {
    /* A client that has paused this long after ConcurrencyError counts as having waited. */
    PAUSE_MS = 1000,
    /* Timers may fire a little early. */
    RETRY_AFTER_GRACE_MS = 50,
};

struct hearing {
    const struct call *call;
    struct osb_request *request;
    struct osb_conformance *conformance;
    const struct osb_catalog *catalog; /* as far as the client knows it; else empty */
    enum osb_action action;
    bool about_binding;
    const struct belief *belief, *instance; /* the same for a call about an instance */
};

/* A call that has no object is listed under its path. */
static void report_with(const struct hearing *hearing, enum osb_finding kind, const char *lead,
                        const char *detail)
{
    const struct call *call = hearing->call;
    const char *name = call->objects[0].name;
    osb_findings_add(&hearing->conformance->findings, kind,
                     *name != '\0' ? name : call->request.path, "%s %s%s%s", call->operation, lead,
                     *detail != '\0' ? " " : "", detail);
}

static void report(const struct hearing *hearing, enum osb_finding kind, const char *complaint)
{
    report_with(hearing, kind, complaint, "");
}

static const char *given(const struct hearing *hearing, const char *path)
{
    return value_text_at(hearing->call->params, path);
}

/* NULL while a write could be changing it. */
static const char *settled_fact(const struct belief *belief, const char *key)
{
    bool changing = belief->unanswered > 0 || json_object_get(belief->pending.changes, key) != NULL;
    return changing ? NULL : value_text(belief->facts, key);
}

static bool contradicts(const char *claim, const char *fact)
{
    return claim != NULL && fact != NULL && !text_is(claim, fact);
}

static const struct osb_plan *believed_plan(const struct hearing *hearing)
{
    return osb_catalog_plan(hearing->catalog, settled_fact(hearing->instance, "plan_id"));
}

static void check_originating_identity(const struct hearing *hearing, const char *header)
{
    size_t length = strcspn(header, " ");
    struct buffer text = {0};
    json_t *user = NULL;
    if (length > 0 && base64_decode(&text, header + length + strspn(header + length, " ")))
        user = json_loadb(buffer_text(&text), text.length, 0, NULL);
    const char *platform = given(hearing, "context.platform");
    if (!json_is_object(user))
        report(hearing, DUTY_IDENTITY,
               "had an originating identity that is not a platform and a JSON object in base64");
    else if (platform != NULL &&
             (strlen(platform) != length || memcmp(platform, header, length) != 0))
        report(hearing, DUTY_IDENTITY,
               "named one platform in its originating identity and another in its context");
    json_decref(user);
    buffer_free(&text);
}

static void check_headers(const struct hearing *hearing)
{
    const struct osb_request *request = hearing->request;
    const struct http_request *http = &hearing->call->request;
    if (request->stated_version < 0)
        report(hearing, DUTY_VERSION_HEADER, "had no X-Broker-API-Version of the form MAJOR.MINOR");
    if (request->login != LOGIN_GOOD)
        report(hearing, DUTY_CREDENTIALS,
               request->login == LOGIN_MISSING ? "had no credentials"
                                               : "had the wrong credentials");
    const char *originating = http_header(http, "X-Broker-API-Originating-Identity");
    if (originating != NULL && request->version >= SINCE_ORIGINATING_IDENTITY)
        check_originating_identity(hearing, originating);
    if (text_is(http_header(http, "X-Broker-API-Request-Identity"), "") &&
        request->version >= SINCE_REQUEST_IDENTITY)
        report(hearing, DUTY_IDENTITY, "had an empty request identity");
}

/* An unbind may name the plan that the binding was made under, or the one its instance has now. */
static bool names_other_plan(const struct hearing *hearing)
{
    const char *plan = given(hearing, "plan_id");
    if (!contradicts(plan, settled_fact(hearing->instance, "plan_id")))
        return false;
    if (hearing->action == ACTION_DELETE)
        return contradicts(plan, settled_fact(hearing->belief, "plan_id"));
    if (hearing->about_binding)
        return hearing->action == ACTION_CREATE && hearing->belief->standing != STANDING_HELD &&
               !osb_is_in_doubt(hearing->belief);
    return hearing->action == ACTION_POLL && hearing->belief->pending.action != ACTION_NONE;
}

static void check_ids(const struct hearing *hearing)
{
    const char *service = given(hearing, "service_id");
    const char *wrong = osb_catalog_check_ids(hearing->catalog, service, given(hearing, "plan_id"));
    bool provisions = hearing->action == ACTION_CREATE && !hearing->about_binding;
    if (wrong != NULL && !hearing->conformance->catalog_forged)
        report_with(hearing, DUTY_CATALOG_IDS, "was invalid:", wrong);
    else if (!provisions &&
             contradicts(service, value_text(hearing->instance->facts, "service_id")))
        report(hearing, DUTY_RESOURCE_IDS, "named a service other than the instance's");
    else if (!hearing->request->repeats && names_other_plan(hearing))
        report(hearing, DUTY_RESOURCE_IDS, "named a plan other than the instance's");
}

static void check_new_id(const struct hearing *hearing)
{
    const struct belief *belief = hearing->belief, *namesake = NULL;
    if (hearing->about_binding)
        namesake = map_get(&hearing->conformance->bindings_by_id, given(hearing, "binding_id"));
    bool differs = belief->standing == STANDING_HELD && belief->own && belief->created_with &&
                   !osb_same_fields(belief->created_with, hearing->call->params,
                                    WORDS("service_id", "plan_id", "organization_guid",
                                          "space_guid", "parameters", "app_guid", "bind_resource",
                                          "predecessor_binding_id"));
    if (differs && belief->failed_call != NULL)
        report_with(hearing, DUTY_REMEMBER, "took the id to be free after a failed",
                    belief->failed_call);
    else if (differs)
        report(hearing, DUTY_UNIQUE_ID, "gave the id of an existing resource to a different one");
    else if (namesake != NULL && namesake != belief && namesake->standing == STANDING_HELD)
        report(hearing, DUTY_UNIQUE_ID, "used the id of another instance's binding");
    else if (belief->standing == STANDING_GONE && belief->was_held)
        report(hearing, ADVICE_ID_REUSE, "used the id of a deleted resource");
}

static void check_predecessor(const struct hearing *hearing, const char *id)
{
    char *name = osb_binding_name(given(hearing, "instance_id"), id), now[TIME_TEXT_SIZE];
    const struct belief *old = osb_belief_about(hearing->conformance, TARGET_BINDING, name);
    free(name);
    const struct osb_plan *plan = believed_plan(hearing);
    const char *expiry = value_text(old->facts, "expires_at");
    text_from_time(clock_now_ms(&hearing->call->world->clock) * 1000, 1, now);
    if (plan != NULL && !osb_plan_allows(plan, "binding_rotatable"))
        report(hearing, DUTY_ROTATION, "rotated a binding whose plan is not binding_rotatable");
    else if (old->standing == STANDING_GONE || old->standing == STANDING_FAILED ||
             (old->standing == STANDING_UNTOLD && !old->was_held))
        report(hearing, DUTY_ROTATION, "named a predecessor that is no binding of this instance");
    else if (expiry != NULL && strncmp(expiry, now, strlen("2030-01-01T00:00:00")) < 0)
        report(hearing, DUTY_ROTATION, "named a predecessor that has expired");
}

static void check_bind(const struct hearing *hearing)
{
    const struct osb_plan *plan = osb_catalog_plan(hearing->catalog, given(hearing, "plan_id"));
    const char *predecessor = given(hearing, "predecessor_binding_id");
    if (plan != NULL && !osb_plan_allows(plan, "bindable"))
        report(hearing, DUTY_BINDABLE, "asked to bind a plan that is not bindable");
    if (hearing->instance->unusable)
        report(hearing, ADVICE_UNUSABLE, "asked to bind an instance that was reported unusable");
    if (predecessor != NULL && !hearing->request->repeats && !osb_is_in_doubt(hearing->belief))
        check_predecessor(hearing, predecessor);
}

static void check_update(const struct hearing *hearing)
{
    static const char *const claims[][2] = {
        {"previous_values.service_id", "service_id"},
        {"previous_values.plan_id", "plan_id"},
        {"previous_values.organization_id", "organization_id"},
        {"previous_values.space_id", "space_id"},
        {"previous_values.maintenance_info.version", "maintenance_version"},
    };
    if (hearing->request->hash == hearing->belief->unrepeatable)
        report(hearing, ADVICE_UNREPEATABLE, "repeated an update that was reported unrepeatable");
    if (hearing->request->repeats)
        return;
    for (size_t i = 0; i < COUNT(claims); i++)
        if (contradicts(given(hearing, claims[i][0]), settled_fact(hearing->belief, claims[i][1])))
            report_with(hearing, DUTY_PREVIOUS_VALUES, "misstated", claims[i][0]);

    /* An older client sees only the service's flag. */
    const struct osb_plan *plan = believed_plan(hearing);
    if (plan != NULL && contradicts(given(hearing, "plan_id"), plan->id) &&
        !osb_plan_allows(plan, "plan_updateable") &&
        (hearing->request->version >= SINCE_UPDATEABLE_PLANS ||
         !value_is_true(plan->service, "plan_updateable")))
        report(hearing, DUTY_PLAN_UPDATEABLE, "asked to leave a plan that is not plan_updateable");
}

static void check_bindings_are_gone(const struct hearing *hearing)
{
    char *prefix = osb_binding_name(hearing->call->objects[0].name, "");
    for (struct slot *slot = map_seek(&hearing->conformance->beliefs[TARGET_BINDING], prefix);
         slot != NULL && text_after(slot->key, prefix) != NULL; slot = slot->next[0]) {
        const struct belief *binding = slot->value;
        if (binding->standing != STANDING_HELD)
            continue;
        report_with(hearing, DUTY_UNBIND_FIRST, "came before the deletion of the binding",
                    slot->key + strlen(prefix));
        if (binding->failed_call != NULL)
            osb_findings_add(&hearing->conformance->findings, DUTY_REMEMBER, slot->key,
                             "its instance was deprovisioned after a failed %s of it",
                             binding->failed_call);
    }
    free(prefix);
}

static bool awaits(const struct belief *belief, const struct world *world)
{
    return belief->pending.action != ACTION_NONE && !osb_is_overdue(&belief->pending, world);
}

/* What the 422 that the last write got asks of this one. */
static void check_rebuff(const struct hearing *hearing)
{
    const struct call *call = hearing->call;
    const struct belief *belief = hearing->belief;
    const struct rebuff *rebuff = &belief->rebuff;
    bool retries = rebuff->action == hearing->action && rebuff->plan == osb_plan_hash(call);
    if (retries && rebuff->error == OSB_ASYNC_REQUIRED && !hearing->request->accepts_incomplete)
        report(hearing, DUTY_MISSING_INPUT, "lacked accepts_incomplete=true after AsyncRequired");
    if (retries && rebuff->error == OSB_REQUIRES_APP && !osb_names_app(call->params))
        report(hearing, DUTY_MISSING_INPUT, "lacked an app_guid after RequiresApp");
    if (rebuff->action == ACTION_NONE || rebuff->error != OSB_CONCURRENCY_ERROR ||
        hearing->request->version < SINCE_CONCURRENCY_ERROR)
        return;
    if (rebuff->action == ACTION_CREATE && hearing->action == ACTION_DELETE &&
        belief->standing == STANDING_UNTOLD && !belief->cleanup_reason && !osb_is_in_doubt(belief))
        report(hearing, DUTY_NO_MITIGATION, "cleaned up after ConcurrencyError");
    hearing->request->hasty =
        osb_ms_since(call->world, rebuff->at) < PAUSE_MS &&
        (awaits(belief, call->world) || awaits(hearing->instance, call->world));
}

static void check_write(const struct hearing *hearing)
{
    if (hearing->request->repeats)
        report(hearing, NOTE_DUPLICATE, "was sent again unchanged, which breaks no rule");
    if (given(hearing, "maintenance_info.version") != NULL &&
        osb_owes_catalog_fetch(hearing->conformance, hearing->belief))
        report(hearing, ADVICE_REFETCH_CATALOG,
               "came after MaintenanceInfoConflict with no fetch of the catalog between");
    check_rebuff(hearing);
    if (hearing->action == ACTION_CREATE)
        check_new_id(hearing);
    if (hearing->action == ACTION_CREATE && hearing->about_binding)
        check_bind(hearing);
    if (hearing->action == ACTION_UPDATE)
        check_update(hearing);
    if (hearing->action == ACTION_DELETE && !hearing->about_binding)
        check_bindings_are_gone(hearing);
}

static void check_poll(const struct hearing *hearing)
{
    const struct belief *belief = hearing->belief;
    const struct pending *pending = &belief->pending;
    const struct world *world = hearing->call->world;
    json_t *operation = json_object_get(hearing->call->params, "operation");
    if (given(hearing, "service_id") == NULL || given(hearing, "plan_id") == NULL)
        report(hearing, ADVICE_POLL_IDS, "lacked service_id or plan_id");
    if (osb_is_in_doubt(belief))
        return;
    if (belief->ended)
        report(hearing, DUTY_STOP_POLLING, "came after a poll had said succeeded or failed");
    if (pending->operation != NULL && !json_equal(operation, pending->operation) &&
        !json_equal(operation, pending->replaced))
        report(hearing, DUTY_OPERATION,
               operation == NULL ? "lacked the operation that the 202 gave"
                                 : "had an operation that does not decode to what the 202 gave");
    if (json_object_get(pending->changes, "plan_id") != NULL &&
        contradicts(given(hearing, "plan_id"), value_text(belief->facts, "plan_id")))
        report(hearing, DUTY_POLL_OLD_PLAN, "named a plan other than the one before the update");
    if (belief->retry_after_ms > 0 && osb_ms_since(world, belief->retry_after_from) <
                                          belief->retry_after_ms - RETRY_AFTER_GRACE_MS)
        report(hearing, ADVICE_RETRY_AFTER, "came sooner than Retry-After asked");
    if (osb_is_overdue(pending, world))
        report(hearing, ADVICE_POLLING_DURATION, "came after maximum_polling_duration had passed");
}

static void check_fetch(const struct hearing *hearing)
{
    const char *id =
        value_text_or(hearing->belief->facts, "service_id", given(hearing, "service_id"));
    json_t *service = osb_catalog_service(hearing->catalog, id);
    if (!hearing->about_binding && service && !value_is_true(service, "instances_retrievable"))
        report(hearing, ADVICE_RETRIEVABLE,
               "is not offered by a service without instances_retrievable");
}

static void check_resource(struct hearing *hearing)
{
    const struct osb_route *route = hearing->request->route;
    hearing->action = route->action;
    hearing->about_binding = route->target == TARGET_BINDING;
    hearing->instance = hearing->belief =
        osb_belief_about(hearing->conformance, route->target, hearing->call->objects[0].name);
    if (hearing->about_binding)
        hearing->instance =
            osb_belief_about(hearing->conformance, TARGET_INSTANCE, given(hearing, "instance_id"));

    check_ids(hearing);
    if (route->action == ACTION_CREATE
            ? hearing->about_binding && hearing->instance->gone_by_410
            : route->action != ACTION_FETCH && hearing->belief->gone_by_410)
        report(hearing, DUTY_FORGET_GONE,
               "came after a poll's 410 had said that the delete was done");
    if (route->action == ACTION_POLL)
        check_poll(hearing);
    else if (route->action == ACTION_FETCH)
        check_fetch(hearing);
    else
        check_write(hearing);
}

void osb_judge(const struct call *call)
{
    static const struct osb_catalog unknown;
    const struct osb_broker *broker = call->state;
    struct hearing hearing = {call, osb_request_of(call), broker->conformance,
                              broker->conformance->catalog_forged ? &unknown : &broker->catalog};
    check_headers(&hearing);
    if (osb_is_followed(call))
        check_resource(&hearing);
    else if (hearing.request->flaw != NULL && !hearing.request->passes_limit)
        report_with(&hearing, hearing.request->has_empty_id ? DUTY_UNIQUE_ID : DUTY_WELL_FORMED,
                    "was invalid:", hearing.request->flaw);
}
