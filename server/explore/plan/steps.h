/* A run's calls as steps: each known by its operation, object and occurrence, and never by the
 * order of arrival. Of objects that are treated alike, one stands for all. Beside a controller, the
 * calls of the user are no steps. */
#pragma once

#include "explore/symbols.h"

/* Borrows from the run's evidence and from the symbols. */
struct step {
    const struct traced_call *call;
    const char *symbol;          /* of its subject */
    int64_t occurrence;          /* of this operation on this object, from 0 */
    int64_t under_symbol;        /* the same on all objects with this symbol */
    const char *previous, *next; /* the operations around it on this object, or "" */
    bool chosen; /* its object stands for all that are treated alike, and rules can name it */
};

struct steps {
    struct step *all;
    size_t count;
    const struct symbols *symbols;
    const struct evidence *run;
};

/* Declares `item` and visits each step in order. */
#define STEP_EACH(item, steps)                                                                     \
    for (const struct step *(item) = (steps)->all; (item) < (steps)->all + (steps)->count; (item)++)

struct steps steps_of(const struct evidence *run, const struct symbols *symbols);

/* A new string, "OPERATION SYMBOL". */
json_t *step_label(const struct step *step);

void steps_free(struct steps *steps);
