/* What a write and its answer tell a client. The readings are those of the specification's table
 * for orphan mitigation. */
#include "apis/osb/conformance/answer.h"

enum answer_kind {
    ANSWER_LOST,
    ANSWER_DONE,
    ANSWER_ACCEPTED,
    ANSWER_REJECTED,
    ANSWER_GARBLED_200,
    ANSWER_GARBLED, /* a 201 or a 202 */
    ANSWER_BROKEN,  /* a 5xx, or any other 2xx */
    ANSWER_TIMEOUT, /* a 408, while that still called for cleaning up */
};

static enum answer_kind read_answer(const struct osb_answer *answer)
{
    int status = answer->call->response.status;
    json_t *operation = json_object_get(answer->body, "operation");
    bool garbled = answer->body == NULL ||
                   (operation != NULL && !json_is_string(operation) && !json_is_null(operation));
    if (answer->call->lost)
        return ANSWER_LOST;
    if (status == 410 && answer->call->effect == EFFECT_DELETE)
        return ANSWER_DONE;
    if (status == 408 && answer->request->version < SINCE_HARMLESS_408)
        return ANSWER_TIMEOUT;
    if (status > 202)
        return status >= 300 && status < 500 ? ANSWER_REJECTED : ANSWER_BROKEN;
    if (garbled)
        return status == 200 ? ANSWER_GARBLED_200 : ANSWER_GARBLED;
    return status == 202 ? ANSWER_ACCEPTED : ANSWER_DONE;
}

static bool says_error(const struct osb_answer *answer, enum osb_error error)
{
    return answer->call->response.status == 422 &&
           text_is(value_text(answer->body, "error"), osb_error_code(error));
}

/* A new object of the facts that a create or an update asks for. Null stands for "unknown". */
static json_t *asked_facts(const struct osb_answer *answer)
{
    json_t *params = answer->call->params, *plan = json_object_get(params, "plan_id");
    json_t *maintenance = value_at(params, "maintenance_info.version");
    if (answer->call->effect == EFFECT_DELETE)
        return NULL;
    if (answer->call->effect == EFFECT_CREATE)
        return json_pack("{sO* sO* sO* sO* sO*}", "service_id",
                         json_object_get(params, "service_id"), "plan_id", plan, "organization_id",
                         json_object_get(params, "organization_guid"), "space_id",
                         json_object_get(params, "space_guid"), "maintenance_version", maintenance);
    if (json_equal(plan, json_object_get(answer->model->facts, "plan_id")))
        plan = NULL;
    return json_pack("{sO* sO*}", "plan_id", plan, "maintenance_version",
                     maintenance == NULL && plan != NULL ? json_null() : maintenance);
}

/* On the scenario's clock, by the more patient of the plans involved; 0 for none. */
static int64_t deadline_of(const struct osb_answer *answer)
{
    const struct osb_broker *broker = answer->call->state;
    const json_t *holders[] = {answer->call->params, answer->model->facts};
    int64_t longest = 0;
    if (answer->request->version < SINCE_POLLING_DURATION || broker->conformance->catalog_forged)
        return 0;
    for (size_t i = 0; i < COUNT(holders); i++) {
        const struct osb_plan *plan = osb_plan_of(answer->call, holders[i]);
        int64_t seconds = plan ? value_integer(plan->value, "maximum_polling_duration") : 0;
        if (plan != NULL && seconds == 0)
            return 0;
        longest = seconds > longest ? seconds : longest;
    }
    return longest > 0 ? clock_now_ms(&broker->world->clock) + longest * 1000 : 0;
}

static void learn_acceptance(const struct osb_answer *answer)
{
    struct client_model *model = answer->model;
    json_t *operation = json_object_get(answer->body, "operation");
    struct pending pending = {
        .action = answer->request->route->action,
        .accepted_after = answer->call->world->last_call,
        .write = answer->request->hash,
        .operation = json_string_length(operation) > 0 ? json_incref(operation) : NULL,
        .replaced = json_incref(model->pending.operation),
        .changes = answer->call->effect == EFFECT_UPDATE ? asked_facts(answer) : NULL,
        .deadline_ms = deadline_of(answer),
    };
    /* A duplicate of an update that is over may be polled as the original was. */
    if (answer->request->repeats && model->pending.action == ACTION_NONE && pending.changes != NULL)
        json_object_del(model->facts, "plan_id");
    osb_drop_pending(model);
    model->pending = pending;
    model->ending_polls = 0;
    model->retry_after_ms = 0;
}

static void learn_create(const struct osb_answer *answer, enum answer_kind reading)
{
    static const char *const reasons[ANSWER_TIMEOUT + 1] = {
        [ANSWER_LOST] = "the answer to its creation was lost",
        [ANSWER_GARBLED] = "the answer to its creation was malformed",
        [ANSWER_BROKEN] = "its creation got a 5xx or an unknown 2xx",
        [ANSWER_TIMEOUT] = "its creation got a 408",
    };
    struct client_model *model = answer->model;
    if (model->existence == EXISTENCE_PRESENT)
        return;
    if (reading == ANSWER_DONE || reading == ANSWER_ACCEPTED) {
        osb_take_as_present(model);
        json_object_update_new(model->facts, asked_facts(answer));
        json_decref(model->created_with);
        model->created_with = json_incref(answer->call->params);
        osb_learn_expiry(answer);
    } else if (reasons[reading] != NULL) {
        model->cleanup_reason = reasons[reading];
    }
}

