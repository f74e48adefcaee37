/* One thing to try: a rule, aimed at one step of a run. */
#pragma once

#include "explore/evidence.h"
#include "explore/outcome.h"

/* In the order in which they are tried: those that break clients most often come first. */
enum family {
    FAMILY_LOST_REPLY,
    FAMILY_ABSENT,   /* a new object is hidden */
    FAMILY_VANISHED, /* the same, from an operation that has already seen it */
    FAMILY_OUTDATED, /* a change or a removal is hidden */
    FAMILY_REVERTED, /* the same, from an operation that has already seen it */
    FAMILY_LATE_EVENT,
    FAMILY_TRANSIENT_ERROR,
    FAMILY_COMPETING_WRITE,
    FAMILY_CRASH,
    FAMILY_SLOW, /* shows which calls overlap */
    FAMILY_SWAP,
    FAMILIES,
};

enum fault_state {
    FAULT_WAITING,
    FAULT_SUSPECT, /* a run has gone wrong, and the fault is to run alone */
    FAULT_RUNNING,
    FAULT_JUDGED,
    FAULT_ABANDONED, /* its runs go wrong, but never show that it is to blame */
};

/* These join two faults, of which the first brings about the call for the second. */
#define FAULT_NAME_JOINT "-then-"
#define FAULT_SENTENCE_JOINT " Then: "

struct fault {
    struct link link;
    char *name;     /* shared by the faults that differ only in object and occurrence */
    char *sentence; /* no other fault has it. Both start with those of the parent. */
    enum fault_state state;
    enum outcome outcome; /* once judged; for a suspect, that of the run which blames it */

    /* The rest is zeroed in a fault that an earlier search has judged. */
    enum family family;
    json_t *rule;               /* with its own name and description */
    json_t *objects;            /* the symbols of those that it disturbs */
    char *operation;            /* the only one that it disturbs on them, or NULL */
    json_t *steps;              /* each "OPERATION SYMBOL" that it needs */
    const struct fault *parent; /* the fault that brings those steps about, or NULL */
    json_int_t call_number;     /* where it shows, in the latest run that planned or fired it */
    size_t max_batch;           /* how many faults its run may have; 0 for any number */
    /* Among the runs that the client has tolerated, from 1: the one that judged it, and the one
     * that showed its steps. Each is 0 for none. */
    int tolerated_in, planned_in;

    /* A suspect's latest run in which no other fault fired, and its rule's name there; or NULL. */
    struct evidence *failed_run;
    char *failed_rule_name;
    /* Counts of its runs that went wrong: those in which only it fired, and the others. */
    int failed_alone, failed_otherwise;
    int misses, confirmations;
};

/* Appends an operation as part of a fault's name: "elbv2.AddTags" as "-elbv2-add-tags". */
void fault_add_to_name(struct buffer *name, const char *operation);

void fault_set_parent(struct fault *fault, const struct fault *parent);

/* A delay may break a client only when the machine happens to be slow or quick. */
bool fault_depends_on_pace(const struct fault *fault);

/* Whether a run with it has gone wrong, and it has no outcome yet. */
bool fault_is_unsettled(const struct fault *fault);

/* `run` and `rule_name` are NULL for a run in which other faults fired too. */
void fault_suspect(struct fault *fault, enum outcome outcome, struct evidence *run,
                   const char *rule_name);

void fault_settle(struct fault *fault, enum outcome outcome);
void fault_free(struct fault *fault);
