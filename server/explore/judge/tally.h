/* What a run amounts to, in terms that can be compared across runs. */
#pragma once

#include "explore/symbols.h"

enum counter {
    /* By kind. */
    COUNTER_EXISTING, /* at the end */
    COUNTER_CREATED,  /* by the client, where a name counts once */
    COUNTER_CREATES,  /* the same, where an object that is created again counts again */
    COUNTER_KEPT,     /* created by the client, and existing at the end */

    /* By symbol. */
    COUNTER_OBJECTS, /* existing at the end */
    COUNTER_ORPHANS, /* the client created these, and no answer told it so */

    /* By "OPERATION SYMBOL". */
    COUNTER_WRITES,             /* that changed something */
    COUNTER_REPEATS,            /* repeated writes that were accepted */
    COUNTER_NEEDLESS_REPEATS,   /* of those, the ones whose first answer had arrived */
    COUNTER_UNPROVOKED_REPEATS, /* of those, the ones with no failed call in between */
    COUNTERS,
};

struct tally {
    json_t *counters[COUNTERS];
    json_t *creators; /* by kind, an operation that created such an object */
    json_t *fields;   /* by symbol, the field checksums of such an object, without bookkeeping */
    json_t *breaches; /* by id, the findings of the APIs that show harm done */
};

struct tally tally_of(const struct evidence *run, const struct symbols *symbols);

static inline json_int_t tally_count(const struct tally *tally, enum counter counter,
                                     const char *key)
{
    return value_integer(tally->counters[counter], key);
}

void tally_free(struct tally *tally);
