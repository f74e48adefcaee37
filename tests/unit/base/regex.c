#include "base/regex.h"
#include "support/test.h"

static enum regex_result search_for(const char *pattern, const char *text)
{
    struct regex *regex = regex_compile(pattern, REGEX_GO, NULL);
    if (!CHECK(regex != NULL))
        return REGEX_NO_MATCH;
    enum regex_result result = regex_search(regex, &(struct regex_search){text, strlen(text)});
    regex_free(regex);
    return result;
}

TEST(patterns_mean_what_they_do_in_go)
{
    static const char *const rows[][3] = {
        {"^[\\w-.]+$", "a-b.c", "a+b"},
        {"^a$", "a", "a\n"},
        {"^.$", "é", "ab"},
        {"^[(?!]+\\d-$", "(?!1-", "a1-"},
        {"^[[:alpha:]]+$", "ab", "a1"},
        {"^\\Q(?=\\E$", "(?=", "a"},
        {"(?i)^[\\p{L}-_]{2}$", "É-", "1"},
        {"^[]*+]$", "+", "a"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i][0]);
        CHECK_INT(search_for(rows[i][0], rows[i][1]), REGEX_MATCH);
        CHECK_INT(search_for(rows[i][0], rows[i][2]), REGEX_NO_MATCH);
    }
}

TEST(what_go_lacks_is_refused_in_its_words)
{
    static const char *const rows[][2] = {
        {"^(?!a)", "invalid or unsupported Perl syntax: `(?!`"},
        {"(?<=a)b", "invalid named capture: `(?<=a)b`"},
        {"(a)\\1", "invalid escape sequence: `\\1`"},
        {"a++", "invalid nested repetition operator: `++`"},
        {"a{1,1001}", "invalid repeat count: `{1,1001}`"},
        {"(a", "missing closing ): `(a`"},
        {"a[b", "missing closing ]: `[b`"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct buffer error = {0};
        CHECK(regex_compile(rows[i][0], REGEX_GO, &error) == NULL);
        CHECK_CONTAINS(error.data, rows[i][1]);
        buffer_free(&error);
    }
}

TEST(nested_repeats_are_judged_on_text_as_long_as_a_name)
{
    const char *name = test_text("%0252d!", 0);
    CHECK_INT(search_for("^([a-z0-9]+-?)+$", name), REGEX_NO_MATCH);
    CHECK_INT(search_for("^([a-z0-9]+-?)+$|!$", test_text("%060d!", 0)), REGEX_MATCH);
}

TEST(a_search_that_is_slow_either_way_is_given_up)
{
    CHECK_INT(search_for("^( +)+$", test_text("%6000s!", "")), REGEX_TOO_COSTLY);
}
