/* Reading the store as one observer sees it. This is the only place where lag exists: a handler
 * looks things up through its view and gives its ordinary answer. */
#pragma once

#include "core/store.h"

/* Observers that are not operations. */
#define OBSERVER_AUTHORIZER "authorizer"
#define OBSERVER_REFERENCES "references"
#define OBSERVER_WATCH "watch"

/* Under a cap on memory: how much the scans for one answer have handed out. */
struct scan_budget {
    size_t used, granted;
    bool exceeded; /* scans now end early, so the answer must be thrown away */
};

/* A zeroed view sees the truth. */
struct view {
    const char *observer; /* an operation or one of the above */
    bool cached;          /* the real service can serve this observer stale data */
    struct call *reader;  /* NULL for a feed */
    const char *watcher;  /* for a feed: its caller, or NULL */
    /* If not 0, see the collection as it was at this revision, which is not below `forgotten`. */
    uint64_t as_of;
    /* The oldest change that this view has been kept from, or 0. */
    uint64_t oldest_hidden;
    struct scan_budget *budget; /* or NULL */
};

/* Who is looking, or NULL. */
const char *view_caller(const struct view *view);

/* The version that the view sees, or NULL if it sees no such object. */
const struct record *view_get(struct view *view, const struct collection *collection,
                              const char *name);

/* Whether a lag over the object is for this view. Unlike view_get, this does not count as a look,
 * so the lag may still let the view through. */
bool view_may_be_stale(const struct view *view, const struct collection *collection,
                       const char *name);

/* Visits, in name order, the objects whose names start with `prefix`. Each one passed counts as
 * consulted, so look up by name wherever that will do. Writing during a scan is safe.
 *
 *     for (struct scan scan = view_scan(view, roles, "demo/"); scan_next(&scan);)
 */
struct scan {
    const char *name;
    const struct record *record;

    struct view *view;
    const char *prefix; /* borrowed for the scan's life */
    size_t prefix_length;
    const struct slot *upcoming;
};

/* A NULL view scans the truth. */
struct scan view_scan(struct view *view, const struct collection *collection, const char *prefix);

/* The same from the first name above `after`, for paging. */
struct scan view_scan_after(struct view *view, const struct collection *collection,
                            const char *prefix, const char *after);

bool scan_next(struct scan *scan);

/* The first object that the view sees under `prefix`, or NULL. All of them count as consulted, so
 * which windows count the reader does not depend on the order of names. */
const struct record *view_first(struct view *view, const struct collection *collection,
                                const char *prefix);
