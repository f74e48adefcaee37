#include "cli/run/run.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "apis/apis.h"
#include "base/value.h"
#include "cli/run/environment.h"
#include "cli/run/expected_failure.h"
#include "cli/run/replay.h"
#include "cli/run/report.h"
#include "cli/run/safety.h"
#include "cli/scratch/scratch.h"
#include "cli/supervisor/child.h"
#include "explore/evidence.h"
#include "report/verdict.h"

struct run {
    const struct runtime *runtime;
    const struct options *options;
    int64_t number;
    struct instance instance;
    struct scratch own_scratch;
    struct scratch_copy copy;
    struct safety safety;
    struct expected_failure expected;
    struct fast_forward *fast_forward;
    bool needs_real_time;
};

static bool prepare_child(void *context)
{
    const struct run *run = context;
    const char *folder = run->copy.folder;
    if (folder != NULL && (chdir(folder) != 0 || setenv("PWD", folder, 1) != 0)) {
        complain("cannot enter %s: %s", folder, strerror(errno));
        return false;
    }
    if (run->options->command_output != 0) {
        dup2(run->options->command_output, STDOUT_FILENO);
        dup2(run->options->command_output, STDERR_FILENO);
    }
    setrlimit(RLIMIT_NOFILE, &run->runtime->usual_descriptor_limit);
    environment_apply(run->instance.variables, all_apis);
    return safety_enter(&run->safety);
}

/* The words are the user's own, and are printed unchanged, so that they can be pasted. */
static void offer_replay(const struct run *run, const struct scenario *scenario)
{
    if (!scenario->seed_is_random && !faults_draw(&scenario->faults))
        return;
    struct buffer line = {0};
    replay_write(run->options, run->runtime->scenario_name, scenario->world.seed, &line);
    fprintf(stderr, "raceway: to replay this run: %s\n", buffer_text(&line));
    buffer_free(&line);
}

/* In a report, "passed" counts the command too, as the JUnit file and the exit status do. */
static bool write_report(const struct run *run, json_t *verdict, int status)
{
    json_t *whole = json_copy(verdict);
    json_object_set_new(whole, "passed", json_boolean(status == EXIT_SUCCESS));
    bool written = report_write(run->options->report, run->number, whole,
                                &run->instance.simulator.engine->scenario.journal);
    json_decref(whole);
    return written;
}

static struct run_result judge(struct run *run, const struct child_result *child)
{
    struct engine *engine = run->instance.simulator.engine;
    server_begin_turn(&run->instance.server);
    engine_conclude(engine);
    safety_report(&run->safety, engine);
    json_t *verdict = verdict_of(engine);
    verdict_add_command(verdict, child->status, child->timed_out);
    struct run_result result = {.status = child->status, .judged = true};
    if (child->timed_out)
        result.status = EXIT_TIMED_OUT;
    else if (child->status == 0 && !value_is_true(verdict, "passed"))
        result.status = EXIT_UNMET;
    result.failed = result.status != 0;
    snprintf(result.fingerprint, sizeof(result.fingerprint), "%s",
             value_text(verdict, "fingerprint"));
    if (run->fast_forward != NULL)
        json_object_set_new(verdict, "fast_forward", fast_forward_describe(run->fast_forward));

    report_print(verdict);
    if (engine->scenario.world.error != NULL)
        result = (struct run_result){.status = EXIT_OWN_ERROR};
    else if (run->options->expect_failure != NULL)
        result.status = expected_failure_judge(&run->expected, verdict, result.failed)
                            ? EXIT_SUCCESS
                            : EXIT_UNMET;
    if (result.judged && result.status != 0)
        offer_replay(run, &engine->scenario);
    if (run->options->report != NULL && !write_report(run, verdict, result.status))
        result = (struct run_result){.status = EXIT_OWN_ERROR};
    if (result.judged && run->options->overrides.traces)
        result.evidence = evidence_of(engine, verdict);
    json_object_set_new(result.evidence, "restarted",
                        json_boolean(run->instance.simulator.restarted));
    json_decref(verdict);
    return result;
}

/* Returns whether there is no obstacle. */
static bool may_fast_forward(struct run *run, const char *obstacle)
{
    run->needs_real_time = obstacle != NULL;
    if (obstacle != NULL)
        complain("cannot fast-forward: %s. Run the command without --fast-forward.", obstacle);
    return obstacle == NULL;
}

static bool prepare_scratch(struct run *run, struct interrupts *interrupts)
{
    const struct scratch *scratch = run->options->shared_scratch;
    if (scratch == NULL && !run->options->scratch)
        return true;
    if (scratch == NULL && !scratch_open(&run->own_scratch, run->options))
        return false;
    return scratch_borrow(scratch != NULL ? scratch : &run->own_scratch, &run->copy, interrupts);
}

static bool prepare(struct run *run, struct interrupts *interrupts)
{
    const struct options *options = run->options;
    if (options->fast_forward && !may_fast_forward(run, fast_forward_obstacle()))
        return false;
    if (!instance_open(&run->instance, run->runtime, options, 0))
        return false;
    if (options->expect_failure != NULL &&
        !expected_failure_open(&run->expected, options->expect_failure))
        return false;
    if (!prepare_scratch(run, interrupts))
        return false;
    if (!options->unguarded &&
        !safety_open(&run->safety, run->runtime->base, run->instance.server.port,
                     &run->instance.allowed_hosts, &run->copy))
        return false;
    run->instance.guard = run->safety.guard;
    if (options->fast_forward)
        run->fast_forward = fast_forward_open(&run->instance.server, &run->instance.client);
    return true;
}

struct run_result run_once(const struct runtime *runtime, const struct options *options,
                           struct interrupts *interrupts, int64_t number)
{
    struct run run = {.runtime = runtime, .options = options, .number = number};
    struct run_result result = {.status = EXIT_OWN_ERROR};
    bool prepared = prepare(&run, interrupts);
    /* Takes in a signal that came while the folder was being copied. */
    event_base_loop(runtime->base, EVLOOP_NONBLOCK);
    if (prepared && interrupts->received == 0) {
        const struct child_plan plan = {options->command,
                                        options->timeout_ms,
                                        prepare_child,
                                        &run,
                                        options->expect_failure != NULL ? run.expected.searches
                                                                        : NULL,
                                        .fast_forward = run.fast_forward};
        struct child_result child = child_run(&plan, runtime->base, interrupts);
        if (!child.started)
            result.status = child.status;
        else if (may_fast_forward(&run, fast_forward_failure(run.fast_forward)))
            result = judge(&run, &child);
    }
    result.needs_real_time = run.needs_real_time;
    if (interrupts->received != 0)
        result = (struct run_result){.status = EXIT_SIGNAL_BASE + interrupts->received};
    fast_forward_close(run.fast_forward);
    expected_failure_close(&run.expected);
    instance_close(&run.instance);
    safety_close(&run.safety);
    scratch_give_back(&run.copy);
    scratch_close(&run.own_scratch);
    return result;
}
