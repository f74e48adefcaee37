#include "explore/judge/damage.h"

#include "base/text.h"

enum { MAX_FIELDS_NAMED = 3 };

const char *const damage_type_names[DAMAGE_TYPES] = {
    [DAMAGE_LEAK] = "leak",     [DAMAGE_GAP] = "gap",       [DAMAGE_DIFFERS] = "differs",
    [DAMAGE_UNMET] = "unmet",   [DAMAGE_REPEAT] = "repeat", [DAMAGE_BREACH] = "breach",
    [DAMAGE_ORPHAN] = "orphan",
};

struct run_comparison {
    const struct tally *cleans;
    size_t clean_count;
    const struct symbols *symbols;
    struct tally tally;
    struct list *damage;
};

struct count_range {
    json_int_t min, max;
};

static struct run_comparison start_comparison(const struct baseline *baseline,
                                              const struct evidence *run, struct list *damage)
{
    return (struct run_comparison){baseline->tallies, baseline->count, &baseline->symbols,
                                   tally_of(run, &baseline->symbols), damage};
}

static struct count_range clean_range(const struct run_comparison *comparison, enum counter counter,
                                      const char *key)
{
    struct count_range range = {INT32_MAX, 0};
    for (size_t i = 0; i < comparison->clean_count; i++) {
        json_int_t count = tally_count(&comparison->cleans[i], counter, key);
        range.min = count < range.min ? count : range.min;
        range.max = count > range.max ? count : range.max;
    }
    return range;
}

/* By how much the run's count is above those of all clean runs, or with `excess` false, below. */
static json_int_t beyond_clean(const struct run_comparison *comparison, enum counter counter,
                               const char *key, bool excess)
{
    struct count_range clean = clean_range(comparison, counter, key);
    json_int_t count = tally_count(&comparison->tally, counter, key);
    return excess ? count - clean.max : clean.min - count;
}

/* Takes over `text` and `expectation`. */
static void add_damage(const struct run_comparison *comparison, enum damage_type type,
                       const char *symbol, char *text, json_t *expectation)
{
    struct damage *damage = NEW(struct damage);
    *damage = (struct damage){
        .type = type, .symbol = xstrdup(symbol), .text = text, .expectation = expectation};
    list_append(comparison->damage, &damage->link);
}

static json_t *expect_state(const char *description, const char *symbol)
{
    return json_pack("{ss so so}", "description", description, "state", key_kind(symbol), "object",
                     symbol_as_object(symbol));
}

/* Names the objects behind a kind's count, from among the symbols of `side`. */
static void name_objects(const struct run_comparison *comparison, const char *kind,
                         const struct tally *side, bool excess)
{
    const char *symbol;
    json_t *unused;
    json_object_foreach (side->counters[COUNTER_OBJECTS], symbol, unused) {
        if (text_after(text_after(symbol, kind), " ") == NULL ||
            beyond_clean(comparison, COUNTER_OBJECTS, symbol, excess) <= 0)
            continue;
        /* A glob may also fit objects that go by other symbols, so it is the kind that counts. */
        bool named = !symbol_is_made_up(symbol);
        struct count_range bound = named ? clean_range(comparison, COUNTER_OBJECTS, symbol)
                                         : clean_range(comparison, COUNTER_EXISTING, kind);
        json_t *expectation =
            expect_state(excess ? "Nothing is left behind." : "Nothing is missing.", symbol);
        if (!named)
            json_object_del(expectation, "object");
        json_object_set_new(
            expectation, "total",
            json_pack("{sI}", excess ? "max" : "min", excess ? bound.max : bound.min));
        add_damage(comparison, excess ? DAMAGE_LEAK : DAMAGE_GAP, symbol,
                   symbol_sentence(comparison->symbols, symbol,
                                   excess ? "is left behind." : "is missing."),
                   expectation);
    }
}

/* By kind, since a client may rightly give up on one name and go on under another. What it has
 * created itself comes first, and then what the service created along with that. */
