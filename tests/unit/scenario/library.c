/* The table and the details in docs/reference/library.md are made from the built-in scenarios. */
#include "base/read.h"
#include "base/text.h"
#include "cli/files.h"
#include "scenario/builtin.h"
#include "support/docs.h"
#include "support/harness.h"
#include "support/test.h"

#define PAGE "reference/library.md"
#define TABLE_HEAD "| Scenario | What happens |\n|---|---|\n"
#define DETAILS_HEAD "\n## Details of each race\n"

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

static void add_row(struct buffer *page, const char *name, const struct node *root)
{
    buffer_printf(page, "| [`%s`](#%s) | %s |\n", name, name, text_of(root, "description"));
}

static void add_details(struct buffer *page, const char *name, const struct node *root)
{
    static const struct {
        const char *key, *label, *quote;
    } facts[] = {
        {"symptom", "Symptom", "`"},
        {"affected", "Affected", ""},
        {"fixed", "Fixed", ""},
        {"command", "Command", "`"},
        {"tested", "Tested with the real client", ""},
        {"stand_in", "Tested with a stand-in", ""},
    };
    const struct node *bug = node_get(root, "bug");
    const char *source = text_of(root, "source"), *client = text_of(bug, "client");
    buffer_printf(page, "\n### [`%s`](../../scenarios/%s.yaml)\n\n- **Client:** %s\n", name, name,
                  *source != '\0' ? test_text("[%s](%s)", client, source) : client);
    for (size_t i = 0; i < COUNT(facts); i++)
        if (*text_of(bug, facts[i].key) != '\0')
            buffer_printf(page, "- **%s:** %s%s%s\n", facts[i].label, facts[i].quote,
                          text_of(bug, facts[i].key), facts[i].quote);
}

static void add_for_each_race(struct buffer *page,
                              void (*add)(struct buffer *, const char *, const struct node *))
{
    for (const struct builtin_scenario *builtin = builtin_scenarios; builtin->name; builtin++) {
        const struct node *root = parse(builtin);
        if (node_get(root, "bug") != NULL)
            add(page, builtin->name, root);
    }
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
    const char *details = end != NULL ? strstr(end, DETAILS_HEAD) : NULL;
    const char *first_race = details != NULL ? strstr(details, "\n### ") : NULL;
    CHECK(first_race != NULL);
    if (first_race != NULL) {
        buffer_append(&wanted, page.data, (size_t)(start - page.data) + strlen(TABLE_HEAD));
        add_for_each_race(&wanted, add_row);
        buffer_append(&wanted, end + 1, (size_t)(first_race - end - 1));
        add_for_each_race(&wanted, add_details);
        docs_check_page(PAGE, wanted.data);
    }
    buffer_free(&page);
    buffer_free(&wanted);
}
