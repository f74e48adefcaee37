/* Judges expectations, and says in plain sentences what happened instead. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/text.h"
#include "base/value.h"
#include "scenario/expectation_private.h"
#include "scenario/stored.h"

/* One expectation while it is judged. */
struct assessment {
    const struct scenario *scenario;
    const struct expectation *expectation;
    enum expectation_scope scope;
    const struct map *tallies;
    const struct match_tally *in_all;
    json_t *failures, *calls;
    struct buffer sentence;
};

static bool is_full(const struct assessment *assessment)
{
    return json_array_size(assessment->failures) >= EXPECTATION_MAX_FAILURES;
}

static void end_sentence(struct assessment *assessment)
{
    json_array_append_new(assessment->failures, journal_text(buffer_text(&assessment->sentence)));
    buffer_free(&assessment->sentence);
}

static void add_times(struct buffer *out, int64_t count)
{
    if (count == 1 || count == 2)
        buffer_add(out, count == 1 ? " once" : " twice");
    else
        buffer_printf(out, " %" PRId64 " times", count);
}

/* "instance db", for a key that is "KIND NAME" or, where the kind is not known, " NAME". */
static void add_object(struct assessment *assessment, const char *lead, const char *key)
{
    struct buffer *out = &assessment->sentence;
    const char *name = key != NULL ? strchr(key, ' ') + 1 : "";
    if (*name == '\0')
        return;
    char *kind = xstrndup(key, (size_t)(name - 1 - key));
    buffer_add(out, lead);
    if (traits_add_noun(assessment->scenario->world.apis, kind, out))
        buffer_add(out, " ");
    buffer_add(out, name);
    free(kind);
}

static void link_call(struct assessment *assessment, uint64_t seq)
{
    ITEM_EACH (known, assessment->calls)
        if ((uint64_t)json_integer_value(known) == seq)
            return;
    json_array_append_new(assessment->calls, json_integer((json_int_t)seq));
}

