#include "apis/osb/mirror.h"

#include <inttypes.h>

#include "apis/osb/resource.h"
#include "core/notes.h"
#include "core/work.h"

static void do_nothing(UNUSED void *state, UNUSED json_t *data,
                       UNUSED const struct work_outcome *outcome)
{
}

static char *creation_name(const struct object *object, const struct record *record)
{
    return xasprintf("%s %" PRIu64, object->key, record->born);
}

static void end_work(const struct call *call, const json_t *resource)
{
    work_cancel(call->world, (uint64_t)value_integer(resource, "work"));
}

static void remove_object(struct call *call)
{
    const struct object *object = &call->objects[0];
    struct collection *bindings =
        ((struct osb_broker *)call->state)->collections[TARGET_BINDING].live;
    store_delete(object->collection, object->name);
    if (object->collection == bindings)
        return;
    char *prefix = osb_binding_name(object->name, "");
    for (struct scan scan = view_scan(NULL, bindings, prefix); scan_next(&scan);) {
        end_work(call, scan.record->value);
        store_delete(bindings, scan.name);
    }
    free(prefix);
}

static void store_operation(struct call *call, const struct broker_exchange *exchange,
                            const char *type, const char *state)
{
    const struct object *object = &call->objects[0];
    const json_t *before = osb_stored(call);
    bool is_new = before == NULL, succeeded = text_is(state, OSB_SUCCEEDED);
    end_work(call, before);
    if (succeeded && text_is(type, osb_operation_types[ACTION_DELETE])) {
        remove_object(call);
        return;
    }
    uint64_t work = text_is(state, OSB_IN_PROGRESS)
                        ? work_start(call->world, do_nothing, NULL, NULL, WORK_UNTIL_REQUESTED)
                        : 0;
    const struct record *record = store_put(
        object->collection, object->name,
        json_pack("{sb sI sI s{ss ss}}", "ready", succeeded || value_is_true(before, "ready"),
                  "work", (json_int_t)work, "operation", (json_int_t)exchange->operation,
                  "last_operation", "type", type, "state", state));
    if (is_new && call->effect == EFFECT_CREATE && exchange->status != 200 && call->may_lag) {
        char *name = creation_name(object, record);
        store_put(((struct osb_proxy *)call->state)->creations, name, json_true());
        free(name);
    }
}

void osb_mirror_answer(struct call *call, const struct broker_exchange *exchange)
{
    const json_t *resource = osb_stored(call);
    enum osb_action action = exchange->route->action;
    const char *delete_type = osb_operation_types[ACTION_DELETE];
    uint64_t running = (uint64_t)value_integer(resource, "operation");
    if (action == ACTION_POLL && running != 0 && exchange->operation != 0 &&
        exchange->operation != running)
        return;
    if (call->effect != EFFECT_READ && exchange_is_accepted(exchange)) {
        const char *type = osb_operation_types[action];
        if (exchange->status != 202 || !osb_is_running(resource, type))
            store_operation(call, exchange, type,
                            exchange->status == 202 ? OSB_IN_PROGRESS : OSB_SUCCEEDED);
    } else if (exchange->status == 410 && resource != NULL &&
               (action == ACTION_DELETE || osb_is_running(resource, delete_type))) {
        store_operation(call, exchange, delete_type, OSB_SUCCEEDED);
    } else if (osb_is_running(resource, NULL) &&
               (exchange->poll == POLL_SUCCEEDED || exchange->poll == POLL_FAILED)) {
        store_operation(call, exchange, value_text_at(resource, "last_operation.type"),
                        exchange->poll == POLL_FAILED ? OSB_FAILED : OSB_SUCCEEDED);
    }
}

bool osb_mirror_hides(struct call *call)
{
    const struct object *object = &call->objects[0];
    const struct collection *creations = ((struct osb_proxy *)call->state)->creations;
    const struct record *record = store_get(object->collection, object->name);
    char *name = record != NULL ? creation_name(object, record) : xstrdup("");
    bool is_lagged = view_may_be_stale(&call->view, creations, name);
    bool hidden = store_get(creations, name) != view_get(&call->view, creations, name);
    free(name);
    if (!is_lagged && view_may_be_stale(&call->view, object->collection, object->name))
        world_note(call->world, NOTE_FAULT_NOT_MADE,
                   "A lag did not fire on %s, which got the true answer: in front of a real "
                   "broker, only a creation can be hidden",
                   call->operation);
    return hidden;
}
