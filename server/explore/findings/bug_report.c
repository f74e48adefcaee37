#include "explore/findings/bug_report.h"

#include "base/text.h"
#include "explore/findings/summary.h"
#include "explore/findings/symptom.h"

enum { MAX_OTHERS_TOLD = 20 };

/* Names come from the client, and must not turn into markup, links or mentions. */
static void add_text(struct buffer *out, const char *text)
{
    struct buffer printable = {0};
    text_add_printable(&printable, text, false);
    for (const char *at = buffer_text(&printable); *at != '\0'; at++)
        buffer_printf(out, "%s%c", strchr("\\`*_[]<>&#|~@$", *at) != NULL ? "\\" : "", *at);
    buffer_free(&printable);
}

static void add_line(struct buffer *out, const char *lead, const char *text)
{
    buffer_add(out, lead);
    add_text(out, text);
    buffer_add(out, "\n");
}

/* The fence is longer than any run of backticks in the text. */
static void add_block(struct buffer *out, const char *language, const char *text)
{
    struct buffer fence = {0};
    buffer_add(&fence, "```");
    while (strstr(text, fence.data) != NULL)
        buffer_add(&fence, "`");
    buffer_printf(out, "\n%s%s\n", fence.data, language);
    text_add_printable(out, text, true);
    buffer_printf(out, "%s%s\n", text_ends_with(text, "\n") ? "" : "\n", fence.data);
    buffer_free(&fence);
}

static void add_error(struct buffer *out, const char *lead, const char *output)
{
    char *error = symptom_whole_error(output);
    if (*error != '\0') {
        buffer_add(out, lead);
        add_block(out, "text", error);
    }
    free(error);
}

static void add_what_happened(struct buffer *out, json_t *finding, const char *output,
                              const char *second_output)
{
    buffer_add(out, "\n## What happened\n\n");
    add_line(out, "- **Fault:** ", value_text(finding, "fault"));
    add_line(out, "- **Result:** ", value_text(finding, "symptom"));
    ITEM_EACH (sentence, json_object_get(finding, "damage"))
        add_line(out, "- **Damage:** ", json_string_value(sentence));
    add_error(out, "\nThe command printed:\n", output);
    if (text_is(value_text(finding, "severity"), outcome_label(OUTCOME_STUCK)))
        add_error(out, "\nThe second run, with no fault, printed:\n", second_output);

    struct buffer calls = {0};
    ITEM_EACH (line, json_object_get(finding, "calls"))
        buffer_printf(&calls, "%s\n", json_string_value(line));
    buffer_add(out, "\nThese calls show it. Each has its number in the run.\n");
    add_block(out, "text", buffer_text(&calls));
    buffer_free(&calls);
}

static void add_how_to_reproduce(struct buffer *out, json_t *finding, const char *scenario)
{
    char *file = xasprintf("%s.yaml", value_text(finding, "name"));
    buffer_printf(out, "\n## How to reproduce\n\nSave this scenario as `%s`:\n", file);
    /* The comment at its top repeats this report. */
    const char *body = strstr(scenario, "\ndescription:");
    add_block(out, "yaml", body != NULL ? body + 1 : scenario);
    /* The paths before the file's name are of no use to another reader. */
    char *replay = xasprintf("raceway run %s", strstr(value_text(finding, "replay"), file));
    buffer_add(out, "\nThis command fails while the bug is there, and passes once it is fixed:\n");
    add_block(out, "sh", replay);
    free(replay);
    free(file);
}

void bug_report_write(json_t *summary, json_t *cause, const char *scenario, const char *output,
                      const char *second_output, struct buffer *out)
{
    json_t *names = json_object_get(cause, "findings");
    json_t *first = summary_finding(summary, json_string_value(json_array_get(names, 0)));
    buffer_printf(out,
                  "# %s\n\nSeverity: **%s**. Found with `raceway explore` " RACEWAY_VERSION
                  ", which runs the client against a local stand-in for the service and injects "
                  "faults that the real service can produce.\n",
                  value_text(cause, "title"), value_text(cause, "severity"));
    if (value_text(cause, "upstream") != NULL)
        buffer_add(out, "\nAn emulator, the upstream, answered the calls. " FINDING_UPSTREAM_CAVEAT
                        "\n");
    add_what_happened(out, first, output, second_output);
    add_how_to_reproduce(out, first, scenario);
    size_t count = json_array_size(names);
    if (count > 1)
        buffer_add(out, "\n## Other faults with the same cause\n\n");
    for (size_t i = 1; i < count && i <= MAX_OTHERS_TOLD; i++) {
        json_t *other = summary_finding(summary, json_string_value(json_array_get(names, i)));
        add_line(out, "- ", value_text(other, "fault"));
    }
    if (count > MAX_OTHERS_TOLD + 1)
        buffer_printf(out, "- There are %zu more.\n", count - MAX_OTHERS_TOLD - 1);
}