static int compare_seqs(const void *one, const void *other)
{
    uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

/* " (calls 31 and 38)", of those that the journal still has. `count` may exceed what is listed. */
static void add_calls(struct assessment *assessment, const uint64_t *numbers, int64_t count)
{
    struct buffer *out = &assessment->sentence;
    uint64_t seqs[TALLY_MAX_CALLS];
    int64_t known = 0;
    for (int64_t i = 0; i < MIN(count, TALLY_MAX_CALLS); i++)
        if ((seqs[known] = journal_seq_of(&assessment->scenario->journal, numbers[i])) != 0)
            known++;
    if (known == 0)
        return;
    qsort(seqs, (size_t)known, sizeof(*seqs), compare_seqs);
    buffer_add(out, count == 1 ? " (call " : " (calls ");
    for (int64_t i = 0; i < known; i++) {
        buffer_printf(out, "%s%" PRIu64, i == 0 ? "" : i == count - 1 ? " and " : ", ", seqs[i]);
        link_call(assessment, seqs[i]);
    }
    if (known < count)
        buffer_printf(out, " and %" PRId64 " more", count - known);
    buffer_add(out, ")");
}

static void add_last_answer(struct assessment *assessment, uint64_t number)
{
    const struct journal *journal = &assessment->scenario->journal;
    json_t *line = journal_get(journal, journal_seq_of(journal, number));
    if (line == NULL)
        return;
    struct buffer *out = &assessment->sentence;
    buffer_add(out, ": its last answer was ");
    if (value_is_true(line, "lost"))
        buffer_add(out, "lost");
    else
        buffer_printf(out, "%" JSON_INTEGER_FORMAT "%s%s", value_integer(line, "status"),
                      value_text(line, "error") ? " " : "", value_text_or(line, "error", ""));
    add_calls(assessment, &number, 1);
    json_decref(line);
}

static void add_bound(struct buffer *out, const struct bounds *bounds, int64_t count)
{
    buffer_add(out, ", but the scenario expects ");
    if (bounds->max == 0)
        buffer_add(out, "no such call");
    else if (bounds->min == bounds->max)
        buffer_printf(out, "exactly %" PRId64, bounds->min);
    else if (count < bounds->min)
        buffer_printf(out, "at least %" PRId64, bounds->min);
    else
        buffer_printf(out, "at most %" PRId64, bounds->max);
}

/* Where no duplicate is allowed, the call that was repeated is part of what happened. */
static void tell_duplicates(struct assessment *assessment, const char *key,
                            const struct match_tally *tally)
{
    buffer_printf(&assessment->sentence, "%s was sent", tally->operation);
    add_times(&assessment->sentence, tally->call_count);
    add_object(assessment, " for ", key);
    add_calls(assessment, tally->calls, tally->call_count);
}

/* `key` is NULL for all objects together. */
static void tell_calls(struct assessment *assessment, const char *key,
                       const struct match_tally *tally, const struct bounds *bounds)
{
    const struct matcher *matcher = &assessment->expectation->matcher;
    struct buffer *out = &assessment->sentence;
    if (bounds->max == 0 && matcher->duplicate >= DUPLICATE_YES && tally->operation != NULL) {
        tell_duplicates(assessment, key, tally);
        return;
    }
    if (tally->operation != NULL)
        buffer_add(out, tally->operation);
    else
        matcher_describe_operations(matcher, out);
    buffer_add(out, tally->count == 0 ? " was never" : " was");
    buffer_add(out, matcher_tests_outcome(matcher) ? " answered" : " sent");
    if (tally->count > 0)
        add_times(out, tally->count);
    matcher_describe_outcome(matcher, out);
    add_object(assessment, " for ", key);
    if (key == NULL && matcher->objects != NULL) {
        buffer_add(out, " for ");
        globs_describe(matcher->objects, out);
    }
    matcher_describe_conditions(matcher, out);
    add_calls(assessment, tally->calls, tally->call_count);
    if (tally->count > 0)
        add_bound(out, bounds, tally->count);
    else
        add_last_answer(assessment, tally->other_outcome);
}

/* One leftover, finding or stored object too many. */
static void tell_item(struct assessment *assessment, const char *key,
                      const struct match_tally *tally)
{
    const struct expectation *expectation = assessment->expectation;
    struct buffer *out = &assessment->sentence;
    if (expectation->subject == SUBJECT_FINDINGS) {
        buffer_printf(out, "%.*s was reported", (int)strcspn(key, " "), key);
        add_object(assessment, " for ", strchr(key, ' '));
    } else if (expectation->subject == SUBJECT_LEFTOVERS) {
        add_object(assessment, "the client created ", key);
        add_calls(assessment, tally->calls, tally->call_count);
        buffer_add(out, " and did not delete it");
    } else {
        add_object(assessment, "", key);
        buffer_add(out, " exists at the end, but the scenario expects no such object");
    }
}

/* The wrong number of them. `key` is NULL for all objects together. */
static void tell_items(struct assessment *assessment, const char *key, int64_t count,
                       const struct bounds *bounds)
{
    static const char *const leads[] = {[SUBJECT_LEFTOVERS] = "the client left",
                                        [SUBJECT_FINDINGS] = "the run has",
                                        [SUBJECT_STATE] = "the run ended with"};
    const struct expectation *expectation = assessment->expectation;
    struct buffer *out = &assessment->sentence;
    buffer_add(out, leads[expectation->subject]);
    if (count == 0)
        buffer_add(out, " no");
    else
        buffer_printf(out, " %" PRId64, count);
    buffer_printf(out, " %s%s of the kind ",
                  expectation->subject == SUBJECT_FINDINGS ? "finding" : "object",
                  count > 1 ? "s" : "");
    globs_describe(expectation->names, out);
    if (key != NULL || expectation->matcher.objects != NULL)
        buffer_add(out, expectation->subject == SUBJECT_FINDINGS ? " for " : " named ");
    if (key != NULL)
        buffer_add(out, strchr(key, ' ') + 1);
    else
        globs_describe(expectation->matcher.objects, out);
    if (expectation->matcher.where != NULL || expectation->checksums != NULL)
        buffer_add(out, " with the expected values");
    if (count > 0)
        add_bound(out, bounds, count);
}

static void check_bounds(struct assessment *assessment, const char *key,
                         const struct match_tally *tally, const struct bounds *bounds)
{
    bool too_few = tally->count < bounds->min && assessment->scope == EXPECT_EVERYTHING;
    if ((!too_few && tally->count <= bounds->max) || is_full(assessment))
        return;
    if (assessment->expectation->subject == SUBJECT_CALLS)
        tell_calls(assessment, key, tally, bounds);
    else if (bounds->max == 0 && key != NULL)
        tell_item(assessment, key, tally);
    else
        tell_items(assessment, key, tally->count, bounds);
    end_sentence(assessment);
}

static void tell_violation(struct assessment *assessment, const struct order_violation *violation)
{
    struct buffer *out = &assessment->sentence;
    buffer_printf(out, "%s was answered", violation->operation);
    add_object(assessment, " for ", violation->key);
    add_calls(assessment, &violation->call, 1);
    buffer_add(out, violation->order->wants_earlier ? " with no earlier " : " only after ");
    matcher_describe(&violation->order->other, NULL, out);
    add_calls(assessment, &violation->other_call, 1);
    end_sentence(assessment);
}

/* An object that is named in full is bound by `count` even if nothing has concerned it. */
static void check_named_objects(struct assessment *assessment)
{
    ITEM_EACH (glob, assessment->expectation->matcher.objects) {
        const char *name = json_string_value(glob);
        bool counted = strpbrk(name, "*?[\\") != NULL;
        for (struct slot *slot = assessment->tallies->heads[0]; slot != NULL; slot = slot->next[0])
            counted |= text_is(strchr(slot->key, ' ') + 1, name);
        char *key = xasprintf(" %s", name);
        if (!counted)
            check_bounds(assessment, key, &(struct match_tally){0},
                         &assessment->expectation->count);
        free(key);
    }
}

static void find_failures(struct assessment *assessment)
{
    const struct expectation *expectation = assessment->expectation;
    for (size_t i = 0; i < expectation->violation_count; i++)
        tell_violation(assessment, &expectation->violations[i]);
    /* None in all is none for each object, and that tells more. */
    bool forbids = expectation->total.max == 0;
    for (struct slot *slot = assessment->tallies->heads[0]; slot != NULL; slot = slot->next[0]) {
        const struct match_tally *tally = slot->value;
        check_bounds(assessment, slot->key, tally,
                     forbids && tally->count > 0 ? &expectation->total : &expectation->count);
    }
    check_named_objects(assessment);
    if (assessment->tallies->count == 0 && json_array_size(assessment->failures) == 0)
        check_bounds(assessment, NULL, assessment->in_all, &expectation->count);
    if (!forbids && (assessment->in_all->count > 0 || json_array_size(assessment->failures) == 0))
        check_bounds(assessment, NULL, assessment->in_all, &expectation->total);
}

/* Tallies those of a list of objects or findings that the expectation picks; returns how many. */
static int64_t tally_items(const struct assessment *assessment, json_t *items, struct map *tallies)
{
    const struct expectation *expectation = assessment->expectation;
    int64_t total = 0;
    ITEM_EACH (item, items) {
        const char *name = value_text_or(item, "id", value_text(item, "kind"));
        if (!globs_admit_kind(expectation->names, name) ||
            !globs_admit_name(expectation->levels, value_text(item, "level")) ||
            !globs_admit_text(expectation->matcher.objects, value_text(item, "object")))
            continue;
        char *key = xasprintf("%s %s", name, value_text(item, "object"));
        struct match_tally *tally = match_tally_of(tallies, key);
        tally->count++;
        match_tally_add_call(tally, write_history_creator(&assessment->scenario->history, key));
        free(key);
        total++;
    }
    return total;
}

static void judge_items(struct assessment *assessment, json_t *items)
{
    struct map tallies = {0};
    struct assessment of_items = *assessment;
    of_items.in_all = &(struct match_tally){tally_items(assessment, items, &tallies)};
    of_items.tallies = &tallies;
    find_failures(&of_items);
    match_tallies_free(&tallies);
}

json_t *expectations_judge(const struct scenario *scenario, json_t *leftovers, json_t *findings,
                           enum expectation_scope scope)
{
    json_t *results = json_array();
    LIST_EACH (struct expectation, expectation, &scenario->expectations) {
        struct assessment assessment = {
            scenario,     expectation, scope, &expectation->tallies, &expectation->in_all,
            json_array(), json_array()};
        if (expectation->subject == SUBJECT_CALLS) {
            find_failures(&assessment);
        } else if (expectation->subject != SUBJECT_STATE) {
            judge_items(&assessment,
                        expectation->subject == SUBJECT_FINDINGS ? findings : leftovers);
        } else if (scope == EXPECT_EVERYTHING) {
            json_t *stored = stored_list(&scenario->services, expectation->matcher.where,
                                         expectation->checksums);
            judge_items(&assessment, stored);
            json_decref(stored);
        }
        json_array_append_new(
            results,
            json_pack("{si ss sb sb so so}", "line", expectation->line, "description",
                      expectation->description, "passed", json_array_size(assessment.failures) == 0,
                      "reached", expectation->reached || expectation->subject != SUBJECT_CALLS,
                      "failures", assessment.failures, "calls", assessment.calls));
    }
    return results;
}
