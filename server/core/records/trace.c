#include "core/records/trace.h"

#include "base/value.h"
#include "core/store_private.h"

/* The fields of struct traced_call, from its number to its faults. */
#define ANSWER_FORMAT "[IIII ss iiii bb oo]"

/* That of a scenario's own call stays empty. */
struct trace_entry {
    json_t *answer, *changes, *consulted;
};

struct trace {
    struct trace_entry *entries; /* by the call's number, from 1 */
    size_t capacity;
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
    return NEW(struct trace);
}

/* NULL past the limit. Valid until the next call. */
static struct trace_entry *entry_of(struct trace *trace, const struct call *call)
{
    if (call->number > TRACE_MAX_CALLS)
        return NULL;
    if (call->number > trace->capacity) {
        size_t size = sizeof(struct trace_entry), capacity = 2 * call->number;
        trace->entries = xrealloc(trace->entries, capacity * size);
        memset(trace->entries + trace->capacity, 0, (capacity - trace->capacity) * size);
        trace->capacity = capacity;
    }
    return &trace->entries[call->number - 1];
}

static json_t *object_in(json_t **place)
{
    return *place != NULL ? *place : (*place = json_object());
}

static bool note_reader(struct stale_window *stale, const struct view *view)
{
    const struct read_observer *read_observer = CONTAINER(stale, struct read_observer, stale);
    struct trace_entry *entry =
        view->reader != NULL ? entry_of(read_observer->trace, view->reader) : NULL;
    if (entry == NULL || !view->cached)
        return false;
    json_t *keys = value_ensure(object_in(&entry->consulted), view->observer, json_object);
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
    struct trace_entry *entry = entry_of(trace, call);
    /* Newest first, so what stays is what the oldest change found. */
    for (const struct change *change = call->world->store.fresh; entry != NULL && change != NULL;
         change = change->next_fresh) {
        enum effect effect = change->entry->current == NULL ? EFFECT_DELETE
                             : change->before == NULL       ? EFFECT_CREATE
                                                            : EFFECT_UPDATE;
        json_object_set_new(object_in(&entry->changes), observe_readers(trace, change->entry),
                            json_integer(effect));
    }
}

void trace_answer(struct trace *trace, const struct call *call, enum repetition repetition,
                  json_t *faults)
{
    struct trace_entry *entry = entry_of(trace, call);
    if (entry == NULL)
        return;
    json_t *objects = json_array();
    for (size_t i = 0; i < call->object_count; i++)
        json_array_append_new(objects, value_from_bytes(call->objects[i].key));
    json_t *operation = value_from_bytes(call->operation);
    entry->answer =
        json_pack(ANSWER_FORMAT, (json_int_t)call->number, (json_int_t)call->world->last_call,
                  (json_int_t)clock_elapsed_ms(&call->world->clock),
                  (json_int_t)call->world->clock.skipped_us / 1000, json_string_value(operation),
                  call->error != NULL ? call->error : "", call->response.status, call->effect,
                  repetition, caller_role_of(call), call->lost, call->streaming, objects,
                  faults != NULL ? json_incref(faults) : json_array());
    json_decref(operation);
}

json_t *trace_pack(const struct trace *trace)
{
    json_t *calls = json_array();
    for (size_t i = 0; i < trace->capacity; i++) {
        const struct trace_entry *entry = &trace->entries[i];
        if (entry->answer != NULL)
            json_array_append_new(
                calls, json_pack("[O O? O?]", entry->answer, entry->changes, entry->consulted));
    }
    return calls;
}

bool traced_call_unpack(json_t *packed, struct traced_call *call)
{
    int effect, repetition, role, lost, streams;
    if (json_unpack(packed, "[" ANSWER_FORMAT "oo]", &call->number, &call->overlap, &call->at_ms,
                    &call->skipped_ms, &call->operation, &call->error, &call->status, &effect,
                    &repetition, &role, &lost, &streams, &call->objects, &call->faults,
                    &call->changes, &call->consulted) != 0)
        return false;
    call->effect = (enum effect)effect;
    call->repetition = (enum repetition)repetition;
    call->role = (enum caller_role)role;
    call->lost = lost;
    call->streams = streams;
    call->subject = json_string_value(json_array_get(call->objects, 0));
    return call->subject != NULL;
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
    for (size_t i = 0; i < trace->capacity; i++) {
        json_decref(trace->entries[i].answer);
        json_decref(trace->entries[i].changes);
        json_decref(trace->entries[i].consulted);
    }
    free(trace->entries);
    free(trace);
}
