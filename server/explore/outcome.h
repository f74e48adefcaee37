/* What became of a run, or of a fault. */
#pragma once

#include <stdbool.h>

enum outcome {
    OUTCOME_TOLERATED,
    /* The harmful ones, the worst first. */
    OUTCOME_SILENTLY_WRONG,
    OUTCOME_STUCK,
    OUTCOME_HUNG,
    OUTCOME_DAMAGE,
    OUTCOME_FAILS, /* and no second run tells whether it recovers */
    OUTCOME_RECOVERS,
    OUTCOME_NOT_REPEATED,
    /* These leave the fault unjudged. */
    OUTCOME_NEVER_FIRED,
    OUTCOME_ENDED_EARLY,
    OUTCOMES,
};

struct outcome_words {
    const char *name;     /* how the command ended */
    const char *severity; /* NULL unless it is harmful */
    const char *meaning;  /* of the severity, or else of the name; whole sentences */
};

extern const struct outcome_words outcome_words[OUTCOMES];

static inline bool outcome_is_harmful(enum outcome outcome)
{
    return outcome >= OUTCOME_SILENTLY_WRONG && outcome <= OUTCOME_RECOVERS;
}

/* Whether the command ended by itself, with another status than 0. */
static inline bool outcome_is_failure(enum outcome outcome)
{
    return outcome_is_harmful(outcome) && outcome != OUTCOME_SILENTLY_WRONG &&
           outcome != OUTCOME_HUNG;
}

/* Its severity, or else its name. */
const char *outcome_label(enum outcome outcome);

/* The one with these words, or OUTCOMES. */
enum outcome outcome_named(const char *name, const char *severity);
