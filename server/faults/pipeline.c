#include "faults/pipeline.h"

#include <assert.h>

#include "base/read.h"
#include "base/text.h"

enum stage read_stage(const struct node *node, struct problem *problem)
{
    return read_word(node, WORDS("before", "after"), 0, problem) == 0 ? STAGE_BEFORE : STAGE_AFTER;
}

static void select_rules(struct pipeline *pipeline)
{
    size_t answering = SIZE_MAX;
    pipeline->call.may_lag = pipeline->faults->trace != NULL;
    const struct operation_rules *relevant =
        faults_for_operation(pipeline->faults, pipeline->call.operation);
    for (size_t i = 0; i < relevant->rule_count; i++) {
        struct rule *rule = relevant->rules[i];
        bool answers = rule->action->answer != NULL;
        struct match match;
        if (pipeline->call.from_scenario && !rule->action->acts_on_interleaved)
            continue;
        if (!rule_select(rule, pipeline, answers && answering != SIZE_MAX, &match))
            continue;
        if (answers)
            answering = pipeline->match_count;
        pipeline->call.may_lag |= rule->action == &lag_action;
        pipeline->matches =
            xrealloc(pipeline->matches, (pipeline->match_count + 1) * sizeof(match));
        pipeline->matches[pipeline->match_count++] = match;
    }
    if (answering == SIZE_MAX)
        return;
    pipeline->answering = &pipeline->matches[answering];
    pipeline->answering->rule->action->claim(pipeline->answering);
}

/* A call that will never take effect gives up its claims at once, not after a hold: a retry that
 * comes meanwhile is no duplicate, and has to find the rules' counts unspent. */
static void cancel_effect(struct pipeline *pipeline)
{
    write_history_close_write(pipeline->faults->history, &pipeline->call, &pipeline->write, NULL);
    for (size_t i = 0; i < pipeline->match_count; i++)
        if (pipeline->matches[i].rule->action->committed != NULL)
            match_cancel(&pipeline->matches[i],
                         "was refused by a rule before it could take effect");
}

static void resume(void *context);

/* Lets work that takes no time end first, as it would between two requests. */
static void yield(struct pipeline *pipeline)
{
    pipeline->parked = true;
    timer_start_last(&pipeline->call.world->clock, &pipeline->pause, resume, pipeline);
}

static void act(struct match *match, void (*hook)(struct match *))
{
    match->pipeline->acting = match;
    hook(match);
    match->pipeline->acting = NULL;
}

/* Runs the stage's hooks from where they stopped; false if one has parked the pipeline. */
static bool run_hooks(struct pipeline *pipeline)
{
    while (pipeline->next_match < pipeline->match_count) {
        struct match *match = &pipeline->matches[pipeline->next_match++];
        const struct action *action = match->rule->action;
        void (*hook)(struct match *) =
            pipeline->stage == STAGE_BEFORE ? action->before : action->after;
        uint64_t work_before = pipeline->call.world->last_work;
        if (hook == NULL || match->rule->removed)
            continue;
        act(match, hook);
        if (!pipeline->parked && pipeline->call.world->last_work != work_before)
            yield(pipeline);
        if (pipeline->parked)
            return false;
    }
    pipeline->next_match = 0;
    return true;
}

static void answer_by_rule(struct match *match)
{
    struct pipeline *pipeline = match->pipeline;
    int own_status = pipeline->call.response.status;
    match->rule->action->answer(match);
    match_fire(match, pipeline);
    fault_record_answer(match, own_status);
}

