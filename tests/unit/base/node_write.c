#include "base/node_write.h"

#include "base/read.h"
#include "support/test.h"

static struct node *parse(const char *text)
{
    struct problem problem = {0};
    struct node *root = node_parse(text, strlen(text), &problem);
    if (!check_that(HERE, root != NULL, "%s in\n%s", problem.message, text))
        abort();
    return root;
}

/* Takes over the mapping, and returns it as it reads back. */
static struct node *rewrite(struct node *root)
{
    struct buffer text = {0};
    NODE_EACH (member, root)
        node_write_member(member, &text);
    node_free(root);
    root = parse(buffer_text(&text));
    buffer_free(&text);
    return root;
}

TEST(mappings_merge_and_lists_grow)
{
    struct node *root = parse("{A: {x: 1, l: [1]}, gone: 1, empty: , version: 1.10, text: '1.10'}");
    node_merge(root, test_json("{a: {y: 2, l: [2]}, gone: null, empty: [3], added: 'true'}"));
    root = rewrite(root);
    CHECK_JSON(
        test_keep(node_to_json(root)),
        "{A: {x: 1, l: [1, 2], y: 2}, version: 1.1, text: '1.10', empty: [3], added: 'true'}");
    CHECK_TEXT(node_get(root, "version")->text, "1.10");
    node_free(root);
}

static const char *random_text(uint64_t *random)
{
    static const char *const pieces[] = {"a",
                                         "1",
                                         " ",
                                         ": ",
                                         "#",
                                         "\n",
                                         "\r",
                                         "\t",
                                         "'",
                                         "\"",
                                         "\\",
                                         "-",
                                         "*",
                                         "&",
                                         "{",
                                         "---",
                                         "<<",
                                         "null",
                                         "True",
                                         "\x1b",
                                         ",",
                                         "\x7f",
                                         "\xc2\x85",
                                         "\xe2\x80\xa8",
                                         "\xf0\x9f\x98\x80"};
    const char *text = "";
    for (uint64_t count = test_random(random, 5); count > 0; count--)
        text = test_text("%s%s", text, pieces[test_random(random, COUNT(pieces))]);
    return text;
}

TEST(any_text_stays_text)
{
    for (uint64_t seed = 0; seed < 1000; seed++) {
        uint64_t random = seed;
        const char *key = random_text(&random), *text = random_text(&random);
        json_t *value =
            test_keep(json_pack("{s{ss} s[s] ss}", "map", key, text, "list", text, "text", text));
        test_context("seed %d", (int)seed);
        struct node *root = parse("{}");
        node_merge(root, value);
        root = rewrite(root);
        CHECK(json_equal(test_keep(node_to_json(root)), value));
        node_free(root);
    }
}
