#include "explore/symbols.h"

#include "explore/evidence.h"
#include "support/test.h"

/* The names of two clean runs, a name from a third, and its symbol's. */
static const struct {
    const char *first, *second, *later, *glob;
} cases[] = {
    {"[web]", "[web]", "web", "web"},
    {"[web]", "[web]", "other", "*"},
    {"['a*[b]']", "['a*[b]']", "a*[b]", "a\\*\\[b]"},
    {"[test-k3x/role]", "[test-9qz/role]", "test-aaa/role", "test-*/role"},
    {"[db-1a, web-2b]", "[web-3c, db-4d]", "web-5e", "web-*"},
    {"[web-main, web-2b]", "[web-main, web-3c]", "web-main", "web-main"},
    {"[job-1798893464]", "[job-1798893464]", "job-1798893465", "job-*"},
    {"[a-1]", "[b.c.d]", "e", "*"},
};

static json_t *run_with(const char *names)
{
    json_t *state = json_object();
    ITEM_EACH (name, test_json(names))
        json_object_set_new(state, test_text("toy.things %s", json_string_value(name)),
                            json_object());
    return json_pack("{so}", "state", state);
}

TEST(made_up_names_become_globs)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s and %s", cases[i].first, cases[i].second);
        struct symbols symbols = {0};
        symbols_learn(&symbols, test_keep(json_pack("[oo]", run_with(cases[i].first),
                                                    run_with(cases[i].second))));
        CHECK_TEXT(key_name(symbols_of(&symbols, test_text("toy.things %s", cases[i].later))),
                   cases[i].glob);
        symbols_free(&symbols);
    }
}
