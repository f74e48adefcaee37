/* interleave: another actor makes a call just before or after the request. */
#include "base/read.h"
#include "faults/passage.h"
#include "faults/staged.h"

struct interleave_settings {
    enum stage stage;
    struct staged_call staged;
};

static void read_interleave(struct rule *rule, const struct node *node, struct reading *reading)
{
    struct interleave_settings *settings = rule->settings;
    read_keys(node, WORDS("at", STAGED_KEYS), reading->problem);
    settings->stage = read_stage(node_get(node, "at"), reading->problem);
    staged_read(&settings->staged, node, true, reading);
}

static void release_interleave(void *settings)
{
    staged_free(&((struct interleave_settings *)settings)->staged);
}

static void make_call(struct match *match)
{
    const struct interleave_settings *settings = match->rule->settings;
    struct passage *passage = match->passage;
    if (passage->stage != settings->stage)
        return;
    struct staged_failure failure = staged_run(
        &settings->staged, passage->faults, &passage->call, account_name(match->accounts[0]),
        json_pack("{ss ss}", "origin", "interleave", "fault", match->rule->name));
    if (failure.summary == NULL) {
        match_fire(match, passage);
        imprint_note(match, "call", settings->staged.operation);
        return;
    }
    char *reason = xasprintf("matched, but the interleaved %s", failure.summary);
    match_waive(match, reason);
    free(reason);
    staged_failure_free(&failure);
}

const struct action interleave_action = {
    .name = "interleave",
    .settings_size = sizeof(struct interleave_settings),
    .read = read_interleave,
    .release = release_interleave,
    .before = make_call,
    .after = make_call,
};
