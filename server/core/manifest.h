/* What an API provides so that --apply can store users' own files in it. */
#pragma once

#include "base/node.h"
#include "core/http.h"

struct manifest_format {
    /* The documents inside one that is only a list of others; else NULL. */
    const struct node *(*items)(const struct node *document);

    /* Whether other documents may need this one. Those are stored first. */
    bool (*is_needed_first)(const struct node *document);

    /* Builds the request that stores the document, or sets a problem. */
    void (*compose)(void *state, const struct node *document, struct http_request *request,
                    struct problem *problem);

    /* Sets the problem from a refusal of that request, at the line that is most to blame. */
    void (*explain)(const struct node *document, const struct http_response *refusal,
                    struct problem *problem);
};
