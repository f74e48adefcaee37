/* What each answer tells a client. Answers are read from their bytes, since a rule may have made
 * them. The readings are those of the specification's table for orphan mitigation. */
#include "apis/osb/conformance/belief.h"

#include "base/hash.h"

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

struct lesson {
    const struct call *call;
    const struct osb_request *request;
    struct belief *belief;
    json_t *body; /* NULL unless it is a JSON object that has reached the client */
};

static json_t *parse_body(const struct call *call)
{
    const struct buffer *text = &call->response.body;
    json_t *body = call->lost ? NULL : json_loadb(buffer_text(text), text->length, 0, NULL);
    if (json_is_object(body))
        return body;
    json_decref(body);
    return NULL;
}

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

static void learn_expiry(const struct lesson *lesson)
{
    json_t *expiry = value_at(lesson->body, "metadata.expires_at");
    if (json_is_string(expiry))
        json_object_set(lesson->belief->facts, "expires_at", expiry);
}

static void take_as_held(struct belief *belief)
{
    belief->standing = STANDING_HELD;
    belief->was_held = true;
    belief->cleanup_reason = NULL;
}

static void take_as_gone(struct belief *belief, uint64_t call_number)
{
    osb_drop_pending(belief);
    json_object_clear(belief->facts);
    json_decref(belief->created_with);
    belief->created_with = NULL;
    belief->standing = STANDING_GONE;
    belief->deleted_by = call_number;
    belief->cleanup_reason = belief->failed_call = NULL;
    belief->unusable = false;
    belief->unrepeatable = 0;
}

static void take_as_unclear(struct belief *belief)
{
    belief->standing = STANDING_UNCLEAR;
    belief->cleanup_reason = NULL;
}

static void learn_deletion(const struct lesson *lesson)
{
    const struct call *call = lesson->call;
    take_as_gone(lesson->belief, call->number);
    if (lesson->request->route->target != TARGET_INSTANCE)
        return;
    char *prefix = osb_binding_name(call->objects[0].name, "");
    for (struct slot *slot = map_seek(&osb_conformance_of(call)->beliefs[TARGET_BINDING], prefix);
         slot != NULL && text_after(slot->key, prefix) != NULL; slot = slot->next[0]) {
        take_as_gone(slot->value, call->number);
        ((struct belief *)slot->value)->last_write = 0;
    }
    free(prefix);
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
        take_as_held(belief);
        json_object_update_new(belief->facts, asked_facts(lesson));
        json_decref(belief->created_with);
        belief->created_with = json_incref(lesson->call->params);
        learn_expiry(lesson);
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
    if (belief->standing == STANDING_GONE)
        return;
    if (reading == READING_ACCEPTED)
        belief->deleted_by = lesson->call->number;
    if (reading == READING_DONE) {
        learn_deletion(lesson);
    } else if (reading == READING_ACCEPTED) {
        belief->cleanup_reason = belief->failed_call = NULL;
    } else if (reading == READING_GARBLED_200 || reading == READING_GARBLED) {
        take_as_unclear(belief);
    } else {
        belief->failed_call = "delete";
        if (reading == READING_BROKEN)
            belief->cleanup_reason = "its delete got a 5xx or an unknown 2xx";
    }
}

static void learn_failure_flags(const struct lesson *lesson, enum osb_action action, uint64_t write)
{
    if (lesson->request->version < SINCE_FAILURE_FLAGS || action == ACTION_CREATE)
        return;
    json_t *usable = json_object_get(lesson->body, "instance_usable");
    json_t *repeatable = json_object_get(lesson->body, "update_repeatable");
    if (json_is_boolean(usable))
        lesson->belief->unusable = json_is_false(usable);
    if (json_is_false(repeatable))
        lesson->belief->unrepeatable = write;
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

static void learn_write(const struct lesson *lesson)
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
        learn_failure_flags(lesson, action, lesson->request->hash);
        learn_rebuff(lesson);
    }
}

/* The end of an operation whose 202 the client has received. */
static void learn_end(const struct lesson *lesson, bool succeeded)
{
    struct belief *belief = lesson->belief;
    enum osb_action action = belief->pending.action;
    if (succeeded && action == ACTION_DELETE) {
        learn_deletion(lesson);
    } else if (succeeded) {
        json_object_update(belief->facts, belief->pending.changes);
        belief->unusable = false;
    } else {
        learn_failure_flags(lesson, action, belief->pending.write);
        json_object_clear(belief->pending.changes);
        belief->last_write = 0;
    }
    if (!succeeded && action == ACTION_CREATE) {
        belief->standing = STANDING_FAILED;
        belief->cleanup_reason = "a poll said that its creation had failed";
        json_object_clear(belief->facts);
    } else if (!succeeded && action == ACTION_DELETE) {
        belief->failed_call = "delete";
        belief->cleanup_reason = "a poll said that its delete had failed";
    }
    osb_drop_pending(belief);
}

