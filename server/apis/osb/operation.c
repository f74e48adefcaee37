#include "apis/osb/operation.h"

#include <inttypes.h>

#include "apis/osb/handlers.h"
#include "base/hash.h"
#include "core/ids.h"
#include "core/work.h"

/* A client may wait by sending its request again, with no poll. So that it gets through, an
 * operation also ends once one kind of call has found it unfinished this often. */
enum { MAX_RETRIES = 3 };

static const char *operation_of(const json_t *resource)
{
    return value_text(json_object_get(resource, "last_operation"), "operation");
}

/* The entry in `running`, or NULL. A stale view can show an operation that has none any more. */
static json_t *progress_of(const struct osb_broker *broker, const json_t *resource)
{
    const char *operation = operation_of(resource);
    return operation != NULL ? json_object_get(broker->running, operation) : NULL;
}

/* Notes that the call has found the resource's operation unfinished, if it is. */
static void meet_running(struct call *call, const json_t *resource)
{
    const struct osb_broker *broker = call->state;
    json_t *progress = progress_of(broker, resource);
    bool polls = osb_request_of(call)->route->action == ACTION_POLL;
    if (progress != NULL &&
        value_count(progress, call->operation, 1) >= (polls ? broker->settings.polls : MAX_RETRIES))
        work_request_end(call->world, (uint64_t)value_integer(progress, "work"));
}

static void stop_work(struct osb_broker *broker, const json_t *resource)
{
    json_t *progress = progress_of(broker, resource);
    if (progress == NULL)
        return;
    work_cancel(broker->world, (uint64_t)value_integer(progress, "work"));
    json_object_del(broker->running, operation_of(resource));
}

/* Takes over `last`, which is what later polls learn. An instance takes its bindings with it. */
static void remove_resource(struct osb_broker *broker, enum osb_target target, const char *name,
                            json_t *last)
{
    const struct osb_collections *collections = &broker->collections[target];
    stop_work(broker, record_value(store_get(collections->live, name)));
    store_put(collections->deleted, name, json_pack("{so}", "last_operation", last));
    store_delete(collections->live, name);
    if (target != TARGET_INSTANCE)
        return;
    char *prefix = osb_binding_name(name, "");
    const struct collection *bindings = broker->collections[TARGET_BINDING].live;
    for (struct scan scan = view_scan(NULL, bindings, prefix); scan_next(&scan);) {
        bool unborn = osb_is_running(scan.record->value, "create");
        remove_resource(broker, TARGET_BINDING, scan.name,
                        json_pack("{ss ss sb}", "type", unborn ? "create" : "delete", "state",
                                  unborn ? OSB_FAILED : OSB_SUCCEEDED, "with_instance", true));
    }
    free(prefix);
}

/* Stores the resource as its last operation leaves it. Takes over `resource`. */
static void conclude(struct osb_broker *broker, enum osb_target target, const char *name,
                     json_t *resource, const struct work_outcome *outcome)
{
    json_t *last = json_copy(json_object_get(resource, "last_operation"));
    const char *type = value_text(last, "type");
    json_object_set_new(last, "state", json_string(outcome->failed ? OSB_FAILED : OSB_SUCCEEDED));
    if (outcome->message != NULL && *outcome->message != '\0')
        json_object_set_new(last, "description", value_from_bytes(outcome->message));
    if (!outcome->failed && text_is(type, "delete")) {
        json_decref(resource);
        remove_resource(broker, target, name, last);
        return;
    }
    if (!outcome->failed) {
        json_object_set_new(resource, "ready", json_true());
        json_object_update(resource, json_object_get(last, "changes"));
    }
    json_object_del(last, "changes");
    json_object_set_new(resource, "last_operation", last);
    store_put(broker->collections[target].live, name, resource);
}

static void on_work_end(void *state, json_t *data, const struct work_outcome *outcome)
{
    struct osb_broker *broker = state;
    enum osb_target target = value_integer(data, "target");
    const char *name = value_text(data, "name");
    json_t *resource = record_value(store_get(broker->collections[target].live, name));
    json_t *ended = json_copy(resource), *progress = progress_of(broker, resource);
    if (value_integer(progress, "osb.update") >= MAX_RETRIES)
        json_object_set_new(
            ended, "last_operation",
            value_copy_members(json_copy(json_object_get(resource, "last_operation")), progress,
                               WORDS("resent")));
    json_object_del(broker->running, operation_of(resource));
    conclude(broker, target, name, ended, outcome);
}

/* Takes over `resource`. */
static void start_work(struct call *call, json_t *resource)
{
    struct osb_broker *broker = call->state;
    const struct osb_route *route = osb_request_of(call)->route;
    const struct object *object = &call->objects[0];
    uint64_t id = hash_number(id_of(call->world, object->collection, object->name),
                              (uint64_t)value_integer(resource, "operations"));
    json_object_set_new(
        json_object_get(resource, "last_operation"), "operation",
        json_sprintf("%s%s-%016" PRIx64, broker->settings.operation_prefix, route->operation, id));
    uint64_t work = work_start(call->world, on_work_end, broker,
                               json_pack("{si ss}", "target", route->target, "name", object->name),
                               broker->settings.polls > 0 ? WORK_UNTIL_REQUESTED : 0);
    json_object_set_new(broker->running, operation_of(resource),
                        json_pack("{sI}", "work", (json_int_t)work));
    store_put(object->collection, object->name, resource);
}

