/* A stale window keeps some views from seeing some changes, and learns who looked. A view that may
 * not see a change sees nothing later on that object either, so it only ever gets states that were
 * true. */
#pragma once

#include "core/view.h"

/* Whom some stale windows are for. Many stale windows on one object cost others nothing if they
 * share this. */
struct audience {
    bool (*includes)(const struct audience *audience, const struct view *view);
};

/* A change that a view has been kept from. All of it is borrowed. */
struct stale_read {
    const struct collection *collection;
    const char *name;
    bool existed, exists;              /* just before the change, and just after */
    const struct record *seen, *truth; /* NULL for absent */
};

struct stale_window {
    const struct audience *audience; /* NULL for everyone */
    /* Asked whenever one of them consults an object of this window. It must not touch the store. */
    bool (*hides)(struct stale_window *stale, const struct view *view);
    /* Ask even if an older stale window has already hidden the object. All three are set before it
     * hides anything.
     */
    bool counts_readers;
    /* Optional. Told what a view got instead, whenever `hides` has kept a lookup from a change. */
    void (*on_hidden)(struct stale_window *stale, const struct view *view,
                      const struct stale_read *hidden);
    struct hidden_change *hidden_changes;
};

/* Hides every write since the last store_publish; false if there was none. */
bool stale_window_hide_fresh(struct stale_window *stale, struct store *store);

/* Observes an object, present or not, only to learn who consults it. */
void stale_window_observe(struct stale_window *stale, struct collection *collection,
                          const char *name);

/* The stale window's change to an object, as a view that it alone misleads gets it; false if none.
 */
bool stale_window_find(const struct stale_window *stale, const struct collection *collection,
                       const char *name, struct stale_read *hidden);

/* Shows everything again; feeds catch up at the next store_publish. */
void stale_window_close(struct stale_window *stale);
