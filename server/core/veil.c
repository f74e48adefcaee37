#include "core/veil.h"

#include "core/store_private.h"

static void cover(struct veil *veil, struct entry *entry, struct record *before, uint64_t revision)
{
    struct cover *cover = NEW(struct cover);
    *cover = (struct cover){.next_of_veil = veil->covers, .veil = veil, .revision = revision};
    cover->entry = entry;
    cover->before = record_acquire(before);
    cover->exists_after = entry->current != NULL;
    veil->covers = cover;
    if (entry->covers.count == 0 || entry->audience != veil->audience)
        entry->audience = entry->covers.count == 0 ? veil->audience : NULL;
    list_append(&entry->covers, &cover->link);
    entry->references++;
    entry->counting_covers += veil->counts_readers;
    entry->collection->veiled++;
}

bool veil_cover_fresh(struct veil *veil, struct store *store)
{
    /* Newest first, so an object written twice in one step ends with its older change covered. */
    for (struct change *change = store->fresh; change != NULL; change = change->next_fresh) {
        struct cover *last = LIST_ITEM(change->entry->covers.last, struct cover);
        if (last == NULL || last->veil != veil) {
            cover(veil, change->entry, change->before, change->revision);
            continue;
        }
        record_release(last->before);
        last->before = record_acquire(change->before);
        last->revision = change->revision;
    }
    return store->fresh != NULL;
}

void veil_cover_object(struct veil *veil, struct collection *collection, const char *name)
{
    struct entry *entry = entry_acquire(collection, name);
    cover(veil, entry, entry->current, collection->store->revision + 1);
    entry_release(entry);
}

struct hidden cover_describe(const struct cover *cover, const struct record *seen)
{
    const struct entry *entry = cover->entry;
    return (struct hidden){.collection = entry->collection,
                           .name = entry->name,
                           .existed = cover->before != NULL,
                           .exists = cover->exists_after,
                           .seen = seen,
                           .truth = entry->current};
}

bool veil_find(const struct veil *veil, const struct collection *collection, const char *name,
               struct hidden *hidden)
{
    for (const struct cover *cover = veil->covers; cover != NULL; cover = cover->next_of_veil) {
        if (cover->entry->collection == collection && strcmp(cover->entry->name, name) == 0) {
            *hidden = cover_describe(cover, cover->before);
            return true;
        }
    }
    return false;
}

void veil_lift(struct veil *veil)
{
    while (veil->covers != NULL) {
        struct cover *cover = veil->covers;
        struct entry *entry = cover->entry;
        veil->covers = cover->next_of_veil;
        list_remove(&entry->covers, &cover->link);
        entry->counting_covers -= veil->counts_readers;
        entry->collection->veiled--;
        collection_touch(entry->collection);
        record_release(cover->before);
        entry_release(entry);
        free(cover);
    }
}

static bool is_for(const struct audience *audience, const struct view *view)
{
    return audience == NULL || audience->includes(audience, view);
}

bool entry_is_veiled_for(const struct entry *entry, const struct view *view)
{
    return entry->covers.count > 0 && view->observer != NULL && is_for(entry->audience, view);
}

bool cover_hides(const struct cover *cover, const struct view *view)
{
    return is_for(cover->veil->audience, view) && cover->veil->hides(cover->veil, view);
}
