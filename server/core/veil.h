/* A veil keeps some views from seeing some changes, and learns who looked. A view that may not see
 * a change sees nothing later on that object either, so it only ever gets states that were true. */
#pragma once

#include "core/view.h"

/* Whom some veils are for. Many veils on one object cost others nothing if they share this. */
struct audience {
    bool (*includes)(const struct audience *audience, const struct view *view);
};

struct veil {
    const struct audience *audience; /* NULL for everyone */
    /* Asked whenever one of them consults a covered object. It must not touch the store. */
    bool (*hides)(struct veil *veil, const struct view *view);
    /* Ask even if an older veil has already hidden the object. All three are set before covering.
     */
    bool counts_readers;
    struct cover *covers;
};

/* Covers every write since the last store_publish; false if there was none. */
bool veil_cover_fresh(struct veil *veil, struct store *store);

/* Covers an object, present or not, only to learn who consults it. */
void veil_cover_object(struct veil *veil, struct collection *collection, const char *name);

/* Uncovers everything; feeds catch up at the next store_publish. */
void veil_lift(struct veil *veil);
