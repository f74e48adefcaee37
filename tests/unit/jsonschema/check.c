#include "jsonschema/check.h"
#include "support/test.h"

static const struct {
    const char *schema, *fitting, *unfitting, *message;
} cases[] = {
    {"{type: string}", "[a]", "[1, null, {}]", "p does not satisfy \"type\": \"string\""},
    {"{type: [integer, 'null']}", "[1, 2.0, null, 1.0e300]", "[1.5, '1', true]"},
    {"{type: number}", "[1, 1.5]", "[[]]"},
    {"{type: boolean}", "[true, false]", "[0]"},
    {"{enum: [a, 1, {b: 2}]}", "[a, 1.0, {b: 2}]", "[b, '1', {b: 3}]"},
    {"{const: null}", "[null]", "[0]"},
    {"{minimum: 1, maximum: 3}", "[1, 3, text]", "[0.5, 4]"},
    {"{minimum: 1, exclusiveMinimum: true, maximum: 3, exclusiveMaximum: false}", "[2, 3]", "[1]"},
    {"{exclusiveMinimum: 1, exclusiveMaximum: 3}", "[2]", "[1, 3, 4]"},
    {"{multipleOf: 0.1}", "[0.3, 7, 0, -0.7]", "[0.35]"},
    {"{minLength: 2, maxLength: 3}", "[ab, ééé, 1, [a]]", "[é, abcd]"},
    {"{minItems: 1, maxItems: 2}", "[[a], {}]", "[[], [a, b, c]]"},
    {"{minProperties: 1, maxProperties: 1}", "[{a: 1}, []]", "[{}, {a: 1, b: 2}]"},
    {"{pattern: 'b+?'}", "[abbc, 1]", "[ac]"},
    {"{pattern: '^(?:\\d{2}|[\\-\\w\\.]\\s\\.)$'}", "['12', '- .', '_ .']", "['1', '+ .', 'a b']"},
    {"{pattern: '^(?!b)(.)\\1\\u00e9$'}", "[aaé, ééé]", "[bbé, abé, \"aaé\\n\"]"},
    {"{uniqueItems: true}", "[[1, '1']]", "[[{a: 1, b: 2}, {b: 2, a: 1}]]"},
    {"{uniqueItems: false}", "[[1, 1]]", "[]"},
    {"{required: [a]}", "[{a: null}, 1]", "[{b: 1}]", "p.a is required"},
    {"{properties: {a: {items: {maximum: 1}}}}", "[{}, {a: [1], b: 2}]", "[{a: [1, 2]}]",
     "p.a[1] does not satisfy \"maximum\": 1"},
    {"{properties: {a: true}, additionalProperties: false}", "[{a: 1}]", "[{a: 1, b: 2}]",
     "p.b is not allowed"},
    {"{additionalProperties: {type: string}}", "[{a: b}]", "[{a: 1}]"},
    {"{not: {type: string}}", "[1]", "[a]"},
    {"{allOf: [{minimum: 1}, {maximum: 2}]}", "[1]", "[0, 3]"},
    {"{anyOf: [{minimum: 1}, {multipleOf: 2}]}", "[1, 0, 2]", "[-1]"},
    {"{oneOf: [{minimum: 1}, {multipleOf: 2}]}", "[1, 0]", "[2, -1]"},
    {"{title: t, format: email, default: 1, properties: {$ref: {}}}", "[a]", "[]"},
};

/* The problem with a schema, or NULL. */
static const char *vet(const char *schema)
{
    struct problem problem = {0};
    struct node *node = node_parse(schema, strlen(schema), &problem);
    jsonschema_vet(node, "advice", &problem);
    node_free(node);
    test_defer(free, problem.message);
    return problem.message;
}

static const char *check_value(const char *schema, json_t *value)
{
    char *message = jsonschema_first_problem(test_json(schema), value, "p");
    test_defer(free, message);
    return message;
}

TEST(each_keyword_tells_values_apart)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s", cases[i].schema);
        CHECK(vet(cases[i].schema) == NULL);
        json_t *fitting = test_json(cases[i].fitting), *unfitting = test_json(cases[i].unfitting),
               *value;
        size_t index;
        json_array_foreach (fitting, index, value)
            check_that(HERE, check_value(cases[i].schema, value) == NULL, "item %zu fails", index);
        json_array_foreach (unfitting, index, value)
            CHECK_CONTAINS(check_value(cases[i].schema, value),
                           cases[i].message ? cases[i].message : "p");
    }
}

TEST(a_pattern_is_tried_on_long_text_but_not_for_long)
{
    json_t *text = test_keep(json_sprintf("%500000s!", ""));
    CHECK(check_value("{pattern: '^ +!$'}", text) == NULL);
    CHECK_TEXT(check_value("{not: {pattern: ' +[ab]'}}", text),
               "p takes too long to check against its pattern");
}

TEST(a_wide_schema_on_a_long_list_is_given_up)
{
    json_t *choices = test_keep(json_array()), *list = test_keep(json_array());
    for (int i = 0; i < 10000; i++) {
        json_array_append_new(choices, json_integer(i));
        json_array_append_new(list, json_integer(0));
    }
    json_t *schema = test_keep(json_pack("{s{sO}}", "items", "enum", choices));
    char *message = jsonschema_first_problem(schema, list, "p");
    CHECK_CONTAINS(message, "takes too long to check against its schema");
    free(message);
}

TEST(what_has_not_changed_may_stay_wrong)
{
    struct jsonschema *schema =
        jsonschema_compile(test_json("{additionalProperties: {maximum: 1}}"), &jsonschema_standard);
    struct violations found =
        jsonschema_check(schema, test_json("{a: 2, b: 3}"), test_json("{a: 2, b: 2}"), NULL);
    if (CHECK_INT(found.count, 1))
        CHECK_TEXT(found.all->path, "b");
    violations_free(&found);
    jsonschema_free(schema);
}

TEST(a_schema_that_cannot_be_enforced_is_refused)
{
    static const char *const rows[][2] = {
        {"{type: strng}", "type must be"},
        {"{minimum: one}", "minimum must be a number"},
        {"{required: a}", "a list of names"},
        {"{enum: a}", "must be a list"},
        {"{uniqueItems: 1}", "true or false"},
        {"{properties: [a]}", "mapping of names"},
        {"{properties: {a: string}}", "a schema must be a mapping"},
        {"{items: [{}]}", "a schema must be a mapping"},
        {"{pattern: '('}", "regular expression"},
        {"{pattern: 'a\\'}", "regular expression"},
        {"{anyOf: [{}, {not: {$ref: a}}]}", "cannot check \"$ref\""},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        CHECK_CONTAINS(vet(rows[i][0]), rows[i][1]);
}
