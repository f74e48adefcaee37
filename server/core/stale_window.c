#include "core/stale_window.h"

#include <assert.h>

#include "core/store_private.h"

static void hide_change(struct stale_window *stale, struct entry *entry, struct record *before,
                        uint64_t revision)
{
    struct hidden_change *hidden_change = NEW(struct hidden_change);
    *hidden_change = (struct hidden_change){
        .next_in_window = stale->hidden_changes, .stale = stale, .revision = revision};
    hidden_change->entry = entry;
    hidden_change->before = record_acquire(before);
    hidden_change->exists_after = entry->current != NULL;
    stale->hidden_changes = hidden_change;
    if (entry->hidden_changes.count == 0 || entry->audience != stale->audience)
        entry->audience = entry->hidden_changes.count == 0 ? stale->audience : NULL;
    list_append(&entry->hidden_changes, &hidden_change->link);
    entry->references++;
    entry->counting_changes += stale->counts_readers;
    entry->collection->stale_windows++;
}

bool stale_window_hide_fresh(struct stale_window *stale, struct store *store)
{
    /* Newest first, so an object written twice in one step ends with its older change hidden. */
    for (struct change *change = store->fresh; change != NULL; change = change->next_fresh) {
        struct hidden_change *last =
            LIST_ITEM(change->entry->hidden_changes.last, struct hidden_change);
        if (last == NULL || last->stale != stale) {
            hide_change(stale, change->entry, change->before, change->revision);
            continue;
        }
        record_release(last->before);
        last->before = record_acquire(change->before);
        last->revision = change->revision;
    }
    return store->fresh != NULL;
}

void stale_window_observe(struct stale_window *stale, struct collection *collection,
                          const char *name)
{
    struct entry *entry = entry_acquire(collection, name);
    hide_change(stale, entry, entry->current, collection->store->revision + 1);
    entry_release(entry);
}

struct stale_read hidden_change_describe(const struct hidden_change *hidden_change,
                                         const struct record *seen)
{
    const struct entry *entry = hidden_change->entry;
    return (struct stale_read){.collection = entry->collection,
                               .name = entry->name,
                               .existed = hidden_change->before != NULL,
                               .exists = hidden_change->exists_after,
                               .seen = seen,
                               .truth = entry->current};
}

bool stale_window_find(const struct stale_window *stale, const struct collection *collection,
                       const char *name, struct stale_read *hidden)
{
    for (const struct hidden_change *hidden_change = stale->hidden_changes; hidden_change != NULL;
         hidden_change = hidden_change->next_in_window) {
        if (hidden_change->entry->collection == collection &&
            strcmp(hidden_change->entry->name, name) == 0) {
            *hidden = hidden_change_describe(hidden_change, hidden_change->before);
            return true;
        }
    }
    return false;
}

void stale_window_close(struct stale_window *stale)
{
    while (stale->hidden_changes != NULL) {
        struct hidden_change *hidden_change = stale->hidden_changes;
        struct entry *entry = hidden_change->entry;
        assert(hidden_change->stale == stale && entry->collection->stale_windows > 0);
        stale->hidden_changes = hidden_change->next_in_window;
        list_remove(&entry->hidden_changes, &hidden_change->link);
        entry->counting_changes -= stale->counts_readers;
        entry->collection->stale_windows--;
        collection_touch(entry->collection);
        record_release(hidden_change->before);
        entry_release(entry);
        free(hidden_change);
    }
}

static bool is_for(const struct audience *audience, const struct view *view)
{
    return audience == NULL || audience->includes(audience, view);
}

bool entry_is_stale_for(const struct entry *entry, const struct view *view)
{
    return entry->hidden_changes.count > 0 && view->observer != NULL &&
           is_for(entry->audience, view);
}

bool hidden_change_applies(const struct hidden_change *hidden_change, const struct view *view)
{
    return is_for(hidden_change->stale->audience, view) &&
           hidden_change->stale->hides(hidden_change->stale, view);
}
