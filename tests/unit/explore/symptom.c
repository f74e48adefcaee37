#include "explore/symptom.h"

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

TEST(failures_on_different_objects_look_alike)
{
    char *blurred =
        symptom_blur("cannot get NetworkPolicy \"web\" at /apis, try 2", "k8s.networkpolicies.get");
    CHECK_TEXT(blurred, "cannot get * * at * try * ");
    free(blurred);
    blurred = symptom_blur("reading Listener", "elbv2.DescribeListeners");
    CHECK_TEXT(blurred, "reading Listener ");
    free(blurred);
}