static void learn_update(const struct osb_answer *answer, enum answer_kind reading)
{
    struct client_model *model = answer->model;
    json_t *changes = asked_facts(answer);
    if (reading == ANSWER_DONE)
        json_object_update(model->facts, changes);
    else if (reading != ANSWER_ACCEPTED && reading != ANSWER_REJECTED)
        osb_forget_facts(model, changes);
    if (reading == ANSWER_DONE || reading == ANSWER_LOST)
        model->unusable = false;
    json_decref(changes);
}

static void learn_delete(const struct osb_answer *answer, enum answer_kind reading)
{
    struct client_model *model = answer->model;
    if (model->existence == EXISTENCE_GONE && model->cleanup_reason == NULL)
        return;
    if (reading == ANSWER_ACCEPTED)
        model->deleted_by = answer->call->number;
    if (reading == ANSWER_DONE) {
        osb_learn_deletion(answer);
    } else if (reading == ANSWER_ACCEPTED) {
        model->cleanup_reason = model->failed_call = NULL;
    } else if (reading == ANSWER_GARBLED_200 || reading == ANSWER_GARBLED) {
        osb_take_as_unclear(model);
    } else {
        model->failed_call = "delete";
        if (reading == ANSWER_BROKEN)
            model->cleanup_reason = "its delete got a 5xx or an unknown 2xx";
    }
}

static void learn_last_422(const struct osb_answer *answer)
{
    const struct call *call = answer->call;
    for (enum osb_error error = OSB_ASYNC_REQUIRED; error <= OSB_REQUIRES_APP; error++)
        if (says_error(answer, error))
            answer->model->last_422 = (struct last_422){answer->request->route->action, error,
                                                        osb_plan_hash(call), osb_now(call->world)};
    if (says_error(answer, OSB_MAINTENANCE_INFO_CONFLICT) &&
        answer->request->version >= SINCE_MAINTENANCE_INFO)
        answer->model->catalog_stale_after = call->world->last_call;
    if (says_error(answer, OSB_CONCURRENCY_ERROR) && answer->request->hasty)
        osb_findings_add(&osb_conformance_of(call)->findings, DUTY_WAIT, call,
                         call->objects[0].name,
                         "%s followed ConcurrencyError without waiting for the client's own "
                         "operation to end",
                         call->operation);
}

void osb_learn_write(const struct osb_answer *answer)
{
    struct client_model *model = answer->model;
    enum answer_kind reading = read_answer(answer);
    enum osb_action action = answer->request->route->action;
    bool worked = reading == ANSWER_DONE || reading == ANSWER_ACCEPTED;
    model->unanswered--;
    if (answer->call->number < model->deleted_by)
        return;
    if (reading != ANSWER_REJECTED)
        model->unsure = !worked;
    if (!answer->request->repeats && model->last_write == answer->request->hash &&
        (!worked || answer->call->response.status == 410))
        model->last_write = 0;

    /* A create that is answered 200 may have been overtaken by an update or a delete. */
    if (reading == ANSWER_DONE && (action != ACTION_CREATE || model->pending.action == action))
        osb_drop_pending(model);
    if (action == ACTION_CREATE)
        learn_create(answer, reading);
    else
        (action == ACTION_UPDATE ? learn_update : learn_delete)(answer, reading);
    if (reading == ANSWER_ACCEPTED &&
        (model->pending.action != action ||
         !json_equal(model->pending.operation, json_object_get(answer->body, "operation"))))
        learn_acceptance(answer);
    if (!worked) {
        osb_learn_failure_flags(answer, action, answer->request->hash);
        learn_last_422(answer);
    }
}

void osb_learn_request(const struct call *call)
{
    const struct osb_request *request = osb_request_of(call);
    if (call->effect == EFFECT_READ)
        return;
    struct client_model *model = osb_model_of(call);
    if (call->effect == EFFECT_DELETE && model->last_action == ACTION_CREATE &&
        model->unanswered > 0 && model->existence == EXISTENCE_UNKNOWN)
        model->cleanup_reason = "its creation got no answer in time";
    if (call->effect == EFFECT_UPDATE) {
        json_decref(model->created_with);
        model->created_with = NULL;
    }
    if (call->effect == EFFECT_CREATE) {
        model->own = true;
        model->gone_by_410 = false;
        if (model->existence == EXISTENCE_GONE)
            model->existence = EXISTENCE_UNKNOWN;
        if (request->route->target == TARGET_BINDING)
            map_slot(&osb_conformance_of(call)->bindings_by_id,
                     value_text(call->params, "binding_id"))
                ->value = model;
    }
    model->unanswered++;
    model->last_action = request->route->action;
    model->last_write = request->hash;
    model->last_422.action = ACTION_NONE;
    model->ending_polls = 0;
}
