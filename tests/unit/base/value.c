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

TEST(a_change_to_a_clone_leaves_the_original_alone)
{
    const char *text = "{\"a\":[{\"n\":1,\"s\":\"x\"},null,1.5],\"b\":{}}";
    json_t *original = test_keep(json_loads(text, 0, NULL));
    json_t *clone = test_keep(value_clone(original));
    CHECK(value_is_same(clone, original));
    value_count(json_array_get(value_member(clone, "a"), 0), "n", 1);
    json_array_remove(value_member(clone, "a"), 1);
    json_object_set(value_member(clone, "b"), "c", json_true());
    CHECK(value_is_same(original, test_keep(json_loads(text, 0, NULL))));
}
