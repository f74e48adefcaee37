#include "base/value.h"

#include "support/test.h"

TEST(values_are_the_same_if_their_texts_are)
{
    static const char *const values[] = {
        "{a: 1, b: 2}", "{b: 2, a: 1}", "{a: 1}", "{a: 1, c: 2}", "{}",  "[]",  "[1, 2]",
        "[2, 1]",       "[1]",          "[[1]]",  "[{a: 1}]",     "'1'", "1.0", "1",
    };
    for (size_t i = 0; i < COUNT(values); i++) {
        for (size_t j = 0; j < COUNT(values); j++) {
            test_context("%s and %s", values[i], values[j]);
            CHECK_INT(value_is_same(test_json(values[i]), test_json(values[j])), i == j);
        }
        CHECK(!value_is_same(test_json(values[i]), NULL));
    }
}
