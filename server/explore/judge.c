#include "explore/judge.h"

#include "base/text.h"
#include "explore/evidence.h"
#include "explore/tally.h"

enum { MAX_FIELDS_NAMED = 3 };

const char *const outcome_names[OUTCOMES] = {
    "tolerated", "failed cleanly", "failed with damage", "succeeded wrongly",
    "hung",      "never fired",    "not repeated",
};

void baseline_add(struct baseline *baseline, json_t *run)
{
    if (baseline->runs == NULL)
        *baseline = (struct baseline){json_array(), json_array(), baseline->symbols};
    json_array_append(baseline->runs, run);
    if (value_integer(run, "ms") > baseline->longest_ms)
        baseline->longest_ms = value_integer(run, "ms");
    if (json_array_size(baseline->runs) < 2)
        return;
    symbols_learn(&baseline->symbols, baseline->runs);
    json_array_clear(baseline->tallies);
    ITEM_EACH (clean, baseline->runs)
        json_array_append_new(baseline->tallies, tally_of(clean, &baseline->symbols));
}

void baseline_free(struct baseline *baseline)
{
    json_decref(baseline->runs);
    json_decref(baseline->tallies);
    symbols_free(&baseline->symbols);
}

struct run_comparison {
    json_t *cleans, *tally, *damage;
    bool alone;
    const struct symbols *symbols;
};

struct range {
    json_int_t least, most;
};

static json_int_t count_in(json_t *tally, const char *part, const char *key)
{
    return value_integer(json_object_get(tally, part), key);
}

static struct range clean_range(const struct run_comparison *comparison, const char *part,
                                const char *key)
{
    struct range range = {INT32_MAX, 0};
    ITEM_EACH (clean, comparison->cleans) {
        json_int_t count = count_in(clean, part, key);
        range.least = count < range.least ? count : range.least;
        range.most = count > range.most ? count : range.most;
    }
    return range;
}

/* Takes over `text` and `expect`. */
static void add_damage(const struct run_comparison *comparison, const char *type,
                       const char *object, json_t *text, json_t *expect)
{
    json_array_append_new(comparison->damage, json_pack("{ss so ss so*}", "type", type, "text",
                                                        text, "object", object, "expect", expect));
}

static json_t *expect_state(const char *description, const char *symbol)
{
    return json_pack("{ss so so}", "description", description, "state", key_kind(symbol), "object",
                     symbol_as_object(symbol));
}

/* Names the objects behind a kind's count, from among the symbols of `side`. */
static void blame_objects(const struct run_comparison *comparison, const char *kind, json_t *side,
                          bool excess)
{
    const char *symbol;
    json_t *unused;
    json_object_foreach (json_object_get(side, "objects"), symbol, unused) {
        struct range clean = clean_range(comparison, "objects", symbol);
        json_int_t count = count_in(comparison->tally, "objects", symbol);
        if (text_after(text_after(symbol, kind), " ") == NULL ||
            (excess ? count <= clean.most : count >= clean.least))
            continue;
        /* A glob may also fit objects that go by other symbols, so it is the kind that counts. */
        bool named = !symbol_is_made_up(symbol);
        struct range bound = named ? clean : clean_range(comparison, "kinds", kind);
        json_t *expect =
            expect_state(excess ? "Nothing is left behind." : "Nothing is missing.", symbol);
        if (!named)
            json_object_del(expect, "object");
        json_object_set_new(
            expect, "total",
            json_pack("{sI}", excess ? "max" : "min", excess ? bound.most : bound.least));
        add_damage(comparison, excess ? "leak" : "gap", symbol,
                   symbol_sentence(comparison->symbols, symbol,
                                   excess ? "is left behind." : "is missing."),
                   expect);
    }
}

/* By kind, since a client may rightly give up on one name and go on under another. What it
 * has created itself is told first, and then what came along with that. */
static void compare_counts(const struct run_comparison *comparison, json_t *side, bool excess)
{
    json_t *kinds = json_object(), *unused;
    json_object_update(kinds, json_object_get(side, "born"));
    json_object_update(kinds, json_object_get(side, "kinds"));
    const char *kind;
    json_object_foreach (kinds, kind, unused) {
        struct range clean = clean_range(comparison, "kinds", kind);
        json_int_t count = count_in(comparison->tally, "kinds", kind);
        if (excess ? count > clean.most : count < clean.least)
            blame_objects(comparison, kind, side, excess);
    }
    json_decref(kinds);
}