static void deliver(struct pipeline *pipeline)
{
    struct call *call = &pipeline->call;
    assert(!pipeline->delivered);
    if (pipeline->answering != NULL)
        answer_by_rule(pipeline->answering);
    size_t index;
    json_t *example;
    json_array_foreach (pipeline->examples, index, example) {
        json_object_set_new(example, "status", json_integer(call->response.status));
        if (call->error != NULL)
            json_object_set_new(example, "error", json_string(call->error));
        if (pipeline->delivery != DELIVER_WHOLE)
            json_object_set_new(example, "lost", json_true());
        if (pipeline->delivery >= DELIVER_NOTHING_AND_CLOSE)
            json_object_set_new(example, "closed", json_true());
    }
    call->lost |= pipeline->delivery != DELIVER_WHOLE;
    faults_see_call(pipeline->faults, call, pipeline->write.repetition, true);
    if (pipeline->faults->trace != NULL)
        trace_answer(pipeline->faults->trace, call, pipeline->write.repetition,
                     pipeline->fault_names);
    pipeline->delivered = true;
    pipeline->deliver(pipeline);
}

static void journal_late_commit(struct pipeline *pipeline)
{
    json_t *names = pipeline->fault_names;
    fault_record_journal(pipeline, json_pack("{ss ss so*}", "origin", "commit", "fault",
                                             pipeline->answering->rule->name, "faults",
                                             json_array_size(names) > 1 ? json_copy(names) : NULL));
}

static void run_committed_hooks(struct pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->match_count; i++) {
        struct match *match = &pipeline->matches[i];
        if (match->rule->action->committed != NULL && !match->rule->removed)
            act(match, match->rule->action->committed);
    }
}

/* False if the handler waits for an outside answer. */
static bool handle(struct pipeline *pipeline)
{
    struct call *call = &pipeline->call;
    struct world *world = call->world;
    pipeline->before_handler = (struct checkpoint){world->store.revision, world->last_work};
    call_handle(call);
    if (call->question != NULL)
        return false;
    write_history_close_write(pipeline->faults->history, call, &pipeline->write,
                              &pipeline->before_handler);
    pipeline->fault_record.changed_store =
        world->store.revision != pipeline->before_handler.revision;
    run_committed_hooks(pipeline);
    if (pipeline->delivered)
        journal_late_commit(pipeline);
    if (pipeline->faults->trace != NULL)
        trace_effect(pipeline->faults->trace, call);
    store_publish(&world->store);
    if (pipeline->match_count > 0 && world->last_work != pipeline->before_handler.last_work)
        yield(pipeline);
    return true;
}

static void wait_out_window(struct match *match);

static void proceed(struct pipeline *pipeline)
{
    if (pipeline->stage == STAGE_BEFORE) {
        if (!run_hooks(pipeline))
            return;
        pipeline->stage = STAGE_HANDLE;
        if (pipeline->answers_early && !pipeline->answering->rule->removed) {
            pipeline->parking_span = span_open(pipeline->answering);
            deliver(pipeline);
            http_response_free(&pipeline->call.response);
            pipeline->call.error = NULL;
            wait_out_window(pipeline->answering);
            return;
        }
    }
    if (pipeline->stage == STAGE_HANDLE && !pipeline->skips_handler) {
        if (pipeline->awaits_body != NULL && pipeline->awaits_body(pipeline))
            return;
        if (!handle(pipeline))
            return;
    }
    pipeline->stage = STAGE_AFTER;
    if (pipeline->parked || !run_hooks(pipeline))
        return;
    if (!pipeline->delivered)
        deliver(pipeline);
    pipeline->finish(pipeline);
}

static void resume(void *context)
{
    struct pipeline *pipeline = context;
    pipeline->parked = false;
    proceed(pipeline);
}

void pipeline_resume(struct pipeline *pipeline)
{
    pipeline->awaits_body = NULL;
    timer_start(&pipeline->call.world->clock, &pipeline->pause, 0, resume, pipeline);
}

static void on_parking_over(struct window *window)
{
    struct pipeline *pipeline = CONTAINER(window, struct pipeline, parking);
    span_close(&pipeline->parking_span);
    pipeline->parked_by = NULL;
    resume(pipeline);
}

