#include "explore/plan.h"

#include <inttypes.h>

#include "base/text.h"
#include "explore/evidence.h"
#include "explore/stale_candidates.h"

/* Long enough for a client's other threads to act meanwhile. */
#define LATE_EVENT "1s"
#define SLOW_ANSWER "50ms"
#define SWAP_LIMIT "2s"

/* Later ones of an operation on an object are taken for a loop. */
enum { OCCURRENCES_TRIED = 5 };

static const char *const family_words[] = {
    [FAMILY_LOST_REPLY] = "lost",
    [FAMILY_ABSENT] = "hidden",
    [FAMILY_OUTDATED] = "stale",
    [FAMILY_LATE_EVENT] = "stale",
    [FAMILY_TRANSIENT_ERROR] = "error",
    [FAMILY_COMPETING_WRITE] = "rival",
    [FAMILY_SLOW] = "slow",
    [FAMILY_SWAP] = "swap",
};

/* As in "elbv2.AddTags on web (call 2)". The caller frees it. */
static char *describe(const char *operation, const char *symbol, int64_t occurrence)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s%s", operation, *key_name(symbol) ? " on " : "");
    symbol_add_name(&text, symbol);
    if (occurrence > 0)
        buffer_printf(&text, " (call %" PRId64 ")", occurrence + 1);
    return buffer_take(&text);
}

/* A new matcher. A client that makes up names may try again under a new one, and must not be struck
 * again there. But once calls on several such objects mingle, only a count for each finds the same
 * call in every run. */
static json_t *aim_at(const struct step *step)
{
    bool overall = symbol_is_made_up(step->symbol) &&
                   (step->occurrence == 0 || step->occurrence == step->under_symbol);
    int64_t skip = overall ? step->under_symbol : step->occurrence;
    return json_pack("{ss so ss* so*}", "match", step->operation, "object",
                     symbol_as_object(step->symbol), "per", overall ? "rule" : NULL, "skip",
                     skip > 0 ? json_integer(skip) : NULL);
}

/* What a fault is made of. Its sentence is `before`, the step, and `after`. */
struct fault_draft {
    enum family family;
    const struct step *step;
    const struct step *victim; /* the call that it shows in, if that is another */
    const char *link, *other;  /* the rest of its name, as "-from" and an observer; or NULL */
    const char *before, *after;
    json_t *action; /* taken over */
};

static struct fault *add_fault(struct list *faults, struct fault_draft fault_draft)
{
    const struct step *step = fault_draft.step,
                      *victim = fault_draft.victim ? fault_draft.victim : step;
    struct buffer name = {0};
    buffer_add(&name, family_words[fault_draft.family]);
    fault_add_to_name(&name, step->operation);
    if (fault_draft.link != NULL) {
        const char *dot = strchr(fault_draft.other, '.');
        buffer_add(&name, fault_draft.link);
        fault_add_to_name(&name, dot != NULL ? dot + 1 : fault_draft.other);
    }
    char *subject = describe(step->operation, step->symbol, step->occurrence);
    struct fault *fault = NEW(struct fault);
    *fault = (struct fault){
        .family = fault_draft.family,
        .name = buffer_take(&name),
        .likes = xasprintf("%d %.*s %d", fault_draft.family, (int)strcspn(victim->operation, "."),
                           victim->operation, victim->effect),
        .text = xasprintf("%s%s%s.", fault_draft.before, subject, fault_draft.after),
        .rule = aim_at(step),
        .call_number = value_integer(victim->call, "number"),
        .objects = json_pack("[ss]", step->symbol, victim->symbol),
        .steps = json_pack("[oo]", step_label(step), step_label(victim)),
    };
    json_object_update_new(fault->rule, fault_draft.action);
    /* The others make a client go back, or stop, at a point that later counts depend on. */
    if (fault_draft.family != FAMILY_ABSENT && fault_draft.family != FAMILY_LATE_EVENT &&
        fault_draft.family != FAMILY_SWAP)
        fault->operation = xstrdup(victim->operation);
    list_append(faults, &fault->link);
    free(subject);
    return fault;
}

static void plan_lags(const struct steps *steps, const struct step *write, struct list *faults)
{
    struct stale_candidate *candidates = stale_candidates_of(steps, write);
    for (const struct stale_candidate *candidate = candidates; candidate->reader != NULL;
         candidate++) {
        bool is_check = strcmp(candidate->observer, candidate->reader->operation) != 0;
        struct buffer after = {0};
        buffer_printf(&after, " is hidden once from %s%s%s", is_check ? "the " : "",
                      candidate->observer, is_check ? " check" : "");
        if (candidate->position > 0)
            buffer_printf(&after, ", after %" PRId64 " such call%s seen it", candidate->position,
                          candidate->position == 1 ? " has" : "s have");
        json_t *position = candidate->position > 0 ? json_integer(candidate->position) : NULL;
        add_fault(faults, (struct fault_draft){
                              candidate->of_new_object ? FAMILY_ABSENT : FAMILY_OUTDATED, write,
                              candidate->reader, "-from", candidate->observer, "", after.data,
                              json_pack("{s{ss so* si}}", "lag", "from", candidate->observer,
                                        "after", position, "calls", 1)});
        buffer_free(&after);
    }
    free(candidates);
}

