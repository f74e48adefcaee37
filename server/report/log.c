#include "report/log.h"

#include <stdio.h>

#include "base/value.h"
#include "report/cause.h"

static void add_word(const struct colour_writer *out, enum colour colour, const char *word)
{
    if (word == NULL || *word == '\0')
        return;
    buffer_add(out->text, " ");
    colour_add(out, colour, word);
}

static void write_line(const struct colour_writer *out, const struct api *const *apis, json_t *line)
{
    int status = (int)value_integer(line, "status");
    enum colour outcome = status == 0 || status >= 400 ? COLOUR_BAD : COLOUR_GOOD;
    char seconds[32], code[16];
    snprintf(seconds, sizeof(seconds), "%9.3f", (double)value_integer(line, "at_ms") / 1000);
    snprintf(code, sizeof(code), "%d", status);
    colour_add(out, COLOUR_FAINT, seconds);
    add_word(out, outcome, status != 0 ? code : "cut");
    add_word(out, COLOUR_NONE, value_text(line, "call"));
    add_word(out, COLOUR_STRONG, value_text(line, "object"));
    add_word(out, outcome, value_text(line, "error"));
    json_t *causes = causes_of_line(apis, line);
    for (size_t i = 0; i < json_array_size(causes); i++) {
        add_word(out, COLOUR_FAINT, "<-");
        add_word(out, COLOUR_FAULT, value_text(json_array_get(causes, i), "text"));
    }
    json_decref(causes);
    buffer_add(out->text, "\n");
}

void log_catch_up(struct log *log, const struct engine *engine, const struct colour_writer *out)
{
    const struct journal *journal = &engine->scenario.journal;
    if (log->started_us != engine->started_us) {
        if (log->last_seq > 0) {
            colour_add(out, COLOUR_FAINT, "raceway: starting afresh");
            buffer_add(out->text, "\n");
        }
        *log = (struct log){.started_us = engine->started_us};
    }
    while (log->last_seq < journal->last_seq) {
        json_t *line = journal_get(journal, ++log->last_seq);
        if (line != NULL)
            write_line(out, journal->apis, line);
        json_decref(line);
    }
}
