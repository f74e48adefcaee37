/* Limits and properties. tests/real/differential/expressions.yaml compares results with a real
 * server. */
#include "cel/cel.h"

#include "cel/library.h"
#include "support/test.h"

static const struct cel_environment environment = {
    (const struct cel_variable[]){{"x", &cel_types[CEL_DYN]}, {"lacking"}, {0}},
    (const struct cel_library *const[]){NULL},
};

/* The result as a string, or the error. */
static const char *result_of(const char *source, json_t *x)
{
    struct buffer error = {0};
    struct cel_program *program = cel_compile(&environment, source, &error);
    struct cel_run run = {1000 * 1000};
    const char *text = error.data;
    if (program != NULL) {
        struct cel_value value = cel_evaluate(&run, program, (json_t *[]){x, NULL});
        text = value.kind == CEL_ERROR ? value.text : cel_to_string(&run, &value).text;
    }
    text = test_text("%s", text);
    cel_pool_free(&run.pool);
    cel_program_free(program);
    buffer_free(&error);
    return text;
}

static const char *repeated(const char *before, const char *middle, const char *after, int count)
{
    struct buffer text = {0};
    for (int i = 0; i < count; i++)
        buffer_add(&text, before);
    buffer_add(&text, middle);
    for (int i = 0; i < count; i++)
        buffer_add(&text, after);
    test_defer(free, text.data);
    return text.data;
}

TEST(nesting_and_length_are_limited)
{
    CHECK_TEXT(result_of(repeated("(", "1", ")", 200), NULL), "1");
    CHECK_CONTAINS(result_of(repeated("(", "1", ")", 20000), NULL), "recursion limit exceeded");
    CHECK_CONTAINS(result_of(repeated("[", "1", "]", 20000), NULL), "recursion limit exceeded");
    CHECK_CONTAINS(result_of(repeated("", "1", "+1", 20000), NULL), "max recursion depth");
    CHECK_CONTAINS(result_of(repeated("", "x", ".a", 20000), NULL), "max recursion depth");
    CHECK_TEXT(result_of(repeated("!", "true", "&&true", 10001), NULL), "false");
    CHECK_CONTAINS(result_of(repeated(" ", "1", "", 100000), NULL), "size exceeds limit");
}

TEST(what_grows_without_bound_runs_out_of_cost)
{
    const char *const sources[] = {
        repeated("[1, 2].all(a, ", "true", ")", 40),
        repeated("", "['a']", ".map(s, s + s)", 40),
        repeated("", "[[1]]", ".map(l, l + l)", 40),
        repeated("", "['aaaaaaaa']", ".map(s, s.replace('', s))", 8),
        test_text("%s.all(m, m == m)", repeated("", "[1]", ".map(a, {a: a})", 60)),
        test_text("'%%s'.format(%s)", repeated("", "[1]", ".map(a, [a, a])", 60)),
        test_text("%s.all(l, l == l)", repeated("", "[1]", ".map(a, [[[[[[[[a]]]]]]]])", 100)),
    };
    for (size_t i = 0; i < COUNT(sources); i++) {
        test_context("%zu", i);
        CHECK_TEXT(result_of(sources[i], NULL), "operation cancelled: actual cost limit exceeded");
    }
}

TEST(what_is_lacking_counts_only_if_the_result_depends_on_it)
{
    CHECK_TEXT(result_of("lacking.group('a').allowed() || true", NULL), "true");
    CHECK_TEXT(result_of("lacking.group('a').allowed() && true", NULL),
               "Raceway does not support lacking");
    CHECK_TEXT(result_of("google.protobuf.Duration{seconds: 1} > duration('0')", NULL),
               "Raceway does not support message literals");
}

TEST(an_error_shows_its_line_and_column)
{
    CHECK_TEXT(result_of("true &&\n 'é' < 1", NULL),
               "ERROR: <input>:2:6: found no matching overload for '_<_' applied to "
               "'(string, int)'\n |  'é' < 1\n | .....^");
}

TEST(the_errors_of_one_expression_are_limited)
{
    const char *errors = result_of(repeated("", "true", " && nothing", 5000), NULL);
    CHECK_CONTAINS(errors, "ERROR: <input>:1:108: undeclared reference to 'nothing'");
    CHECK(strlen(errors) < 1000);
}

TEST(a_constant_list_costs_nothing_to_build_or_to_search)
{
    const char *list = test_text("[%s]", repeated("", "1", ", 1", 399));
    CHECK_TEXT(
        result_of(test_text("%s.all(a, %s.all(b, b in [1, 2, 3, 4, 5, 6]))", list, list), NULL),
        "true");
}

TEST(random_values_keep_the_identities_of_the_functions)
{
    static const char *const identities[] = {
        "x.text.split(x.part).join(x.part) == x.text",
        "x.text.replace(x.part, x.part) == x.text",
        "x.text.contains(x.part) == (x.text.indexOf(x.part) >= 0)",
        "x.text.contains(x.part) == (x.text.lastIndexOf(x.part) >= 0)",
        "x.text.substring(0, size(x.text) / 2) + x.text.substring(size(x.text) / 2) == x.text",
        "x.text.findAll('.') == x.text.split('')",
        "x.number / 7 * 7 + x.number % 7 == x.number",
        "double(string(double(x.number) / 7.0)) == double(x.number) / 7.0",
        "timestamp(string(timestamp(x.number))) == timestamp(x.number)",
        "[duration('%dms'.format([x.number]))].all(d, timestamp(0) + d - timestamp(0) == d)",
    };
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        const char *texts[2] = {"", ""};
        for (size_t i = 0; i < 2; i++)
            for (uint64_t left = test_random(&seed, i == 0 ? 9 : 3); left > 0; left--)
                texts[i] = test_text("%s%s", texts[i],
                                     (const char *[]){"a", "é", "😀"}[test_random(&seed, 3)]);
        json_int_t number = (json_int_t)test_random(&seed, 1U << 31) - (1 << 30);
        json_t *x = test_keep(
            json_pack("{ss ss sI}", "text", texts[0], "part", texts[1], "number", number));
        for (size_t i = 0; i < COUNT(identities); i++) {
            test_context("%s for %s, %s, %lld", identities[i], texts[0], texts[1], number);
            CHECK_TEXT(result_of(identities[i], x), "true");
        }
    }
}