static bool accepts_incomplete(const struct call *call)
{
    const struct osb_request *request = osb_request_of(call);
    return request->accepts_incomplete &&
           (request->route->target == TARGET_INSTANCE || request->version >= SINCE_ASYNC_BINDINGS);
}

enum osb_mode osb_mode_of(const struct call *call)
{
    const struct osb_broker *broker = call->state;
    const struct osb_request *request = osb_request_of(call);
    const struct osb_plan *plan =
        osb_plan_of(call, record_value(store_get(broker->collections[TARGET_INSTANCE].live,
                                                 value_text(call->params, "instance_id"))));
    if (request->route->target == TARGET_INSTANCE)
        return plan->mode;
    return request->version >= SINCE_ASYNC_BINDINGS ? plan->binding_mode : MODE_SYNC;
}

static void reply_accepted(struct call *call, const json_t *resource, osb_body_fn *body)
{
    bool may_describe = osb_request_of(call)->route->target == TARGET_INSTANCE;
    osb_reply(call, 202,
              value_copy_members(may_describe ? body(call, resource) : json_object(),
                                 json_object_get(resource, "last_operation"), WORDS("operation")));
}

void osb_operate(struct call *call, enum osb_mode mode, json_t *resource, json_t *changes,
                 osb_body_fn *body)
{
    struct osb_broker *broker = call->state;
    const struct osb_route *route = osb_request_of(call)->route;
    const char *name = call->objects[0].name;
    if (mode == MODE_ASYNC && !accepts_incomplete(call) && !call->from_scenario) {
        osb_refuse(call, OSB_ASYNC_REQUIRED, NULL);
        return;
    }
    bool in_background = mode != MODE_SYNC && accepts_incomplete(call);
    const json_t *before = osb_stored(call);
    const char *aborted = osb_is_running(before, NULL) ? operation_of(before) : NULL;
    stop_work(broker, before);

    json_t *next = json_copy(resource);
    json_object_set_new(next, "operations", json_integer(value_integer(before, "operations") + 1));
    json_object_set_new(next, "last_operation",
                        json_pack("{ss ss sO* ss*}", "type", osb_operation_types[route->action],
                                  "state", OSB_IN_PROGRESS, "changes", changes, "aborted",
                                  aborted));
    if (route->action == ACTION_CREATE) {
        store_delete(broker->collections[route->target].deleted, name);
        if (call->from_scenario)
            json_object_set_new(next, "staged", json_true());
    }
    if (in_background) {
        start_work(call, next);
        reply_accepted(call, next, body);
    } else {
        conclude(broker, route->target, name, next, &(struct work_outcome){0});
        osb_reply(call, route->action == ACTION_CREATE ? 201 : 200, body(call, osb_stored(call)));
    }
}

static json_t *request_checksum(const struct call *call)
{
    return json_sprintf("%016" PRIx64, hash_json(0, call->params));
}

bool osb_awaits_finished_update(const struct call *call, const json_t *resource)
{
    const json_t *last = json_object_get(resource, "last_operation");
    json_t *checksum = request_checksum(call);
    bool awaits = text_is(value_text(last, "state"), OSB_SUCCEEDED) &&
                  json_equal(json_object_get(last, "resent"), checksum);
    json_decref(checksum);
    return awaits;
}

void osb_reply_running(struct call *call, const json_t *resource, osb_body_fn *body)
{
    meet_running(call, resource);
    if (call->effect == EFFECT_UPDATE)
        json_object_set_new(progress_of(call->state, resource), "resent", request_checksum(call));
    if (accepts_incomplete(call))
        reply_accepted(call, resource, body);
    else
        osb_refuse(call, OSB_ASYNC_REQUIRED, NULL);
}

bool osb_reply_existing(struct call *call, const json_t *resource, bool same, osb_body_fn *body)
{
    if (!same)
        osb_refuse(call, OSB_CONFLICT, NULL);
    else if (osb_is_running(resource, "create"))
        osb_reply_running(call, resource, body);
    else if (osb_is_running(resource, "delete"))
        osb_check_idle(call, resource);
    else if (value_is_true(resource, "ready"))
        osb_reply(call, 200, body(call, resource));
    return call->response.status != 0;
}

void osb_refuse_unready(struct call *call, const json_t *resource)
{
    meet_running(call, resource);
    osb_refuse(call, OSB_NOT_FOUND,
               resource == NULL                     ? NULL
               : osb_is_running(resource, "create") ? "The creation is still in progress."
                                                    : "The creation has failed.");
}

