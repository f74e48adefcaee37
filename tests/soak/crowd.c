#include "crowd.h"

#include <event2/event.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"

enum {
    UPDATES_PER_OBJECT = 2,
    /* Far more than the presets can make one step take. */
    MOST_TRIES = 100,
    WATCH_PATIENCE_MS = 120 * 1000,
};

/* A mark of 0 stands for no object. */
struct writer {
    struct line line;
    struct crowd *crowd;
    const struct kind *kind;
    int64_t number, generation;
    int64_t writes, mark, watched_mark;
    enum step step;
    int tries;
    bool unsure; /* an answer to this write has been lost */
    char *arn;
};

struct watcher {
    struct line line;
    struct crowd *crowd;
};

static int64_t namespace_of(const struct writer *writer)
{
    return writer->number / KIND_COUNT % writer->crowd->watcher_count;
}

/* For the caller to free. */
static char *fill(const char *form, const struct writer *writer)
{
    struct buffer text = {0};
    for (const char *sign; (sign = strchr(form, '$')) != NULL; form = sign + 2) {
        buffer_append(&text, form, (size_t)(sign - form));
        if (sign[1] == 'N')
            buffer_printf(&text, "o%" PRId64 "-%" PRId64, writer->number, writer->generation);
        else if (sign[1] == 'S')
            buffer_printf(&text, "n%" PRId64, namespace_of(writer));
        else if (sign[1] == 'M')
            buffer_printf(&text, MARK_PREFIX "%" PRId64, writer->mark);
        else if (writer->arn != NULL)
            buffer_add(&text, writer->arn);
    }
    buffer_add(&text, form);
    return buffer_take(&text);
}

static int64_t number_after(const char *text, const char *prefix)
{
    const char *found = strstr(text, prefix);
    return found != NULL ? strtoll(found + strlen(prefix), NULL, 10) : 0;
}

static void ask(struct writer *writer, enum step step)
{
    const struct request_form *form = &writer->kind->forms[step];
    writer->tries = step == writer->step ? writer->tries + 1 : 0;
    writer->step = step;
    char *start = fill(form->start, writer), *body = fill(form->body, writer);
    if (writer->tries == MOST_TRIES)
        soak_fail("%s %s is still answered with: %s", start, body, buffer_text(&writer->line.body));
    line_send(&writer->line, start, form->headers, body);
    free(start);
    free(body);
}

static void write_next(struct writer *writer)
{
    int64_t place = writer->writes++ % (UPDATES_PER_OBJECT + 2);
    enum step step = writer->mark == 0            ? STEP_CREATE
                     : place > UPDATES_PER_OBJECT ? STEP_DELETE
                                                  : STEP_UPDATE;
    writer->crowd->objects += step == STEP_CREATE;
    writer->generation += step == STEP_CREATE && writer->crowd->fresh_names;
    writer->mark = step == STEP_DELETE ? 0 : writer->writes;
    writer->unsure = false;
    ask(writer, step);
}

static void acknowledge(struct writer *writer)
{
    struct crowd *crowd = writer->crowd;
    const char *arn = strstr(buffer_text(&writer->line.body), "arn:aws:");
    if (arn != NULL) {
        free(writer->arn);
        writer->arn = xstrndup(arn, strcspn(arn, "<"));
    }
    crowd->acknowledged++;
    if (!crowd->winding_down)
        ask(writer, STEP_READ);
    else if (++crowd->writers_done == crowd->writer_count)
        event_base_loopbreak(crowd->site.base);
}

/* Whether a refusal says that an earlier try, whose answer was lost, took effect. */
static bool was_done_before(const struct writer *writer, int status, const char *body)
{
    const struct kind *kind = writer->kind;
    if (writer->step == STEP_CREATE)
        return writer->unsure && kind->present != NULL && strstr(body, kind->present) != NULL;
    return writer->step == STEP_DELETE && writer->unsure && (status == 404 || status == 410);
}

static void take_answer(struct writer *writer, int status, const char *body)
{
    bool absent = status >= 400 && strstr(body, writer->kind->absent) != NULL;
    if (writer->step == STEP_READ && (status == 200 || absent || status == 422)) {
        bool current =
            status != 422 && (absent ? 0 : number_after(body, MARK_PREFIX)) == writer->mark;
        writer->crowd->stale += !current;
        if (current)
            write_next(writer);
        else
            ask(writer, STEP_READ);
    } else if (status == 202 || (writer->step == STEP_POLL && strstr(body, "in progress"))) {
        ask(writer, STEP_POLL);
    } else if (status < 300 || was_done_before(writer, status, body)) {
        acknowledge(writer);
    } else {
        soak_fail("%s of writer %" PRId64 " got %d: %s", writer->kind->forms[writer->step].start,
                  writer->number, status, body);
    }
}

