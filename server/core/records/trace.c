#include "core/records/trace.h"

#include "base/value.h"
#include "core/store_private.h"

struct trace {
    json_t *calls; /* by number, from 1; the scenario's own calls stay empty */
    struct map read_observers;
};

/* A stale window that hides nothing, over an object that a client has changed. */
struct read_observer {
    struct stale_window stale;
    struct trace *trace;
    const char *key;
};

struct trace *trace_new(void)
{
    struct trace *trace = NEW(struct trace);
    trace->calls = json_array();
    return trace;
}

/* NULL past the limit. */
static json_t *entry_of(struct trace *trace, const struct call *call)
{
    while (json_array_size(trace->calls) < call->number && call->number <= TRACE_MAX_CALLS)
        json_array_append_new(trace->calls, json_object());
    return json_array_get(trace->calls, call->number - 1);
}

static bool note_reader(struct stale_window *stale, const struct view *view)
{
    const struct read_observer *read_observer = CONTAINER(stale, struct read_observer, stale);
    json_t *entry = view->reader != NULL ? entry_of(read_observer->trace, view->reader) : NULL;
    if (entry == NULL || !view->cached)
        return false;
    json_t *keys =
        value_ensure(value_ensure(entry, "consulted", json_object), view->observer, json_object);
    if (json_object_size(keys) < TRACE_MAX_CONSULTED)
        json_object_set_new(keys, read_observer->key, json_true());
    return false;
}

static const char *observe_readers(struct trace *trace, const struct entry *object)
{
    char *key = xasprintf("%s %s", object->collection->kind, object->name);
    struct slot *slot = map_slot(&trace->read_observers, key);
    free(key);
    if (slot->value == NULL) {
        struct read_observer *read_observer = slot->value = NEW(struct read_observer);
        *read_observer = (struct read_observer){
            {.hides = note_reader, .counts_readers = true}, trace, slot->key};
        stale_window_observe(&read_observer->stale, object->collection, object->name);
    }
    return slot->key;
}

void trace_effect(struct trace *trace, const struct call *call)
{
    json_t *entry = entry_of(trace, call);
    /* Newest first, so what stays is what the oldest change found. */
    for (const struct change *change = call->world->store.fresh; entry != NULL && change != NULL;
         change = change->next_fresh) {
        enum effect effect = change->entry->current == NULL ? EFFECT_DELETE
                             : change->before == NULL       ? EFFECT_CREATE
                                                            : EFFECT_UPDATE;
        json_object_set_new(value_ensure(entry, "changes", json_object),
                            observe_readers(trace, change->entry), json_integer(effect));
    }
}

void trace_answer(struct trace *trace, const struct call *call, enum repetition repetition,
                  json_t *faults)
{
    json_t *entry = entry_of(trace, call);
    if (entry == NULL)
        return;
    json_t *objects = json_array();
    for (size_t i = 0; i < call->object_count; i++)
        json_array_append_new(objects, value_from_bytes(call->objects[i].key));
    json_object_update_new(
        entry, json_pack("{sI sI so si so si sb sb si sO*}", "number", (json_int_t)call->number,
                         "overlap", (json_int_t)call->world->last_call, "call",
                         value_from_bytes(call->operation), "effect", call->effect, "objects",
                         objects, "status", call->response.status, "lost", call->lost, "streams",
                         call->streaming, "repetition", repetition, "faults", faults));
}

json_t *trace_calls(const struct trace *trace)
{
    json_t *calls = json_array(), *entry;
    size_t index;
    json_array_foreach (trace->calls, index, entry)
        if (json_object_get(entry, "number") != NULL)
            json_array_append(calls, entry);
    return calls;
}

static void free_read_observer(void *read_observer)
{
    stale_window_close(&((struct read_observer *)read_observer)->stale);
    free(read_observer);
}

void trace_free(struct trace *trace)
{
    if (trace == NULL)
        return;
    map_clear(&trace->read_observers, free_read_observer);
    json_decref(trace->calls);
    free(trace);
}
