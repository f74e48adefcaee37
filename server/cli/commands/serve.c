#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/read.h"
#include "cli/run/instance.h"
#include "cli/run/report.h"
#include "cli/supervisor/interrupts.h"
#include "control/control.h"
#include "report/log.h"

/* RACE on a telephone's keypad. */
enum { DEFAULT_PORT = 7223 };

/* Prints between turns of the loop, so that a server with no terminal pays nothing for it. */
static void dispatch_and_log(struct event_base *base, const struct simulator *simulator)
{
    struct buffer text = {0};
    const struct colour_writer writer = {&text, report_wants_colour()};
    struct log log = {0};
    do {
        log_catch_up(&log, simulator->engine, &writer);
        fputs(buffer_text(&text), stderr);
        buffer_truncate(&text, 0);
    } while (event_base_loop(base, EVLOOP_ONCE) == 0 && !event_base_got_break(base));
    buffer_free(&text);
}

static int serve_until_interrupted(const struct runtime *runtime, const struct options *options)
{
    struct interrupts interrupts;
    struct instance instance;
    interrupts_catch(&interrupts, runtime->base);
    bool ready = instance_open(&instance, runtime, options,
                               options->port < 0 ? DEFAULT_PORT : (int)options->port);
    if (ready) {
        puts(instance.url);
        fflush(stdout);
        inform("to point a shell here, source %s/env", instance.dir);
        const struct scenario *scenario = &instance.simulator.engine->scenario;
        if (scenario->seed_is_random)
            inform("to get the same faults again, pass --seed %" PRIu64, scenario->world.seed);
        inform("the live timeline is at %s" CONTROL_PREFIX, instance.url);
        if (isatty(STDERR_FILENO))
            dispatch_and_log(runtime->base, &instance.simulator);
        else
            event_base_dispatch(runtime->base);
    }
    instance_close(&instance);
    interrupts_release(&interrupts);
    return ready ? EXIT_SUCCESS : EXIT_OWN_ERROR;
}

static int serve(const struct options *options)
{
    const char *operand = json_string_value(json_array_get(options->operands, 0));
    if (operand != NULL && options->scenario != NULL)
        return complain("name the scenario either as an argument or with --scenario, but not both");
    struct runtime runtime;
    int status = EXIT_OWN_ERROR;
    if (runtime_open(&runtime, operand != NULL ? operand : options->scenario, options))
        status = serve_until_interrupted(&runtime, options);
    runtime_close(&runtime);
    return status;
}

const struct command serve_command = {
    .name = "serve",
    .usage = "[--scenario SCENARIO] [OPTION...]",
    .summary = "Run a server until it is interrupted.\n"
               "It prints its URL when it is ready, and writes a file env for a shell to source.",
    .options = WORDS("--scenario", "--port", "--bind", "--dir", "--allow-host", "--unguarded",
                     "--upstream", "--apply", "--seed", "--lag", "--conflict-on-duplicate"),
    .max_operands = 1,
    .run = serve,
};
