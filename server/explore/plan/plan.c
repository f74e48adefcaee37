#include "explore/plan/plan.h"

#include <inttypes.h>

#include "base/read.h"
#include "base/text.h"
#include "explore/plan/stale_candidates.h"

/* Long enough for a client's other threads to act meanwhile. */
#define LATE_EVENT "1s"
#define SLOW_ANSWER "50ms"
#define SWAP_LIMIT "2s"

/* Later ones of an operation on an object are taken for a loop. */
enum { OCCURRENCES_TRIED = 5 };

/* How the names of each family start. */
static const char *const family_words[FAMILIES] = {
    [FAMILY_LOST_REPLY] = "lost",
    [FAMILY_ABSENT] = "hidden",
    [FAMILY_VANISHED] = "hidden",
    [FAMILY_OUTDATED] = "stale",
    [FAMILY_REVERTED] = "stale",
    [FAMILY_LATE_EVENT] = "stale",
    [FAMILY_TRANSIENT_ERROR] = "error",
    [FAMILY_COMPETING_WRITE] = "rival",
    [FAMILY_CRASH] = "crash",
    [FAMILY_SLOW] = "slow",
    [FAMILY_SWAP] = "swap",
};

/* What a fault is made of. Its sentence is `before`, the step, and `after`. */
struct fault_draft {
    enum family family;
    const struct step *step;
    const struct step *victim; /* the call that it shows in, if that is another */
    const char *link, *other;  /* the rest of its name, as "-from" and an observer; or NULL */
    const char *before, *after;
    json_t *action; /* taken over */
};

/* For the `caller` of a matcher or a lag; NULL for any. */
static const char *caller_of(const struct step *step)
{
    return step->call->role == ROLE_CONTROLLER ? CALLER_CONTROLLER : NULL;
}

/* Takes over the name, the sentence and the rule, which is a matcher with an action. */
static struct fault *new_fault(struct list *faults, enum family family, char *name, char *sentence,
                               json_t *rule)
{
    struct fault *fault = NEW(struct fault);
    *fault = (struct fault){.family = family, .name = name, .sentence = sentence};
    fault->rule = json_pack("{ss ss}", "name", name, "description", sentence);
    json_object_update_new(fault->rule, rule);
    list_append(faults, &fault->link);
    return fault;
}

static char *name_of(const struct fault_draft *draft)
{
    struct buffer name = {0};
    buffer_add(&name, family_words[draft->family]);
    if (draft->family == FAMILY_CRASH)
        fault_add_to_name(&name, value_text(draft->action, "restart"));
    fault_add_to_name(&name, draft->step->call->operation);
    if (draft->link != NULL) {
        const char *dot = strchr(draft->other, '.');
        buffer_add(&name, draft->link);
        fault_add_to_name(&name, dot != NULL ? dot + 1 : draft->other);
    }
    return buffer_take(&name);
}

/* The step reads as in "elbv2.AddTags on web (call 2)". */
static char *sentence_of(const struct fault_draft *draft, int64_t skip)
{
    const struct step *step = draft->step;
    struct buffer text = {0};
    buffer_printf(&text, "%s%s%s", draft->before, step->call->operation,
                  *key_name(step->symbol) != '\0' ? " on " : "");
    symbol_add_name(&text, step->symbol);
    if (skip > 0)
        buffer_printf(&text, " (call %" PRId64 ")", skip + 1);
    buffer_printf(&text, "%s.", draft->after);
    return buffer_take(&text);
}

