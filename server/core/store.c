#include "core/store_private.h"

#include <assert.h>

#include "base/value.h"

/* How much more memory a value takes than its JSON. */
enum { BYTES_PER_JSON_BYTE = 8 };

struct record *record_acquire(struct record *record)
{
    if (record != NULL)
        record->references++;
    return record;
}

void record_release(struct record *record)
{
    if (record == NULL)
        return;
    assert(record->references > 0);
    if (--record->references > 0)
        return;
    json_decref(record->value);
    buffer_free(&record->text);
    free(record);
}

struct buffer *record_rendering(const struct record *record, int form)
{
    struct record *writable = (struct record *)record;
    if (writable->text_form != form)
        buffer_free(&writable->text);
    writable->text_form = form;
    return &writable->text;
}

size_t record_size(const struct record *record)
{
    if (record->size == 0)
        ((struct record *)record)->size = value_size(record->value);
    return record->size;
}

void record_drop_text(struct record *record)
{
    if (record != NULL)
        buffer_free(&record->text);
}

const struct buffer *record_text(const struct record *record)
{
    struct buffer *text = record_rendering(record, 0);
    if (text->length == 0)
        buffer_add_json(text, record->value);
    buffer_shrink(text);
    return text;
}

struct entry *entry_acquire(struct collection *collection, const char *name)
{
    struct slot *slot = map_slot(&collection->entries, name);
    struct entry *entry = slot->value;
    if (entry == NULL) {
        slot->value = entry = NEW(struct entry);
        entry->collection = collection;
        entry->name = slot->key;
    }
    entry->references++;
    return entry;
}

void entry_release(struct entry *entry)
{
    assert(entry->references > 0);
    if (--entry->references > 0 || entry->current != NULL)
        return;
    assert(entry->hidden_changes.count == 0);
    map_remove(&entry->collection->entries, entry->name);
    free(entry);
}

struct collection *store_collection(struct store *store, const char *kind)
{
    struct slot *slot = map_slot(&store->collections, kind);
    if (slot->value == NULL) {
        struct collection *collection = slot->value = NEW(struct collection);
        collection->store = store;
        collection->kind = slot->key;
        collection->deletions = json_object();
    }
    return slot->value;
}

void collection_touch(struct collection *collection)
{
    if (collection->unpublished)
        return;
    collection->unpublished = true;
    collection->next_unpublished = collection->store->unpublished;
    collection->store->unpublished = collection;
}

const struct record *store_get(const struct collection *collection, const char *name)
{
    const struct entry *entry = map_get(&collection->entries, name);
    return entry != NULL ? entry->current : NULL;
}

static void resize(struct collection *collection, const char *name, int amount)
{
    value_count(collection->sizes, "", amount);
    const char *slash = strchr(name, '/');
    if (slash == NULL)
        return;
    char *prefix = xstrndup(name, (size_t)(slash + 1 - name));
    if (value_count(collection->sizes, prefix, amount) == 0)
        json_object_del(collection->sizes, prefix);
    free(prefix);
}

int64_t store_size(const struct collection *collection, const char *prefix)
{
    if (collection->sizes == NULL) {
        struct collection *writable = (struct collection *)collection;
        writable->sizes = json_object();
        for (struct scan scan = view_scan(NULL, writable, ""); scan_next(&scan);)
            resize(writable, scan.name, 1);
    }
    return value_integer(collection->sizes, prefix);
}

