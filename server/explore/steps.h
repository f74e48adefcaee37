/* A run's calls as steps: each known by its operation, object and occurrence, and never by the
 * order of arrival. Of objects that are treated alike, one stands for all. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/call.h"
#include "explore/symbols.h"

/* Borrows from the run's evidence and from the symbols. */
struct step {
    json_t *call;
    const char *operation, *key, *symbol;
    enum effect effect;
    int64_t occurrence;          /* of this operation on this object, from 0 */
    int64_t under_symbol;        /* the same on all objects with this symbol */
    const char *previous, *next; /* the operations around it on this object, or "" */
    bool chosen;                 /* its object stands for its like, and rules can name it */
};

struct steps {
    struct step *all;
    size_t count;
    const struct symbols *symbols;
    bool timed;
};

struct steps steps_of(json_t *run, const struct symbols *symbols);

/* A new string, "OPERATION SYMBOL". */
json_t *step_label(const struct step *step);

void steps_free(struct steps *steps);