static struct fault *add_fault(struct list *faults, struct fault_draft draft)
{
    const struct step *step = draft.step, *victim = draft.victim != NULL ? draft.victim : step;
    /* A client that makes up names may try again under a new one, where the fault must not fire
     * again. But once calls on several such objects mingle, only a count for each object finds the
     * same call in every run. */
    bool overall = symbol_is_made_up(step->symbol) &&
                   (step->occurrence == 0 || step->occurrence == step->under_symbol);
    int64_t skip = overall ? step->under_symbol : step->occurrence;
    json_t *rule = json_pack("{ss so ss* ss* so*}", "match", step->call->operation, "object",
                             symbol_as_object(step->symbol), "caller", caller_of(step), "per",
                             overall ? "rule" : NULL, "skip", skip > 0 ? json_integer(skip) : NULL);
    json_object_update(rule, draft.action);
    struct fault *fault =
        new_fault(faults, draft.family, name_of(&draft), sentence_of(&draft, skip), rule);
    json_decref(draft.action);
    fault->call_number = victim->call->number;
    fault->objects = json_pack("[ss]", step->symbol, victim->symbol);
    fault->steps = json_pack("[oo]", step_label(step), step_label(victim));
    /* These make a client go back, or stop, at a point that later counts depend on. */
    if (draft.family != FAMILY_ABSENT && draft.family != FAMILY_VANISHED &&
        draft.family != FAMILY_LATE_EVENT && draft.family != FAMILY_SWAP)
        fault->operation = xstrdup(victim->call->operation);
    return fault;
}

static void plan_lag(const struct step *write, const struct stale_candidate *candidate,
                     struct list *faults)
{
    bool is_check = !text_is(candidate->observer, candidate->reader->call->operation);
    int64_t seen = candidate->position;
    struct buffer after = {0};
    buffer_printf(&after, ", one %s %s does not see the %s", candidate->observer,
                  is_check ? "check" : "call", candidate->of_new_object ? "new object" : "change");
    if (seen > 0)
        buffer_printf(&after,
                      ", although %" PRId64 " before it did. This needs a read to go backwards",
                      seen);
    enum family first = candidate->of_new_object ? FAMILY_ABSENT : FAMILY_OUTDATED;
    enum family later = candidate->of_new_object ? FAMILY_VANISHED : FAMILY_REVERTED;
    add_fault(faults, (struct fault_draft){
                          seen > 0 ? later : first, write, candidate->reader, "-from",
                          candidate->observer, "After ", after.data,
                          json_pack("{s{ss ss* so* si}}", "lag", "from", candidate->observer,
                                    "caller", caller_of(candidate->reader), "after",
                                    seen > 0 ? json_integer(seen) : NULL, "calls", 1)});
    buffer_free(&after);
}

static void plan_late_event(const struct step *write, json_t *watched, struct list *faults)
{
    json_t *kind = key_kind(write->call->subject);
    if (json_object_get(watched, json_string_value(kind)) != NULL) {
        struct fault *fault = add_fault(
            faults, (struct fault_draft){FAMILY_LATE_EVENT, write, NULL, "-from", OBSERVER_WATCH,
                                         "The event of ", " reaches watches " LATE_EVENT " late",
                                         json_pack("{s{ss ss* ss}}", "lag", "from", OBSERVER_WATCH,
                                                   "caller", caller_of(write), "for", LATE_EVENT)});
        /* All later events of the kind wait behind it. */
        json_array_append(fault->objects, kind);
    }
    json_decref(kind);
}

/* A restart may repair what another fault did, so each has a run of its own. */
static void plan_crashes(const struct step *write, struct list *faults)
{
    for (const char *const *when = WORDS("before", "after"); *when != NULL; when++) {
        char *before = xasprintf("The controller crashes just %s ", *when);
        add_fault(faults, (struct fault_draft){FAMILY_CRASH, write, .before = before, .after = "",
                                               .action = json_pack("{ss}", "restart", *when)})
            ->max_batch = 1;
        free(before);
    }
}

