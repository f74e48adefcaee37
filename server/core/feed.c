#include "core/feed.h"

#include <assert.h>

#include "base/text.h"
#include "core/store_private.h"

static struct change *first_undelivered(const struct feed *feed)
{
    if (feed->waiting_at != NULL)
        return feed->waiting_at;
    struct change *first = NULL;
    for (struct link *link = feed->collection->history.last; link != NULL; link = link->previous) {
        struct change *change = LIST_ITEM(link, struct change);
        if (change->revision <= feed->revision)
            break;
        first = change;
    }
    return first;
}

static bool backlog_fits(const struct feed *feed)
{
    for (const struct change *change = first_undelivered(feed); change != NULL;
         change = LIST_ITEM(change->link.next, struct change))
        if (text_after(change->entry->name, feed->prefix) != NULL &&
            !scan_budget_spend(feed->budget, change->after ? change->after : change->before))
            return false;
    return true;
}

void feed_open(struct feed *feed, struct collection *collection)
{
    assert(feed->collection == NULL && feed->revision >= collection->forgotten);
    feed->collection = collection;
    feed->waiting_at = NULL;
    if (feed->budget != NULL && !backlog_fits(feed))
        feed->revision = collection->revision;
    list_append(&collection->feeds, &feed->link);
    collection_touch(collection);
}

void feed_close(struct feed *feed)
{
    if (feed->collection == NULL)
        return;
    list_remove(&feed->collection->feeds, &feed->link);
    collection_touch(feed->collection);
    feed->collection = NULL;
}

uint64_t feed_progress(const struct feed *feed)
{
    const struct collection *collection = feed->collection;
    return feed->revision >= collection->revision ? collection->store->revision : feed->revision;
}

static bool is_hidden(const struct feed *feed, const struct change *change)
{
    const struct view view = {
        .observer = OBSERVER_WATCH, .cached = feed->cached, .watcher = feed->caller};
    if (!entry_is_stale_for(change->entry, &view))
        return false;
    LIST_EACH (struct hidden_change, hidden_change, &change->entry->hidden_changes) {
        if (hidden_change->revision > change->revision)
            break;
        if (hidden_change->revision == change->revision &&
            hidden_change_applies(hidden_change, &view))
            return true;
    }
    return false;
}

static void catch_up(struct feed *feed)
{
    struct change *change = first_undelivered(feed);
    for (; change != NULL; change = LIST_ITEM(change->link.next, struct change)) {
        const char *name = change->entry->name;
        assert(change->revision > feed->revision);
        if (text_after(name, feed->prefix) != NULL) {
            if (is_hidden(feed, change))
                break;
            feed->deliver(
                feed, &(struct feed_event){name, change->before, change->after, change->revision});
            if (change->after != change->entry->current)
                record_drop_text(change->after);
        }
        feed->revision = change->revision;
    }
    feed->waiting_at = change;
}

uint64_t feeds_deliver(struct collection *collection)
{
    uint64_t reached = UINT64_MAX;
    LIST_EACH (struct feed, feed, &collection->feeds) {
        catch_up(feed);
        if (feed->revision < reached)
            reached = feed->revision;
    }
    return reached;
}
