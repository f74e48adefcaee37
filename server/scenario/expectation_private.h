/* What expectation.c, which reads and tallies, shares with expectation_judge.c. */
#pragma once

#include "scenario/expectation.h"

enum {
    EXPECTATION_MAX_FAILURES = 5,
    TALLY_MAX_CALLS = 5,
};

enum expectation_subject {
    SUBJECT_CALLS,
    SUBJECT_LEFTOVERS,
    SUBJECT_FINDINGS,
    SUBJECT_STATE,
};

struct bounds {
    bool given;
    int64_t min, max;
};

/* "after X": each call must follow an X. "before X": none may. */
struct call_order {
    bool given, wants_earlier;
    struct matcher other;
    json_t *seen; /* the number of the first X: by object key for `object: same`, or under "" */
};

/* A call that came in the wrong order. Calls go by their numbers. */
struct order_violation {
    const struct call_order *order;
    char *operation, *key;
    uint64_t call, other_call;
};

/* What matched, on one object or in all. Calls go by their numbers. */
struct match_tally {
    int64_t count;
    char *operation; /* that all of these calls share, or NULL */
    /* The first of them. Where no duplicate is allowed, also the calls that they repeat. */
    uint64_t calls[TALLY_MAX_CALLS];
    int64_t call_count;     /* how many belong there */
    uint64_t last_repeated; /* the last call that was added for being repeated */
    uint64_t other_outcome; /* the last call that matched in all but its outcome */
};

struct expectation {
    struct link link;
    int line;
    char *description;
    enum expectation_subject subject;
    struct matcher matcher;
    json_t *names; /* globs on the kinds of objects or the ids of findings */
    json_t *levels, *checksums;
    struct bounds count, total;
    struct call_order orders[2];

    bool reached;       /* one of its operations has been called */
    struct map tallies; /* by object key */
    struct match_tally in_all;
    struct order_violation violations[EXPECTATION_MAX_FAILURES];
    size_t violation_count;
};

/* The tally under `key`, made if need be. */
struct match_tally *match_tally_of(struct map *tallies, const char *key);
void match_tally_add_call(struct match_tally *tally, uint64_t call);
void match_tallies_free(struct map *tallies);
