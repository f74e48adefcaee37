#include "scenario/expectation.h"

#include <inttypes.h>

#include "base/read.h"
#include "base/value.h"
#include "core/records/journal.h"
#include "faults/where.h"
#include "scenario/stored.h"

enum { MAX_FAILURES = 5 };

struct bounds {
    bool given;
    int64_t min, max;
};

/* "after X": each call must follow an X. "before X": none may. */
struct order {
    bool given, wants_earlier;
    struct matcher other;
    json_t *seen; /* keys of the objects that X has been seen on, and "" once it has on any */
};

enum subject {
    SUBJECT_CALLS,
    SUBJECT_LEFTOVERS,
    SUBJECT_FINDINGS,
    SUBJECT_STATE,
};

#define LISTED_KEYS "description", "object", "count", "total"

/* The first key is the one that chooses the subject. */
static const char *const *const listed_keys[] = {
    [SUBJECT_LEFTOVERS] = WORDS("leftover", LISTED_KEYS),
    [SUBJECT_FINDINGS] = WORDS("finding", "level", LISTED_KEYS),
    [SUBJECT_STATE] = WORDS("state", "where", "checksums", LISTED_KEYS),
};

struct expectation {
    struct link link;
    int line;
    char *description;
    enum subject subject;
    struct matcher matcher;
    json_t *names; /* globs on the kinds of objects or the ids of findings */
    json_t *levels, *checksums;
    const struct services *services;
    struct bounds count, total;
    struct order orders[2];

    json_t *counts; /* by object key; 0 if the object's calls had other outcomes */
    int64_t matched;
    json_t *disorders;
};

static struct bounds read_bounds(const struct node *node, struct problem *problem)
{
    if (node_is_null(node))
        return (struct bounds){false, 0, INT64_MAX};
    if (node->type == NODE_SCALAR) {
        int64_t exact = read_integer(node, 0, INT32_MAX, 0, problem);
        return (struct bounds){true, exact, exact};
    }
    read_keys(node, WORDS("min", "max"), problem);
    struct bounds bounds = {true, read_integer(node_get(node, "min"), 0, INT32_MAX, 0, problem),
                            read_integer(node_get(node, "max"), 0, INT32_MAX, INT64_MAX, problem)};
    if (bounds.min > bounds.max)
        problem_at(problem, node, "min is above max");
    if (bounds.min == 0 && bounds.max == INT64_MAX)
        problem_at(problem, node, "%s allows any number, so it cannot fail", node->key);
    return bounds;
}

static void read_calls(struct expectation *expectation, const struct node *node,
                       struct rule_reader *reader)
{
    read_keys(node,
              WORDS("description", MATCHER_KEYS, OUTCOME_KEYS, "count", "total", "after", "before",
                    "leftover", "finding", "state"),
              reader->problem);
    if (node_is_null(node_get(node, "match"))) {
        problem_at(reader->problem, node, "an expectation needs match, leftover, finding or state");
        return;
    }
    matcher_read(&expectation->matcher, node, false, reader);
    for (size_t i = 0; i < COUNT(expectation->orders); i++) {
        const struct node *other = node_get(node, i == 0 ? "after" : "before");
        if (node_is_null(other))
            continue;
        struct order *order = &expectation->orders[i];
        *order = (struct order){.given = true, .wants_earlier = i == 0, .seen = json_object()};
        matcher_read_keyed(&order->other, other, WORDS(MATCHER_KEYS, OUTCOME_KEYS), true, reader);
    }
}

static json_t *without_scope(const char *kind)
{
    return json_stringn(kind, store_unscoped_length(kind));
}

/* Leftovers, findings and the state are all lists of named things, complete only at the end. */
static void read_listed(struct expectation *expectation, const struct node *node,
                        struct rule_reader *reader)
{
    struct problem *problem = reader->problem;
    bool findings = expectation->subject == SUBJECT_FINDINGS;
    const char *const *keys = listed_keys[expectation->subject];
    read_keys(node, keys, problem);
    json_t *known = findings ? json_array() : services_kinds(reader->services);
    json_t *levels = value_from_texts(api_finding_levels);
    for (size_t i = 0; findings && i < reader->services->count; i++)
        if (reader->services->all[i].api->list_findings != NULL)
            reader->services->all[i].api->list_findings(known);
    for (size_t i = 0, count = json_array_size(known); i < count; i++) {
        const char *name = json_string_value(json_array_get(known, i));
        if (name[store_unscoped_length(name)] != '\0')
            json_array_append_new(known, without_scope(name));
    }
    const struct node *names = read_required(node, keys[0], problem);
    expectation->names = read_name_globs(names, findings ? "finding" : "kind", known, problem);
    expectation->levels = read_name_globs(node_get(node, "level"), "level", levels, problem);
    expectation->matcher.objects = read_globs(node_get(node, "object"), problem);
    expectation->matcher.where = where_read(node_get(node, "where"), problem);
    expectation->checksums = stored_read_checksums(node_get(node, "checksums"), problem);
    expectation->services = reader->services;
    json_decref(known);
    json_decref(levels);
}

