/* Keywords are checked in the order of Kubernetes, whose errors list all that is wrong. */
#include "jsonschema/check.h"

#include <float.h>
#include <math.h>

#include "base/text.h"
#include "base/value.h"
#include "jsonschema/items.h"
#include "jsonschema/place.h"

enum {
    /* A long list under a wide combination would take the product of the two. */
    MAX_STEPS = 50 * 1000 * 1000,
    STEPS_PER_VISIT = 4,
};

struct schema_check {
    struct violations found;
    size_t visits, steps;
    struct violation last_straw; /* where the work passed its limit, once it has a path */
};

/* A schema at work on a value. */
struct visit {
    struct schema_check *check;
    const struct jsonschema *schema;
    const struct json_place *place;
    json_t *value, *old;
};

static void check_value(const struct visit *at);

static void add(struct violations *violations, struct violation violation)
{
    if (violations->count == MAX_VIOLATIONS) {
        free(violation.path);
        return;
    }
    violations->all = xrealloc(violations->all, (violations->count + 1) * sizeof(violation));
    violations->all[violations->count++] = violation;
}

static void keep_first(struct violations *violations, size_t count)
{
    while (violations->count > count)
        free(violations->all[--violations->count].path);
}

static struct violation violation_at(const struct visit *at, enum violation_type type,
                                     enum jsonschema_keyword keyword)
{
    return (struct violation){type, at->schema, keyword, json_place_text(at->place), at->value};
}

static void report_combination(const struct visit *at, enum jsonschema_keyword keyword,
                               size_t fitting)
{
    struct violation violation = violation_at(at, VIOLATION_KEYWORD, keyword);
    violation.fitting = fitting;
    add(&at->check->found, violation);
}

/* Returns `held`. */
static bool require(const struct visit *at, enum jsonschema_keyword keyword, bool held)
{
    if (!held)
        report_combination(at, keyword, 0);
    return held;
}

/* False once the check has given up. */
static bool take_steps(const struct visit *at, enum jsonschema_keyword keyword, size_t steps)
{
    struct schema_check *check = at->check;
    check->steps += steps;
    if (check->steps > MAX_STEPS && check->last_straw.path == NULL)
        check->last_straw = violation_at(at, VIOLATION_TOO_COSTLY, keyword);
    return check->steps <= MAX_STEPS;
}

/* Whole but for the rounding of a division. */
static bool is_whole(double number)
{
    return fabs(number - round(number)) <= fabs(number) * 4 * DBL_EPSILON;
}

static unsigned types_of(const struct jsonschema *schema, const json_t *value)
{
    static const unsigned types[] = {
        [JSON_OBJECT] = JSONSCHEMA_OBJECT, [JSON_ARRAY] = JSONSCHEMA_ARRAY,
        [JSON_STRING] = JSONSCHEMA_STRING, [JSON_INTEGER] = JSONSCHEMA_INTEGER | JSONSCHEMA_NUMBER,
        [JSON_REAL] = JSONSCHEMA_NUMBER,   [JSON_TRUE] = JSONSCHEMA_BOOLEAN,
        [JSON_FALSE] = JSONSCHEMA_BOOLEAN, [JSON_NULL] = JSONSCHEMA_NULL};
    bool is_integral =
        json_is_real(value) && !schema->dialect->is_kubernetes && is_whole(json_real_value(value));
    return types[json_typeof(value)] | (is_integral ? JSONSCHEMA_INTEGER : 0);
}

static bool is_same(json_t *value, json_t *other)
{
    if (json_is_number(value) && json_is_number(other) && json_typeof(value) != json_typeof(other))
        return json_number_value(value) == json_number_value(other);
    return json_equal(value, other);
}

static void check_choices(const struct visit *at)
{
    json_t *only = at->schema->rules[KEYWORD_CONST], *choices = at->schema->rules[KEYWORD_ENUM];
    if (only != NULL)
        require(at, KEYWORD_CONST, is_same(at->value, only));
    if (!json_is_array(choices) || !take_steps(at, KEYWORD_ENUM, json_array_size(choices)))
        return;
    ITEM_EACH (choice, choices)
        if (is_same(at->value, choice) &&
            !(json_is_null(choice) && at->schema->dialect->is_kubernetes))
            return;
    require(at, KEYWORD_ENUM, false);
}