static const struct record *write_version(struct collection *collection, const char *name,
                                          json_t *value)
{
    struct store *store = collection->store;
    struct change *change = NEW(struct change);
    struct entry *entry = change->entry = entry_acquire(collection, name);
    assert(entry->revision <= collection->revision && collection->revision <= store->revision);
    assert(value != NULL || entry->current != NULL);
    change->earlier = entry->latest;
    change->earlier_revision = entry->revision;
    entry->latest = change;
    change->revision = entry->revision = collection->revision = ++store->revision;
    change->before = entry->current;
    if (collection->sizes != NULL && (change->before == NULL || value == NULL))
        resize(collection, name, value != NULL ? 1 : -1);
    if (value != NULL) {
        change->after = NEW(struct record);
        change->after->value = value;
        change->after->revision = change->revision;
        change->after->born = change->before != NULL ? change->before->born : change->revision;
        change->after->references = 1;
    }
    entry->current = record_acquire(change->after);
    list_append(&collection->history, &change->link);
    change->next_fresh = store->fresh;
    store->fresh = change;
    collection_touch(collection);
    return entry->current;
}

const struct record *store_put(struct collection *collection, const char *name, json_t *value)
{
    const struct record *record = write_version(collection, name, allocated(value));
    /* A small request can make a large version. It is too late to refuse this one, but the gauge
     * has to learn of it before the next. */
    if (memory_gauge != NULL)
        memory_gauge(BYTES_PER_JSON_BYTE * record_size(record));
    return record;
}

void store_delete(struct collection *collection, const char *name)
{
    if (store_get(collection, name) == NULL)
        return;
    value_count(collection->deletions, name, 1);
    write_version(collection, name, NULL);
}

uint64_t store_generation(const struct collection *collection, const char *name)
{
    return (uint64_t)value_integer(collection->deletions, name);
}

void store_weigh_last_change(struct collection *collection, size_t bytes)
{
    collection->store->fresh->bytes = bytes;
    collection->history_bytes += bytes;
}

static void forget_history(struct collection *collection, size_t kept, uint64_t up_to_revision)
{
    LIST_EACH (struct change, change, &collection->history) {
        if ((collection->history.count <= kept && collection->history_bytes <= MAX_HISTORY_BYTES) ||
            change->revision > up_to_revision)
            break;
        assert(change->revision > collection->forgotten);
        list_remove(&collection->history, &change->link);
        collection->forgotten = change->revision;
        collection->history_bytes -= change->bytes;
        record_release(change->before);
        record_release(change->after);
        entry_release(change->entry);
        free(change);
    }
}

void store_publish(struct store *store)
{
    /* Old versions share most of their values with the new ones, but none of their text. */
    for (; store->fresh != NULL; store->fresh = store->fresh->next_fresh)
        record_drop_text(store->fresh->before);
    while (store->unpublished != NULL) {
        struct collection *collection = store->unpublished;
        store->unpublished = collection->next_unpublished;
        collection->unpublished = false;
        forget_history(collection, collection->history_limit, feeds_deliver(collection));
    }
}

json_t *store_dump(const struct store *store)
{
    json_t *kinds = json_object();
    for (struct slot *kind = store->collections.heads[0]; kind != NULL; kind = kind->next[0]) {
        const struct collection *collection = kind->value;
        for (struct slot *slot = collection->entries.heads[0]; slot != NULL; slot = slot->next[0]) {
            const struct entry *entry = slot->value;
            if (entry->current != NULL)
                json_object_set(value_ensure(kinds, kind->key, json_object), slot->key,
                                entry->current->value);
        }
    }
    return kinds;
}

size_t store_dump_size(const struct store *store)
{
    size_t size = 0;
    for (struct slot *kind = store->collections.heads[0]; kind != NULL; kind = kind->next[0])
        for (struct scan scan = view_scan(NULL, kind->value, ""); scan_next(&scan);)
            size += strlen(scan.name) + record_size(scan.record);
    return size;
}

static void free_entry(void *entry)
{
    record_release(((struct entry *)entry)->current);
    free(entry);
}

static void free_collection(void *value)
{
    struct collection *collection = value;
    assert(collection->stale_windows == 0 && collection->feeds.count == 0);
    forget_history(collection, 0, UINT64_MAX);
    map_clear(&collection->entries, free_entry);
    json_decref(collection->deletions);
    json_decref(collection->sizes);
    free(collection);
}

void store_free(struct store *store)
{
    map_clear(&store->collections, free_collection);
}
