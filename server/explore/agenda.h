/* The faults that an exploration has to try, which grow as runs show new calls. */
#pragma once

#include "explore/fault.h"

/* The owner zeroes it and sets the shard. */
struct agenda {
    int64_t shard, shards; /* this one's number, taken modulo theirs; 0 shards means all */
    struct list faults;
    json_t *rules, *steps; /* sets of those that are known */
};

/* Once the baseline has two runs. */
void agenda_start(struct agenda *agenda, const struct baseline *baseline);

/* Adds faults for what the client did, in a run that it survived, only because of `fired`. */
void agenda_follow(struct agenda *agenda, const struct baseline *baseline, json_t *run,
                   struct fault *const *fired, size_t count);

void agenda_free(struct agenda *agenda);
