#include "explore/outcome.h"

#include "base/text.h"

#define STUCK_MEANING                                                                              \
    "The command fails, and a second run with no fault fails too. Or the run never ends."

const struct outcome_words outcome_words[OUTCOMES] = {
    [OUTCOME_TOLERATED] = {"tolerated", NULL, "The run ends as a run with no fault does."},
    [OUTCOME_SILENTLY_WRONG] = {"succeeded wrongly", "silently wrong",
                                "The command exits 0, but the result is wrong."},
    [OUTCOME_STUCK] = {"failed with damage", "stuck", STUCK_MEANING},
    [OUTCOME_HUNG] = {"hung", "stuck", STUCK_MEANING},
    [OUTCOME_DAMAGE] = {"failed with damage", "damage",
                        "The command fails and does harm that a second run does not repair."},
    [OUTCOME_FAILS] = {"failed cleanly", "fails",
                       "The command fails. A second run tells nothing, because the command also "
                       "fails when it is repeated after a run with no fault."},
    [OUTCOME_RECOVERS] = {"failed cleanly", "recovers",
                          "The command fails, and a second run with no fault repairs everything."},
    [OUTCOME_NOT_REPEATED] = {"not repeated", NULL,
                              "A run went wrong, but another run with the same fault did not."},
    [OUTCOME_NEVER_FIRED] = {"never fired", NULL,
                             "The client did not make the call that the fault was aimed at, or no "
                             "watch was there to get the late event."},
    [OUTCOME_ENDED_EARLY] = {"ended early", NULL,
                             "The command ended with work left to do while the fault still lasted, "
                             "so the run was not judged."},
};

const char *outcome_label(enum outcome outcome)
{
    const struct outcome_words *words = &outcome_words[outcome];
    return words->severity != NULL ? words->severity : words->name;
}

enum outcome outcome_named(const char *name, const char *severity)
{
    enum outcome outcome = 0;
    while (outcome < OUTCOMES &&
           !(text_is(outcome_words[outcome].name, name) &&
             text_is(outcome_label(outcome), severity != NULL ? severity : name)))
        outcome++;
    return outcome;
}