/* A client that skips a step and later cleans up leaves no trace of it in the end state. */
static void compare_creations(const struct run_comparison *comparison)
{
    const char *kind;
    json_t *clean = json_array_get(comparison->cleans, 0), *operation;
    json_object_foreach (json_object_get(clean, "creators"), kind, operation) {
        json_int_t least = clean_range(comparison, "born", kind).least;
        if (count_in(comparison->tally, "born", kind) < least)
            add_damage(
                comparison, "gap", "",
                symbol_sentence(comparison->symbols, kind, "that a clean run creates is left out."),
                json_pack("{ss sO ss ss s{sI}}", "description", "No step is left out.", "match",
                          operation, "status", "2xx", "lost", "any", "total", "min", least));
    }
}

static json_t *fields_in(json_t *tally, const char *symbol)
{
    return json_object_get(json_object_get(tally, "fields"), symbol);
}

static bool same_or_both_absent(json_t *one, json_t *other)
{
    return one == other || json_equal(one, other);
}

/* It does if its value differs among the clean runs, or if keys beside it come and go. */
static bool field_varies(const struct run_comparison *comparison, const char *symbol,
                         const char *path)
{
    json_t *first = fields_in(json_array_get(comparison->cleans, 0), symbol), *unused;
    const char *dot = strrchr(path, '.'), *other;
    ITEM_EACH (clean, comparison->cleans) {
        json_t *fields = fields_in(clean, symbol);
        if (!same_or_both_absent(json_object_get(first, path), json_object_get(fields, path)))
            return true;
        json_object_foreach (fields, other, unused)
            if (dot != NULL && strncmp(other, path, (size_t)(dot - path) + 1) == 0 &&
                json_object_get(first, other) == NULL)
                return true;
    }
    return false;
}

static void compare_object(const struct run_comparison *comparison, const char *symbol,
                           json_t *actual, bool only_lost)
{
    json_t *wanted = fields_in(json_array_get(comparison->cleans, 0), symbol), *unused;
    json_t *paths = json_copy(wanted), *checksums = json_object();
    json_object_update(paths, actual);
    /* Where a key is itself an id, one field is lost as another comes. */
    if (only_lost && json_object_size(paths) > json_object_size(wanted))
        json_object_clear(paths);
    struct buffer named = {0};
    const char *path;
    json_object_foreach (paths, path, unused) {
        json_t *checksum = json_object_get(wanted, path);
        if (json_object_size(checksums) == MAX_FIELDS_NAMED ||
            (only_lost && json_object_get(actual, path) != NULL) ||
            same_or_both_absent(checksum, json_object_get(actual, path)) ||
            field_varies(comparison, symbol, path))
            continue;
        buffer_printf(&named, "%s%s", named.length > 0 ? ", " : "ends up with other ", path);
        json_object_set(checksums, path, checksum != NULL ? checksum : json_null());
    }
    if (json_object_size(checksums) > 0) {
        json_t *expect = expect_state("The object ends as it does in a clean run.", symbol);
        json_object_set(expect, "checksums", checksums);
        buffer_add(&named, ".");
        add_damage(comparison, "differs", symbol,
                   symbol_sentence(comparison->symbols, symbol, named.data), expect);
    }
    buffer_free(&named);
    json_decref(checksums);
    json_decref(paths);
}

/* Whether the client has created something a second time, or under another name. Any field may then
 * hold another name, address or token, and only one that is lost shows harm. */
static bool has_begun_anew(const struct run_comparison *comparison)
{
    const char *name;
    json_t *count;
    json_object_foreach (json_object_get(comparison->tally, "objects"), name, count)
        if (clean_range(comparison, "objects", name).most == 0)
            return true;
    json_object_foreach (json_object_get(comparison->tally, "births"), name, count)
        if (json_integer_value(count) > clean_range(comparison, "births", name).most)
            return true;
    return false;
}

static void compare_fields(const struct run_comparison *comparison)
{
    bool only_lost = comparison->alone && has_begun_anew(comparison);
    const char *symbol;
    json_t *fields;
    json_object_foreach (json_object_get(comparison->tally, "fields"), symbol, fields) {
        struct range clean = clean_range(comparison, "objects", symbol);
        if (clean.least == 1 && clean.most == 1 &&
            count_in(comparison->tally, "objects", symbol) == 1)
            compare_object(comparison, symbol, fields, only_lost);
    }
}

