/* What the store shares with its views, veils and feeds. */
#pragma once

#include "core/veil.h"

/* A name in a collection. It outlives its object while a change or a cover refers to it. */
struct entry {
    struct collection *collection;
    const char *name;
    struct record *current; /* NULL if absent */
    uint64_t revision;      /* of its last change */
    struct change *latest;  /* that change, unless it is forgotten */
    struct list covers;     /* oldest first */
    size_t counting_covers;
    const struct audience *audience; /* that all covers share, or NULL */
    unsigned references;
};

struct change {
    struct link link; /* in the collection's history */
    struct entry *entry;
    struct record *before, *after;
    uint64_t revision;
    struct change *earlier; /* of the same entry, unless that one is forgotten */
    uint64_t earlier_revision;
    struct change *next_fresh;
};

/* One veil over one change. */
struct cover {
    struct link link; /* in the entry's covers */
    struct cover *next_of_veil;
    struct veil *veil;
    struct entry *entry;
    struct record *before;
    bool exists_after;
    uint64_t revision;
};

/* Returns the entry, made if need be, with a reference that the caller releases. */
struct entry *entry_acquire(struct collection *collection, const char *name);
void entry_release(struct entry *entry);

/* Both accept NULL. */
struct record *record_acquire(struct record *record);
void record_release(struct record *record);

/* False if no cover on the entry is for this view. */
bool entry_is_veiled_for(const struct entry *entry, const struct view *view);
bool cover_hides(const struct cover *cover, const struct view *view);
struct hidden cover_describe(const struct cover *cover, const struct record *seen);

/* Has the next store_publish visit the collection. */
void collection_touch(struct collection *collection);

/* Delivers what each feed may see, and returns the revision that all of them have reached. */
uint64_t feeds_deliver(struct collection *collection);
