#include "report/index.h"

#include "base/text.h"
#include "base/value.h"
#include "core/http.h"
#include "report/html_page.h"
#include "report/markup.h"
#include "report/words.h"

extern const char embedded_report_page_index_css[];

static const char *tone_of(const char *outcome)
{
    static const char *const tones[][2] = {
        {"tolerated", "good"},
        {"failed cleanly", "fault"},
        {"failed with damage", "bad"},
        {"succeeded wrongly", "bad"},
        {"hung", "wait"},
    };
    for (size_t i = 0; i < COUNT(tones); i++)
        if (text_is(outcome, tones[i][0]))
            return tones[i][1];
    return "";
}

/* `sentences` is one, or a list. */
static void write_term(struct buffer *out, const char *term, json_t *sentences)
{
    size_t count = json_is_string(sentences) ? 1 : json_array_size(sentences);
    if (count > 0)
        markup_add(out, "<dt>%s</dt>", term);
    for (size_t i = 0; i < count; i++)
        markup_add(
            out, "<dd>%s</dd>\n",
            json_string_value(json_is_array(sentences) ? json_array_get(sentences, i) : sentences));
}

/* Encoded, so that whatever a finding is called, its link is to a file beside this one. */
static void write_link(struct buffer *out, const char *label, const char *path)
{
    if (path == NULL)
        return;
    char *segments = xstrdup(path), *rest = segments;
    buffer_add(out, "<a href=\".");
    for (const char *segment; (segment = strsep(&rest, "/")) != NULL;) {
        buffer_add(out, "/");
        url_encode(out, segment);
    }
    markup_add(out, "\">%s</a>", label);
    free(segments);
}

static void write_finding(struct buffer *out, json_t *finding)
{
    const char *outcome = value_text(finding, "outcome");
    bool accepted = value_is_true(finding, "accepted");
    markup_add(out,
               "<article class=\"card finding%s\">\n"
               "<header><h2>%s</h2><span class=\"pill %s\">%s</span>",
               accepted ? " accepted" : "", value_text(finding, "name"), tone_of(outcome), outcome);
    buffer_add(out, accepted ? "<span class=\"pill\">accepted</span></header>\n<dl>"
                             : "</header>\n<dl>");
    write_term(out, "Fault", json_object_get(finding, "fault"));
    write_term(out, "Symptom", json_object_get(finding, "symptom"));
    write_term(out, "Damage", json_object_get(finding, "damage"));
    write_term(out, "Also when", json_object_get(finding, "also"));
    buffer_add(out, "</dl>\n<footer>");
    write_link(out, "Timeline", value_text(finding, "timeline"));
    write_link(out, "Scenario", value_text(finding, "scenario"));
    buffer_add(out, "</footer>\n</article>\n");
}

static void write_untried(struct buffer *out, json_t *untried)
{
    if (json_array_size(untried) == 0)
        return;
    buffer_printf(out, "<details class=\"card\"><summary>%zu not tried</summary><ul>\n",
                  json_array_size(untried));
    for (size_t i = 0; i < json_array_size(untried); i++)
        markup_add(out, "<li>%s</li>\n", json_string_value(json_array_get(untried, i)));
    buffer_add(out, "</ul></details>\n");
}

static void write_heading(struct buffer *out, json_t *summary, const char *headline)
{
    struct buffer command = {0};
    words_add_command(&command, json_object_get(summary, "command"));
    markup_add(out, "<header class=\"masthead\"><b>Raceway</b><code>%s</code><span>",
               buffer_text(&command));
    buffer_free(&command);
    words_add_duration(out,
                       (int64_t)(json_number_value(json_object_get(summary, "seconds")) * 1000));
    markup_add(out, "</span></header>\n<h1>%s</h1>\n<p class=\"outcomes\">", headline);
    const char *outcome;
    json_t *count;
    json_object_foreach (json_object_get(summary, "outcomes"), outcome, count) {
        if (json_integer_value(count) == 0)
            continue;
        markup_add(out, "<span class=\"pill %s\">", tone_of(outcome));
        buffer_add_number(out, json_integer_value(count));
        markup_add(out, " %s</span>", outcome);
    }
    buffer_add(out, "</p>\n");
}

void index_write(json_t *summary, struct buffer *out)
{
    json_t *findings = json_object_get(summary, "findings");
    struct buffer headline = {0}, body = {0};
    words_add_count(&headline, (int64_t)json_array_size(findings), "finding");
    buffer_add(&headline, " in ");
    words_add_count(&headline, value_integer(summary, "runs"), "run");

    write_heading(&body, summary, headline.data);
    for (size_t i = 0; i < json_array_size(findings); i++)
        write_finding(&body, json_array_get(findings, i));
    write_untried(&body, json_object_get(summary, "untried"));
    html_page_write(
        &(struct html_page){.title = headline.data, .style = embedded_report_page_index_css},
        body.data, out);
    buffer_free(&headline);
    buffer_free(&body);
}
