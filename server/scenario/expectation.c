#include "scenario/expectation_private.h"

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "faults/where.h"
#include "scenario/stored.h"

#define LISTED_KEYS "description", "object", "count", "total"

/* The first key is the one that chooses the subject. */
static const char *const *const listed_keys[] = {
    [SUBJECT_LEFTOVERS] = WORDS("leftover", LISTED_KEYS),
    [SUBJECT_FINDINGS] = WORDS("finding", "level", LISTED_KEYS),
    [SUBJECT_STATE] = WORDS("state", "where", "checksums", LISTED_KEYS),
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
        struct call_order *order = &expectation->orders[i];
        *order = (struct call_order){.given = true, .wants_earlier = i == 0, .seen = json_object()};
        matcher_read_keyed(&order->other, other, WORDS(MATCHER_KEYS, OUTCOME_KEYS), true, reader);
    }
}

static void refuse_unknown_state(const struct node *kinds, struct rule_reader *reader)
{
    json_t *globs = read_globs(kinds, reader->problem);
    for (size_t i = 0; globs != NULL && i < reader->services->count; i++) {
        const struct api *api = reader->services->all[i].api;
        if (!api->state_is_unknown)
            continue;
        bool is_meant = matcher_reaches(&(struct matcher){.operations = globs}, reader, i);
        ITEM_EACH (glob, globs)
            is_meant |=
                traits_of(reader->services->world->apis, json_string_value(glob)) == api->traits;
        if (is_meant)
            problem_at(
                reader->problem, kinds,
                "%s cannot work with --upstream %s, because only the upstream knows what exists",
                kinds->key, api->name);
    }
    json_decref(globs);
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
        size_t length = store_unscoped_length(name);
        if (name[length] != '\0')
            json_array_append_new(known, json_stringn(name, length));
    }
    const struct node *names = read_required(node, keys[0], problem);
    if (!findings)
        refuse_unknown_state(names, reader);
    expectation->names = read_name_globs(names, findings ? "finding" : "kind", known, problem);
    expectation->levels = read_name_globs(node_get(node, "level"), "level", levels, problem);
    expectation->matcher.objects = read_globs(node_get(node, "object"), problem);
    expectation->matcher.where = where_read(node_get(node, "where"), problem);
    expectation->checksums = stored_read_checksums(node_get(node, "checksums"), problem);
    if (!findings)
        matcher_check_kinds(expectation->names, node, reader);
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
    for (enum expectation_subject subject = SUBJECT_LEFTOVERS; subject <= SUBJECT_STATE; subject++)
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

struct match_tally *match_tally_of(struct map *tallies, const char *key)
{
    struct slot *slot = map_slot(tallies, key);
    if (slot->value == NULL)
        slot->value = NEW(struct match_tally);
    return slot->value;
}

void match_tally_add_call(struct match_tally *tally, uint64_t call)
{
    if (tally->call_count < TALLY_MAX_CALLS)
        tally->calls[tally->call_count] = call;
    tally->call_count++;
}

static void free_tally(void *tally)
{
    free(((struct match_tally *)tally)->operation);
    free(tally);
}

void match_tallies_free(struct map *tallies)
{
    map_clear(tallies, free_tally);
}

/* `repeated` is the call that this one repeats, if that is why it matched; or else 0. */
static void count_call(struct match_tally *tally, const struct call *call, uint64_t repeated)
{
    if (tally->count++ == 0) {
        tally->operation = xstrdup(call->operation);
    } else if (!text_is(tally->operation, call->operation)) {
        free(tally->operation);
        tally->operation = NULL;
    }
    if (repeated != 0 && repeated != tally->last_repeated)
        match_tally_add_call(tally, tally->last_repeated = repeated);
    match_tally_add_call(tally, call->number);
}

static void check_order(struct expectation *expectation, const struct call_order *order,
                        const struct call *call, const struct object *object)
{
    json_int_t earlier = value_integer(order->seen, order->other.same_object ? object->key : "");
    if (order->given && (earlier != 0) != order->wants_earlier &&
        expectation->violation_count < COUNT(expectation->violations))
        expectation->violations[expectation->violation_count++] = (struct order_violation){
            order, xstrdup(call->operation), xstrdup(object->key), call->number, (uint64_t)earlier};
}

static void remember_order(struct call_order *order, const struct call *call,
                           enum repetition repetition)
{
    for (size_t i = 0; order->given && i < call->object_count; i++) {
        const char *key = order->other.same_object ? call->objects[i].key : "";
        if (json_object_get(order->seen, key) == NULL &&
            matcher_test(&order->other, call, repetition, &call->objects[i]) == MISS_NONE)
            value_count(order->seen, key, (json_int_t)call->number);
    }
}

static struct match_tally *tally_for(struct expectation *expectation, const struct call *call,
                                     const struct object *object)
{
    const char *path = matcher_picked_path(&expectation->matcher, call);
    char *key = *path != '\0' ? xasprintf("%s%s", object->key, path) : NULL;
    struct match_tally *tally = match_tally_of(&expectation->tallies, key ? key : object->key);
    free(key);
    return tally;
}

static void see_call(struct expectation *expectation, const struct call *call,
                     const struct pending_write *write)
{
    const struct matcher *matcher = &expectation->matcher;
    bool forbids = expectation->count.max == 0 || expectation->total.max == 0;
    uint64_t repeated = forbids && matcher->duplicate >= DUPLICATE_YES ? write->repeated_call : 0;
    bool matched = false;
    for (size_t i = 0; i < call->object_count; i++) {
        const struct object *object = &call->objects[i];
        enum miss miss = matcher_test(matcher, call, write->repetition, object);
        expectation->reached |= miss > MISS_OPERATION;
        if (miss == MISS_OUTCOME)
            expectation->in_all.other_outcome =
                tally_for(expectation, call, object)->other_outcome = call->number;
        if (miss != MISS_NONE)
            continue;
        matched = true;
        count_call(tally_for(expectation, call, object), call, repeated);
        for (size_t j = 0; j < COUNT(expectation->orders); j++)
            check_order(expectation, &expectation->orders[j], call, object);
    }
    if (matched)
        count_call(&expectation->in_all, call, repeated);
    for (size_t j = 0; j < COUNT(expectation->orders); j++)
        remember_order(&expectation->orders[j], call, write->repetition);
}

void expectations_see_call(struct list *expectations, const struct call *call,
                           const struct pending_write *write)
{
    LIST_EACH (struct expectation, expectation, expectations)
        if (expectation->subject == SUBJECT_CALLS)
            see_call(expectation, call, write);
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
        match_tallies_free(&expectation->tallies);
        free(expectation->in_all.operation);
        for (size_t i = 0; i < expectation->violation_count; i++) {
            free(expectation->violations[i].operation);
            free(expectation->violations[i].key);
        }
        free(expectation->description);
        free(expectation);
    }
}
