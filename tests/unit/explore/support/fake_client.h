/* A simulated client with planted flaws. It creates, tags and reads target groups, and then removes
 * all but one. */
#pragma once

#include "explore/support/search.h"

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

/* `context` is a struct fake_client. */
int fake_client_run(struct harness *harness, void *context);
