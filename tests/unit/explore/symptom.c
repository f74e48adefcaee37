#include "explore/findings/symptom.h"

#include "base/text.h"
#include "support/test.h"

static const struct {
    const char *output, *clean, *symptom;
} cases[] = {
    {"a\nError: no\nError: again\nbye\n", "a\n", "Error: no"},
    {"0 failed\nout of luck\n", "3 failed\n", "out of luck"},
    {"\x1b[31m\xe2\x94\x82\x1b[0m \x1b[1mError: \x1b[0mno\r\n", "", "Error: no"},
    {"made web-12\n", "made web-7\n", ""},
    {"cut short \x1b[", "", "cut short "},
    {"1 error occurred:\n\t* refused\nbye", "", "1 error occurred:  * refused"},
    {"\x1b]8;;http://a/\x1b\\Error\x1b]8;;\x1b\\: linked", "", "Error: linked"},
    {"", "", ""},
};

TEST(the_symptom_is_the_first_error_that_a_clean_run_lacks)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *symptom = symptom_find(cases[i].output, cases[i].clean);
        CHECK_TEXT(symptom, cases[i].symptom);
        free(symptom);
    }
}

TEST(a_long_error_is_cut_between_words)
{
    for (int start = 1; start <= 12; start++) {
        struct buffer line = {0};
        buffer_printf(&line, "Error%.*s", start, "::::::::::::");
        for (int i = 0; i < 100; i++)
            buffer_add(&line, " unavailable");
        char *symptom = symptom_find(line.data, "");
        CHECK(text_ends_with(symptom, " unavailable ..."));
        CHECK(strlen(symptom) < line.length);
        free(symptom);
        buffer_free(&line);
    }
}

TEST(the_whole_error_starts_at_its_first_line)
{
    static const char *const outputs[][2] = {
        {"made a\n\x1b[1mError:\x1b[0m no\r\n\n\twith b\n", "Error: no \n\n with b\n"},
        {"1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11", "2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n"},
        {"+ waf_fail_open\n+ target_failover\non_error\nValueError: no\n", "ValueError: no\n"},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT(outputs); i++) {
        char *error = symptom_whole_error(outputs[i][0]);
        CHECK_TEXT(error, outputs[i][1]);
        free(error);
    }
}