static void plan_write(const struct steps *steps, const struct step *write, json_t *watched,
                       struct list *faults)
{
    const char *operation = write->call->operation;
    const struct api_traits *traits = traits_of(steps->symbols->apis, operation);
    add_fault(faults, (struct fault_draft){
                          FAMILY_LOST_REPLY, write, .before = "The answer to ", .after = " is lost",
                          .action = json_pack("{s{ss ss}}", "cut", "at", "after", "how", "close")});
    if (!traits->is_never_stale) {
        struct stale_candidate *candidates = stale_candidates_of(steps, write);
        for (const struct stale_candidate *each = candidates; each->reader != NULL; each++)
            plan_lag(write, each, faults);
        free(candidates);
    }
    if (steps->run->timed)
        plan_late_event(write, watched, faults);
    if (steps->run->has_controller)
        plan_crashes(write, faults);
    json_t *competing = traits->competing_write != NULL ? traits->competing_write(operation) : NULL;
    if (competing != NULL)
        add_fault(faults, (struct fault_draft){FAMILY_COMPETING_WRITE, write,
                                               .before = "Another writer gets in before ",
                                               .after = "", .action = competing});
}

/* A server this quick answers each call before the next arrives, so calls that a client makes side
 * by side overlap only when answers take time. */
static void plan_slow_answers(json_t *written, const char *caller, struct list *faults)
{
    json_t *names = json_array(), *objects = json_array(), *unused;
    const char *symbol;
    json_object_foreach (written, symbol, unused) {
        json_array_append_new(objects, json_string(symbol));
        if (!value_has_text(names, key_name(symbol)))
            json_array_append_new(names, json_string(key_name(symbol)));
    }
    struct fault *fault = new_fault(
        faults, FAMILY_SLOW, xasprintf("%s-answers", family_words[FAMILY_SLOW]),
        xstrdup("Answers take " SLOW_ANSWER "."),
        json_pack("{ss so ss* si s{ss ss}}", "match", "*", "object", names, "caller", caller,
                  "times", OCCURRENCES_TRIED, "hold", "at", "after", "for", SLOW_ANSWER));
    fault->objects = objects;
    fault->steps = json_array();
    fault->max_batch = 1;
}

/* A new set. Even a watch that is opened after a write may start from before it. */
static json_t *watched_kinds(const struct steps *steps)
{
    json_t *watched = json_object();
    STEP_EACH (step, steps)
        if (step->call->streams)
            key_count_kind(watched, step->call->subject);
    return watched;
}

void plan_faults(const struct steps *steps, struct list *faults)
{
    json_t *watched = watched_kinds(steps), *written = json_object();
    STEP_EACH (step, steps) {
        if (!step->chosen || step->occurrence >= OCCURRENCES_TRIED)
            continue;
        if (traced_call_changed(step->call)) {
            plan_write(steps, step, watched, faults);
            json_object_set_new(written, step->symbol, json_true());
        }
        const char *error = traits_of(steps->symbols->apis, step->call->operation)->transient_error;
        if (step->occurrence == 0)
            add_fault(faults, (struct fault_draft){
                                  FAMILY_TRANSIENT_ERROR, step, .before = "",
                                  .after = " is refused once, with a 503",
                                  .action = json_pack("{s{ss}}", "reply", "error", error)});
    }
    if (steps->run->timed && json_object_size(written) > 0)
        plan_slow_answers(written, caller_of(steps->all), faults);
    json_decref(watched);
    json_decref(written);
}

static void plan_swap(const struct step *first, const struct step *second, struct list *faults)
{
    char *after = xasprintf(" is overtaken by %s", second->call->operation);
    add_fault(faults, (struct fault_draft){FAMILY_SWAP, first, second, "-with",
                                           second->call->operation, "", after,
                                           json_pack("{s{s{ss ss ss} ss}}", "hold", "until",
                                                     "match", second->call->operation, "object",
                                                     "same", "at", "after", "limit", SWAP_LIMIT)});
    free(after);
}

void plan_swaps(const struct steps *steps, struct list *faults)
{
    STEP_EACH (first, steps) {
        if (!first->chosen || first->occurrence >= OCCURRENCES_TRIED)
            continue;
        for (const struct step *second = first + 1;
             second < steps->all + steps->count && second->call->number <= first->call->overlap;
             second++)
            if (text_is(first->call->subject, second->call->subject) &&
                (first->call->effect != EFFECT_READ || second->call->effect != EFFECT_READ))
                plan_swap(first, second, faults);
    }
}
