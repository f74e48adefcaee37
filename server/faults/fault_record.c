#include "faults/fault_record.h"

#include "base/text.h"
#include "base/value.h"
#include "core/records/field_diff.h"
#include "faults/pipeline.h"

/* A list may be stale in thousands of ways. Past this many, a line gets one for each new rule. */
enum { MAX_STALE_READS = 8 };

static void set_number(json_t *object, const char *key, int64_t number)
{
    json_object_set_new_nocheck(object, key, json_integer(number));
}

static json_t *fields_of(struct pipeline *pipeline)
{
    if (pipeline->fault_record.fields == NULL)
        pipeline->fault_record.fields = json_object();
    return pipeline->fault_record.fields;
}

json_t *fault_record_action(const struct match *match)
{
    const struct rule *rule = match->rule;
    const struct pipeline *pipeline = match->pipeline;
    json_t *actions = value_ensure(fields_of(match->pipeline), "actions", json_array);
    json_t *action = journal_record_of(actions, rule->name);
    if (action != NULL)
        return action;
    const char *stage = pipeline->stage == STAGE_BEFORE ? "before" : "after";
    action = json_pack("{ss ss ss*}", "rule", rule->name, "action", rule->action->name, "at",
                       rule->action->before != NULL ? stage : NULL);
    if (match->first_object > 0) {
        const struct object *object = match_object(match);
        json_object_set_new(action, "object", journal_text(object->name));
        json_object_set_new(action, "kind", json_string(object->collection->kind));
    }
    json_array_append_new(actions, action);
    return action;
}

void fault_record_note(const struct match *match, const char *key, const char *text)
{
    json_object_set_new(fault_record_action(match), key, journal_text(text));
}

void fault_record_answer(const struct match *match, int own_status)
{
    const struct pipeline *pipeline = match->pipeline;
    json_t *action = fault_record_action(match);
    json_object_set_new(action, "committed", json_boolean(pipeline->fault_record.changed_store));
    if (own_status != 0)
        set_number(action, "own_status", own_status);
    if (pipeline->delivery == DELIVER_HALF_BODY || pipeline->delivery == DELIVER_HALF_AND_CLOSE)
        json_object_set_new(action, "half", json_true());
}

void fault_record_arrival(struct pipeline *pipeline)
{
    json_t *fields = fields_of(pipeline);
    if (json_object_get(fields, "arrived_ms") != NULL)
        return;
    set_number(fields, "arrived_ms", clock_elapsed_ms(&pipeline->call.world->clock));
    set_number(fields, "arrived_seq", (int64_t)pipeline->faults->journal->last_seq);
}

static json_t *with_fault_record(json_t *extra, const struct fault_record *fault_record)
{
    if (extra == NULL)
        return json_copy(fault_record->fields);
    json_object_update(extra, fault_record->fields);
    return extra;
}

void fault_record_journal(struct pipeline *pipeline, json_t *extra)
{
    struct fault_record *fault_record = &pipeline->fault_record;
    struct journal *journal = pipeline->faults->journal;
    if (fault_record->fields == NULL) {
        journal_add(journal, &pipeline->call, extra);
        return;
    }
    uint64_t seq = journal_add(journal, &pipeline->call, with_fault_record(extra, fault_record));
    if (fault_record->identity != NULL)
        set_number(fault_record->identity, "seq", (int64_t)seq);
    size_t index;
    json_t *action;
    json_array_foreach (json_object_get(fault_record->fields, "actions"), index, action)
        if (json_object_get(action, "watchers") != NULL)
            journal_mark_first(journal, value_text(action, "rule"), seq);
    fault_record_free(fault_record);
}

json_t *fault_record_preview(const struct pipeline *pipeline, json_t *extra)
{
    return journal_preview(pipeline->faults->journal, &pipeline->call,
                           with_fault_record(extra, &pipeline->fault_record));
}

void fault_record_free(struct fault_record *fault_record)
{
    json_decref(fault_record->fields);
    json_decref(fault_record->identity);
    *fault_record = (struct fault_record){0};
}

