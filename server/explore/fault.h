/* One thing to try: a rule, aimed at one step of a run. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"
#include "explore/judge.h"

/* The most fruitful first. */
enum family {
    FAMILY_LOST_REPLY,
    FAMILY_ABSENT,   /* a new object is hidden */
    FAMILY_OUTDATED, /* a change or a removal is */
    FAMILY_LATE_EVENT,
    FAMILY_TRANSIENT_ERROR,
    FAMILY_COMPETING_WRITE,
    FAMILY_SLOW, /* shows which calls overlap */
    FAMILY_SWAP,
};

enum fault_state {
    FAULT_WAITING,
    FAULT_SUSPECT, /* a run has failed, and it is to run alone */
    FAULT_RUNNING,
    FAULT_JUDGED,
    FAULT_PRESUMED, /* to fail as its like have */
};

struct fault {
    struct link link;
    enum family family;
    char *name;  /* shared by the faults that differ only in object and occurrence */
    char *likes; /* shared by those that a client may treat all alike */
    char *text;  /* a sentence */
    json_t *rule;
    json_t *objects;            /* the symbols of those that it disturbs */
    char *operation;            /* the only one that it disturbs on them, or NULL */
    json_t *steps;              /* each "OPERATION SYMBOL" that it needs */
    const struct fault *parent; /* the fault that brings those steps about, or NULL */

    int64_t
        call_number; /* that it shows in, in the latest run that it was planned from or fired in */
    enum fault_state state;
    enum outcome outcome; /* once judged; for a suspect, that of the run that accuses it */
    json_t *sighting;     /* that run's evidence, if no other fault fired in it */
    int tries, misses, sightings, confirmations;
    size_t max_batch; /* in one run; 0 for any */
};

/* Appends an operation as part of a fault's name: "elbv2.AddTags" as "-elbv2-add-tags". */
void fault_add_to_name(struct buffer *name, const char *operation);

/* Its text, after its parent's. The caller frees it. */
char *fault_sentence(const struct fault *fault);

void fault_settle(struct fault *fault, enum outcome outcome);
void fault_free(struct fault *fault);
