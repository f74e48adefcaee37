#include "cli/run/controller.h"

#include <stdio.h>

#include "base/value.h"
#include "core/notes.h"
#include "report/verdict.h"

static struct engine *engine_of(const struct controller *controller)
{
    return controller->instance->simulator.engine;
}

static bool prepare(void *context)
{
    const struct controller *controller = context;
    json_t *variables = json_copy(controller->instance->variables);
    services_describe_controller(&engine_of(controller)->scenario.services, variables);
    bool prepared = freopen("/dev/null", "r", stdin) != NULL &&
                    controller->prepare(controller->context, variables);
    json_decref(variables);
    return prepared;
}

static void restart(struct controller_io *io)
{
    struct controller *controller = CONTAINER(io, struct controller, io);
    process_tree_kill(&controller->tree);
    controller->starts++;
    controller->broken |= !process_tree_start(&controller->tree, controller->instance->server.base);
}

static void on_end(void *context)
{
    struct controller *controller = context;
    struct server *server = &controller->instance->server;
    if (controller->starts == 1 && !engine_of(controller)->rest.heard_controller) {
        controller->broken = true;
        complain("the controller exited with status %d before it made any call",
                 controller->tree.status);
        return;
    }
    server_begin_turn(server);
    rest_see_exit(&engine_of(controller)->rest);
    server_end_turn(server);
}

static bool may_go_on(const struct controller *controller)
{
    return !controller->broken && controller->interrupts->received == 0 &&
           fast_forward_failure(controller->fast_forward) == NULL;
}

static void serve_until_rest(struct controller *controller, enum rest_length length)
{
    struct server *server = &controller->instance->server;
    server_begin_turn(server);
    rest_await(&engine_of(controller)->rest, length);
    server_end_turn(server);
    while (engine_of(controller)->rest.waiting && may_go_on(controller))
        event_base_loop(server->base, EVLOOP_ONCE);
}

bool controller_start(struct controller *controller)
{
    struct instance *instance = controller->instance;
    controller->io = (struct controller_io){instance->options->fast_forward, restart};
    instance->simulator.setup.endpoint.controller = &controller->io;
    engine_of(controller)->scenario.world.endpoint.controller = &controller->io;
    memcpy(controller->command, (const char *[]){"sh", "-c", instance->options->controller, NULL},
           sizeof(controller->command));
    controller->tree = (struct process_tree){
        .plan = {controller->command, prepare, controller, controller->fast_forward},
        .on_end = on_end,
        .context = controller,
    };
    /* After an earlier start, it may have to wait for its own lease to run out. */
    engine_of(controller)->rest.disturbed = controller->starts > 0;
    restart(&controller->io);
    serve_until_rest(controller, REST_SHORT);
    if (may_go_on(controller) && !engine_of(controller)->rest.heard_controller) {
        controller->broken = true;
        complain("the controller made no call to Raceway as \"" CALLER_CONTROLLER "\"; it has to "
                 "take its server and its credentials from the environment");
    }
    return may_go_on(controller);
}

static bool meets_expectations(const struct controller *controller)
{
    json_t *verdict = verdict_of(engine_of(controller));
    bool met = true;
    ITEM_EACH (expectation, json_object_get(verdict, "expectations"))
        met &= value_is_true(expectation, "passed");
    json_decref(verdict);
    return met;
}

void controller_await_rest(struct controller *controller)
{
    serve_until_rest(controller, REST_LONG);
    if (!controller->io.fast_forwarded)
        world_note(&engine_of(controller)->scenario.world, NOTE_RUN,
                   "In real time, Raceway waits only 30 seconds for the controller's next write, "
                   "so a slower retry was not seen");
    if (!engine_of(controller)->rest.gave_up && !meets_expectations(controller))
        serve_until_rest(controller, REST_LONGEST);
}

void controller_stop(struct controller *controller)
{
    process_tree_kill(&controller->tree);
    rest_stop(&engine_of(controller)->rest);
}

void controller_report(const struct controller *controller, json_t *verdict)
{
    const struct rest *rest = &engine_of(controller)->rest;
    json_array_insert_new(json_object_get(verdict, "expectations"), 0, rest_describe(rest));
    json_object_set_new(verdict, "controller",
                        json_pack("{sb si si}", "at_rest", !rest->gave_up, "starts",
                                  controller->starts, "exits", rest->exits));
    if (rest->gave_up)
        json_object_set_new(verdict, "passed", json_false());
}
