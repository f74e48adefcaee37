#include "base/path.h"

#include "support/test.h"

static bool collect(json_t *value, void *found)
{
    json_array_append(found, value);
    return false;
}

TEST(a_path_takes_only_the_steps_that_it_is_allowed)
{
    json_t *value = test_json("{a: {b: 1, 'b.c': 2, '0': 3}, 'a.b': 4, none: null,"
                              " list: [{n: 5}, [{n: 6}], {n: [7, 8]}, 9]}");
    static const struct {
        const char *path;
        unsigned steps;
        const char *found;
    } cases[] = {
        {"a.b", PATH_KEYS_ONLY, "[1]"},
        {"a.b", PATH_DOTTED_KEYS, "[1, 4]"},
        {"a.b.c", PATH_KEYS_ONLY, "[]"},
        {"a.b.c", PATH_DOTTED_KEYS, "[2]"},
        {"a.0", PATH_LISTS, "[3]"},
        {"none", PATH_KEYS_ONLY, "[null]"},
        {"none.x", PATH_LISTS | PATH_DOTTED_KEYS, "[]"},
        {"list.n", PATH_KEYS_ONLY, "[]"},
        {"list.n", PATH_LISTS, "[5, 6, [7, 8]]"},
        {"list.2.n.1", PATH_LISTS, "[8]"},
        {"list.*.n", PATH_STARS, "[5, [7, 8]]"},
        {"list.*.n.*", PATH_STARS, "[7, 8]"},
        {"list.n", PATH_STARS, "[]"},
        {"list.4", PATH_LISTS, "[]"},
        {"list.99999999999999999999999", PATH_LISTS, "[]"},
        {"", PATH_LISTS | PATH_DOTTED_KEYS, "[]"},
        {"a.", PATH_LISTS | PATH_DOTTED_KEYS, "[]"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s with %u", cases[i].path, cases[i].steps);
        json_t *found = test_keep(json_array());
        CHECK(!path_visit(value, cases[i].path, cases[i].steps, collect, found));
        CHECK_JSON(found, cases[i].found);
        CHECK(path_first(value, cases[i].path, cases[i].steps) == json_array_get(found, 0));
    }
    CHECK(path_first(NULL, "a", PATH_LISTS) == NULL);
}
