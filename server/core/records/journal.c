#include "core/records/journal.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <sys/param.h>

#include "base/text.h"
#include "base/value.h"

/* Of a line as JSON: its keys, numbers, kind and error. */
enum { FIXED_FIELDS_LENGTH = 160 };

/* JSON is only made for lines that someone reads. */
struct journal_line {
    uint64_t number;
    int64_t at_ms;
    size_t bytes;
    int status;
    enum effect effect;
    const char *error;
    const char *kind; /* the store's */
    json_t *extra;
    const char *object, *caller, *path;
    char operation[];
};

json_t *journal_text(const char *text)
{
    char *kept = xstrndup(text, text_length_within(text, JOURNAL_MAX_TEXT));
    json_t *string = value_from_bytes(kept);
    free(kept);
    return string;
}

static void add_objects(json_t *extra, const struct call *call)
{
    bool mixed = false;
    for (size_t i = 0; i < call->object_count; i++) {
        json_array_append_new(value_ensure(extra, "objects", json_array),
                              journal_text(call->objects[i].name));
        mixed |= call->objects[i].collection != call->objects[0].collection;
    }
    for (size_t i = 0; mixed && i < call->object_count; i++)
        json_array_append_new(value_ensure(extra, "kinds", json_array),
                              json_string(call->objects[i].collection->kind));
}

static json_t *with_details(json_t *extra, const struct call *call)
{
    if (call->object_count == 1 && call->noted == NULL)
        return extra;
    if (extra == NULL)
        extra = json_object();
    if (call->object_count > 1)
        add_objects(extra, call);
    if (call->noted != NULL)
        json_object_set(extra, "detail", call->noted);
    return extra;
}

static struct journal_line *new_line(struct fifo *room, const struct call *call, json_t *extra)
{
    const char *texts[] = {call->operation, call->objects[0].name,
                           call->caller != NULL ? call->caller : "",
                           call->path != NULL ? call->path : ""};
    size_t lengths[COUNT(texts)], length = 0;
    for (size_t i = 0; i < COUNT(texts); i++)
        length += lengths[i] = text_length_within(texts[i], JOURNAL_MAX_TEXT);
    struct journal_line *line = fifo_push(room, sizeof(*line) + length + COUNT(texts));
    line->number = call->number;
    line->at_ms = clock_elapsed_ms(&call->world->clock);
    line->status = call->response.status;
    line->effect = call->effect;
    line->error = call->error;
    line->kind = call->objects[0].collection->kind;
    line->extra = with_details(extra, call);
    line->bytes = length + value_size(line->extra);
    line->object = line->operation + lengths[0] + 1;
    line->caller = line->object + lengths[1] + 1;
    line->path = line->caller + lengths[2] + 1;
    char *end = line->operation;
    for (size_t i = 0; i < COUNT(texts); i++) {
        end = mempcpy(end, texts[i], lengths[i]);
        *end++ = '\0';
    }
    return line;
}

static const struct journal_line *line_at(const struct journal *journal, uint64_t seq)
{
    bool kept = seq > journal_dropped(journal) && seq <= journal->last_seq;
    return kept ? journal->ring[(seq - 1) % JOURNAL_MAX_LINES] : NULL;
}

uint64_t journal_seq_of(const struct journal *journal, uint64_t number)
{
    uint64_t seq = journal->ring != NULL ? journal->seq_by_number[number % JOURNAL_MAX_LINES] : 0;
    const struct journal_line *line = line_at(journal, seq);
    return line != NULL && line->number == number ? seq : 0;
}

static void link_duplicate(const struct journal *journal, json_t *fields)
{
    uint64_t seq = journal_seq_of(journal, (uint64_t)value_integer(fields, "duplicate_of"));
    if (seq != 0)
        json_object_set_new(fields, "duplicate_of", json_integer((json_int_t)seq));
    else
        json_object_del(fields, "duplicate_of");
}

/* A `seq` of 0 is left out. */
static json_t *fields_of(const struct journal *journal, const struct journal_line *line,
                         uint64_t seq)
{
    static const char *const effects[] = {
        [EFFECT_CREATE] = "create", [EFFECT_UPDATE] = "update", [EFFECT_DELETE] = "delete"};
    json_t *fields = json_pack(
        "{so* sI so so so si ss* ss ss*}", "seq", seq > 0 ? json_integer((json_int_t)seq) : NULL,
        "at_ms", (json_int_t)line->at_ms, "call", value_from_bytes(line->operation), "object",
        value_from_bytes(line->object), "caller", value_from_bytes(line->caller), "status",
        line->status, "error", line->error, "kind", line->kind, "effect", effects[line->effect]);
    if (*line->path != '\0')
        json_object_set_new(fields, "path", value_from_bytes(line->path));
    if (line->extra != NULL) {
        json_object_update(fields, line->extra);
        link_duplicate(journal, fields);
    }
    return fields;
}

