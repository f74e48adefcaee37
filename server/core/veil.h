/* A veil keeps some views from seeing some changes, and learns who looked. A view that may not see
 * a change sees nothing later on that object either, so it only ever gets states that were true. */
#pragma once

#include "core/view.h"

/* Whom some veils are for. Many veils on one object cost others nothing if they share this. */
struct audience {
    bool (*includes)(const struct audience *audience, const struct view *view);
};

/* A change that a view has been kept from. All of it is borrowed. */
struct hidden {
    const struct collection *collection;
    const char *name;
    bool existed, exists;              /* just before the change, and just after */
    const struct record *seen, *truth; /* NULL for absent */
};

struct veil {
    const struct audience *audience; /* NULL for everyone */
    /* Asked whenever one of them consults a covered object. It must not touch the store. */
    bool (*hides)(struct veil *veil, const struct view *view);
    /* Ask even if an older veil has already hidden the object. All three are set before covering.
     */
    bool counts_readers;
    /* Optional. Told what a view got instead, whenever `hides` has kept a lookup from a change. */
    void (*on_hidden)(struct veil *veil, const struct view *view, const struct hidden *hidden);
    struct cover *covers;
};

/* Covers every write since the last store_publish; false if there was none. */
bool veil_cover_fresh(struct veil *veil, struct store *store);

/* Covers an object, present or not, only to learn who consults it. */
void veil_cover_object(struct veil *veil, struct collection *collection, const char *name);

/* The veil's change to an object, as a view that it alone misleads gets it; false if none. */
bool veil_find(const struct veil *veil, const struct collection *collection, const char *name,
               struct hidden *hidden);

/* Uncovers everything; feeds catch up at the next store_publish. */
void veil_lift(struct veil *veil);
