#include "core/view.h"

#include "core/call.h"
#include "core/store_private.h"

const char *view_caller(const struct view *view)
{
    return view->reader != NULL ? view->reader->caller : view->watcher;
}

static const struct record *version_at(const struct entry *entry, uint64_t revision)
{
    if (revision < entry->collection->forgotten)
        revision = entry->collection->forgotten;
    if (entry->revision <= revision)
        return entry->current;
    const struct change *change = entry->latest;
    while (change->earlier_revision > revision)
        change = change->earlier;
    return change->before;
}

static const struct hidden_change *oldest_hiding(const struct view *view, const struct entry *entry)
{
    const struct hidden_change *hiding = NULL;
    LIST_EACH (struct hidden_change, hidden_change, &entry->hidden_changes) {
        if (hiding != NULL && entry->counting_changes == 0)
            break;
        if (!hidden_change_applies(hidden_change, view))
            continue;
        if (hiding == NULL)
            hiding = hidden_change;
        if (hidden_change->stale->on_hidden != NULL) {
            struct stale_read hidden = hidden_change_describe(hidden_change, hiding->before);
            hidden_change->stale->on_hidden(hidden_change->stale, view, &hidden);
        }
    }
    return hiding;
}

static const struct record *consult(struct view *view, const struct entry *entry)
{
    if (view == NULL)
        return entry->current;
    if (view->as_of != 0)
        return version_at(entry, view->as_of);
    const struct hidden_change *hiding =
        entry_is_stale_for(entry, view) ? oldest_hiding(view, entry) : NULL;
    if (hiding == NULL)
        return entry->current;
    if (view->oldest_hidden == 0 || hiding->revision < view->oldest_hidden)
        view->oldest_hidden = hiding->revision;
    return hiding->before;
}

const struct record *view_get(struct view *view, const struct collection *collection,
                              const char *name)
{
    const struct entry *entry = map_get(&collection->entries, name);
    return entry != NULL ? consult(view, entry) : NULL;
}

bool view_may_be_stale(const struct view *view, const struct collection *collection,
                       const char *name)
{
    const struct entry *entry =
        collection->stale_windows > 0 ? map_get(&collection->entries, name) : NULL;
    if (entry == NULL || !entry_is_stale_for(entry, view))
        return false;
    /* A window with no audience only observes. */
    LIST_EACH (struct hidden_change, change, &entry->hidden_changes) {
        const struct audience *audience = change->stale->audience;
        if (audience != NULL && audience->includes(audience, view))
            return true;
    }
    return false;
}

struct scan view_scan(struct view *view, const struct collection *collection, const char *prefix)
{
    return (struct scan){.view = view,
                         .prefix = prefix,
                         .prefix_length = strlen(prefix),
                         .upcoming = map_seek(&collection->entries, prefix)};
}

struct scan view_scan_after(struct view *view, const struct collection *collection,
                            const char *prefix, const char *after)
{
    struct scan scan = view_scan(view, collection, prefix);
    if (strcmp(after, prefix) >= 0) {
        scan.upcoming = map_seek(&collection->entries, after);
        if (scan.upcoming != NULL && strcmp(scan.upcoming->key, after) == 0)
            scan.upcoming = scan.upcoming->next[0];
    }
    return scan;
}

/* Asks for a quarter more than is used so far, so that a long scan asks only a few times. */
bool scan_budget_spend(struct scan_budget *budget, const struct record *record)
{
    budget->used += record_size(record);
    if (budget->used > budget->granted && !budget->exceeded) {
        budget->granted = budget->used + budget->used / 4;
        budget->exceeded = !memory_has_room_for_answer(budget->granted);
    }
    return !budget->exceeded;
}

bool scan_next(struct scan *scan)
{
    while (scan->upcoming != NULL &&
           strncmp(scan->upcoming->key, scan->prefix, scan->prefix_length) == 0) {
        scan->name = scan->upcoming->key;
        scan->record = consult(scan->view, scan->upcoming->value);
        scan->upcoming = scan->upcoming->next[0];
        if (scan->record != NULL)
            return scan->view == NULL || scan->view->budget == NULL ||
                   scan_budget_spend(scan->view->budget, scan->record);
    }
    return false;
}

const struct record *view_first(struct view *view, const struct collection *collection,
                                const char *prefix)
{
    struct scan scan = view_scan(view, collection, prefix);
    const struct record *first = scan_next(&scan) ? scan.record : NULL;
    while (view != NULL && collection->stale_windows > 0 && scan_next(&scan))
        continue;
    return first;
}