bool osb_check_idle(struct call *call, const json_t *resource)
{
    if (!osb_is_running(resource, NULL))
        return true;
    meet_running(call, resource);
    return osb_refuse(call, OSB_CONCURRENCY_ERROR, NULL);
}

static json_t *empty_body(UNUSED const struct call *call, UNUSED const json_t *resource)
{
    return json_object();
}

void osb_delete(struct call *call)
{
    const struct osb_broker *broker = call->state;
    json_t *resource = osb_find(call, osb_request_of(call)->route->target, call->objects[0].name);
    bool aborts = broker->settings.delete_aborts_create && osb_is_running(resource, "create");
    if (resource == NULL)
        osb_refuse(call, OSB_GONE, NULL);
    else if (osb_is_running(resource, "delete"))
        osb_reply_running(call, resource, empty_body);
    else if (aborts || osb_check_idle(call, resource))
        osb_operate(call, osb_mode_of(call), resource, NULL, empty_body);
}

/* A poll is about the last operation, whichever it names, unless it names one that was aborted.
 * After a delete that had no operation of its own, it can mean no other. */
static bool asks_after_aborted(const struct call *call, const json_t *last)
{
    const char *aborted = value_text(last, "aborted");
    return aborted != NULL && (value_text(last, "operation") == NULL ||
                               text_is(value_text(call->params, "operation"), aborted));
}

/* A stale view can show an operation before the one that the poll names. That one's end must not
 * be passed off as this one's: the client would stop polling, and the work would never end. */
static bool asks_after_unseen(const struct call *call, const json_t *seen)
{
    const struct osb_broker *broker = call->state;
    const char *asked = value_text(call->params, "operation");
    if (asked == NULL || text_is(asked, operation_of(seen)))
        return false;
    const struct collection *deleted =
        broker->collections[osb_request_of(call)->route->target].deleted;
    return text_is(asked, operation_of(osb_stored(call))) ||
           text_is(asked, operation_of(record_value(store_get(deleted, call->objects[0].name))));
}

static json_t *progress_body(const struct call *call, const json_t *last)
{
    const struct osb_settings *settings = &((struct osb_broker *)call->state)->settings;
    const struct osb_request *request = osb_request_of(call);
    json_t *body = value_copy_members(json_object(), last, WORDS("state", "description"));
    const char *type = value_text(last, "type");
    if (!text_is(value_text(last, "state"), OSB_FAILED))
        return body;
    if (value_text(body, "description") == NULL)
        json_object_set_new(body, "description", json_sprintf("The %s has failed.", type));
    if (request->version < SINCE_FAILURE_FLAGS || request->route->target != TARGET_INSTANCE)
        return body;
    if (!text_is(type, "create"))
        json_object_set_new(body, "instance_usable", json_boolean(settings->instance_usable));
    if (text_is(type, "update"))
        json_object_set_new(body, "update_repeatable", json_boolean(settings->update_repeatable));
    return body;
}

/* Takes over `body`. */
static void reply_progress(struct call *call, json_t *body)
{
    const struct osb_broker *broker = call->state;
    bool running = text_is(value_text(body, "state"), OSB_IN_PROGRESS);
    call->noted = value_copy_members(json_object(), body, WORDS("state"));
    osb_reply(call, 200, body);
    if (running && osb_request_of(call)->version >= SINCE_RETRY_AFTER) {
        struct buffer seconds = {0};
        buffer_add_number(&seconds, broker->settings.retry_after_seconds);
        http_add_header(&call->response, "Retry-After", buffer_text(&seconds));
        buffer_free(&seconds);
    }
}

void osb_poll(struct call *call)
{
    const struct osb_broker *broker = call->state;
    const struct osb_request *request = osb_request_of(call);
    const struct osb_collections *collections = &broker->collections[request->route->target];
    const struct record *live = view_get(&call->view, collections->live, call->objects[0].name);
    const json_t *resource = record_value(
        live ? live : view_get(&call->view, collections->deleted, call->objects[0].name));
    const json_t *last = json_object_get(resource, "last_operation");
    enum osb_finished_delete finished = broker->settings.finished_delete;
    if (resource == NULL) {
        osb_refuse(call, request->version >= SINCE_POLL_404 ? OSB_NOT_FOUND : OSB_GONE, NULL);
    } else if (asks_after_unseen(call, resource)) {
        reply_progress(call, json_pack("{ss}", "state", OSB_IN_PROGRESS));
    } else if (asks_after_aborted(call, last)) {
        reply_progress(call, json_pack("{ss ss}", "state", OSB_FAILED, "description",
                                       "A delete has stopped the creation."));
    } else if (live == NULL && finished != FINISHED_DELETE_SUCCEEDED &&
               text_is(value_text(last, "type"), "delete")) {
        osb_refuse(call, finished == FINISHED_DELETE_GONE ? OSB_GONE : OSB_NOT_FOUND, NULL);
    } else {
        meet_running(call, resource);
        reply_progress(call, progress_body(call, last));
    }
}