struct span span_open(const struct match *match)
{
    struct span span = {json_incref(fault_record_action(match)), match->pipeline->faults->journal,
                        &match->pipeline->call.world->clock};
    set_number(span.action, "from_ms", clock_elapsed_ms(span.clock));
    set_number(span.action, "from_seq", (int64_t)span.journal->last_seq);
    if (match->rule->window.type == WINDOW_FOREVER)
        json_object_set_new(span.action, "forever", json_true());
    if (window_plan_is_past(&match->rule->window, &match->pipeline->call))
        json_object_set_new(span.action, "past", json_true());
    return span;
}

void span_close(struct span *span)
{
    set_number(span->action, "until_ms", clock_elapsed_ms(span->clock));
    set_number(span->action, "until_seq", (int64_t)span->journal->last_seq);
    json_decref(span->action);
    span->action = NULL;
}

struct hidden_write fault_record_hidden_write(const struct match *match,
                                              const struct stale_window *stale)
{
    const struct call *call = &match->pipeline->call;
    struct fault_record *fault_record = &match->pipeline->fault_record;
    if (fault_record->identity == NULL)
        fault_record->identity =
            json_pack("{so sI}", "call", journal_text(call->operation), "at_ms",
                      (json_int_t)clock_elapsed_ms(&call->world->clock));
    return (struct hidden_write){.rule_name = match->rule->name,
                                 .apis = call->world->apis,
                                 .identity = json_incref(fault_record->identity),
                                 .stale = stale,
                                 .collection = match_object(match)->collection,
                                 .name = xstrdup(match_object(match)->name)};
}

void hidden_write_free(struct hidden_write *write)
{
    json_decref(write->identity);
    json_decref(write->record);
    free(write->name);
}

static json_t *describe(const struct hidden_write *write, const char *observer,
                        struct stale_read hidden)
{
    /* An API's own index means nothing to a reader, but the object that it stands for does. */
    if (traits_of_kind(write->apis, hidden.collection->kind) == NULL)
        stale_window_find(write->stale, write->collection, write->name, &hidden);
    const char *kind = hidden.collection->kind;
    const char *change = !hidden.existed ? "created" : hidden.exists ? "changed" : "deleted";
    return json_pack("{ss ss* ss so ss sO ss ss so}", "rule", write->rule_name, "observer",
                     observer, "kind", kind, "object", journal_text(hidden.name), "change", change,
                     "write", write->identity, "saw", hidden.seen != NULL ? "present" : "absent",
                     "truth", hidden.truth != NULL ? "present" : "absent", "fields",
                     field_diff(traits_of_kind(write->apis, kind), record_value(hidden.seen),
                                record_value(hidden.truth)));
}

static json_t *record_of(struct hidden_write *write, const char *observer,
                         const struct stale_read *hidden)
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

void fault_record_stale_read(struct hidden_write *write, const struct view *view,
                             const struct stale_read *hidden)
{
    struct call *reader = view->reader;
    if (write->last_reader == reader->number)
        return;
    write->last_reader = reader->number;
    struct pipeline *pipeline = reader->pipeline;
    json_t *reads = value_ensure(fields_of(pipeline), "stale", json_array);
    bool adds_little = pipeline->fault_record.last_hidden == hidden->name ||
                       json_array_size(reads) >= MAX_STALE_READS;
    pipeline->fault_record.last_hidden = hidden->name;
    if (adds_little && journal_record_of(reads, write->rule_name) != NULL)
        return;
    const char *observer = text_is(view->observer, reader->operation) ? NULL : view->observer;
    json_array_append(reads, record_of(write, observer, hidden));
}

void fault_record_held_watch(const struct hidden_write *write, const struct span *span)
{
    struct stale_read hidden;
    bool found = stale_window_find(write->stale, write->collection, write->name, &hidden);
    json_object_set_new(span->action, "watchers",
                        found ? describe(write, OBSERVER_WATCH, hidden) : json_object());
    /* If the write has no line yet, fault_record_journal does this. */
    journal_mark_first(span->journal, write->rule_name,
                       (uint64_t)value_integer(write->identity, "seq"));
}