static void compare_counts(const struct run_comparison *comparison)
{
    for (int excess = 1; excess >= 0; excess--) {
        const struct tally *side = excess ? &comparison->tally : comparison->cleans;
        json_t *kinds = json_copy(side->counters[COUNTER_CREATED]), *unused;
        json_object_update(kinds, side->counters[COUNTER_EXISTING]);
        const char *kind;
        json_object_foreach (kinds, kind, unused)
            if (beyond_clean(comparison, COUNTER_EXISTING, kind, excess) > 0)
                name_objects(comparison, kind, side, excess);
        json_decref(kinds);
    }
}

/* A client that skips a step and later cleans up leaves no trace of it in the end state. */
static void compare_creations(const struct run_comparison *comparison)
{
    const char *kind;
    json_t *operation;
    json_object_foreach (comparison->cleans->creators, kind, operation)
        if (beyond_clean(comparison, COUNTER_CREATED, kind, false) > 0)
            add_damage(
                comparison, DAMAGE_GAP, "",
                symbol_sentence(comparison->symbols, kind, "that a clean run creates is left out."),
                json_pack("{ss sO ss ss s{sI}}", "description", "No step is left out.", "match",
                          operation, "status", "2xx", "lost", "any", "total", "min",
                          clean_range(comparison, COUNTER_CREATED, kind).min));
}

static bool same_or_both_absent(json_t *one, json_t *other)
{
    return one == other || json_equal(one, other);
}

/* It does if its value differs among the clean runs, or if keys beside it come and go. */
static bool field_varies(const struct run_comparison *comparison, const char *symbol,
                         const char *path)
{
    json_t *first = json_object_get(comparison->cleans->fields, symbol), *unused;
    const char *dot = strrchr(path, '.'), *other;
    for (size_t i = 1; i < comparison->clean_count; i++) {
        json_t *fields = json_object_get(comparison->cleans[i].fields, symbol);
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
    json_t *wanted = json_object_get(comparison->cleans->fields, symbol), *unused;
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
        buffer_printf(&named, "%s%s", named.length > 0 ? ", " : "differs from a clean run in ",
                      path);
        json_object_set(checksums, path, checksum != NULL ? checksum : json_null());
    }
    if (json_object_size(checksums) > 0) {
        json_t *expectation = expect_state("The object ends as it does in a clean run.", symbol);
        json_object_set(expectation, "checksums", checksums);
        buffer_add(&named, ".");
        add_damage(comparison, DAMAGE_DIFFERS, symbol,
                   symbol_sentence(comparison->symbols, symbol, named.data), expectation);
    }
    buffer_free(&named);
    json_decref(checksums);
    json_decref(paths);
}

/* Whether the client has created something a second time, or under another name. */
static bool has_started_over(const struct run_comparison *comparison)
{
    const char *name;
    json_t *unused;
    json_object_foreach (comparison->tally.counters[COUNTER_OBJECTS], name, unused)
        if (clean_range(comparison, COUNTER_OBJECTS, name).max == 0)
            return true;
    json_object_foreach (comparison->tally.counters[COUNTER_CREATES], name, unused)
        if (beyond_clean(comparison, COUNTER_CREATES, name, true) > 0)
            return true;
    return false;
}

/* After starting over, any field may hold another name, address or token. Then `only_lost` fields
 * show harm. */
static void compare_fields(const struct run_comparison *comparison, bool only_lost)
{
    const char *symbol;
    json_t *fields;
    json_object_foreach (comparison->tally.fields, symbol, fields) {
        struct count_range clean = clean_range(comparison, COUNTER_OBJECTS, symbol);
        if (clean.min == 1 && clean.max == 1 &&
            tally_count(&comparison->tally, COUNTER_OBJECTS, symbol) == 1)
            compare_object(comparison, symbol, fields, only_lost);
    }
}

