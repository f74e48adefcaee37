#include "core/records/write_history.h"

#include <assert.h>

#include "base/hash.h"
#include "core/api.h"
#include "core/records/journal.h"

struct hash_set {
    uint64_t *hashes;
    size_t count;
};

struct remembered_write {
    struct link link;
    uint64_t hash;
    uint64_t call; /* the number of the last one that was no duplicate */
    unsigned in_flight;
    uint64_t born; /* of the object that it took effect on, or 0 */
    struct work_range work;
};

struct object_history {
    const struct collection *collection;
    const char *name;
    struct hash_set outcomes, faults;
    struct list writes; /* least recent first */
    uint64_t born_by_client, creator;
};

/* An object has few distinct outcomes, so a scan beats anything cleverer. */
static void set_add(struct hash_set *set, uint64_t hash)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->hashes[i] == hash)
            return;
    set->hashes = xrealloc(set->hashes, (set->count + 1) * sizeof(uint64_t));
    set->hashes[set->count++] = hash;
}

static uint64_t set_hash(uint64_t hash, const struct hash_set *set)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < set->count; i++)
        sum += set->hashes[i];
    return hash_number(hash, sum);
}

struct object_history *write_history_object(struct write_history *history,
                                            const struct object *object)
{
    struct slot *slot = map_slot(&history->objects, object->key);
    if (slot->value == NULL) {
        struct object_history *object_history = slot->value = NEW(struct object_history);
        object_history->collection = object->collection;
        object_history->name = slot->key + (object->name - object->key);
    }
    return slot->value;
}

static uint64_t born_now(const struct object_history *object_history)
{
    const struct record *record = store_get(object_history->collection, object_history->name);
    return record != NULL ? record->born : 0;
}

static enum repetition repetition_of(const struct remembered_write *write, const struct call *call,
                                     uint64_t born)
{
    if (write->in_flight > 0)
        return REPEATS_UNFINISHED;
    if (born == 0 || write->born != born)
        return REPEATS_NOTHING;
    return work_range_is_pending(call->world, write->work) ? REPEATS_UNFINISHED : REPEATS_FINISHED;
}

/* Finds the write or adds it, as the most recent, and drops what can no longer be repeated. */
static struct remembered_write *remember(struct object_history *object_history, uint64_t hash,
                                         uint64_t born)
{
    struct remembered_write *found = NULL;
    LIST_EACH (struct remembered_write, write, &object_history->writes) {
        bool obsolete =
            write->born != born || object_history->writes.count > WRITE_HISTORY_MAX_WRITES;
        if (write->hash == hash) {
            list_remove(&object_history->writes, &write->link);
            found = write;
        } else if (obsolete && write->in_flight == 0) {
            list_remove(&object_history->writes, &write->link);
            free(write);
        }
    }
    if (found == NULL)
        found = NEW(struct remembered_write);
    found->hash = hash;
    list_append(&object_history->writes, &found->link);
    return found;
}

static uint64_t hash_write(const struct call *call)
{
    return hash_json(hash_text(0, call->operation), call->params);
}

enum repetition write_history_repetition(const struct write_history *history,
                                         const struct call *call)
{
    const struct object_history *object_history = map_get(&history->objects, call->objects[0].key);
    if (call->effect == EFFECT_READ || object_history == NULL)
        return REPEATS_NOTHING;
    uint64_t hash = hash_write(call);
    LIST_EACH (struct remembered_write, write, &object_history->writes)
        if (write->hash == hash)
            return repetition_of(write, call, born_now(object_history));
    return REPEATS_NOTHING;
}

struct pending_write write_history_open_write(struct write_history *history,
                                              const struct call *call)
{
    if (call->effect == EFFECT_READ)
        return (struct pending_write){0};
    struct object_history *object_history = write_history_object(history, &call->objects[0]);
    uint64_t born = born_now(object_history);
    struct remembered_write *write = remember(object_history, hash_write(call), born);
    struct pending_write pending = {write, repetition_of(write, call, born)};
    if (pending.repetition == REPEATS_NOTHING)
        write->call = call->number;
    else
        pending.repeated_call = write->call;
    write->in_flight++;
    return pending;
}

void write_history_close_write(struct write_history *history, const struct call *call,
                               struct pending_write *pending, const struct checkpoint *before)
{
    struct remembered_write *write = pending->write;
    if (write == NULL)
        return;
    pending->write = NULL;
    assert(write->in_flight > 0);
    write->in_flight--;
    if (pending->repetition == REPEATS_UNFINISHED)
        pending->repeated_work = write->work;
    if (before == NULL || call->response.status >= 400)
        return;
    struct object_history *object_history = write_history_object(history, &call->objects[0]);
    write->born = born_now(object_history);
    if (write->born > before->revision && !call->api->state_is_unknown) {
        object_history->born_by_client = write->born;
        object_history->creator = call->number;
    }
    if (call->world->last_work > before->last_work)
        write->work = (struct work_range){before->last_work, call->world->last_work};
}

void write_history_add_outcome(struct write_history *history, const struct call *call, bool cut)
{
    uint64_t outcome = hash_text((uint64_t)call->response.status * 2 + cut, call->operation);
    if (call->error != NULL)
        outcome = hash_text(outcome, call->error);
    for (size_t i = 0; i < call->object_count; i++)
        set_add(&write_history_object(history, &call->objects[i])->outcomes, outcome);
}

const char *object_history_name(const struct object_history *object_history)
{
    return object_history->name;
}

void object_history_add_fault(struct object_history *object_history, const char *rule_name)
{
    set_add(&object_history->faults, hash_text(0, rule_name));
}

/* Names stay out, since nothing tells a generated one from a chosen one. A sum has no order. */
uint64_t write_history_fingerprint(const struct write_history *history)
{
    uint64_t sum = 0;
    for (struct slot *slot = history->objects.heads[0]; slot != NULL; slot = slot->next[0]) {
        const struct object_history *object_history = slot->value;
        if (object_history->faults.count > 0)
            sum += set_hash(
                set_hash(hash_text(0, object_history->collection->kind), &object_history->faults),
                &object_history->outcomes);
    }
    return sum;
}

uint64_t write_history_creator(const struct write_history *history, const char *key)
{
    const struct object_history *object_history = map_get(&history->objects, key);
    return object_history != NULL ? object_history->creator : 0;
}

json_t *write_history_leftovers(const struct write_history *history)
{
    json_t *leftovers = json_array();
    for (struct slot *slot = history->objects.heads[0]; slot != NULL; slot = slot->next[0]) {
        const struct object_history *object_history = slot->value;
        if (object_history->born_by_client != 0 &&
            object_history->born_by_client == born_now(object_history))
            json_array_append_new(leftovers,
                                  json_pack("{ss so}", "kind", object_history->collection->kind,
                                            "object", journal_text(object_history->name)));
    }
    return leftovers;
}

static void free_object_history(void *value)
{
    struct object_history *object_history = value;
    LIST_EACH (struct remembered_write, write, &object_history->writes)
        free(write);
    free(object_history->outcomes.hashes);
    free(object_history->faults.hashes);
    free(object_history);
}

void write_history_free(struct write_history *history)
{
    map_clear(&history->objects, free_object_history);
}
