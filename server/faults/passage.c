#include "faults/passage.h"

#include "base/read.h"
#include "base/text.h"

enum stage read_stage(const struct node *node, struct problem *problem)
{
    return read_word(node, WORDS("before", "after"), 0, problem) == 0 ? STAGE_BEFORE : STAGE_AFTER;
}

static void select_rules(struct passage *passage)
{
    size_t answering = SIZE_MAX;
    const struct shortlist *shortlist = faults_shortlist(passage->faults, passage->call.operation);
    for (size_t i = 0; i < shortlist->rule_count; i++) {
        struct rule *rule = shortlist->rules[i];
        bool answers = rule->action->answer != NULL;
        struct match match;
        if (!rule_select(rule, passage, answers && answering != SIZE_MAX, &match))
            continue;
        if (answers)
            answering = passage->match_count;
        passage->matches = xrealloc(passage->matches, (passage->match_count + 1) * sizeof(match));
        passage->matches[passage->match_count++] = match;
    }
    if (answering == SIZE_MAX)
        return;
    passage->answering = &passage->matches[answering];
    passage->answering->rule->action->claim(passage->answering);
}

/* A call that will never take effect gives up its claims at once, not after a hold: a retry that
 * comes meanwhile is no duplicate, and has to find the rules' counts unspent. */
static void renounce_effect(struct passage *passage)
{
    ledger_close_write(passage->faults->ledger, &passage->call, &passage->write, NULL);
    for (size_t i = 0; i < passage->match_count; i++)
        if (passage->matches[i].rule->action->committed != NULL)
            match_waive(&passage->matches[i], "was refused by a rule before it could take effect");
}

static void resume(void *context);

/* Lets work that takes no time end first, as it would between two requests. */
static void yield(struct passage *passage)
{
    passage->parked = true;
    timer_start_last(&passage->call.world->clock, &passage->pause, resume, passage);
}

static void act(struct match *match, void (*hook)(struct match *))
{
    match->passage->acting = match;
    hook(match);
    match->passage->acting = NULL;
}

/* Runs the stage's hooks from where they stopped; false if one has parked the passage. */
static bool run_hooks(struct passage *passage)
{
    while (passage->next_match < passage->match_count) {
        struct match *match = &passage->matches[passage->next_match++];
        const struct action *action = match->rule->action;
        void (*hook)(struct match *) =
            passage->stage == STAGE_BEFORE ? action->before : action->after;
        uint64_t work_before = passage->call.world->last_work;
        if (hook == NULL || match->rule->removed)
            continue;
        act(match, hook);
        if (!passage->parked && passage->call.world->last_work != work_before)
            yield(passage);
        if (passage->parked)
            return false;
    }
    passage->next_match = 0;
    return true;
}

static void answer_by_rule(struct match *match)
{
    struct passage *passage = match->passage;
    int own_status = passage->call.response.status;
    match->rule->action->answer(match);
    match_fire(match, passage);
    imprint_answer(match, own_status);
}

static void deliver(struct passage *passage)
{
    struct call *call = &passage->call;
    if (passage->answering != NULL)
        answer_by_rule(passage->answering);
    size_t index;
    json_t *example;
    json_array_foreach (passage->examples, index, example) {
        json_object_set_new(example, "status", json_integer(call->response.status));
        if (call->error != NULL)
            json_object_set_new(example, "error", json_string(call->error));
        if (passage->delivery != DELIVER_WHOLE)
            json_object_set_new(example, "lost", json_true());
        if (passage->delivery >= DELIVER_NOTHING_AND_CLOSE)
            json_object_set_new(example, "closed", json_true());
    }
    call->lost |= passage->delivery != DELIVER_WHOLE;
    faults_see_call(passage->faults, call, passage->write.repetition, true);
    if (passage->faults->trace != NULL)
        trace_answer(passage->faults->trace, call, passage->write.repetition, passage->fault_names);
    passage->delivered = true;
    passage->deliver(passage);
}

static void journal_late_commit(struct passage *passage)
{
    json_t *names = passage->fault_names;
    imprint_journal(passage, json_pack("{ss ss so*}", "origin", "commit", "fault",
                                       passage->answering->rule->name, "faults",
                                       json_array_size(names) > 1 ? json_copy(names) : NULL));
}

