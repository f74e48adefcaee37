/* interleave: another actor makes a call just before or after the request. */
#include "base/read.h"
#include "faults/pipeline.h"
#include "faults/scenario_call.h"

struct interleave_settings {
    enum stage stage;
    struct scenario_call scenario_call;
};

static void read_interleave(struct rule *rule, const struct node *node, struct rule_reader *reader)
{
    struct interleave_settings *settings = rule->settings;
    read_keys(node, WORDS("at", SCENARIO_CALL_KEYS), reader->problem);
    settings->stage = read_stage(node_get(node, "at"), reader->problem);
    scenario_call_read(&settings->scenario_call, node, true, reader);
}

static void release_interleave(void *settings)
{
    scenario_call_free(&((struct interleave_settings *)settings)->scenario_call);
}

static void make_call(struct match *match)
{
    const struct interleave_settings *settings = match->rule->settings;
    struct pipeline *pipeline = match->pipeline;
    if (pipeline->stage != settings->stage)
        return;
    struct scenario_call_failure failure = scenario_call_run(
        &settings->scenario_call, pipeline->faults, &pipeline->call, match_object(match)->name,
        json_pack("{ss ss}", "origin", "interleave", "fault", match->rule->name));
    if (failure.summary == NULL) {
        match_fire(match, pipeline);
        fault_record_note(match, "call", settings->scenario_call.operation);
        return;
    }
    char *reason = xasprintf("matched, but the interleaved %s", failure.summary);
    match_cancel(match, reason);
    free(reason);
    scenario_call_failure_free(&failure);
}

const struct action interleave_action = {
    .name = "interleave",
    .settings_size = sizeof(struct interleave_settings),
    .read = read_interleave,
    .release = release_interleave,
    .before = make_call,
    .after = make_call,
};
