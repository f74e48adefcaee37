#include "base/node.h"
#include "base/buffer.h"
#include "support/test.h"

/* The document as JSON, or "LINE: MESSAGE". */
static const char *parsed(const char *text)
{
    struct problem problem = {0};
    struct node *root = node_parse(text, strlen(text), &problem);
    char *result = root != NULL ? json_dumps(test_keep(node_to_json(root)), JSON_ENCODE_ANY)
                                : xasprintf("%d: %s", problem.line, problem.message);
    test_defer(free, result);
    node_free(root);
    free(problem.message);
    return result;
}

TEST(documents)
{
    static const char *const cases[][2] = {
        {"", "null"},
        {"\xef\xbb\xbf\r\na: 1\r\n\r\n", "{\"a\": 1}"},
        {"---\n---\na: 1\n---\n", "{\"a\": 1}"},
        {"{\n\t\"a\": [1]\n}", "{\"a\": [1]}"},
        {"[1, '1', 007, 1.5, 1.2.3, True, no, ~, !!str 2]",
         "[1, \"1\", \"007\", 1.5, \"1.2.3\", true, \"no\", null, \"2\"]"},
        {"a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}", "\"d\": {\"c\": 3, \"b\": 1}"},
        {"[\"\\ud83d\\ude00 \\u00e9 \\\\ud83d\"]", "[\"😀 é \\\\ud83d\"]"},
        {"a: 1\nb: 2\na: 3", "3: the key \"a\" appears twice"},
        {"a:\n\tb: 1", "2: bad YAML"},
        {"a: 1\nmatch: *", "quote a pattern"},
        {"a: &x [*x]", "1: *x names no anchor"},
        {"a: 1\n---\nb: 2", "3: a second YAML document"},
        {"a: 1\nb: caf\xe9 noir", "2: invalid trailing UTF-8 octet; save the file as UTF-8"},
        {"a: \"x\\0y\"", "NUL"},
        {"[a]: 1", "a key must be text"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        CHECK_CONTAINS(parsed(cases[i][0]), cases[i][1]);
}

TEST(nesting_and_expansion_are_bounded)
{
    struct buffer text = {0};
    for (int i = 0; i < 100000; i++)
        buffer_add(&text, "[");
    CHECK_CONTAINS(parsed(buffer_text(&text)), "nested more than 100 levels");
    buffer_free(&text);

    buffer_add(&text, "a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++)
        buffer_printf(&text, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    CHECK_CONTAINS(parsed(buffer_text(&text)), "aliases expand to more than");
    buffer_free(&text);
}

/* An anchor counts as one copy of its value, and each alias as another. */
TEST(anchors_and_aliases_may_copy_16_mib)
{
    struct buffer text = {0};
    buffer_printf(&text, "- &big %0*d\n", (1 << 20) - 1024, 0);
    for (int i = 0; i < 15; i++)
        buffer_add(&text, "- *big\n");
    CHECK(*parsed(buffer_text(&text)) == '[');
    buffer_add(&text, "- *big\n");
    CHECK_TEXT(parsed(buffer_text(&text)), "17: aliases expand to more than 16 MiB or 100 levels");
    buffer_free(&text);
}

TEST(aliases_cannot_nest_past_the_limit)
{
    struct buffer text = {0};
    buffer_add(&text, "- &a0 x\n");
    for (int i = 1; i < 100; i++)
        buffer_printf(&text, "- &a%d [*a%d]\n", i, i - 1);
    CHECK(*parsed(buffer_text(&text)) == '[');
    buffer_add(&text, "- [*a99]\n");
    CHECK_CONTAINS(parsed(buffer_text(&text)), "101: aliases expand to more than");
    buffer_free(&text);
}
