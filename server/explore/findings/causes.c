#include "explore/findings/causes.h"

#include "base/text.h"

enum mistake_id {
    IGNORES_ERROR,
    STOPS_HALFWAY,
    NO_RETRY,
    BAD_RETRY,
    OTHER_WRITER,
    NEW_OBJECT,
    OLD_STATE,
    STALE_CACHE,
    BLIND_RETRY,
    LOSES_TRACK,
    CRASH,
    ORDER,
    VANISHED,
    REVERTED,
};

static const struct mistake mistakes[] = {
    [IGNORES_ERROR] = {"ignores-503", "The client goes on after a 503 as if the call had worked."},
    [STOPS_HALFWAY] = {"stops-halfway", "The client leaves its work half done after one 503."},
    [NO_RETRY] = {"does-not-retry", "The client does not retry a call that fails."},
    [BAD_RETRY] = {"bad-retry", "The client retries after a 503, but still goes wrong."},
    [OTHER_WRITER] = {"other-writer", "The client does not expect another writer."},
    [NEW_OBJECT] = {"new-object-not-visible",
                    "The client expects a new object to be visible at once."},
    [OLD_STATE] = {"change-not-visible", "The client expects a change to be visible at once."},
    [STALE_CACHE] = {"stale-cache", "The client acts on a cache that is behind its own writes."},
    [BLIND_RETRY] = {"repeats-lost-write", "The client repeats a write whose answer is lost, and "
                                           "does not expect that the first one worked."},
    [LOSES_TRACK] = {"forgets-lost-write",
                     "The client loses track of a write whose answer is lost."},
    [CRASH] = {"crash", "The controller does not finish its work correctly after a crash."},
    [ORDER] = {"call-order", "The client depends on the timing of calls that overlap."},
    [VANISHED] = {"object-vanishes",
                  "The client does not expect a new object to vanish once it has seen it."},
    [REVERTED] = {"old-state-returns",
                  "The client does not expect the old state once it has seen the new one."},
};

static bool is_mild(enum outcome outcome)
{
    return outcome == OUTCOME_FAILS || outcome == OUTCOME_RECOVERS;
}

static enum mistake_id mistake_after_error(const struct judgement *judgement)
{
    if (judgement->reaction == REACTION_RETRIED)
        return BAD_RETRY;
    if (judgement->reaction == REACTION_IGNORED || judgement->outcome == OUTCOME_SILENTLY_WRONG)
        return IGNORES_ERROR;
    return is_mild(judgement->outcome) ? NO_RETRY : STOPS_HALFWAY;
}

static enum mistake_id mistake_after_lost_reply(const struct judgement *judgement)
{
    if (judgement->reaction == REACTION_RETRIED)
        return BLIND_RETRY;
    return is_mild(judgement->outcome) ? NO_RETRY : LOSES_TRACK;
}

const struct mistake *mistake_of(enum family family, const struct judgement *judgement)
{
    static const enum mistake_id by_family[FAMILIES] = {
        [FAMILY_ABSENT] = NEW_OBJECT,
        [FAMILY_VANISHED] = VANISHED,
        [FAMILY_OUTDATED] = OLD_STATE,
        [FAMILY_REVERTED] = REVERTED,
        [FAMILY_LATE_EVENT] = STALE_CACHE,
        [FAMILY_COMPETING_WRITE] = OTHER_WRITER,
        [FAMILY_CRASH] = CRASH,
        [FAMILY_SLOW] = ORDER,
        [FAMILY_SWAP] = ORDER,
    };
    if (family == FAMILY_TRANSIENT_ERROR)
        return &mistakes[mistake_after_error(judgement)];
    if (family == FAMILY_LOST_REPLY)
        return &mistakes[mistake_after_lost_reply(judgement)];
    return &mistakes[by_family[family]];
}

char *mistake_cause_name(const struct mistake *mistake, enum outcome outcome)
{
    const char *ending = outcome == OUTCOME_SILENTLY_WRONG ? "-silent" : "-lasting";
    return xasprintf("%s%s", mistake->name, is_mild(outcome) ? "" : ending);
}

const struct mistake *mistake_of_cause(const char *name, enum outcome outcome)
{
    const struct mistake *found = NULL;
    for (size_t i = 0; i < COUNT(mistakes); i++) {
        char *own = mistake_cause_name(&mistakes[i], outcome);
        found = text_is(own, name) ? &mistakes[i] : found;
        free(own);
    }
    return found;
}
