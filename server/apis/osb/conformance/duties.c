/* The platform's duties, checked as a request arrives. */
#include "apis/osb/conformance/client_model.h"

enum {
    /* A client that has paused this long after ConcurrencyError counts as having waited. */
    PAUSE_MS = 1000,
    /* Timers may fire a little early. */
    RETRY_AFTER_GRACE_MS = 50,
};

struct duty_check {
    const struct call *call;
    struct osb_request *request;
    struct osb_conformance *conformance;
    const struct osb_catalog *catalog; /* as far as the client knows it; else empty */
    enum osb_action action;
    bool about_binding;
    const struct client_model *model, *instance; /* the same for a call about an instance */
};

/* A call that has no object is listed under its path. */
static void report_with(const struct duty_check *duty_check, enum osb_finding kind,
                        const char *lead, const char *detail)
{
    const struct call *call = duty_check->call;
    const char *name = call->objects[0].name;
    osb_findings_add(&duty_check->conformance->findings, kind, call,
                     *name != '\0' ? name : call->request.path, "%s %s%s%s", call->operation, lead,
                     *detail != '\0' ? " " : "", detail);
}

static void report(const struct duty_check *duty_check, enum osb_finding kind,
                   const char *complaint)
{
    report_with(duty_check, kind, complaint, "");
}

static const char *given(const struct duty_check *duty_check, const char *path)
{
    return value_text_at(duty_check->call->params, path);
}

/* NULL while a write could be changing it. */
static const char *settled_fact(const struct client_model *model, const char *key)
{
    bool changing = model->unanswered > 0 || json_object_get(model->pending.changes, key) != NULL;
    return changing ? NULL : value_text(model->facts, key);
}

static bool contradicts(const char *claim, const char *fact)
{
    return claim != NULL && fact != NULL && !text_is(claim, fact);
}

static const struct osb_plan *believed_plan(const struct duty_check *duty_check)
{
    return osb_catalog_plan(duty_check->catalog, settled_fact(duty_check->instance, "plan_id"));
}

static void check_originating_identity(const struct duty_check *duty_check, const char *header)
{
    size_t length = strcspn(header, " ");
    struct buffer text = {0};
    json_t *user = NULL;
    if (length > 0 && base64_decode(&text, header + length + strspn(header + length, " ")))
        user = json_loadb(buffer_text(&text), text.length, 0, NULL);
    const char *platform = given(duty_check, "context.platform");
    if (!json_is_object(user))
        report(duty_check, DUTY_IDENTITY,
               "had an originating identity that is not a platform and a JSON object in base64");
    else if (platform != NULL &&
             (strlen(platform) != length || memcmp(platform, header, length) != 0))
        report(duty_check, DUTY_IDENTITY,
               "named one platform in its originating identity and another in its context");
    json_decref(user);
    buffer_free(&text);
}

static void check_headers(const struct duty_check *duty_check)
{
    const struct osb_request *request = duty_check->request;
    const struct http_request *http = &duty_check->call->request;
    if (request->stated_version < 0)
        report(duty_check, DUTY_VERSION_HEADER,
               "had no X-Broker-API-Version of the form MAJOR.MINOR");
    if (request->login != LOGIN_GOOD)
        report(duty_check, DUTY_CREDENTIALS,
               request->login == LOGIN_MISSING ? "had no credentials"
                                               : "had the wrong credentials");
    const char *originating = http_header(http, "X-Broker-API-Originating-Identity");
    if (originating != NULL && request->version >= SINCE_ORIGINATING_IDENTITY)
        check_originating_identity(duty_check, originating);
    if (text_is(http_header(http, "X-Broker-API-Request-Identity"), "") &&
        request->version >= SINCE_REQUEST_IDENTITY)
        report(duty_check, DUTY_IDENTITY, "had an empty request identity");
}

/* An unbind may name the plan that the binding was made under, or the one its instance has now. */
static bool names_other_plan(const struct duty_check *duty_check)
{
    const char *plan = given(duty_check, "plan_id");
    if (!contradicts(plan, settled_fact(duty_check->instance, "plan_id")))
        return false;
    if (duty_check->action == ACTION_DELETE)
        return contradicts(plan, settled_fact(duty_check->model, "plan_id"));
    if (duty_check->about_binding)
        return duty_check->action == ACTION_CREATE &&
               duty_check->model->existence != EXISTENCE_PRESENT &&
               !osb_is_in_doubt(duty_check->model);
    return duty_check->action == ACTION_POLL && duty_check->model->pending.action != ACTION_NONE;
}

