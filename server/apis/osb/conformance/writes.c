/* What a write and its answer tell a client. The readings are those of the specification's table
 * for orphan mitigation. */
#include "apis/osb/conformance/lesson.h"

enum reading {
    READING_LOST,
    READING_DONE,
    READING_ACCEPTED,
    READING_REJECTED,
    READING_GARBLED_200,
    READING_GARBLED, /* a 201 or a 202 */
    READING_BROKEN,  /* a 5xx, or any other 2xx */
    READING_TIMEOUT, /* a 408, while that still called for cleaning up */
};

static enum reading read_answer(const struct lesson *lesson)
{
    int status = lesson->call->response.status;
    json_t *operation = json_object_get(lesson->body, "operation");
    bool garbled = lesson->body == NULL ||
                   (operation != NULL && !json_is_string(operation) && !json_is_null(operation));
    if (lesson->call->lost)
        return READING_LOST;
    if (status == 410 && lesson->call->effect == EFFECT_DELETE)
        return READING_DONE;
    if (status == 408 && lesson->request->version < SINCE_HARMLESS_408)
        return READING_TIMEOUT;
    if (status > 202)
        return status >= 300 && status < 500 ? READING_REJECTED : READING_BROKEN;
    if (garbled)
        return status == 200 ? READING_GARBLED_200 : READING_GARBLED;
    return status == 202 ? READING_ACCEPTED : READING_DONE;
}

static bool says_error(const struct lesson *lesson, enum osb_error error)
{
    return lesson->call->response.status == 422 &&
           text_is(value_text(lesson->body, "error"), osb_error_code(error));
}

/* A new object of the facts that a create or an update asks for. Null stands for "unknown". */
static json_t *asked_facts(const struct lesson *lesson)
{
    json_t *params = lesson->call->params, *plan = json_object_get(params, "plan_id");
    json_t *maintenance = value_at(params, "maintenance_info.version");
    if (lesson->call->effect == EFFECT_DELETE)
        return NULL;
    if (lesson->call->effect == EFFECT_CREATE)
        return json_pack("{sO* sO* sO* sO* sO*}", "service_id",
                         json_object_get(params, "service_id"), "plan_id", plan, "organization_id",
                         json_object_get(params, "organization_guid"), "space_id",
                         json_object_get(params, "space_guid"), "maintenance_version", maintenance);
    if (json_equal(plan, json_object_get(lesson->belief->facts, "plan_id")))
        plan = NULL;
    return json_pack("{sO* sO*}", "plan_id", plan, "maintenance_version",
                     maintenance == NULL && plan != NULL ? json_null() : maintenance);
}

/* On the scenario's clock, by the more patient of the plans involved; 0 for none. */
static int64_t deadline_of(const struct lesson *lesson)
{
    const struct osb_broker *broker = lesson->call->state;
    const json_t *holders[] = {lesson->call->params, lesson->belief->facts};
    int64_t longest = 0;
    if (lesson->request->version < SINCE_POLLING_DURATION || broker->conformance->catalog_forged)
        return 0;
    for (size_t i = 0; i < COUNT(holders); i++) {
        const struct osb_plan *plan = osb_plan_of(lesson->call, holders[i]);
        int64_t seconds = plan ? value_integer(plan->value, "maximum_polling_duration") : 0;
        if (plan != NULL && seconds == 0)
            return 0;
        longest = seconds > longest ? seconds : longest;
    }
    return longest > 0 ? clock_now_ms(&broker->world->clock) + longest * 1000 : 0;
}

static void learn_acceptance(const struct lesson *lesson)
{
    struct belief *belief = lesson->belief;
    json_t *operation = json_object_get(lesson->body, "operation");
    struct pending pending = {
        .action = lesson->request->route->action,
        .accepted_after = lesson->call->world->last_call,
        .write = lesson->request->hash,
        .operation = json_string_length(operation) > 0 ? json_incref(operation) : NULL,
        .replaced = json_incref(belief->pending.operation),
        .changes = lesson->call->effect == EFFECT_UPDATE ? asked_facts(lesson) : NULL,
        .deadline_ms = deadline_of(lesson),
    };
    /* A duplicate of an update that is over may be polled as the original was. */
    if (lesson->request->repeats && belief->pending.action == ACTION_NONE &&
        pending.changes != NULL)
        json_object_del(belief->facts, "plan_id");
    osb_drop_pending(belief);
    belief->pending = pending;
    belief->ended = false;
    belief->retry_after_ms = 0;
}

static void learn_create(const struct lesson *lesson, enum reading reading)
{
    static const char *const reasons[READING_TIMEOUT + 1] = {
        [READING_LOST] = "the answer to its creation was lost",
        [READING_GARBLED] = "the answer to its creation was malformed",
        [READING_BROKEN] = "its creation got a 5xx or an unknown 2xx",
        [READING_TIMEOUT] = "its creation got a 408",
    };
    struct belief *belief = lesson->belief;
    if (belief->standing == STANDING_HELD)
        return;
    if (reading == READING_DONE || reading == READING_ACCEPTED) {
        osb_take_as_held(belief);
        json_object_update_new(belief->facts, asked_facts(lesson));
        json_decref(belief->created_with);
        belief->created_with = json_incref(lesson->call->params);
        osb_learn_expiry(lesson);
    } else if (reasons[reading] != NULL) {
        belief->cleanup_reason = reasons[reading];
    }
}

