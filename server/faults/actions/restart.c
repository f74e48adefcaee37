/* restart: kill the controller at a call, and start it again. */
#include "base/read.h"
#include "core/controller.h"
#include "faults/pipeline.h"

struct restart_settings {
    enum stage stage;
};

static void read_restart(struct rule *rule, const struct node *node, struct rule_reader *reader)
{
    struct restart_settings *settings = rule->settings;
    if (node_is_null(node))
        problem_at(reader->problem, node, "restart must be before or after");
    settings->stage = read_stage(node, reader->problem);
}

/* A call of the user's goes on as usual. */
static bool dies_with_controller(const struct pipeline *pipeline)
{
    return caller_role_of(&pipeline->call) != ROLE_USER;
}

static void decide_commit(struct match *match)
{
    const struct restart_settings *settings = match->rule->settings;
    match->pipeline->skips_handler =
        settings->stage == STAGE_BEFORE && dies_with_controller(match->pipeline);
}

/* Nothing of this step has been sent yet, so the controller hears of no change that it made. */
static void answer(struct match *match)
{
    struct pipeline *pipeline = match->pipeline;
    struct world *world = pipeline->call.world;
    if (world->endpoint.controller != NULL)
        world->endpoint.controller->restart(world->endpoint.controller);
    else
        world_fail(world, RESTART_NEEDS_CONTROLLER, match->rule->name);
    if (dies_with_controller(pipeline)) {
        pipeline->delivery = DELIVER_NOTHING;
        pipeline->call.streaming = false;
    }
}

const struct action restart_action = {
    .name = "restart",
    .settings_size = sizeof(struct restart_settings),
    .read = read_restart,
    .claim = decide_commit,
    .answer = answer,
};