static void check_ids(const struct duty_check *duty_check)
{
    const char *service = given(duty_check, "service_id");
    const char *wrong =
        osb_catalog_check_ids(duty_check->catalog, service, given(duty_check, "plan_id"));
    bool provisions = duty_check->action == ACTION_CREATE && !duty_check->about_binding;
    if (wrong != NULL && !duty_check->conformance->catalog_forged)
        report_with(duty_check, DUTY_CATALOG_IDS, "was invalid:", wrong);
    else if (!provisions &&
             contradicts(service, value_text(duty_check->instance->facts, "service_id")))
        report(duty_check, DUTY_RESOURCE_IDS, "named a service other than the instance's");
    else if (!duty_check->request->repeats && names_other_plan(duty_check))
        report(duty_check, DUTY_RESOURCE_IDS, "named a plan other than the instance's");
}

static void check_new_id(const struct duty_check *duty_check)
{
    const struct client_model *model = duty_check->model, *namesake = NULL;
    if (duty_check->about_binding)
        namesake =
            map_get(&duty_check->conformance->bindings_by_id, given(duty_check, "binding_id"));
    bool differs = model->existence == EXISTENCE_PRESENT && model->own && model->created_with &&
                   !osb_same_fields(model->created_with, duty_check->call->params,
                                    WORDS("service_id", "plan_id", "organization_guid",
                                          "space_guid", "parameters", "app_guid", "bind_resource",
                                          "predecessor_binding_id"));
    if (differs && model->failed_call != NULL)
        report_with(duty_check, DUTY_REMEMBER, "took the id to be free after a failed",
                    model->failed_call);
    else if (differs)
        report(duty_check, DUTY_UNIQUE_ID,
               "gave the id of an existing resource to a different one");
    else if (namesake != NULL && namesake != model && namesake->existence == EXISTENCE_PRESENT)
        report(duty_check, DUTY_UNIQUE_ID, "used the id of another instance's binding");
    else if (model->existence == EXISTENCE_GONE && model->was_present)
        report(duty_check, ADVICE_ID_REUSE, "used the id of a deleted resource");
}

static void check_predecessor(const struct duty_check *duty_check, const char *id)
{
    char *name = osb_binding_name(given(duty_check, "instance_id"), id), now[TIME_TEXT_SIZE];
    const struct client_model *old = osb_model_about(duty_check->conformance, TARGET_BINDING, name);
    free(name);
    const struct osb_plan *plan = believed_plan(duty_check);
    const char *expiry = value_text(old->facts, "expires_at");
    text_from_time(clock_now_ms(&duty_check->call->world->clock) * 1000, 1, now);
    if (plan != NULL && !osb_plan_allows(plan, "binding_rotatable"))
        report(duty_check, DUTY_ROTATION, "rotated a binding whose plan is not binding_rotatable");
    else if (old->existence == EXISTENCE_GONE || old->existence == EXISTENCE_FAILED ||
             (old->existence == EXISTENCE_UNKNOWN && !old->was_present))
        report(duty_check, DUTY_ROTATION,
               "named a predecessor that is no binding of this instance");
    else if (expiry != NULL && strncmp(expiry, now, strlen("2030-01-01T00:00:00")) < 0)
        report(duty_check, DUTY_ROTATION, "named a predecessor that has expired");
}

static void check_bind(const struct duty_check *duty_check)
{
    const struct osb_plan *plan =
        osb_catalog_plan(duty_check->catalog, given(duty_check, "plan_id"));
    const char *predecessor = given(duty_check, "predecessor_binding_id");
    if (plan != NULL && !osb_plan_allows(plan, "bindable"))
        report(duty_check, DUTY_BINDABLE, "asked to bind a plan that is not bindable");
    if (duty_check->instance->unusable)
        report(duty_check, ADVICE_UNUSABLE, "asked to bind an instance that was reported unusable");
    if (predecessor != NULL && !duty_check->request->repeats && !osb_is_in_doubt(duty_check->model))
        check_predecessor(duty_check, predecessor);
}