/* A double cannot hold every integer. */
static long double exact_value(const json_t *number)
{
    return json_is_integer(number) ? (long double)json_integer_value(number)
                                   : json_real_value(number);
}

static void check_bound(const struct visit *at, enum jsonschema_keyword keyword, bool is_least,
                        bool is_exclusive)
{
    json_t *rule = at->schema->rules[keyword];
    if (!json_is_number(rule))
        return;
    long double number = exact_value(at->value), bound = exact_value(rule);
    if (json_is_integer(at->value) && at->schema->dialect->is_kubernetes)
        bound = truncl(bound);
    require(at, keyword, number == bound ? !is_exclusive : (number > bound) == is_least);
}

/* Kubernetes forgives a quotient that is a little too large, but not one that is too small. So
 * 19.99 is no multiple of 0.01 there. */
static bool is_multiple_in_kubernetes(json_t *value, double step)
{
    if (json_is_integer(value))
        return step >= 1 && step < 0x1p63 && json_integer_value(value) % (json_int_t)step == 0;
    double number = json_real_value(value), quotient = step < 1 ? 1 / step * number : number / step;
    double whole = trunc(quotient);
    return fabs(quotient) < 0x1p53 &&
           (quotient == whole || (whole > 0 && (quotient - whole) / (quotient + whole) < 1e-9));
}

static void check_number(const struct visit *at)
{
    json_t *const *rules = at->schema->rules;
    double step = json_number_value(rules[KEYWORD_MULTIPLE_OF]);
    if (json_is_number(rules[KEYWORD_MULTIPLE_OF]))
        require(at, KEYWORD_MULTIPLE_OF,
                step > 0 && (at->schema->dialect->is_kubernetes
                                 ? is_multiple_in_kubernetes(at->value, step)
                                 : is_whole(json_number_value(at->value) / step)));
    check_bound(at, KEYWORD_MINIMUM, true, json_is_true(rules[KEYWORD_EXCLUSIVE_MINIMUM]));
    check_bound(at, KEYWORD_MAXIMUM, false, json_is_true(rules[KEYWORD_EXCLUSIVE_MAXIMUM]));
    check_bound(at, KEYWORD_EXCLUSIVE_MINIMUM, true, true);
    check_bound(at, KEYWORD_EXCLUSIVE_MAXIMUM, false, true);
}

static bool check_size(const struct visit *at, size_t size, enum jsonschema_keyword least,
                       enum jsonschema_keyword most)
{
    json_t *lower = at->schema->rules[least], *upper = at->schema->rules[most];
    return require(at, most, !json_is_number(upper) || (double)size <= json_number_value(upper)) &&
           require(at, least, lower == NULL || (double)size >= json_number_value(lower));
}

static void check_pattern(const struct visit *at)
{
    struct regex_search search = {json_string_value(at->value), json_string_length(at->value)};
    enum regex_result result = regex_search(at->schema->pattern, &search);
    take_steps(at, KEYWORD_PATTERN, result == REGEX_TOO_COSTLY ? MAX_STEPS : search.steps);
    require(at, KEYWORD_PATTERN, result != REGEX_NO_MATCH);
}

static void check_string(const struct visit *at)
{
    const struct jsonschema *schema = at->schema;
    const char *text = json_string_value(at->value);
    bool is_sized = schema->rules[KEYWORD_MIN_LENGTH] || schema->rules[KEYWORD_MAX_LENGTH];
    take_steps(at, KEYWORD_TYPE, json_string_length(at->value) / 16);
    if ((!is_sized ||
         check_size(at, text_characters(text), KEYWORD_MIN_LENGTH, KEYWORD_MAX_LENGTH)) &&
        schema->pattern != NULL)
        check_pattern(at);
    if (schema->has_format != NULL)
        require(at, KEYWORD_FORMAT, schema->has_format(text));
}

static bool has_repeats(json_t *list)
{
    json_t *seen = json_object();
    ITEM_EACH (item, list)
        items_add(seen, NULL, item);
    size_t distinct = json_object_size(seen);
    json_decref(seen);
    return distinct < json_array_size(list);
}

