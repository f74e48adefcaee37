#include "faults/imprint.h"

#include "apis/glossary.h"
#include "base/text.h"
#include "base/value.h"
#include "faults/passage.h"

/* A list may be stale in thousands of ways. Past this many, a line gets one for each new rule. */
enum { MOST_STALE_READS = 8 };

static void set_number(json_t *object, const char *key, int64_t number)
{
    json_object_set_new_nocheck(object, key, json_integer(number));
}

static json_t *fields_of(struct passage *passage)
{
    if (passage->imprint.fields == NULL)
        passage->imprint.fields = json_object();
    return passage->imprint.fields;
}

json_t *imprint_action(const struct match *match)
{
    const struct rule *rule = match->rule;
    const struct passage *passage = match->passage;
    json_t *actions = value_ensure(fields_of(match->passage), "actions", json_array);
    json_t *action = journal_record_of(actions, rule->name);
    if (action != NULL)
        return action;
    const char *stage = passage->stage == STAGE_BEFORE ? "before" : "after";
    action = json_pack("{ss ss ss*}", "rule", rule->name, "action", rule->action->name, "at",
                       rule->action->before != NULL ? stage : NULL);
    json_array_append_new(actions, action);
    return action;
}

void imprint_note(const struct match *match, const char *key, const char *text)
{
    json_object_set_new(imprint_action(match), key, journal_text(text));
}

void imprint_answer(const struct match *match, int own_status)
{
    const struct passage *passage = match->passage;
    json_t *action = imprint_action(match);
    json_object_set_new(action, "committed", json_boolean(passage->imprint.changed_store));
    if (own_status != 0)
        set_number(action, "own_status", own_status);
    if (passage->delivery == DELIVER_HALF_BODY || passage->delivery == DELIVER_HALF_AND_CLOSE)
        json_object_set_new(action, "half", json_true());
}

void imprint_arrival(struct passage *passage)
{
    json_t *fields = fields_of(passage);
    if (json_object_get(fields, "arrived_ms") != NULL)
        return;
    set_number(fields, "arrived_ms", clock_elapsed_ms(&passage->call.world->clock));
    set_number(fields, "arrived_seq", (int64_t)passage->faults->journal->last_seq);
}

static json_t *with_imprint(json_t *extra, const struct imprint *imprint)
{
    if (extra == NULL)
        return json_copy(imprint->fields);
    json_object_update(extra, imprint->fields);
    return extra;
}

void imprint_journal(struct passage *passage, json_t *extra)
{
    struct imprint *imprint = &passage->imprint;
    struct journal *journal = passage->faults->journal;
    if (imprint->fields == NULL) {
        journal_add(journal, &passage->call, extra);
        return;
    }
    uint64_t seq = journal_add(journal, &passage->call, with_imprint(extra, imprint));
    if (imprint->identity != NULL)
        set_number(imprint->identity, "seq", (int64_t)seq);
    size_t index;
    json_t *action;
    json_array_foreach (json_object_get(imprint->fields, "actions"), index, action)
        if (json_object_get(action, "watchers") != NULL)
            journal_feature(journal, value_text(action, "rule"), seq);
    imprint_free(imprint);
}

json_t *imprint_preview(const struct passage *passage, json_t *extra)
{
    return journal_preview(&passage->call, with_imprint(extra, &passage->imprint));
}

void imprint_free(struct imprint *imprint)
{
    json_decref(imprint->fields);
    json_decref(imprint->identity);
    *imprint = (struct imprint){0};
}

struct span span_open(const struct match *match)
{
    struct span span = {json_incref(imprint_action(match)), match->passage->faults->journal,
                        &match->passage->call.world->clock};
    set_number(span.action, "from_ms", clock_elapsed_ms(span.clock));
    set_number(span.action, "from_seq", (int64_t)span.journal->last_seq);
    return span;
}

void span_close(struct span *span)
{
    set_number(span->action, "until_ms", clock_elapsed_ms(span->clock));
    set_number(span->action, "until_seq", (int64_t)span->journal->last_seq);
    json_decref(span->action);
    span->action = NULL;
}

struct hidden_write imprint_hidden_write(const struct match *match, const struct veil *veil)
{
    const struct call *call = &match->passage->call;
    struct imprint *imprint = &match->passage->imprint;
    if (imprint->identity == NULL)
        imprint->identity = json_pack("{so sI}", "call", journal_text(call->operation), "at_ms",
                                      (json_int_t)clock_elapsed_ms(&call->world->clock));
    return (struct hidden_write){.rule_name = match->rule->name,
                                 .identity = json_incref(imprint->identity),
                                 .veil = veil,
                                 .collection = call->objects[0].collection,
                                 .name = xstrdup(call->objects[0].name)};
}

void hidden_write_free(struct hidden_write *write)
{
    json_decref(write->identity);
    json_decref(write->record);
    free(write->name);
}

static json_t *describe(const struct hidden_write *write, const char *observer,
                        struct hidden hidden)
{
    /* An API's own index means nothing to a reader, but the object that it stands for does. */
    if (!glossary_knows(hidden.collection->kind))
        veil_find(write->veil, write->collection, write->name, &hidden);
    const char *kind = hidden.collection->kind;
    const char *change = !hidden.existed ? "created" : hidden.exists ? "changed" : "deleted";
    return json_pack("{ss ss* ss so ss sO ss ss so}", "rule", write->rule_name, "observer",
                     observer, "kind", kind, "object", journal_text(hidden.name), "change", change,
                     "write", write->identity, "saw", hidden.seen != NULL ? "present" : "absent",
                     "truth", hidden.truth != NULL ? "present" : "absent", "fields",
                     glossary_compare(kind, record_value(hidden.seen), record_value(hidden.truth)));
}

static json_t *record_of(struct hidden_write *write, const char *observer,
                         const struct hidden *hidden)
{
    uint64_t seen = hidden->seen != NULL ? hidden->seen->revision : 0;
    uint64_t truth = hidden->truth != NULL ? hidden->truth->revision : 0;
    const char *last_observer = value_text(write->record, "observer");
    if (seen + truth == 0 || seen != write->seen_revision || truth != write->true_revision ||
        (observer != last_observer && !text_is(observer, last_observer))) {
        json_decref(write->record);
        write->record = describe(write, observer, *hidden);
        write->seen_revision = seen;
        write->true_revision = truth;
    }
    return write->record;
}

void imprint_stale_read(struct hidden_write *write, const struct view *view,
                        const struct hidden *hidden)
{
    struct call *reader = view->reader;
    if (write->last_reader == reader->number)
        return;
    write->last_reader = reader->number;
    struct passage *passage = CONTAINER(reader, struct passage, call);
    json_t *reads = value_ensure(fields_of(passage), "stale", json_array);
    bool adds_little =
        passage->imprint.last_hidden == hidden->name || json_array_size(reads) >= MOST_STALE_READS;
    passage->imprint.last_hidden = hidden->name;
    if (adds_little && journal_record_of(reads, write->rule_name) != NULL)
        return;
    const char *observer = text_is(view->observer, reader->operation) ? NULL : view->observer;
    json_array_append(reads, record_of(write, observer, hidden));
}

void imprint_held_watch(const struct hidden_write *write, const struct span *span)
{
    struct hidden hidden;
    bool covered = veil_find(write->veil, write->collection, write->name, &hidden);
    json_object_set_new(span->action, "watchers",
                        covered ? describe(write, OBSERVER_WATCH, hidden) : json_object());
    /* If the write has no line yet, imprint_journal does this. */
    journal_feature(span->journal, write->rule_name,
                    (uint64_t)value_integer(write->identity, "seq"));
}
