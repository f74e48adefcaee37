/* A feed follows one collection's changes in order, as the `watch` observer. At a change that is
 * hidden from it, it waits, and everything later waits behind it. */
#pragma once

#include "core/view.h"

struct feed_event {
    const char *name;
    const struct record *before, *after; /* NULL for a creation and a deletion */
    uint64_t revision;
};

/* Embedded in its owner, who sets the fields above the gap. */
struct feed {
    /* Runs inside store_publish. It must not write to the store, nor open or close a feed. */
    void (*deliver)(struct feed *feed, const struct feed_event *event);
    const char *prefix; /* only names that start with this; borrowed */
    bool cached;        /* as in struct view */
    uint64_t revision;  /* everything up to this has been passed; not below `forgotten` */
    const char *caller; /* who watches, or NULL; borrowed */
    /* Optional. If the changes to catch up on exceed it, feed_open skips them. */
    struct scan_budget *budget;

    struct link link;
    struct collection *collection;
    struct change *waiting_at;
};

/* Changes that already lie after `revision` are delivered at the next store_publish. */
void feed_open(struct feed *feed, struct collection *collection);

/* Does nothing to a feed that is not open. */
void feed_close(struct feed *feed);

/* The revision to resume from without missing anything: what a bookmark may promise. */
uint64_t feed_progress(const struct feed *feed);