static void check_update(const struct duty_check *duty_check)
{
    static const char *const claims[][2] = {
        {"previous_values.service_id", "service_id"},
        {"previous_values.plan_id", "plan_id"},
        {"previous_values.organization_id", "organization_id"},
        {"previous_values.space_id", "space_id"},
        {"previous_values.maintenance_info.version", "maintenance_version"},
    };
    if (duty_check->request->hash == duty_check->model->unrepeatable)
        report(duty_check, ADVICE_UNREPEATABLE,
               "repeated an update that was reported unrepeatable");
    if (duty_check->request->repeats)
        return;
    for (size_t i = 0; i < COUNT(claims); i++)
        if (contradicts(given(duty_check, claims[i][0]),
                        settled_fact(duty_check->model, claims[i][1])))
            report_with(duty_check, DUTY_PREVIOUS_VALUES, "misstated", claims[i][0]);

    /* An older client sees only the service's flag. */
    const struct osb_plan *plan = believed_plan(duty_check);
    if (plan != NULL && contradicts(given(duty_check, "plan_id"), plan->id) &&
        !osb_plan_allows(plan, "plan_updateable") &&
        (duty_check->request->version >= SINCE_UPDATEABLE_PLANS ||
         !value_is_true(plan->service, "plan_updateable")))
        report(duty_check, DUTY_PLAN_UPDATEABLE,
               "asked to leave a plan that is not plan_updateable");
}

static void check_bindings_are_gone(const struct duty_check *duty_check)
{
    char *prefix = osb_binding_name(duty_check->call->objects[0].name, "");
    for (struct slot *slot = map_seek(&duty_check->conformance->models[TARGET_BINDING], prefix);
         slot != NULL && text_after(slot->key, prefix) != NULL; slot = slot->next[0]) {
        const struct client_model *binding = slot->value;
        if (binding->existence != EXISTENCE_PRESENT)
            continue;
        report_with(duty_check, DUTY_UNBIND_FIRST, "came before the deletion of the binding",
                    slot->key + strlen(prefix));
        if (binding->failed_call != NULL)
            osb_findings_add(&duty_check->conformance->findings, DUTY_REMEMBER, duty_check->call,
                             slot->key, "its instance was deprovisioned after a failed %s of it",
                             binding->failed_call);
    }
    free(prefix);
}

static bool awaits(const struct client_model *model, const struct world *world)
{
    return model->pending.action != ACTION_NONE && !osb_is_overdue(&model->pending, world);
}

/* What the 422 that the last write got asks of this one. */
static void check_last_422(const struct duty_check *duty_check)
{
    const struct call *call = duty_check->call;
    const struct client_model *model = duty_check->model;
    const struct last_422 *last_422 = &model->last_422;
    bool retries = last_422->action == duty_check->action && last_422->plan == osb_plan_hash(call);
    if (retries && last_422->error == OSB_ASYNC_REQUIRED &&
        !duty_check->request->accepts_incomplete)
        report(duty_check, DUTY_MISSING_INPUT,
               "lacked accepts_incomplete=true after AsyncRequired");
    if (retries && last_422->error == OSB_REQUIRES_APP && !osb_names_app(call->params))
        report(duty_check, DUTY_MISSING_INPUT, "lacked an app_guid after RequiresApp");
    if (last_422->action == ACTION_NONE || last_422->error != OSB_CONCURRENCY_ERROR ||
        duty_check->request->version < SINCE_CONCURRENCY_ERROR)
        return;
    if (last_422->action == ACTION_CREATE && duty_check->action == ACTION_DELETE &&
        model->existence == EXISTENCE_UNKNOWN && !model->cleanup_reason && !osb_is_in_doubt(model))
        report(duty_check, DUTY_NO_MITIGATION, "cleaned up after ConcurrencyError");
    duty_check->request->hasty =
        osb_ms_since(call->world, last_422->at) < PAUSE_MS &&
        (awaits(model, call->world) || awaits(duty_check->instance, call->world));
}

static void check_write(const struct duty_check *duty_check)
{
    if (duty_check->request->repeats)
        report(duty_check, NOTE_DUPLICATE, "was sent again unchanged, which breaks no rule");
    if (given(duty_check, "maintenance_info.version") != NULL &&
        osb_owes_catalog_fetch(duty_check->conformance, duty_check->model))
        report(duty_check, ADVICE_REFETCH_CATALOG,
               "came after MaintenanceInfoConflict with no fetch of the catalog between");
    check_last_422(duty_check);
    if (duty_check->action == ACTION_CREATE)
        check_new_id(duty_check);
    if (duty_check->action == ACTION_CREATE && duty_check->about_binding)
        check_bind(duty_check);
    if (duty_check->action == ACTION_UPDATE)
        check_update(duty_check);
    if (duty_check->action == ACTION_DELETE && !duty_check->about_binding)
        check_bindings_are_gone(duty_check);
}