static void wait_out_window(struct match *match)
{
    struct pipeline *pipeline = match->pipeline;
    assert(!pipeline->parked);
    pipeline->parked = true;
    pipeline->parked_by = match;
    window_begin(&pipeline->parking, &match->rule->window, &pipeline->call, on_parking_over);
}

void pipeline_park(struct match *match)
{
    fault_record_arrival(match->pipeline);
    match->pipeline->parking_span = span_open(match);
    wait_out_window(match);
}

void pipeline_release(struct pipeline *pipeline)
{
    assert(pipeline->parked_by != NULL);
    if (pipeline->parking.plan->type == WINDOW_FOREVER && pipeline->stage != STAGE_AFTER &&
        !pipeline->skips_handler) {
        pipeline->skips_handler = true;
        cancel_effect(pipeline);
    }
    window_close(&pipeline->parking);
}

json_t *pipeline_describe_wait(const struct pipeline *pipeline)
{
    const struct window *window = &pipeline->parking;
    struct buffer awaited = {0};
    window_plan_describe(window->plan, match_object(pipeline->parked_by)->name, &awaited);
    json_t *wait = json_pack(
        "{ss so so*}", "rule", pipeline->parked_by->rule->name, "for", journal_text(awaited.data),
        "already_happened",
        window->plan->type == WINDOW_UNTIL_CALL ? json_boolean(window->already_happened) : NULL);
    buffer_free(&awaited);
    return wait;
}

void pipeline_run_interleaved(struct pipeline *pipeline)
{
    assert(pipeline->call.from_scenario);
    if (pipeline->call.response.status == 0)
        select_rules(pipeline);
    call_handle(&pipeline->call);
    run_committed_hooks(pipeline);
}

static void wake(struct call *call)
{
    pipeline_resume(call->pipeline);
}

void pipeline_start(struct pipeline *pipeline)
{
    struct call *call = &pipeline->call;
    call->pipeline = pipeline;
    call->wake = wake;
    if (call->response.status == 0) {
        pipeline->write = write_history_open_write(pipeline->faults->history, call);
        /* What this call's arrival releases goes first. */
        faults_see_call(pipeline->faults, call, pipeline->write.repetition, false);
        world_run(call->world);
        select_rules(pipeline);
    }
    if (pipeline->skips_handler)
        cancel_effect(pipeline);
    proceed(pipeline);
}

void pipeline_note_fault(struct pipeline *pipeline, const char *rule_name, json_t *example)
{
    if (pipeline->fault_names == NULL) {
        pipeline->fault_names = json_array();
        pipeline->examples = json_array();
    }
    json_array_append_new(pipeline->fault_names, json_string(rule_name));
    if (example != NULL)
        json_array_append(pipeline->examples, example);
    if (pipeline->acting != NULL && text_is(pipeline->acting->rule->name, rule_name))
        fault_record_action(pipeline->acting);
}

json_t *pipeline_extras(const struct pipeline *pipeline)
{
    bool duplicate = pipeline->write.repetition != REPEATS_NOTHING, lost = pipeline->call.lost;
    json_t *names = pipeline->fault_names;
    if (names == NULL && !duplicate && !lost)
        return NULL;
    json_int_t repeated = (json_int_t)pipeline->write.repeated_call;
    return json_pack("{sO* so* sO* so* sO*}", "fault", json_array_get(names, 0), "faults",
                     json_array_size(names) > 1 ? json_copy(names) : NULL, "duplicate",
                     duplicate ? json_true() : NULL, "duplicate_of",
                     duplicate ? json_integer(repeated) : NULL, "lost", lost ? json_true() : NULL);
}

void pipeline_free(struct pipeline *pipeline)
{
    assert(!pipeline->parked && pipeline->write.write == NULL);
    for (size_t i = 0; i < pipeline->match_count; i++)
        match_free(&pipeline->matches[i]);
    free(pipeline->matches);
    json_decref(pipeline->fault_names);
    json_decref(pipeline->examples);
    fault_record_free(&pipeline->fault_record);
    call_free(&pipeline->call);
}