/* A client that polls to learn what became of a write cannot tell which operation the answer is
 * about, so either reading of it is fair. */
static void learn_end_in_doubt(const struct lesson *lesson, bool failed)
{
    struct belief *belief = lesson->belief;
    bool deletes = belief->last_action == ACTION_DELETE || belief->pending.action == ACTION_DELETE;
    if (!failed && (deletes || belief->standing != STANDING_HELD))
        take_as_unclear(belief);
    else if (failed && belief->pending.action == belief->last_action)
        learn_end(lesson, false);
    belief->unusable &= failed;
    osb_drop_pending(belief);
}

static void learn_retry_after(const struct lesson *lesson)
{
    static const char name[] = "Retry-After: ";
    const char *headers = buffer_text(&lesson->call->response.headers);
    const char *line = strcasestr(headers, name);
    char *end = NULL;
    long seconds =
        line && (line == headers || line[-1] == '\n') ? strtol(line + strlen(name), &end, 10) : 0;
    bool asked = seconds > 0 && seconds <= INT32_MAX && *end == '\r' &&
                 lesson->request->version >= SINCE_RETRY_AFTER;
    lesson->belief->retry_after_ms = asked ? seconds * 1000 : 0;
    lesson->belief->retry_after_from = osb_now(lesson->call->world);
}

static void learn_poll(const struct lesson *lesson)
{
    struct belief *belief = lesson->belief;
    const struct pending *pending = &belief->pending;
    int status = lesson->call->response.status;
    const char *state = status == 200 ? value_text(lesson->body, "state") : NULL;
    bool failed = text_is(state, OSB_FAILED), over = failed || text_is(state, OSB_SUCCEEDED);
    bool about_earlier =
        lesson->call->number <= pending->accepted_after ||
        json_equal(json_object_get(lesson->call->params, "operation"), pending->replaced);
    if (about_earlier)
        return;
    learn_retry_after(lesson);
    if (status == 410 && pending->action == ACTION_DELETE) {
        belief->gone_by_410 = !osb_is_in_doubt(belief) || belief->last_action == ACTION_DELETE;
        learn_deletion(lesson);
    } else if (over && osb_is_in_doubt(belief)) {
        learn_end_in_doubt(lesson, failed);
    } else if (over) {
        belief->ended = true;
        if (pending->action != ACTION_NONE)
            learn_end(lesson, !failed);
    } else if ((status == 404 || status == 410) && osb_is_in_doubt(belief) &&
               (pending->action == ACTION_NONE || belief->last_action == ACTION_DELETE)) {
        take_as_unclear(belief);
    } else if (text_is(state, OSB_IN_PROGRESS)) {
        belief->ended = false;
    }
}

/* Another actor, or a stale view, can make a fetch contradict earlier answers. */
static void learn_fetched(struct lesson *lesson)
{
    struct belief *belief = lesson->belief;
    const struct buffer *text = &lesson->call->response.body;
    uint64_t hash = hash_bytes(0, text->data, text->length);
    if (belief->standing == STANDING_UNTOLD && belief->own)
        take_as_held(belief);
    if (belief->pending.action == ACTION_CREATE)
        osb_drop_pending(belief);
    if (hash == belief->last_fetch)
        return;
    belief->last_fetch = hash;
    lesson->body = parse_body(lesson->call);
    json_t *shown =
        json_pack("{sO* sO*}", "plan_id", json_object_get(lesson->body, "plan_id"),
                  "maintenance_version", value_at(lesson->body, "maintenance_info.version"));
    osb_forget_facts(belief, shown);
    json_decref(shown);
    learn_expiry(lesson);
}

static void learn_fetch(struct lesson *lesson)
{
    struct belief *belief = lesson->belief;
    int status = lesson->call->response.status;
    if (status == 200)
        learn_fetched(lesson);
    else if (status == 422)
        belief->ended = false;
    else if (status != 404)
        belief->failed_call = "fetch";
    else if (belief->pending.action != ACTION_CREATE &&
             (belief->standing == STANDING_HELD || belief->last_action == ACTION_DELETE) &&
             belief->standing != STANDING_GONE)
        take_as_unclear(belief);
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

void osb_learn_answer(const struct call *call)
{
    const struct osb_request *request = osb_request_of(call);
    enum osb_action action = request->route->action;
    /* Reading what nobody has written leaves nothing to remember. */
    struct belief *belief =
        map_get(&osb_conformance_of(call)->beliefs[request->route->target], call->objects[0].name);
    if (belief == NULL || (call->lost && call->effect == EFFECT_READ))
        return;
    struct lesson lesson = {call, request, belief,
                            action != ACTION_FETCH ? parse_body(call) : NULL};
    if (action == ACTION_FETCH) {
        learn_fetch(&lesson);
    } else {
        (action == ACTION_POLL ? learn_poll : learn_write)(&lesson);
        belief->last_fetch = 0;
    }
    json_decref(lesson.body);
}
