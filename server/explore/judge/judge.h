/* Judges a run against the clean ones. */
#pragma once

#include "explore/judge/damage.h"
#include "explore/outcome.h"

/* What the client did about the last call that a fault touched. */
enum reaction {
    REACTION_GAVE_UP,
    REACTION_RETRIED,
    /* The write was refused. The client went on, and later stopped at what it read back. */
    REACTION_IGNORED,
};

struct judgement {
    enum outcome outcome;
    enum reaction reaction;
    struct list damage; /* the caller's, for damage_free_all */
};

/* `rule_name` is that of the only fault that fired. It is "" if none did, and NULL if several did.
 */
struct judgement judge_run(const struct baseline *baseline, const struct evidence *run,
                           const char *rule_name);

/* How much a run that went wrong points at one of its faults. */
enum blame {
    BLAME_NONE,
    BLAME_POSSIBLE, /* the client took a stale answer, and never asked again */
    BLAME_CLEAR,    /* the fault made a call fail that never succeeded, or its object is damaged */
};

/* `symbols` are those of the objects that the rule disturbs. */
enum blame judge_blame(const struct evidence *run, const struct judgement *judgement,
                       const char *rule_name, json_t *symbols);