static void check_poll(const struct duty_check *duty_check)
{
    const struct client_model *model = duty_check->model;
    const struct pending *pending = &model->pending;
    const struct world *world = duty_check->call->world;
    json_t *operation = json_object_get(duty_check->call->params, "operation");
    if (given(duty_check, "service_id") == NULL || given(duty_check, "plan_id") == NULL)
        report(duty_check, ADVICE_POLL_IDS, "lacked service_id or plan_id");
    if (osb_is_in_doubt(model))
        return;
    /* A broker is told to keep the state for a platform that asks again. */
    if (model->ending_polls > 0)
        report(duty_check, ADVICE_POLL_AGAIN, "came after a poll had said succeeded or failed");
    if (model->ending_polls > 1)
        report(duty_check, DUTY_STOP_POLLING,
               "went on after two polls had said succeeded or failed");
    if (pending->operation != NULL && !json_equal(operation, pending->operation) &&
        !json_equal(operation, pending->replaced))
        report(duty_check, DUTY_OPERATION,
               operation == NULL ? "lacked the operation that the 202 gave"
                                 : "had an operation that does not decode to what the 202 gave");
    if (json_object_get(pending->changes, "plan_id") != NULL &&
        contradicts(given(duty_check, "plan_id"), value_text(model->facts, "plan_id")))
        report(duty_check, DUTY_POLL_OLD_PLAN, "named a plan other than the one before the update");
    if (model->retry_after_ms > 0 &&
        osb_ms_since(world, model->retry_after_from) < model->retry_after_ms - RETRY_AFTER_GRACE_MS)
        report(duty_check, ADVICE_RETRY_AFTER, "came sooner than Retry-After asked");
    if (osb_is_overdue(pending, world))
        report(duty_check, ADVICE_POLLING_DURATION,
               "came after maximum_polling_duration had passed");
}

static void check_fetch(const struct duty_check *duty_check)
{
    const char *id =
        value_text_or(duty_check->model->facts, "service_id", given(duty_check, "service_id"));
    json_t *service = osb_catalog_service(duty_check->catalog, id);
    if (!duty_check->about_binding && service && !value_is_true(service, "instances_retrievable"))
        report(duty_check, ADVICE_RETRIEVABLE,
               "is not offered by a service without instances_retrievable");
}

static void check_resource(struct duty_check *duty_check)
{
    const struct osb_route *route = duty_check->request->route;
    duty_check->action = route->action;
    duty_check->about_binding = route->target == TARGET_BINDING;
    duty_check->instance = duty_check->model =
        osb_model_about(duty_check->conformance, route->target, duty_check->call->objects[0].name);
    if (duty_check->about_binding)
        duty_check->instance = osb_model_about(duty_check->conformance, TARGET_INSTANCE,
                                               given(duty_check, "instance_id"));

    check_ids(duty_check);
    if (route->action == ACTION_CREATE
            ? duty_check->about_binding && duty_check->instance->gone_by_410
            : route->action != ACTION_FETCH && duty_check->model->gone_by_410)
        report(duty_check, DUTY_FORGET_GONE,
               "came after a poll's 410 had said that the delete was done");
    if (route->action == ACTION_POLL)
        check_poll(duty_check);
    else if (route->action == ACTION_FETCH)
        check_fetch(duty_check);
    else
        check_write(duty_check);
}

void osb_judge(const struct call *call)
{
    static const struct osb_catalog unknown;
    const struct osb_broker *broker = call->state;
    struct duty_check duty_check = {call, osb_request_of(call), broker->conformance,
                                    broker->conformance->catalog_forged ? &unknown
                                                                        : &broker->catalog};
    check_headers(&duty_check);
    if (osb_is_followed(call))
        check_resource(&duty_check);
    else if (duty_check.request->flaw != NULL && !duty_check.request->passes_limit)
        report_with(&duty_check,
                    duty_check.request->has_empty_id ? DUTY_UNIQUE_ID : DUTY_WELL_FORMED,
                    "was invalid:", duty_check.request->flaw);
}
