#include "report/junit.h"

#include "base/value.h"
#include "core/records/journal.h"
#include "report/markup.h"
#include "report/verdict.h"

struct suite {
    json_t *verdict;
    struct buffer cases;
    int tests, failures, errors, skipped;
};

static void open_case(struct suite *suite, const char *group, const char *name)
{
    suite->tests++;
    markup_add(&suite->cases, "    <testcase classname=\"raceway.%s\" name=\"%s\">", group, name);
}

static void close_case(struct suite *suite)
{
    buffer_add(&suite->cases, "</testcase>\n");
}

static void add_output(struct buffer *out, const char *text)
{
    buffer_add(out, "<system-out>");
    markup_add_lines(out, text);
    buffer_add(out, "</system-out>");
}

/* CI systems show a failure's text and little else, so it tells the whole story. */
static void add_failure(struct suite *suite, const char *message)
{
    json_t *story = json_object_get(suite->verdict, "story");
    suite->failures++;
    markup_add(&suite->cases, "<failure message=\"%s\">", message);
    for (size_t i = 0; i < json_array_size(story); i++)
        markup_add(&suite->cases, "%s.\n", value_text(json_array_get(story, i), "text"));
    buffer_add(&suite->cases, "</failure>");
}

static void add_command(struct suite *suite, json_t *command)
{
    char *message = xasprintf("the command exited with status %" JSON_INTEGER_FORMAT,
                              value_integer(command, "status"));
    open_case(suite, "command", "the command succeeds");
    if (value_is_true(command, "timed_out"))
        add_failure(suite, "the command timed out");
    else if (value_integer(command, "status") != 0)
        add_failure(suite, message);
    close_case(suite);
    free(message);
}

static void add_fault(struct suite *suite, json_t *fault)
{
    const char *rule_name = value_text(fault, "name");
    json_t *told = journal_record_of(json_object_get(suite->verdict, "story"), rule_name);
    char *name = xasprintf("%s fires", rule_name);
    open_case(suite, "faults", name);
    if (!value_is_true(fault, "passed")) {
        add_failure(suite, "the rule never fired");
    } else if (value_integer(fault, "fired") == 0) {
        suite->skipped++;
        buffer_add(&suite->cases, "<skipped message=\"it did not fire, and is optional\"/>");
    } else if (told != NULL) {
        add_output(&suite->cases, value_text(told, "text"));
    }
    close_case(suite);
    free(name);
}

static void add_expectation(struct suite *suite, json_t *expectation)
{
    json_t *failures = json_object_get(expectation, "failures");
    struct buffer message = {0};
    for (size_t i = 0; i < json_array_size(failures); i++)
        buffer_printf(&message, "%s%s", i > 0 ? "; " : "",
                      json_string_value(json_array_get(failures, i)));
    open_case(suite, "expectations", value_text(expectation, "description"));
    if (!value_is_true(expectation, "passed"))
        add_failure(suite, buffer_text(&message));
    close_case(suite);
    buffer_free(&message);
}

static void add_expected_failure(struct suite *suite, json_t *expected)
{
    char *name = xasprintf("the run fails with \"%s\"", value_text(expected, "text"));
    open_case(suite, "command", name);
    if (!value_is_true(expected, "passed"))
        add_failure(suite, value_text_or(expected, "reason", ""));
    close_case(suite);
    free(name);
}

/* A note names something that was not tested, which is what a skipped test means. */
static void add_note(struct suite *suite, json_t *note)
{
    open_case(suite, "notes", value_text(note, "message"));
    suite->skipped++;
    markup_add(&suite->cases, "<skipped message=\"%s\"/>", value_text(note, "topic"));
    close_case(suite);
}

static void add_error(struct suite *suite, const char *message)
{
    suite->errors++;
    open_case(suite, "command", "the run can be judged");
    markup_add(&suite->cases, "<error message=\"%s\"/>", message);
    close_case(suite);
}

static void add_cases(struct suite *suite)
{
    json_t *expected = json_object_get(suite->verdict, "expected_failure");
    json_t *command = json_object_get(suite->verdict, "command"), *item;
    size_t index;
    if (value_text(suite->verdict, "error") != NULL)
        add_error(suite, value_text(suite->verdict, "error"));
    /* The failures that such a run is after must not show as failed tests. */
    if (expected != NULL) {
        add_expected_failure(suite, expected);
        return;
    }
    if (command != NULL)
        add_command(suite, command);
    json_array_foreach (json_object_get(suite->verdict, "faults"), index, item)
        add_fault(suite, item);
    json_array_foreach (json_object_get(suite->verdict, "expectations"), index, item)
        add_expectation(suite, item);
}

void junit_write(json_t *verdict, struct buffer *out)
{
    struct suite suite = {verdict};
    struct buffer text = {0};
    add_cases(&suite);
    ITEM_EACH (note, json_object_get(verdict, "notes"))
        add_note(&suite, note);
    verdict_write(verdict, &text);
    markup_add(out, JUNIT_START "<testsuites>\n  <testsuite name=\"%s\"",
               value_text_or(verdict, "description", "raceway"));
    buffer_printf(out, " tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\">\n%s    ",
                  suite.tests, suite.failures, suite.errors, suite.skipped,
                  buffer_text(&suite.cases));
    add_output(out, buffer_text(&text));
    buffer_add(out, "\n  </testsuite>\n</testsuites>\n");
    buffer_free(&text);
    buffer_free(&suite.cases);
}