static void check_array(const struct visit *at)
{
    const struct jsonschema *schema = at->schema;
    json_t *olds = items_index(at->old, schema->item_keys);
    ITEM_EACH (item, schema->items != NULL ? at->value : NULL)
        check_value(&(struct visit){at->check, schema->items, PLACE_ITEM(at->place, item_index),
                                    item, items_find(olds, schema->item_keys, item)});
    json_decref(olds);
    check_size(at, json_array_size(at->value), KEYWORD_MIN_ITEMS, KEYWORD_MAX_ITEMS);
    if (json_is_true(schema->rules[KEYWORD_UNIQUE_ITEMS]) &&
        take_steps(at, KEYWORD_UNIQUE_ITEMS, value_size(at->value)))
        require(at, KEYWORD_UNIQUE_ITEMS, !has_repeats(at->value));
}

static void check_object(const struct visit *at)
{
    json_t *required = at->schema->rules[KEYWORD_REQUIRED], *member;
    const char *name;
    check_size(at, json_object_size(at->value), KEYWORD_MIN_PROPERTIES, KEYWORD_MAX_PROPERTIES);
    take_steps(at, KEYWORD_PROPERTIES, json_object_size(at->value) + json_array_size(required));
    json_object_foreach (at->value, name, member) {
        const struct jsonschema *schema = jsonschema_member(at->schema, name);
        if (schema != NULL)
            check_value(&(struct visit){at->check, schema, PLACE_MEMBER(at->place, name), member,
                                        value_member(at->old, name)});
    }
    ITEM_EACH (wanted, required) {
        name = json_string_value(wanted);
        if (name != NULL && json_object_get(at->value, name) == NULL)
            require(
                &(struct visit){at->check, at->schema, PLACE_MEMBER(at->place, name), at->value},
                KEYWORD_REQUIRED, false);
    }
}

/* What another schema finds in the same value, apart from what has been found so far. */
static struct violations try_schema(const struct visit *at, const struct jsonschema *schema)
{
    struct violations earlier = at->check->found;
    at->check->found = (struct violations){0};
    check_value(&(struct visit){at->check, schema, at->place, at->value});
    struct violations own = at->check->found;
    at->check->found = earlier;
    return own;
}

/* Takes over the violations. */
static void adopt(const struct visit *at, struct violations violations)
{
    for (size_t i = 0; i < violations.count; i++)
        add(&at->check->found, violations.all[i]);
    free(violations.all);
}

/* anyOf and oneOf. If no schema fits, the one that reaches the most members says why. */
static void check_alternatives(const struct visit *at, enum jsonschema_keyword keyword,
                               struct jsonschema_list list)
{
    struct violations nearest = {0};
    size_t fitting = 0, furthest = 0;
    for (size_t i = 0; i < list.count && (keyword == KEYWORD_ONE_OF || fitting == 0); i++) {
        size_t before = at->check->visits;
        struct violations own = try_schema(at, &list.schemas[i]);
        bool is_nearer = at->check->visits - before > furthest;
        fitting += own.count == 0;
        violations_free(is_nearer ? &nearest : &own);
        if (is_nearer) {
            nearest = own;
            furthest = at->check->visits - before;
        }
    }
    if (fitting != 1)
        report_combination(at, keyword, fitting);
    if (fitting > 0)
        violations_free(&nearest);
    adopt(at, nearest);
}

static void check_combinations(const struct visit *at)
{
    const struct jsonschema *schema = at->schema;
    if (schema->any_of.count > 0)
        check_alternatives(at, KEYWORD_ANY_OF, schema->any_of);
    if (schema->one_of.count > 0)
        check_alternatives(at, KEYWORD_ONE_OF, schema->one_of);
    size_t fitting = 0;
    for (size_t i = 0; i < schema->all_of.count; i++) {
        struct violations own = try_schema(at, &schema->all_of.schemas[i]);
        fitting += own.count == 0;
        adopt(at, own);
    }
    if (fitting < schema->all_of.count)
        report_combination(at, KEYWORD_ALL_OF, fitting);
    if (schema->negated != NULL) {
        struct violations own = try_schema(at, schema->negated);
        require(at, KEYWORD_NOT, own.count > 0);
        violations_free(&own);
    }
}