/* A failed run may stop half way. What harms is what no clean run has at any time. */
static void compare_remains(const struct run_comparison *comparison)
{
    const char *name;
    json_t *count;
    json_object_foreach (json_object_get(comparison->tally, "alive"), name, count)
        if (json_integer_value(count) > clean_range(comparison, "born", name).most)
            add_damage(comparison, "leak", "",
                       symbol_sentence(comparison->symbols, name,
                                       "is left beyond those that a clean run creates."),
                       NULL);
    json_object_foreach (json_object_get(comparison->tally, "orphans"), name, count)
        add_damage(
            comparison, "orphan", name,
            symbol_sentence(comparison->symbols, name, "exists, and the client was never told so."),
            NULL);
}

static void compare_repeats(const struct run_comparison *comparison)
{
    const char *step, *part = comparison->alone ? "unprovoked" : "needless";
    json_t *count;
    json_object_foreach (json_object_get(comparison->tally, part), step, count) {
        json_int_t extra = json_integer_value(count) - clean_range(comparison, part, step).most;
        if (extra <= 0)
            continue;
        const char *symbol = key_name(step);
        json_t *operation = key_kind(step);
        char *rest = xasprintf("got %s again, although the first answer had arrived.",
                               json_string_value(operation));
        add_damage(comparison, "repeat", symbol, symbol_sentence(comparison->symbols, symbol, rest),
                   json_pack("{ss so so sb ss s{sI}}", "description",
                             "No write is repeated in vain.", "match", operation, "object",
                             symbol_as_object(symbol), "duplicate", true, "status", "2xx", "total",
                             "max", count_in(comparison->tally, "repeats", step) - extra));
        free(rest);
    }
}

static void compare_duties(const struct run_comparison *comparison)
{
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(comparison->tally, "harm"), name, value) {
        bool usual = false;
        ITEM_EACH (clean, comparison->cleans)
            usual |= json_object_get(json_object_get(clean, "harm"), name) != NULL;
        if (!usual)
            add_damage(comparison, "breach", "",
                       json_sprintf("%s on %s: %s", name, value_text(value, "object"),
                                    value_text(value, "message")),
                       json_pack("{ss ss sO}", "description", "The client keeps this duty.",
                                 "finding", name, "level", json_object_get(value, "level")));
    }
}

/* The user's own come first, and are the only ones that the clean runs had. */
static void check_expectations(const struct run_comparison *comparison, json_t *clean, json_t *run)
{
    for (size_t i = 0; i < json_array_size(value_at(clean, "verdict.expectations")); i++) {
        json_t *result = json_array_get(value_at(run, "verdict.expectations"), i);
        if (!value_is_true(result, "passed"))
            add_damage(comparison, "unmet", "",
                       json_sprintf("An expectation fails: %s", value_text(result, "description")),
                       NULL);
    }
}

enum outcome judge_run(const struct baseline *baseline, json_t *run, bool alone, json_t *damage)
{
    json_t *command = value_at(run, "verdict.command");
    bool hung = value_is_true(command, "timed_out"), failed = value_integer(command, "status") != 0;
    const struct run_comparison comparison = {baseline->tallies, tally_of(run, &baseline->symbols),
                                              damage, alone, &baseline->symbols};
    if (hung || failed) {
        compare_remains(&comparison);
    } else {
        compare_counts(&comparison, comparison.tally, true);
        compare_counts(&comparison, json_array_get(baseline->tallies, 0), false);
        if (json_array_size(damage) == 0)
            compare_creations(&comparison);
        compare_fields(&comparison);
        check_expectations(&comparison, json_array_get(baseline->runs, 0), run);
    }
    compare_repeats(&comparison);
    compare_duties(&comparison);
    json_decref(comparison.tally);
    bool harmed = json_array_size(damage) > 0;
    if (hung)
        return OUTCOME_HUNG;
    if (failed)
        return harmed ? OUTCOME_FAILED_WITH_DAMAGE : OUTCOME_FAILED_CLEANLY;
    return harmed ? OUTCOME_SUCCEEDED_WRONGLY : OUTCOME_TOLERATED;
}