static void handle(struct passage *passage)
{
    struct call *call = &passage->call;
    struct world *world = call->world;
    passage->before_handler = (struct checkpoint){world->store.revision, world->last_work};
    call_handle(call);
    ledger_close_write(passage->faults->ledger, call, &passage->write, &passage->before_handler);
    passage->imprint.changed_store = world->store.revision != passage->before_handler.revision;
    for (size_t i = 0; i < passage->match_count; i++) {
        struct match *match = &passage->matches[i];
        if (match->rule->action->committed != NULL && !match->rule->removed)
            act(match, match->rule->action->committed);
    }
    if (passage->delivered)
        journal_late_commit(passage);
    if (passage->faults->trace != NULL)
        trace_effect(passage->faults->trace, call);
    store_publish(&world->store);
    if (passage->match_count > 0 && world->last_work != passage->before_handler.last_work)
        yield(passage);
}

static void wait_out_window(struct match *match);

static void proceed(struct passage *passage)
{
    if (passage->stage == STAGE_BEFORE) {
        if (!run_hooks(passage))
            return;
        passage->stage = STAGE_HANDLE;
        if (passage->answers_early && !passage->answering->rule->removed) {
            passage->parking_span = span_open(passage->answering);
            deliver(passage);
            http_response_free(&passage->call.response);
            passage->call.error = NULL;
            wait_out_window(passage->answering);
            return;
        }
    }
    if (passage->stage == STAGE_HANDLE && !passage->skips_handler) {
        if (passage->awaits_body != NULL && passage->awaits_body(passage))
            return;
        handle(passage);
    }
    passage->stage = STAGE_AFTER;
    if (passage->parked || !run_hooks(passage))
        return;
    if (!passage->delivered)
        deliver(passage);
    passage->finish(passage);
}

static void resume(void *context)
{
    struct passage *passage = context;
    passage->parked = false;
    proceed(passage);
}

void passage_resume(struct passage *passage)
{
    passage->awaits_body = NULL;
    timer_start(&passage->call.world->clock, &passage->pause, 0, resume, passage);
}

static void on_parking_over(struct window *window)
{
    struct passage *passage = CONTAINER(window, struct passage, parking);
    span_close(&passage->parking_span);
    resume(passage);
}

static void wait_out_window(struct match *match)
{
    struct passage *passage = match->passage;
    passage->parked = true;
    window_begin(&passage->parking, &match->rule->window, &passage->call, on_parking_over);
}

void passage_park(struct match *match)
{
    imprint_arrival(match->passage);
    match->passage->parking_span = span_open(match);
    wait_out_window(match);
}

void passage_start(struct passage *passage)
{
    struct call *call = &passage->call;
    if (call->response.status == 0) {
        passage->write = ledger_open_write(passage->faults->ledger, call);
        /* What this call's arrival releases goes first. */
        faults_see_call(passage->faults, call, passage->write.repetition, false);
        world_run(call->world);
        select_rules(passage);
    }
    if (passage->skips_handler)
        renounce_effect(passage);
    proceed(passage);
}

void passage_note_fault(struct passage *passage, const char *rule_name, json_t *example)
{
    if (passage->fault_names == NULL) {
        passage->fault_names = json_array();
        passage->examples = json_array();
    }
    json_array_append_new(passage->fault_names, json_string(rule_name));
    if (example != NULL)
        json_array_append(passage->examples, example);
    if (passage->acting != NULL && text_is(passage->acting->rule->name, rule_name))
        imprint_action(passage->acting);
}

json_t *passage_extras(const struct passage *passage)
{
    bool duplicate = passage->write.repetition != REPEATS_NOTHING, lost = passage->call.lost;
    json_t *names = passage->fault_names;
    if (names == NULL && !duplicate && !lost)
        return NULL;
    return json_pack("{sO* so* sO* sO*}", "fault", json_array_get(names, 0), "faults",
                     json_array_size(names) > 1 ? json_copy(names) : NULL, "duplicate",
                     duplicate ? json_true() : NULL, "lost", lost ? json_true() : NULL);
}

void passage_free(struct passage *passage)
{
    for (size_t i = 0; i < passage->match_count; i++)
        match_free(&passage->matches[i]);
    free(passage->matches);
    json_decref(passage->fault_names);
    json_decref(passage->examples);
    imprint_free(&passage->imprint);
    call_free(&passage->call);
}