static void plan_late_event(const struct step *write, json_t *watched, struct list *faults)
{
    json_t *kind = key_kind(write->key);
    if (json_object_get(watched, json_string_value(kind)) != NULL) {
        struct fault *fault = add_fault(
            faults, (struct fault_draft){
                        FAMILY_LATE_EVENT, write, NULL, "-from", OBSERVER_WATCH, "",
                        " reaches watches " LATE_EVENT " late",
                        json_pack("{s{ss ss}}", "lag", "from", OBSERVER_WATCH, "for", LATE_EVENT)});
        /* The events of all the kind wait behind it. */
        json_array_append(fault->objects, kind);
    }
    json_decref(kind);
}

static void plan_write(const struct steps *steps, const struct step *write, json_t *watched,
                       struct list *faults)
{
    add_fault(faults, (struct fault_draft){
                          FAMILY_LOST_REPLY, write, .before = "The answer to ", .after = " is lost",
                          .action = json_pack("{s{ss ss}}", "cut", "at", "after", "how", "close")});
    plan_lags(steps, write, faults);
    if (steps->timed)
        plan_late_event(write, watched, faults);
    const struct api_traits *traits = traits_of(steps->symbols->apis, write->operation);
    json_t *competing =
        traits->competing_write != NULL ? traits->competing_write(write->operation) : NULL;
    if (competing != NULL)
        add_fault(faults, (struct fault_draft){FAMILY_COMPETING_WRITE, write,
                                               .before = "Another writer gets in before ",
                                               .after = "", .action = competing});
}

/* A server this quick answers each call before the next arrives, so calls that a client makes side
 * by side overlap only when answers take time. */
static void plan_slow_answers(json_t *written, struct list *faults)
{
    struct fault *fault = NEW(struct fault);
    json_t *names = json_array(), *objects = json_array(), *unused;
    const char *symbol;
    json_object_foreach (written, symbol, unused) {
        json_array_append_new(objects, json_string(symbol));
        if (!value_has_text(names, key_name(symbol)))
            json_array_append_new(names, json_string(key_name(symbol)));
    }
    *fault = (struct fault){
        .family = FAMILY_SLOW,
        .name = xasprintf("%s-answers", family_words[FAMILY_SLOW]),
        .likes = xstrdup(family_words[FAMILY_SLOW]),
        .text = xstrdup("Answers take " SLOW_ANSWER "."),
        .rule = json_pack("{ss so si s{ss ss}}", "match", "*", "object", names, "times",
                          OCCURRENCES_TRIED, "hold", "at", "after", "for", SLOW_ANSWER),
        .objects = objects,
        .steps = json_array(),
        .max_batch = 1,
    };
    list_append(faults, &fault->link);
}

/* A new set. Even a watch that is opened after a write may start from before it. */
static json_t *watched_kinds(const struct steps *steps)
{
    json_t *watched = json_object();
    for (const struct step *step = steps->all; step < steps->all + steps->count; step++) {
        if (value_is_true(step->call, "streams")) {
            json_t *kind = key_kind(step->key);
            json_object_set_new(watched, json_string_value(kind), kind);
        }
    }
    return watched;
}

void plan_faults(const struct steps *steps, struct list *faults)
{
    json_t *watched = watched_kinds(steps), *written = json_object();
    for (const struct step *step = steps->all; step < steps->all + steps->count; step++) {
        if (!step->chosen || step->occurrence >= OCCURRENCES_TRIED)
            continue;
        if (json_object_get(step->call, "changes") != NULL) {
            plan_write(steps, step, watched, faults);
            json_object_set_new(written, step->symbol, json_true());
        }
        if (step->occurrence == 0)
            add_fault(faults,
                      (struct fault_draft){
                          FAMILY_TRANSIENT_ERROR, step, .before = "",
                          .after = " is refused once, with a 503",
                          .action = json_pack(
                              "{s{ss}}", "reply", "error",
                              traits_of(steps->symbols->apis, step->operation)->transient_error)});
    }
    if (steps->timed && json_object_size(written) > 0)
        plan_slow_answers(written, faults);
    json_decref(watched);
    json_decref(written);
}

static void plan_swap(const struct step *first, const struct step *second, struct list *faults)
{
    char *after = xasprintf(" is overtaken by %s", second->operation);
    add_fault(faults, (struct fault_draft){FAMILY_SWAP, first, second, "-with", second->operation,
                                           "", after,
                                           json_pack("{s{s{ss ss ss} ss}}", "hold", "until",
                                                     "match", second->operation, "object", "same",
                                                     "at", "after", "limit", SWAP_LIMIT)});
    free(after);
}

void plan_swaps(const struct steps *steps, struct list *faults)
{
    const struct step *end = steps->all + steps->count;
    for (const struct step *first = steps->all; first < end; first++) {
        if (!first->chosen || first->occurrence >= OCCURRENCES_TRIED)
            continue;
        json_int_t overlap = value_integer(first->call, "overlap");
        for (const struct step *second = first + 1;
             second < end && value_integer(second->call, "number") <= overlap; second++)
            if (text_is(first->key, second->key) &&
                (first->effect != EFFECT_READ || second->effect != EFFECT_READ))
                plan_swap(first, second, faults);
    }
}