static void learn_update(const struct lesson *lesson, enum reading reading)
{
    struct belief *belief = lesson->belief;
    json_t *changes = asked_facts(lesson);
    if (reading == READING_DONE)
        json_object_update(belief->facts, changes);
    else if (reading != READING_ACCEPTED && reading != READING_REJECTED)
        osb_forget_facts(belief, changes);
    if (reading == READING_DONE || reading == READING_LOST)
        belief->unusable = false;
    json_decref(changes);
}

static void learn_delete(const struct lesson *lesson, enum reading reading)
{
    struct belief *belief = lesson->belief;
    if (belief->standing == STANDING_GONE && belief->cleanup_reason == NULL)
        return;
    if (reading == READING_ACCEPTED)
        belief->deleted_by = lesson->call->number;
    if (reading == READING_DONE) {
        osb_learn_deletion(lesson);
    } else if (reading == READING_ACCEPTED) {
        belief->cleanup_reason = belief->failed_call = NULL;
    } else if (reading == READING_GARBLED_200 || reading == READING_GARBLED) {
        osb_take_as_unclear(belief);
    } else {
        belief->failed_call = "delete";
        if (reading == READING_BROKEN)
            belief->cleanup_reason = "its delete got a 5xx or an unknown 2xx";
    }
}

static void learn_rebuff(const struct lesson *lesson)
{
    const struct call *call = lesson->call;
    for (enum osb_error error = OSB_ASYNC_REQUIRED; error <= OSB_REQUIRES_APP; error++)
        if (says_error(lesson, error))
            lesson->belief->rebuff = (struct rebuff){lesson->request->route->action, error,
                                                     osb_plan_hash(call), osb_now(call->world)};
    if (says_error(lesson, OSB_MAINTENANCE_INFO_CONFLICT) &&
        lesson->request->version >= SINCE_MAINTENANCE_INFO)
        lesson->belief->catalog_stale_after = call->world->last_call;
    if (says_error(lesson, OSB_CONCURRENCY_ERROR) && lesson->request->hasty)
        osb_findings_add(&osb_conformance_of(call)->findings, DUTY_WAIT, call->objects[0].name,
                         "%s followed ConcurrencyError without waiting for the client's own "
                         "operation to end",
                         call->operation);
}

void osb_learn_write(const struct lesson *lesson)
{
    struct belief *belief = lesson->belief;
    enum reading reading = read_answer(lesson);
    enum osb_action action = lesson->request->route->action;
    bool worked = reading == READING_DONE || reading == READING_ACCEPTED;
    belief->unanswered--;
    if (lesson->call->number < belief->deleted_by)
        return;
    if (reading != READING_REJECTED)
        belief->unsure = !worked;
    if (!lesson->request->repeats && belief->last_write == lesson->request->hash &&
        (!worked || lesson->call->response.status == 410))
        belief->last_write = 0;

    /* A create that is answered 200 may have been overtaken by an update or a delete. */
    if (reading == READING_DONE && (action != ACTION_CREATE || belief->pending.action == action))
        osb_drop_pending(belief);
    if (action == ACTION_CREATE)
        learn_create(lesson, reading);
    else
        (action == ACTION_UPDATE ? learn_update : learn_delete)(lesson, reading);
    if (reading == READING_ACCEPTED &&
        (belief->pending.action != action ||
         !json_equal(belief->pending.operation, json_object_get(lesson->body, "operation"))))
        learn_acceptance(lesson);
    if (!worked) {
        osb_learn_failure_flags(lesson, action, lesson->request->hash);
        learn_rebuff(lesson);
    }
}

void osb_learn_request(const struct call *call)
{
    const struct osb_request *request = osb_request_of(call);
    if (call->effect == EFFECT_READ)
        return;
    struct belief *belief = osb_belief_of(call);
    if (call->effect == EFFECT_DELETE && belief->last_action == ACTION_CREATE &&
        belief->unanswered > 0 && belief->standing == STANDING_UNTOLD)
        belief->cleanup_reason = "its creation got no answer in time";
    if (call->effect == EFFECT_UPDATE) {
        json_decref(belief->created_with);
        belief->created_with = NULL;
    }
    if (call->effect == EFFECT_CREATE) {
        belief->own = true;
        belief->gone_by_410 = false;
        if (belief->standing == STANDING_GONE)
            belief->standing = STANDING_UNTOLD;
        if (request->route->target == TARGET_BINDING)
            map_slot(&osb_conformance_of(call)->bindings_by_id,
                     value_text(call->params, "binding_id"))
                ->value = belief;
    }
    belief->unanswered++;
    belief->last_action = request->route->action;
    belief->last_write = request->hash;
    belief->rebuff.action = ACTION_NONE;
    belief->ended = false;
}
