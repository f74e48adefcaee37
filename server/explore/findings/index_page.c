#include "explore/findings/index_page.h"

#include "base/text.h"
#include "explore/findings/summary.h"
#include "report/html_page.h"
#include "report/markup.h"
#include "report/words.h"

extern const char embedded_report_page_index_css[];

static void write_pill(struct buffer *out, const char *count, const char *label)
{
    enum outcome outcome = 0;
    while (outcome < OUTCOMES && !text_is(outcome_label(outcome), label))
        outcome++;
    const char *tone = outcome == OUTCOME_TOLERATED  ? "good"
                       : outcome <= OUTCOME_DAMAGE   ? "bad"
                       : outcome_is_harmful(outcome) ? "fault"
                                                     : "";
    markup_add(out, "<span class=\"pill %s\">%s%s</span>", tone, count, label);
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

static void write_accepted(struct buffer *out, json_t *item)
{
    if (value_is_true(item, "accepted"))
        write_pill(out, "", "accepted");
}

static void write_finding(struct buffer *out, json_t *finding, bool open)
{
    const char *name = value_text(finding, "name");
    markup_add(out, "<details class=\"finding\" id=\"%s\"%s><summary><code>%s</code>", name,
               open ? " open" : "", name);
    write_pill(out, "", summary_label(finding));
    write_accepted(out, finding);
    buffer_add(out, "</summary>\n<dl>");
    write_term(out, "Fault", json_object_get(finding, "fault"));
    write_term(out, "Symptom", json_object_get(finding, "symptom"));
    write_term(out, "Damage", json_object_get(finding, "damage"));
    write_term(out, "Also when", json_object_get(finding, "also"));
    if (value_text(finding, "replay") != NULL) {
        buffer_add(out, "<dt>Replay</dt><dd><pre class=\"replay\">");
        markup_add_lines(out, value_text(finding, "replay"));
        buffer_add(out, "</pre></dd>\n");
    }
    buffer_add(out, "</dl>\n<footer>");
    write_link(out, "Timeline", value_text(finding, "timeline"));
    write_link(out, "Scenario", value_text(finding, "scenario"));
    buffer_add(out, "</footer>\n</details>\n");
}

static void write_cause(struct buffer *out, json_t *summary, json_t *cause)
{
    markup_add(out, "<article class=\"card cause%s\">\n<header>",
               value_is_true(cause, "accepted") ? " accepted" : "");
    write_pill(out, "", value_text(cause, "severity"));
    markup_add(out, "<h2>%s</h2>", value_text(cause, "title"));
    write_accepted(out, cause);
    write_link(out, "Bug report", value_text(cause, "report"));
    buffer_add(out, "</header>\n");
    if (value_text(cause, "upstream") != NULL)
        buffer_add(out, "<p class=\"soft\">" FINDING_UPSTREAM_CAVEAT "</p>\n");
    ITEM_EACH (name, json_object_get(cause, "findings"))
        write_finding(out, summary_finding(summary, json_string_value(name)), name_index == 0);
    buffer_add(out, "</article>\n");
}

static void write_earlier_findings(struct buffer *out, json_t *findings)
{
    if (json_array_size(findings) == 0)
        return;
    buffer_add(out, "<article class=\"card cause\"><h2>From an earlier search</h2>\n<p class=\""
                    "soft\">These findings stay until a complete search replaces them.</p>\n");
    ITEM_EACH (finding, findings)
        write_finding(out, finding, false);
    buffer_add(out, "</article>\n");
}

/* Each item is a sentence, or a fault that was tried. */
static void write_faults(struct buffer *out, json_t *faults, const char *which)
{
    if (json_array_size(faults) == 0)
        return;
    buffer_add(out, "<details class=\"card\"><summary>");
    words_add_count(out, (int64_t)json_array_size(faults), "fault");
    buffer_printf(out, " %s</summary><ul>\n", which);
    ITEM_EACH (fault, faults) {
        if (json_is_string(fault)) {
            markup_add(out, "<li>%s</li>\n", json_string_value(fault));
            continue;
        }
        markup_add(out, "<li><code>%s</code> ", value_text(fault, "name"));
        write_pill(out, "", summary_label(fault));
        markup_add(out, "<br>%s</li>\n", value_text(fault, "fault"));
    }
    buffer_add(out, "</ul></details>\n");
}

static void write_outcomes(struct buffer *out, json_t *summary)
{
    json_t *counts = summary_count_labels(summary);
    buffer_add(out,
               "<section class=\"card\"><h2>What the faults did</h2>\n<dl class=\"outcomes\">");
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        const char *label = outcome_label(outcome);
        if (value_integer(counts, label) == 0)
            continue;
        char *count = xasprintf("%d ", (int)value_integer(counts, label));
        buffer_add(out, "<dt>");
        write_pill(out, count, label);
        markup_add(out, "</dt><dd>%s</dd>\n", outcome_words[outcome].meaning);
        json_object_del(counts, label);
        free(count);
    }
    buffer_add(out, "</dl></section>\n");
    json_decref(counts);
}

static void write_heading(struct buffer *out, json_t *summary, const char *headline)
{
    struct buffer command = {0};
    words_add_command(&command, json_object_get(summary, "command"));
    markup_add(out, "<header class=\"masthead\"><b>Raceway</b><code>%s</code><span>",
               buffer_text(&command));
    buffer_free(&command);
    words_add_count(out, value_integer(summary, "runs"), "run");
    buffer_add(out, " in ");
    words_add_duration(out,
                       (int64_t)(json_number_value(json_object_get(summary, "seconds")) * 1000));
    markup_add(out, "</span></header>\n<h1>%s</h1>\n", headline);
    if (!value_is_true(summary, "complete"))
        buffer_add(out, "<p class=\"soft\">The search is not complete. <code>--resume</code> goes "
                        "on with it.</p>\n");
}

void index_page_write(json_t *summary, struct buffer *out)
{
    struct buffer headline = {0}, body = {0};
    summary_add_headline(summary, &headline);
    write_heading(&body, summary, headline.data);
    ITEM_EACH (cause, json_object_get(summary, "causes"))
        write_cause(&body, summary, cause);
    write_earlier_findings(&body, json_object_get(summary, "earlier_findings"));
    write_outcomes(&body, summary);
    write_faults(&body, json_object_get(summary, "tried"), "tried");
    write_faults(&body, json_object_get(summary, "untried"), "not tried");
    html_page_write(
        &(struct html_page){.title = headline.data, .style = embedded_report_page_index_css},
        body.data, out);
    buffer_free(&headline);
    buffer_free(&body);
}
