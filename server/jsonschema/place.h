/* Where a walk is in a JSON value. Each step lives on the walker's stack, and text is made only
 * when there is something to report. NULL is the top. */
#pragma once

#include "base/buffer.h"

struct json_place {
    const struct json_place *parent;
    const char *name; /* NULL for an item of a list */
    size_t index;
    bool is_key; /* written as [name] rather than .name */
};

#define PLACE_MEMBER(parent, name) (&(const struct json_place){parent, name})
#define PLACE_KEY(parent, name) (&(const struct json_place){parent, name, .is_key = true})
#define PLACE_ITEM(parent, index) (&(const struct json_place){parent, NULL, index})

/* For the caller to free: "spec.ports[0].name", or "" for the top. */
NEVER_NULL char *json_place_text(const struct json_place *place);