/* Without a description, the expectation's own text stands for it, less what `where` may hold. */
static void summarize(const struct node *node, struct buffer *out)
{
    if (node->key != NULL)
        buffer_printf(out, "%s: ", node->key);
    if (node->key != NULL && strcasecmp(node->key, "where") == 0) {
        buffer_add(out, "...");
    } else if (node->type == NODE_SCALAR) {
        buffer_add(out, node->text);
    } else {
        buffer_add(out, node->type == NODE_MAPPING ? "{" : "[");
        NODE_EACH (child, node) {
            summarize(child, out);
            buffer_add(out, child->next != NULL ? ", " : "");
        }
        buffer_add(out, node->type == NODE_MAPPING ? "}" : "]");
    }
}

static struct expectation *read_one(const struct node *node, struct rule_reader *reader)
{
    struct problem *problem = reader->problem;
    struct expectation *expectation = NEW(struct expectation);
    expectation->line = node->line;
    expectation->counts = json_object();
    expectation->disorders = json_array();
    for (enum subject subject = SUBJECT_LEFTOVERS; subject <= SUBJECT_STATE; subject++)
        if (node_get(node, listed_keys[subject][0]) != NULL)
            expectation->subject = subject;
    (expectation->subject == SUBJECT_CALLS ? read_calls : read_listed)(expectation, node, reader);

    const char *description = read_text(node_get(node, "description"), problem);
    struct buffer summary = {0};
    if (description == NULL)
        summarize(node, &summary);
    expectation->description = description != NULL ? xstrdup(description) : buffer_take(&summary);
    expectation->count = read_bounds(node_get(node, "count"), problem);
    expectation->total = read_bounds(node_get(node, "total"), problem);
    if (expectation->count.given || expectation->total.given)
        return expectation;
    if (expectation->subject == SUBJECT_LEFTOVERS || expectation->subject == SUBJECT_FINDINGS)
        expectation->total.max = 0;
    else if (!expectation->orders[0].given && !expectation->orders[1].given)
        expectation->total.min = 1;
    return expectation;
}

void expectations_read(struct list *expectations, const struct node *node,
                       struct rule_reader *reader)
{
    NODE_EACH (item, read_list(node, reader->problem))
        if (reader->problem->message == NULL)
            list_append(expectations, &read_one(item, reader)->link);
}

static void add_failure(json_t *failures, const char *format, ...) PRINTF_LIKE(2, 3);

static void add_failure(json_t *failures, const char *format, ...)
{
    if (json_array_size(failures) >= MAX_FAILURES)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(failures, journal_text(text));
    free(text);
}

static void check_order(struct expectation *expectation, const struct order *order,
                        const struct call *call, const struct object *object)
{
    bool earlier = json_object_get(order->seen, order->other.same_object ? object->key : "");
    if (order->given && earlier != order->wants_earlier)
        add_failure(expectation->disorders, "%s on %s came too %s", call->operation, object->name,
                    earlier ? "late" : "early");
}

static void see_call(struct expectation *expectation, const struct call *call,
                     enum repetition repetition)
{
    bool matched = false;
    for (size_t i = 0; i < call->object_count; i++) {
        const struct object *object = &call->objects[i];
        enum miss miss = matcher_test(&expectation->matcher, call, repetition, object);
        if (miss >= MISS_OUTCOME)
            value_count(expectation->counts, object->key, miss == MISS_NONE);
        for (size_t j = 0; miss == MISS_NONE && j < COUNT(expectation->orders); j++)
            check_order(expectation, &expectation->orders[j], call, object);
        matched |= miss == MISS_NONE;
    }
    expectation->matched += matched;

    for (size_t j = 0; j < COUNT(expectation->orders); j++) {
        struct order *order = &expectation->orders[j];
        for (size_t i = 0; order->given && i < call->object_count; i++)
            if (matcher_test(&order->other, call, repetition, &call->objects[i]) == MISS_NONE)
                value_count(order->seen, order->other.same_object ? call->objects[i].key : "", 1);
    }
}