bool jsonschema_is_unchanged(const struct jsonschema *schema, json_t *value, json_t *old)
{
    if (schema == NULL || old == NULL || json_typeof(value) != json_typeof(old))
        return false;
    if (!json_is_object(value) && !(json_is_array(value) && schema->item_keys != NULL))
        return json_equal(value, old);
    bool agrees = json_object_size(value) == json_object_size(old) &&
                  json_array_size(value) == json_array_size(old);
    json_t *olds = items_index(old, schema->item_keys), *member;
    ITEM_EACH (item, value)
        agrees = agrees && jsonschema_is_unchanged(schema->items, item,
                                                   items_find(olds, schema->item_keys, item));
    json_decref(olds);
    const char *name;
    json_object_foreach (value, name, member) {
        const struct jsonschema *own = jsonschema_member(schema, name);
        agrees = agrees && own != NULL && json_is_object(own->source) &&
                 jsonschema_is_unchanged(own, member, json_object_get(old, name));
    }
    return agrees;
}

static void check_value(const struct visit *at)
{
    const struct jsonschema *schema = at->schema;
    struct violations *found = &at->check->found;
    size_t before = found->count;
    at->check->visits++;
    if (schema == NULL || before == MAX_VIOLATIONS ||
        !take_steps(at, KEYWORD_TYPE, STEPS_PER_VISIT))
        return;
    if (json_is_false(schema->source))
        add(found, violation_at(at, VIOLATION_NOT_ALLOWED, KEYWORD_TYPE));
    if (!json_is_null(at->value) || !schema->is_nullable)
        require(at, KEYWORD_TYPE,
                schema->types == 0 || schema->types & types_of(schema, at->value));
    if (!json_is_null(at->value) || !schema->dialect->is_kubernetes)
        check_combinations(at);
    if (json_is_string(at->value))
        check_string(at);
    else if (json_is_number(at->value))
        check_number(at);
    else if (json_is_array(at->value))
        check_array(at);
    check_choices(at);
    if (json_is_object(at->value))
        check_object(at);
    if (found->count > before && jsonschema_is_unchanged(schema, at->value, at->old))
        keep_first(found, before);
}

struct violations jsonschema_check(const struct jsonschema *schema, json_t *value, json_t *old,
                                   const char *name)
{
    struct schema_check check = {0};
    check_value(&(struct visit){&check, schema, name != NULL ? PLACE_MEMBER(NULL, name) : NULL,
                                value, old});
    if (check.last_straw.path != NULL) {
        keep_first(&check.found, 0);
        add(&check.found, check.last_straw);
    }
    return check.found;
}

void violations_free(struct violations *violations)
{
    keep_first(violations, 0);
    free(violations->all);
    violations->all = NULL;
}

char *violation_describe(const struct violation *violation)
{
    const char *path = violation->path;
    if (violation->type == VIOLATION_TOO_COSTLY)
        return xasprintf("%s takes too long to check against its %s", path,
                         violation->keyword == KEYWORD_PATTERN ? "pattern" : "schema");
    if (violation->type == VIOLATION_NOT_ALLOWED)
        return xasprintf("%s is not allowed", path);
    if (violation->keyword == KEYWORD_REQUIRED)
        return xasprintf("%s is required", path);
    char *rule = allocated(json_dumps(violation->schema->rules[violation->keyword],
                                      JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)));
    char *message = xasprintf("%s does not satisfy \"%s\": %s", path,
                              jsonschema_keyword_name(violation->keyword), rule);
    free(rule);
    return message;
}

char *jsonschema_first_problem(json_t *source, json_t *value, const char *name)
{
    struct jsonschema *schema = jsonschema_compile(source, &jsonschema_standard);
    struct violations violations = jsonschema_check(schema, value, NULL, name);
    char *message = violations.count > 0 ? violation_describe(violations.all) : NULL;
    violations_free(&violations);
    jsonschema_free(schema);
    return message;
}
