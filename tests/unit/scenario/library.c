/* The table in docs/reference/library.md is made from the built-in scenarios. */
#include "base/read.h"
#include "base/text.h"
#include "cli/files.h"
#include "scenario/builtin.h"
#include "support/docs.h"
#include "support/harness.h"
#include "support/test.h"

#define PAGE "reference/library.md"
#define TABLE_HEAD                                                                                 \
    "| Scenario | Symptom | Client | Affected | Fixed | Command | Tested with |\n"                 \
    "|---|---|---|---|---|---|---|\n"

enum {
    /* With its name, a line of `raceway scenarios` then fits a wide terminal. */
    MAX_DESCRIPTION_LENGTH = 80,
    LARGEST_PAGE = 1 << 20,
};

static const struct node *parse(const struct builtin_scenario *builtin)
{
    struct problem problem = {0};
    struct node *root = node_parse(builtin->text, strlen(builtin->text), &problem);
    test_defer((void (*)(void *))node_free, root);
    test_context("%s", builtin->name);
    return root;
}

/* The first, where there is a list. */
static const char *text_of(const struct node *mapping, const char *key)
{
    const struct node *node = node_get(mapping, key);
    if (node != NULL && node->first != NULL)
        node = node->first;
    return node != NULL ? node->text : "";
}

static void add_row(struct buffer *table, const char *name, const struct node *root)
{
    const struct node *bug = node_get(root, "bug");
    const char *source = text_of(root, "source"), *client = text_of(bug, "client");
    const char *tested = text_of(bug, "tested"), *stand_in = text_of(bug, "stand_in");
    buffer_printf(table, "| [`%s`](../../scenarios/%s.yaml)<br>%s | `%s` | ", name, name,
                  text_of(root, "description"), text_of(bug, "symptom"));
    buffer_add(table, *source != '\0' ? test_text("[%s](%s)", client, source) : client);
    buffer_printf(table, " | %s | %s | `%s` | ", text_of(bug, "affected"), text_of(bug, "fixed"),
                  text_of(bug, "command"));
    if (*tested != '\0')
        buffer_printf(table, "**Real:** %s%s", tested, *stand_in != '\0' ? "<br>" : "");
    if (*stand_in != '\0')
        buffer_printf(table, "**Stand-in:** %s", stand_in);
    buffer_add(table, " |\n");
}

TEST(each_scenario_says_what_the_list_and_the_table_need)
{
    for (const struct builtin_scenario *builtin = builtin_scenarios; builtin->name; builtin++) {
        const struct node *root = parse(builtin), *bug = node_get(root, "bug");
        const char *description = text_of(root, "description");
        CHECK(strlen(description) <= MAX_DESCRIPTION_LENGTH && strchr(description, '\n') == NULL);
        if (text_after(builtin->name, "chaos-") != NULL)
            continue;
        CHECK(*text_of(bug, "client") && *text_of(bug, "symptom") && *text_of(bug, "command"));
        CHECK(*text_of(bug, "tested") || *text_of(bug, "stand_in"));
    }
}

TEST(a_client_that_makes_no_call_does_not_pass)
{
    for (const struct builtin_scenario *builtin = builtin_scenarios; builtin->name; builtin++) {
        test_context("%s", builtin->name);
        CHECK_INT(value_is_true(harness_verdict(harness_try_builtin(builtin->text)), "passed"),
                  text_is(builtin->name, "tfe-stale-bundle"));
    }
}

TEST(the_table_in_the_docs_is_current)
{
    struct buffer page = {0}, wanted = {0};
    CHECK(file_read(DOCS_DIR "/" PAGE, LARGEST_PAGE, &page));
    const char *start = strstr(buffer_text(&page), TABLE_HEAD);
    const char *end = start != NULL ? strstr(start, "\n\n") : NULL;
    CHECK(end != NULL);
    if (end != NULL) {
        buffer_append(&wanted, page.data, (size_t)(start - page.data) + strlen(TABLE_HEAD));
        for (const struct builtin_scenario *builtin = builtin_scenarios; builtin->name; builtin++) {
            const struct node *root = parse(builtin);
            if (node_get(root, "bug") != NULL)
                add_row(&wanted, builtin->name, root);
        }
        buffer_add(&wanted, end + 1);
        docs_check_page(PAGE, wanted.data);
    }
    buffer_free(&page);
    buffer_free(&wanted);
}