static void compare_repeats(const struct run_comparison *comparison, bool alone)
{
    enum counter counter = alone ? COUNTER_UNPROVOKED_REPEATS : COUNTER_NEEDLESS_REPEATS;
    const char *step;
    json_t *unused;
    json_object_foreach (comparison->tally.counters[counter], step, unused) {
        json_int_t extra = beyond_clean(comparison, counter, step, true);
        if (extra <= 0)
            continue;
        const char *symbol = key_name(step);
        json_t *operation = key_kind(step);
        char *rest = xasprintf("got %s again, although the first answer had arrived.",
                               json_string_value(operation));
        add_damage(
            comparison, DAMAGE_REPEAT, symbol, symbol_sentence(comparison->symbols, symbol, rest),
            json_pack("{ss so so sb ss s{sI}}", "description", "No write is repeated without need.",
                      "match", operation, "object", symbol_as_object(symbol), "duplicate", true,
                      "status", "2xx", "total", "max",
                      tally_count(&comparison->tally, COUNTER_REPEATS, step) - extra));
        free(rest);
    }
}

static void compare_duties(const struct run_comparison *comparison)
{
    const char *id;
    json_t *breach;
    json_object_foreach (comparison->tally.breaches, id, breach) {
        bool usual = false;
        for (size_t i = 0; i < comparison->clean_count; i++)
            usual |= json_object_get(comparison->cleans[i].breaches, id) != NULL;
        if (!usual)
            add_damage(comparison, DAMAGE_BREACH, "",
                       xasprintf("%s on %s: %s", id, value_text(breach, "object"),
                                 value_text(breach, "message")),
                       json_pack("{ss ss sO}", "description", "The client keeps this duty.",
                                 "finding", id, "level", json_object_get(breach, "level")));
    }
}

/* The user's own come first, and are the only ones that the clean runs had. */
static void check_expectations(const struct run_comparison *comparison,
                               const struct evidence *clean, const struct evidence *run)
{
    ITEM_EACH (result, run->expectations)
        if (result_index < json_array_size(clean->expectations) && !value_is_true(result, "passed"))
            add_damage(comparison, DAMAGE_UNMET, "",
                       xasprintf("An expectation fails: %s", value_text(result, "description")),
                       NULL);
}

void damage_after_success(const struct baseline *baseline, const struct evidence *run, bool alone,
                          struct list *damage)
{
    struct run_comparison comparison = start_comparison(baseline, run, damage);
    compare_counts(&comparison);
    if (damage->count == 0)
        compare_creations(&comparison);
    compare_fields(&comparison, alone && has_started_over(&comparison));
    check_expectations(&comparison, baseline->runs[0], run);
    compare_repeats(&comparison, alone);
    compare_duties(&comparison);
    tally_free(&comparison.tally);
}

void damage_after_failure(const struct baseline *baseline, const struct evidence *run, bool alone,
                          struct list *damage)
{
    struct run_comparison comparison = start_comparison(baseline, run, damage);
    const char *name;
    json_t *count;
    json_object_foreach (comparison.tally.counters[COUNTER_KEPT], name, count)
        if (json_integer_value(count) > clean_range(&comparison, COUNTER_CREATED, name).max)
            add_damage(&comparison, DAMAGE_LEAK, "",
                       symbol_sentence(comparison.symbols, name,
                                       "is left beyond those that a clean run creates."),
                       NULL);
    json_object_foreach (comparison.tally.counters[COUNTER_ORPHANS], name, count)
        add_damage(
            &comparison, DAMAGE_ORPHAN, name,
            symbol_sentence(comparison.symbols, name, "exists, and the client was never told so."),
            NULL);
    compare_repeats(&comparison, alone);
    compare_duties(&comparison);
    tally_free(&comparison.tally);
}

/* The end may lie anywhere between that of one clean run and that of two in a row. */
void damage_after_second_run(const struct baseline *baseline, const struct evidence *run,
                             struct list *damage)
{
    struct run_comparison comparison = start_comparison(baseline, run->second, damage);
    comparison.clean_count += baseline->repeatable;
    compare_counts(&comparison);
    compare_fields(&comparison, true);
    compare_duties(&comparison);
    tally_free(&comparison.tally);

    comparison = start_comparison(baseline, run, damage);
    compare_repeats(&comparison, true);
    tally_free(&comparison.tally);
}

void damage_free_all(struct list *damage)
{
    LIST_EACH (struct damage, item, damage) {
        json_decref(item->expectation);
        free(item->symbol);
        free(item->text);
        free(item);
    }
    *damage = (struct list){0};
}
