/* A simulated client with planted flaws, and an exploration of it with no processes. It creates,
 * tags and reads target groups, and then removes them. */
#pragma once

#include "explore/exploration.h"
#include "support/harness.h"

enum flaw {
    FLAW_TAGS_ONCE = 1 << 0,        /* fails if AddTags does not find its group */
    FLAW_READS_ONCE = 1 << 1,       /* the same for reading the attributes */
    FLAW_FORGETS_MISSING = 1 << 2,  /* does not delete a group that it does not find */
    FLAW_RENAMES_ON_RETRY = 1 << 3, /* after a lost answer, creates under another name */
    FLAW_SKIPS_REFUSED = 1 << 4,    /* goes on without its tags after a 503 */
    FLAW_TRUSTS_CHECK = 1 << 5,     /* after a lost answer to AddTags, fails if a check gets 503 */
    FLAWS = 6,
};

struct fake_client {
    unsigned flaws;
    int groups;
    bool makes_up_names;
    uint64_t random;
    int runs;             /* so far */
    int runs_a_tick;      /* if not 0, its names come from a clock that moves after so many */
    bool fails_by_itself; /* in three runs of four, after the first two */
};

/* Runs it once, and returns the evidence, which lasts until the test ends. */
json_t *fake_client_run(struct fake_client *fake_client, const char *scenario);

/* What `raceway run` would make of that evidence. */
bool fake_client_passed(json_t *evidence);

/* Takes the exploration to its end, with up to `jobs` runs under way that end in random order.
 * Returns its summary. Both last until the test ends. */
json_t *fake_client_explore(struct fake_client *fake_client, struct exploration *exploration,
                            size_t jobs);
