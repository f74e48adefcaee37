#include "core/journal.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "base/text.h"
#include "base/value.h"

/* One allocation a call; JSON is only made for lines that someone reads. */
struct journal_line {
    int64_t at_ms;
    int status;
    const char *error;
    json_t *extra;
    const char *object, *caller;
    char operation[];
};

json_t *journal_text(const char *text)
{
    char *kept = xstrndup(text, text_length_within(text, JOURNAL_MAX_TEXT));
    json_t *string = value_from_bytes(kept);
    free(kept);
    return string;
}

static void free_line(struct journal_line *line)
{
    if (line != NULL)
        json_decref(line->extra);
    free(line);
}

static json_t *with_details(json_t *extra, const struct call *call)
{
    if (call->object_count == 1 && call->noted == NULL)
        return extra;
    if (extra == NULL)
        extra = json_object();
    for (size_t i = 0; call->object_count > 1 && i < call->object_count; i++)
        json_array_append_new(value_ensure(extra, "objects", json_array),
                              journal_text(call->objects[i].name));
    if (call->noted != NULL)
        json_object_set(extra, "detail", call->noted);
    return extra;
}

uint64_t journal_add(struct journal *journal, const struct call *call, json_t *extra)
{
    const char *texts[] = {call->operation, call->objects[0].name,
                           call->caller != NULL ? call->caller : ""};
    size_t lengths[COUNT(texts)];
    for (size_t i = 0; i < COUNT(texts); i++)
        lengths[i] = text_length_within(texts[i], JOURNAL_MAX_TEXT);
    struct journal_line *line = xmalloc(sizeof(*line) + lengths[0] + lengths[1] + lengths[2] + 3);
    line->at_ms = clock_elapsed_ms(&call->world->clock);
    line->status = call->response.status;
    line->error = call->error;
    line->extra = with_details(extra, call);
    line->object = line->operation + lengths[0] + 1;
    line->caller = line->object + lengths[1] + 1;
    char *end = line->operation;
    for (size_t i = 0; i < COUNT(texts); i++) {
        end = mempcpy(end, texts[i], lengths[i]);
        *end++ = '\0';
    }

    if (journal->ring == NULL)
        journal->ring = xcalloc(JOURNAL_MAX_LINES, sizeof(struct journal_line *));
    struct journal_line **place = &journal->ring[journal->last_seq % JOURNAL_MAX_LINES];
    free_line(*place);
    *place = line;
    return ++journal->last_seq;
}

uint64_t journal_dropped(const struct journal *journal)
{
    return journal->last_seq > JOURNAL_MAX_LINES ? journal->last_seq - JOURNAL_MAX_LINES : 0;
}

/* Whether the glob admits `text` or one of the strings in `others`. */
static bool admits(const char *glob, const char *text, json_t *others, int flags)
{
    if (glob == NULL || (text != NULL && fnmatch(glob, text, flags) == 0))
        return true;
    for (size_t i = 0; i < json_array_size(others); i++)
        if (fnmatch(glob, json_string_value(json_array_get(others, i)), flags) == 0)
            return true;
    return false;
}

static bool passes(const struct journal_line *line, const struct journal_filter *filter)
{
    return admits(filter->call, line->operation, NULL, FNM_CASEFOLD) &&
           admits(filter->object, line->object, json_object_get(line->extra, "objects"), 0) &&
           admits(filter->caller, line->caller, NULL, 0) &&
           (filter->status == NULL || http_status_fits(line->status, filter->status)) &&
           admits(filter->fault, value_text(line->extra, "fault"),
                  json_object_get(line->extra, "faults"), 0);
}

void journal_write(const struct journal *journal, const struct journal_filter *filter,
                   struct buffer *out)
{
    uint64_t seq = filter->after_seq, dropped = journal_dropped(journal);
    if (seq < dropped) {
        buffer_printf(out, "{\"dropped\":%" PRIu64 "}\n", dropped - seq);
        seq = dropped;
    }
    for (; seq < journal->last_seq; seq++) {
        const struct journal_line *line = journal->ring[seq % JOURNAL_MAX_LINES];
        if (!passes(line, filter))
            continue;
        json_t *fields = json_pack(
            "{sI sI so so so si ss*}", "seq", (json_int_t)seq + 1, "at_ms", (json_int_t)line->at_ms,
            "call", value_from_bytes(line->operation), "object", value_from_bytes(line->object),
            "caller", value_from_bytes(line->caller), "status", line->status, "error", line->error);
        if (line->extra != NULL)
            json_object_update(fields, line->extra);
        buffer_add_json(out, fields);
        buffer_add(out, "\n");
        json_decref(fields);
    }
}

void journal_free(struct journal *journal)
{
    for (uint64_t i = 0; i < journal->last_seq && i < JOURNAL_MAX_LINES; i++)
        free_line(journal->ring[i]);
    free(journal->ring);
}
