#include "report/timeline.h"

#include <inttypes.h>

#include "base/read.h"
#include "base/value.h"
#include "report/cause.h"
#include "report/html_page.h"
#include "report/verdict.h"

enum { MAX_HELD_CALLS_SHOWN = 200 };

extern const char embedded_report_page_timeline_html[], embedded_report_page_timeline_css[],
    embedded_report_page_dom_js[], embedded_report_page_words_js[], embedded_report_page_model_js[],
    embedded_report_page_view_js[], embedded_report_page_address_js[],
    embedded_report_page_pauses_js[], embedded_report_page_scale_js[],
    embedded_report_page_drawing_js[], embedded_report_page_chart_js[],
    embedded_report_page_list_js[], embedded_report_page_details_js[],
    embedded_report_page_story_js[], embedded_report_page_summary_js[],
    embedded_report_page_live_js[], embedded_report_page_main_js[];

static void write_page(const char *title, const char *body, bool live, struct buffer *out)
{
    const struct html_page page = {
        .title = title,
        .style = embedded_report_page_timeline_css,
        .scripts = WORDS(embedded_report_page_dom_js, embedded_report_page_words_js,
                         embedded_report_page_model_js, embedded_report_page_view_js,
                         embedded_report_page_address_js, embedded_report_page_pauses_js,
                         embedded_report_page_scale_js, embedded_report_page_drawing_js,
                         embedded_report_page_chart_js, embedded_report_page_list_js,
                         embedded_report_page_details_js, embedded_report_page_story_js,
                         embedded_report_page_summary_js, embedded_report_page_live_js,
                         embedded_report_page_main_js),
        .polls = live,
    };
    html_page_write(&page, body, out);
}

static void add_causes(const struct journal *journal, json_t *line)
{
    json_t *causes = causes_of_line(journal->apis, line);
    if (json_array_size(causes) > 0)
        json_object_set(line, "causes", causes);
    json_decref(causes);
}

static bool has_closed_since(json_t *extra, uint64_t seq)
{
    size_t index;
    json_t *action;
    json_array_foreach (json_object_get(extra, "actions"), index, action)
        if ((uint64_t)value_integer(action, "until_seq") >= seq)
            return true;
    return false;
}

static void add_upstreams(struct buffer *out, const struct api *const *apis)
{
    json_t *names = json_array();
    for (; *apis != NULL; apis++)
        if ((*apis)->upstream != NULL)
            json_array_append_new(names, json_string((*apis)->name));
    buffer_add_json(out, names);
    json_decref(names);
}

/* The members "verdict", "upstreams" and "lines". Lines are many, so they are never all in memory
 * as values. */
static void add_members(struct buffer *out, json_t *verdict, const struct journal *journal,
                        uint64_t after_seq)
{
    buffer_add(out, "\"verdict\":");
    buffer_add_json(out, verdict);
    buffer_add(out, ",\"upstreams\":");
    add_upstreams(out, journal->apis);
    buffer_add(out, ",\"lines\":[");
    const char *separator = "\n";
    for (uint64_t seq = journal_dropped(journal) + 1; seq <= journal->last_seq; seq++) {
        if (seq <= after_seq && !has_closed_since(journal_extra(journal, seq), after_seq))
            continue;
        json_t *line = journal_get(journal, seq);
        add_causes(journal, line);
        /* By this, the page finds the line of a call that it has shown as held. */
        if (json_object_get(line, "arrived_ms") != NULL)
            json_object_set_new(line, "number",
                                json_integer((json_int_t)journal_number(journal, seq)));
        buffer_add(out, separator);
        buffer_add_json(out, line);
        json_decref(line);
        separator = ",\n";
    }
    buffer_add(out, "]");
}

/* With no "<" in it, JSON can neither end its element nor open a comment. */
static void add_as_script(struct buffer *out, const char *json)
{
    for (const char *sign; (sign = strchr(json, '<')) != NULL; json = sign + 1) {
        buffer_append(out, json, (size_t)(sign - json));
        buffer_add(out, "\\u003c");
    }
    buffer_add(out, json);
}

void timeline_write(json_t *verdict, const struct journal *journal, struct buffer *out)
{
    struct buffer members = {0}, body = {0};
    add_members(&members, verdict, journal, 0);
    buffer_add(&body, embedded_report_page_timeline_html);
    buffer_add(&body, "<script type=\"application/json\" id=\"data\">{");
    add_as_script(&body, members.data);
    buffer_add(&body, "}</script>");
    buffer_free(&members);
    write_page(value_text_or(verdict, "cause", "Raceway timeline"), body.data, false, out);
    buffer_free(&body);
}

void timeline_write_live(struct buffer *out)
{
    write_page("Raceway live", embedded_report_page_timeline_html, true, out);
}

void timeline_write_update(const struct engine *engine, uint64_t after_seq, struct buffer *out)
{
    json_t *verdict = verdict_of(engine), *held = engine_held_calls(engine, MAX_HELD_CALLS_SHOWN);
    /* They may be many, and the page does not show them. */
    json_object_del(verdict, "leftovers");
    for (size_t i = 0; i < json_array_size(held); i++)
        add_causes(&engine->scenario.journal, json_array_get(held, i));
    buffer_printf(out, "{\"run\":\"%" PRId64 "\",\"held\":", engine->started_us);
    buffer_add_json(out, held);
    buffer_add(out, ",");
    add_members(out, verdict, &engine->scenario.journal, after_seq);
    buffer_add(out, "}\n");
    json_decref(held);
    json_decref(verdict);
}
