#include "explore/symbols.h"
#include "apis/apis.h"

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

static json_t *state_with(const char *names)
{
    json_t *state = test_keep(json_object());
    ITEM_EACH (name, test_json(names))
        json_object_set_new(state, test_text("toy.things %s", json_string_value(name)),
                            json_object());
    return state;
}

static struct symbols learn(json_t *first, json_t *second)
{
    struct symbols symbols = {all_apis};
    struct evidence *runs[] = {&(struct evidence){.state = first},
                               &(struct evidence){.state = second}};
    symbols_learn(&symbols, runs, COUNT(runs));
    return symbols;
}

TEST(a_crowd_of_made_up_names_needs_few_patterns)
{
    json_t *states[] = {state_with("[]"), state_with("[]")};
    for (int run = 0; run < 2; run++)
        for (int i = 0; i < 1000; i++)
            json_object_set_new(states[run], test_text("toy.things web-%d-run%d", i, run),
                                json_object());
    struct symbols symbols = learn(states[0], states[1]);
    CHECK(json_array_size(symbols.patterns) < 100);
    CHECK_TEXT(symbols_of(&symbols, "toy.things web-0-later"), "toy.things web-0-*");
    CHECK_TEXT(symbols_of(&symbols, "toy.things web-999-later"), "toy.things *");
    symbols_free(&symbols);
}

TEST(symbols_are_told_in_words)
{
    static const struct {
        const char *symbol, *sentence;
        bool made_up;
    } told[] = {
        {"elbv2.targetgroups@us-east-1 web", "Target group web stays.", false},
        {"k8s.roles a\\*\\\\", "Role a*\\ stays.", false},
        {"k8s.roles a\\\\*", "Role a\\* stays.", true},
        {"ec2.vpcs@us-east-1 *", "Some VPC stays.", true},
        {"osb.instances", "Some instance stays.", false},
    };
    for (size_t i = 0; i < COUNT(told); i++) {
        char *sentence = symbol_sentence(&(struct symbols){all_apis}, told[i].symbol, "stays.");
        CHECK_TEXT(sentence, told[i].sentence);
        free(sentence);
        CHECK_INT(symbol_is_made_up(told[i].symbol), told[i].made_up);
    }
}

TEST(made_up_names_become_globs)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s and %s", cases[i].first, cases[i].second);
        struct symbols symbols = learn(state_with(cases[i].first), state_with(cases[i].second));
        CHECK_TEXT(key_name(symbols_of(&symbols, test_text("toy.things %s", cases[i].later))),
                   cases[i].glob);
        symbols_free(&symbols);
    }
}
