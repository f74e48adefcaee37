/* What the store shares with its views, stale windows and feeds. */
#pragma once

#include "core/stale_window.h"

/* A name in a collection. It outlives its object while a change, hidden or not, refers to it. */
struct entry {
    struct collection *collection;
    const char *name;
    struct record *current;     /* NULL if absent */
    uint64_t revision;          /* of its last change */
    struct change *latest;      /* that change, unless it is forgotten */
    struct list hidden_changes; /* oldest first */
    size_t counting_changes;
    const struct audience *audience; /* that all hidden changes share, or NULL */
    unsigned references;
};

enum { MAX_HISTORY_BYTES = 32 << 20 };

struct change {
    struct link link; /* in the collection's history */
    struct entry *entry;
    struct record *before, *after;
    uint64_t revision;
    struct change *earlier; /* of the same entry, unless that one is forgotten */
    uint64_t earlier_revision;
    struct change *next_fresh;
    size_t bytes; /* its weight in the history */
};

/* One stale window over one change. */
struct hidden_change {
    struct link link; /* in the entry's hidden_changes */
    struct hidden_change *next_in_window;
    struct stale_window *stale;
    struct entry *entry;
    struct record *before;
    bool exists_after;
    uint64_t revision;
};

/* Returns the entry, made if need be, with a reference that the caller releases. */
struct entry *entry_acquire(struct collection *collection, const char *name);
void entry_release(struct entry *entry);

/* These accept NULL. */
struct record *record_acquire(struct record *record);
void record_release(struct record *record);
void record_drop_text(struct record *record);

/* False if no hidden change of the entry is for this view. */
bool entry_is_stale_for(const struct entry *entry, const struct view *view);
bool hidden_change_applies(const struct hidden_change *hidden_change, const struct view *view);
struct stale_read hidden_change_describe(const struct hidden_change *hidden_change,
                                         const struct record *seen);

/* Counts a record that goes into an answer; false once there is no room. */
bool scan_budget_spend(struct scan_budget *budget, const struct record *record);

/* Has the next store_publish visit the collection. */
void collection_touch(struct collection *collection);

/* Delivers what each feed may see, and returns the revision that all of them have reached. */
uint64_t feeds_deliver(struct collection *collection);
