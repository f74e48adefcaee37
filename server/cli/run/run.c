#include "cli/run/run.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "apis/apis.h"
#include "base/value.h"
#include "cli/run/environment.h"
#include "cli/run/replay.h"
#include "cli/run/report.h"
#include "cli/supervisor/child.h"
#include "report/verdict.h"

static bool prepare_process(void *context, json_t *variables)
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
    environment_apply(variables, all_apis);
    return safety_enter(&run->safety);
}

static bool prepare_command(void *context)
{
    return prepare_process(context, ((struct run *)context)->instance.variables);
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
bool run_write_report(const struct run *run, const struct run_result *result, const char *folder)
{
    json_t *whole = json_copy(run->verdict);
    json_object_set_new(whole, "passed", json_boolean(result->status == EXIT_SUCCESS));
    bool written =
        report_write(folder, run->number, whole, &run->instance.simulator.engine->scenario.journal);
    json_decref(whole);
    return written;
}

static struct run_result judge(struct run *run, const struct child_result *child)
{
    struct engine *engine = run->instance.simulator.engine;
    server_begin_turn(&run->instance.server);
    engine_conclude(engine);
    safety_report(&run->safety, engine);
    json_t *verdict = run->verdict = verdict_of(engine);
    if (run->options->controller != NULL)
        controller_report(&run->controller, verdict);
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
    return result;
}

/* Returns whether there is no obstacle. */
static bool may_fast_forward(struct run *run, const char *obstacle)
{
    run->obstacle = obstacle;
    if (obstacle != NULL)
        complain("cannot fast-forward: %s. Run the command %s.", obstacle,
                 run->options->controller != NULL ? "with --real-time" : "without --fast-forward");
    return obstacle == NULL;
}

static bool prepare_scratch(struct run *run)
{
    const struct scratch *scratch = run->options->shared_scratch;
    if (scratch == NULL && !run->options->scratch)
        return true;
    if (scratch == NULL && !scratch_open(&run->own_scratch, run->options))
        return false;
    return scratch_borrow(scratch != NULL ? scratch : &run->own_scratch, &run->copy,
                          run->interrupts);
}

/* Without a controller, such a rule may match no call, and the run would test nothing. */
static bool rules_have_controller(const struct run *run)
{
    LIST_EACH (struct rule, rule, &run->instance.simulator.engine->scenario.faults.rules)
        if (rule->action == &restart_action && run->options->controller == NULL)
            return !complain(RESTART_NEEDS_CONTROLLER, rule->name);
    return true;
}

bool run_open(struct run *run, const struct runtime *runtime, const struct options *options,
              struct interrupts *interrupts, int64_t number)
{
    *run = (struct run){runtime, options, interrupts, number};
    if (options->fast_forward && !may_fast_forward(run, fast_forward_obstacle()))
        return false;
    if (!instance_open(&run->instance, runtime, options, 0) || !rules_have_controller(run))
        return false;
    if (options->expect_failure != NULL &&
        !expected_failure_open(&run->expected, options->expect_failure))
        return false;
    if (!prepare_scratch(run))
        return false;
    if (!options->unguarded &&
        !safety_open(&run->safety, run->runtime->base, run->instance.server.port,
                     &run->instance.allowed_hosts, &run->copy))
        return false;
    run->instance.guard = run->safety.guard;
    if (options->fast_forward)
        run->fast_forward = fast_forward_open(&run->instance.server, &run->instance.client);
    run->controller =
        (struct controller){&run->instance, interrupts, run->fast_forward, prepare_process, run};
    /* Takes in a signal that came while the folder was being copied. */
    event_base_loop(runtime->base, EVLOOP_NONBLOCK);
    return interrupts->received == 0;
}

void run_give_up(void *context)
{
    struct run *run = context;
    if (run->tree.reaper == 0 || run->tree.exited)
        return;
    run->given_up = true;
    process_tree_end(&run->tree, SIGTERM);
}

static struct child_result run_command_to_end(struct run *run)
{
    const struct options *options = run->options;
    const struct child_plan plan = {
        .command = options->command,
        .timeout_ms = options->timeout_ms,
        .prepare = prepare_command,
        .context = run,
        .searches = options->expect_failure != NULL ? run->expected.searches : NULL,
        .tree = &run->tree,
        .fast_forward = run->fast_forward,
    };
    run->given_up = false;
    struct child_result child = child_run(&plan, run->runtime->base, run->interrupts);
    child.timed_out |= run->given_up;
    return child;
}

static struct child_result run_beside_controller(struct run *run)
{
    struct child_result child = {.status = EXIT_OWN_ERROR};
    if (controller_start(&run->controller))
        child = run_command_to_end(run);
    if (child.started && !child.timed_out)
        controller_await_rest(&run->controller);
    controller_stop(&run->controller);
    return run->controller.broken ? (struct child_result){.status = EXIT_OWN_ERROR} : child;
}

struct run_result run_execute(struct run *run)
{
    json_decref(run->verdict);
    run->verdict = NULL;
    struct child_result child =
        run->options->controller != NULL ? run_beside_controller(run) : run_command_to_end(run);
    struct run_result result = {.status = EXIT_OWN_ERROR};
    if (may_fast_forward(run, fast_forward_failure(run->fast_forward)))
        result = child.started ? judge(run, &child) : (struct run_result){child.status};
    if (run->verdict == NULL)
        safety_print(&run->safety, "");
    result.judged &= run->interrupts->received == 0;
    return result;
}

void run_close(struct run *run)
{
    json_decref(run->verdict);
    fast_forward_close(run->fast_forward);
    expected_failure_close(&run->expected);
    instance_close(&run->instance);
    safety_close(&run->safety);
    scratch_give_back(&run->copy);
    scratch_close(&run->own_scratch);
}

struct run_result run_once(const struct runtime *runtime, const struct options *options,
                           struct interrupts *interrupts, int64_t number)
{
    struct run run;
    struct run_result result = {.status = EXIT_OWN_ERROR};
    if (run_open(&run, runtime, options, interrupts, number))
        result = run_execute(&run);
    if (run.verdict != NULL && options->report != NULL &&
        !run_write_report(&run, &result, options->report))
        result = (struct run_result){.status = EXIT_OWN_ERROR};
    if (interrupts->received != 0)
        result = (struct run_result){.status = EXIT_SIGNAL_BASE + interrupts->received};
    run_close(&run);
    return result;
}
