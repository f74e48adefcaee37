#include "explore/judge/judge.h"

#include "base/text.h"

/* The last call that the rule touched, or NULL. */
static const struct traced_call *last_touched(const struct evidence *run, const char *rule_name)
{
    const struct traced_call *touched = NULL;
    CALL_EACH (call, run)
        if (value_has_text(call->faults, rule_name))
            touched = call;
    return touched;
}

enum blame judge_blame(const struct evidence *run, const struct judgement *judgement,
                       const char *rule_name, json_t *symbols)
{
    LIST_EACH (struct damage, damage, &judgement->damage)
        if (value_has_text(symbols, damage->symbol))
            return BLAME_CLEAR;
    const struct traced_call *touched = last_touched(run, rule_name);
    if (touched == NULL)
        return BLAME_NONE;
    CALL_EACH (call, run)
        if (call > touched && traced_call_succeeded(call) &&
            text_is(call->operation, touched->operation) &&
            text_is(call->subject, touched->subject))
            return BLAME_NONE;
    if (!traced_call_succeeded(touched))
        return BLAME_CLEAR;
    return touched->effect == EFFECT_READ ? BLAME_POSSIBLE : BLAME_NONE;
}

/* A retry may name its object anew, and is then refused or has a name that no clean run has. */
static bool is_retry(const struct traced_call *call, const struct traced_call *first,
                     const struct symbols *symbols)
{
    return text_is(call->operation, first->operation) &&
           (text_is(call->subject, first->subject) || call->repetition != REPEATS_NOTHING ||
            (call->number > first->overlap && first->effect == EFFECT_CREATE &&
             symbol_is_made_up(symbols_of(symbols, call->subject))));
}

static enum reaction reaction_to(const struct baseline *baseline, const struct evidence *run,
                                 const char *rule_name)
{
    const struct traced_call *touched = rule_name != NULL ? last_touched(run, rule_name) : NULL;
    if (touched == NULL)
        return REACTION_GAVE_UP;
    CALL_EACH (call, run)
        if (call > touched && is_retry(call, touched, &baseline->symbols))
            return REACTION_RETRIED;
    const struct traced_call *last = &run->calls[run->call_count - 1];
    if (touched->effect == EFFECT_READ || traced_call_changed(touched) ||
        last->effect != EFFECT_READ || !traced_call_succeeded(last) ||
        !key_has_same_kind(last->subject, touched->subject))
        return REACTION_GAVE_UP;
    /* If no clean run makes that read, it was only a look at what had gone wrong. */
    CALL_EACH (call, baseline->runs[0])
        if (text_is(call->operation, last->operation) && text_is(call->subject, last->subject))
            return REACTION_IGNORED;
    return REACTION_GAVE_UP;
}

/* The client has only left things undone, and it had no chance yet to hear of the late event. */
static bool has_ended_early(const struct baseline *baseline, const struct evidence *run,
                            const struct list *damage)
{
    if (run->open_window_ms <= baseline->runs[0]->open_window_ms)
        return false;
    bool unfinished = true;
    LIST_EACH (struct damage, item, damage)
        unfinished &= item->type != DAMAGE_REPEAT;
    struct tally tally = tally_of(run, &baseline->symbols);
    const char *step;
    json_t *count;
    json_object_foreach (tally.counters[COUNTER_WRITES], step, count)
        unfinished &=
            json_integer_value(count) <= tally_count(baseline->tallies, COUNTER_WRITES, step);
    tally_free(&tally);
    return unfinished;
}

static enum outcome judge_failure(const struct baseline *baseline, const struct evidence *run,
                                  bool alone, struct judgement *judgement)
{
    if (run->second != NULL && !evidence_command_failed(run->second)) {
        damage_after_second_run(baseline, run, &judgement->damage);
        return judgement->damage.count > 0 ? OUTCOME_DAMAGE : OUTCOME_RECOVERS;
    }
    damage_after_failure(baseline, run, alone, &judgement->damage);
    if (evidence_hung(run))
        return OUTCOME_HUNG;
    /* Some commands never pass twice. They are stuck if one of their own later steps, which no
     * fault touched, has already failed on what the fault left. */
    if (run->second != NULL && (baseline->repeatable || judgement->reaction == REACTION_IGNORED))
        return OUTCOME_STUCK;
    return judgement->damage.count > 0 ? OUTCOME_DAMAGE : OUTCOME_FAILS;
}

struct judgement judge_run(const struct baseline *baseline, const struct evidence *run,
                           const char *rule_name)
{
    struct judgement judgement = {.reaction = reaction_to(baseline, run, rule_name)};
    if (evidence_command_failed(run)) {
        judgement.outcome = judge_failure(baseline, run, rule_name != NULL, &judgement);
        return judgement;
    }
    damage_after_success(baseline, run, rule_name != NULL, &judgement.damage);
    if (judgement.damage.count > 0)
        judgement.outcome = has_ended_early(baseline, run, &judgement.damage)
                                ? OUTCOME_ENDED_EARLY
                                : OUTCOME_SILENTLY_WRONG;
    return judgement;
}