void expectations_see_call(struct list *expectations, const struct call *call,
                           enum repetition repetition)
{
    LIST_EACH (struct expectation, expectation, expectations)
        if (expectation->subject == SUBJECT_CALLS)
            see_call(expectation, call, repetition);
}

static void check_bounds(const struct bounds *bounds, int64_t seen, const char *what,
                         json_t *failures)
{
    if (seen >= bounds->min && seen <= bounds->max)
        return;
    const char *relation = seen < bounds->min ? "at least " : "at most ";
    add_failure(failures, "%s: saw %" PRId64 ", wanted %s%" PRId64, what, seen,
                bounds->min == bounds->max ? "" : relation,
                seen < bounds->min ? bounds->min : bounds->max);
}

/* Fills `counts` from a list of objects or findings, and returns their total. */
static int64_t count_listed(const struct expectation *expectation, json_t *items, json_t *counts)
{
    int64_t total = 0;
    size_t index;
    json_t *item;
    json_array_foreach (items, index, item) {
        const char *name = value_text_or(item, "id", value_text(item, "kind"));
        json_t *bare = without_scope(name);
        bool named = globs_admit_name(expectation->names, name) ||
                     globs_admit_name(expectation->names, json_string_value(bare));
        json_decref(bare);
        if (!named || !globs_admit_name(expectation->levels, value_text(item, "level")) ||
            !globs_admit_text(expectation->matcher.objects, value_text(item, "object")))
            continue;
        char *key = xasprintf("%s %s", name, value_text(item, "object"));
        value_count(counts, key, 1);
        free(key);
        total++;
    }
    return total;
}

/* An object that is named in full is bound by `count` even if nothing has concerned it. */
static void check_named_objects(const struct expectation *expectation, json_t *counts,
                                json_t *failures)
{
    for (size_t i = 0; i < json_array_size(expectation->matcher.objects); i++) {
        const char *name = json_string_value(json_array_get(expectation->matcher.objects, i)), *key;
        bool counted = strpbrk(name, "*?[\\") != NULL;
        json_t *count;
        json_object_foreach (counts, key, count)
            counted |= strcmp(strchr(key, ' ') + 1, name) == 0;
        if (!counted)
            check_bounds(&expectation->count, 0, name, failures);
    }
}

static json_t *find_failures(const struct expectation *expectation, json_t *counts, int64_t total)
{
    json_t *failures = json_copy(expectation->disorders), *count;
    const char *key;
    json_object_foreach (counts, key, count)
        check_bounds(&expectation->count, json_integer_value(count), key, failures);
    check_named_objects(expectation, counts, failures);
    if (json_object_size(counts) == 0 && json_array_size(failures) == 0)
        check_bounds(&expectation->count, 0, "on any object", failures);
    check_bounds(&expectation->total, total, "in all", failures);
    json_object_foreach (counts, key, count)
        if (total > expectation->total.max && json_integer_value(count) > 0)
            add_failure(failures, "%s: %" JSON_INTEGER_FORMAT, key, json_integer_value(count));
    return failures;
}

json_t *expectations_judge(const struct list *expectations, json_t *leftovers, json_t *findings)
{
    json_t *results = json_array();
    LIST_EACH (struct expectation, expectation, expectations) {
        json_t *counts = json_copy(expectation->counts);
        int64_t total = expectation->matched;
        if (expectation->subject == SUBJECT_STATE) {
            json_t *stored = stored_list(expectation->services, expectation->matcher.where,
                                         expectation->checksums);
            total = count_listed(expectation, stored, counts);
            json_decref(stored);
        } else if (expectation->subject != SUBJECT_CALLS) {
            total = count_listed(expectation,
                                 expectation->subject == SUBJECT_FINDINGS ? findings : leftovers,
                                 counts);
        }
        json_t *failures = find_failures(expectation, counts, total);
        json_array_append_new(results,
                              json_pack("{si ss sb so}", "line", expectation->line, "description",
                                        expectation->description, "passed",
                                        json_array_size(failures) == 0, "failures", failures));
        json_decref(counts);
    }
    return results;
}

void expectations_free(struct list *expectations)
{
    LIST_EACH (struct expectation, expectation, expectations) {
        for (size_t i = 0; i < COUNT(expectation->orders); i++) {
            matcher_free(&expectation->orders[i].other);
            json_decref(expectation->orders[i].seen);
        }
        matcher_free(&expectation->matcher);
        json_decref(expectation->names);
        json_decref(expectation->levels);
        json_decref(expectation->checksums);
        json_decref(expectation->counts);
        json_decref(expectation->disorders);
        free(expectation->description);
        free(expectation);
    }
}