static void on_answer(struct line *line, int status)
{
    struct writer *writer = (struct writer *)line;
    struct crowd *crowd = writer->crowd;
    const char *body = buffer_text(&line->body);
    if (++crowd->calls == crowd->goal)
        event_base_loopbreak(crowd->site.base);
    if (status == 0 || status == 429 || strstr(body, "<Code>Throttling<") != NULL) {
        ++*(status == 0 ? &crowd->lost : &crowd->throttled);
        writer->unsure |= status == 0;
        ask(writer, writer->step);
    } else {
        take_answer(writer, status, body);
    }
}

/* Each watch starts with the present state, so what earlier ones showed is forgotten. */
static void watch(struct line *line, int status)
{
    struct watcher *watcher = (struct watcher *)line;
    struct crowd *crowd = watcher->crowd;
    if (status != 0 && status != 200 && status != 429)
        soak_fail("a watch got %d: %s", status, buffer_text(&line->body));
    struct writer first = {.crowd = crowd, .number = (watcher - crowd->watchers) * KIND_COUNT};
    for (int64_t i = first.number; i < crowd->writer_count; i += crowd->watcher_count * KIND_COUNT)
        crowd->writers[i].watched_mark = 0;
    char *start = fill(WATCH_START, &first);
    line_send(line, start, "", "");
    free(start);
}

static void on_events(struct line *line)
{
    struct crowd *crowd = ((struct watcher *)line)->crowd;
    char *event = line->body.data;
    for (char *end; line->parser.status_code == 200 && (end = strchr(event, '\n')) != NULL;
         event = end + 1) {
        *end = '\0';
        int64_t number = number_after(event, "\"name\":\"o"),
                mark = number_after(event, MARK_PREFIX);
        if (mark == 0 || number >= crowd->writer_count)
            soak_fail("a watch got the event %s", event);
        int64_t *watched = &crowd->writers[number].watched_mark;
        bool added = text_after(event, "{\"type\":\"ADDED\"") != NULL;
        bool deleted = text_after(event, "{\"type\":\"DELETED\"") != NULL;
        if (added ? *watched != 0 : *watched == 0 || mark != *watched + !deleted)
            soak_fail("after mark %" PRId64 ", a watch got the event %s", *watched, event);
        *watched = deleted ? 0 : mark;
        crowd->events++;
    }
    buffer_drop_front(&line->body, (size_t)(event - line->body.data));
}

void crowd_start(struct crowd *crowd)
{
    crowd->writers = xcalloc((size_t)crowd->writer_count, sizeof(struct writer));
    crowd->watchers = xcalloc((size_t)crowd->watcher_count, sizeof(struct watcher));
    for (int64_t i = 0; i < crowd->watcher_count; i++) {
        crowd->watchers[i] = (struct watcher){{&crowd->site, watch, on_events}, crowd};
        watch(&crowd->watchers[i].line, 0);
    }
    for (int64_t i = 0; i < crowd->writer_count; i++) {
        crowd->writers[i] =
            (struct writer){{&crowd->site, on_answer}, crowd, &kinds[i % KIND_COUNT], i};
        write_next(&crowd->writers[i]);
    }
}

void crowd_wind_down(struct crowd *crowd)
{
    const struct timeval pause = {.tv_usec = 20 * 1000};
    crowd->winding_down = true;
    event_base_dispatch(crowd->site.base);
    for (int64_t i = 0, waited_ms = 0; i < crowd->writer_count; i += KIND_COUNT) {
        while (crowd->writers[i].watched_mark != crowd->writers[i].mark) {
            if ((waited_ms += pause.tv_usec / 1000) > WATCH_PATIENCE_MS)
                soak_fail("no watch has shown the last write of writer %" PRId64, i);
            event_base_loopexit(crowd->site.base, &pause);
            event_base_dispatch(crowd->site.base);
        }
    }
}

void crowd_check_state(const struct crowd *crowd, json_t *state)
{
    for (const struct writer *writer = crowd->writers;
         writer < crowd->writers + crowd->writer_count; writer++) {
        const char *collection = writer->kind->collection;
        char *name = fill(text_after(collection, "k8s.") != NULL ? "$S/$N" : "$N", writer);
        json_t *object = json_object_get(json_object_get(state, collection), name);
        struct buffer text = {0};
        if (object != NULL)
            buffer_add_json(&text, object);
        if (number_after(buffer_text(&text), MARK_PREFIX) != writer->mark)
            soak_fail("%s %s should have mark %" PRId64 ", and is: %s", collection, name,
                      writer->mark, buffer_text(&text));
        buffer_free(&text);
        free(name);
    }
}

void crowd_free(struct crowd *crowd)
{
    for (int64_t i = 0; i < crowd->writer_count; i++) {
        line_free(&crowd->writers[i].line);
        free(crowd->writers[i].arn);
    }
    for (int64_t i = 0; i < crowd->watcher_count; i++)
        line_free(&crowd->watchers[i].line);
    free(crowd->writers);
    free(crowd->watchers);
}