json_t *journal_get(const struct journal *journal, uint64_t seq)
{
    const struct journal_line *line = line_at(journal, seq);
    return line != NULL ? fields_of(journal, line, seq) : NULL;
}

uint64_t journal_number(const struct journal *journal, uint64_t seq)
{
    const struct journal_line *line = line_at(journal, seq);
    return line != NULL ? line->number : 0;
}

int journal_status(const struct journal *journal, uint64_t seq)
{
    const struct journal_line *line = line_at(journal, seq);
    return line != NULL ? line->status : 0;
}

json_t *journal_extra(const struct journal *journal, uint64_t seq)
{
    const struct journal_line *line = line_at(journal, seq);
    return line != NULL ? line->extra : NULL;
}

json_t *journal_record_of(json_t *records, const char *rule_name)
{
    for (size_t i = 0; i < json_array_size(records); i++)
        if (text_is(value_text(json_array_get(records, i), "rule"), rule_name))
            return json_array_get(records, i);
    return NULL;
}

json_t *journal_preview(const struct journal *journal, const struct call *call, json_t *extra)
{
    struct fifo room = {0};
    struct journal_line *line = new_line(&room, call, extra);
    json_t *fields = fields_of(journal, line, 0);
    json_decref(line->extra);
    fifo_pop(&room);
    return fields;
}

void journal_mark_first(struct journal *journal, const char *rule_name, uint64_t seq)
{
    if (rule_name == NULL || json_object_get(journal->first_by_rule, rule_name) != NULL)
        return;
    if (journal->first_by_rule == NULL)
        journal->first_by_rule = json_object();
    json_object_set_new(journal->first_by_rule, rule_name, journal_get(journal, seq));
}

static void mark_first_of_rules(struct journal *journal, const struct journal_line *line)
{
    /* Its rule's sentence of cause is that of the client's call, which follows. */
    if (text_is(value_text(line->extra, "origin"), "interleave"))
        return;
    json_t *names = json_object_get(line->extra, "faults");
    journal_mark_first(journal, value_text(line->extra, "fault"), journal->last_seq);
    for (size_t i = 0; i < json_array_size(names); i++)
        journal_mark_first(journal, json_string_value(json_array_get(names, i)), journal->last_seq);
}

static void drop_oldest(struct journal *journal)
{
    struct journal_line *line = journal->ring[journal->dropped++ % JOURNAL_MAX_LINES];
    journal->bytes -= line->bytes;
    json_decref(line->extra);
    fifo_pop(&journal->lines);
}

uint64_t journal_add(struct journal *journal, const struct call *call, json_t *extra)
{
    if (journal->ring == NULL) {
        journal->ring = xcalloc(JOURNAL_MAX_LINES, sizeof(struct journal_line *));
        journal->seq_by_number = xcalloc(JOURNAL_MAX_LINES, sizeof(uint64_t));
    }
    while (journal->last_seq - journal->dropped == JOURNAL_MAX_LINES ||
           journal->bytes > JOURNAL_MAX_BYTES)
        drop_oldest(journal);
    struct journal_line *line = new_line(&journal->lines, call, extra);
    journal->ring[journal->last_seq++ % JOURNAL_MAX_LINES] = line;
    journal->bytes += line->bytes;
    /* A late commit gives a call a second line. */
    if (journal_seq_of(journal, call->number) == 0)
        journal->seq_by_number[call->number % JOURNAL_MAX_LINES] = journal->last_seq;
    if (extra != NULL)
        mark_first_of_rules(journal, line);
    return journal->last_seq;
}

uint64_t journal_dropped(const struct journal *journal)
{
    return journal->dropped;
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
           (admits(filter->object, line->object, json_object_get(line->extra, "objects"), 0) ||
            (*line->path != '\0' && admits(filter->object, line->path, NULL, 0))) &&
           admits(filter->caller, line->caller, NULL, 0) &&
           (filter->status == NULL || http_status_fits(line->status, filter->status)) &&
           admits(filter->fault, value_text(line->extra, "fault"),
                  json_object_get(line->extra, "faults"), 0);
}

size_t journal_size(const struct journal *journal, const struct journal_filter *filter)
{
    size_t size = 0;
    for (uint64_t seq = MAX(filter->after_seq, journal->dropped); seq < journal->last_seq; seq++) {
        const struct journal_line *line = journal->ring[seq % JOURNAL_MAX_LINES];
        size += passes(line, filter) ? FIXED_FIELDS_LENGTH + line->bytes : 0;
    }
    return size;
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
        json_t *fields = fields_of(journal, line, seq + 1);
        buffer_add_json(out, fields);
        buffer_add(out, "\n");
        json_decref(fields);
    }
}

void journal_free(struct journal *journal)
{
    while (journal->dropped < journal->last_seq)
        drop_oldest(journal);
    free(journal->ring);
    free(journal->seq_by_number);
    json_decref(journal->first_by_rule);
}
