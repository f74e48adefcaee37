#include "cli/run/run.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "apis/apis.h"
#include "base/value.h"
#include "cli/run/environment.h"
#include "cli/run/replay.h"
#include "cli/run/report.h"
#include "cli/run/scratch.h"
#include "cli/supervisor/child.h"
#include "cli/supervisor/output_search.h"
#include "cli/terraform/state_guard.h"
#include "explore/evidence.h"
#include "report/verdict.h"

/* Where the text of --expect-failure is looked for; the first two follow the streams' numbers. */
enum { IN_OUTPUT, IN_ERRORS, IN_VERDICT, PLACES };

struct run {
    const struct runtime *runtime;
    const struct options *options;
    int64_t number;
    struct instance instance;
    struct scratch scratch;
    struct output_search searches[PLACES];
};

static bool prepare_child(void *context)
{
    const struct run *run = context;
    const char *folder = run->scratch.folder;
    if (folder != NULL && (chdir(folder) != 0 || setenv("PWD", folder, 1) != 0)) {
        complain("cannot enter %s: %s", folder, strerror(errno));
        return false;
    }
    if (!state_guard_allows(run->options->command, run->options->allowed_hosts, folder != NULL))
        return false;
    if (run->options->command_output != 0) {
        dup2(run->options->command_output, STDOUT_FILENO);
        dup2(run->options->command_output, STDERR_FILENO);
    }
    setrlimit(RLIMIT_NOFILE, &run->runtime->usual_descriptor_limit);
    environment_apply(run->instance.variables, all_apis);
    return true;
}

static int judge_expected_failure(const struct run *run, bool failed)
{
    const char *text = run->options->expect_failure;
    bool found = false;
    for (size_t place = 0; place < PLACES; place++)
        found |= run->searches[place].found;
    if (!failed)
        inform("FAILED: the run passed, but was expected to fail with \"%s\"", text);
    else if (!found)
        inform("FAILED: the run failed, but not with \"%s\"", text);
    else
        inform("the run failed as expected, with \"%s\"", text);
    return failed && found ? EXIT_SUCCESS : EXIT_UNMET;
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

static struct run_result judge(struct run *run, const struct child_result *child)
{
    struct engine *engine = run->instance.simulator.engine;
    server_begin_turn(&run->instance.server);
    engine_conclude(engine);
    json_t *verdict = verdict_of(engine);
    struct run_result result = {.status = child->status, .judged = true};
    if (child->timed_out)
        result.status = EXIT_TIMED_OUT;
    else if (child->status == 0 && !value_is_true(verdict, "passed"))
        result.status = EXIT_UNMET;
    result.failed = result.status != 0;
    snprintf(result.fingerprint, sizeof(result.fingerprint), "%s",
             value_text(verdict, "fingerprint"));
    json_object_set_new(
        verdict, "command",
        json_pack("{si sb}", "status", child->status, "timed_out", child->timed_out));

    struct buffer text = {0};
    verdict_write(verdict, &text);
    report_print(verdict);
    if (run->options->expect_failure != NULL) {
        output_search_feed(&run->searches[IN_VERDICT], text.data, text.length);
        result.status = judge_expected_failure(run, result.failed);
        json_object_set_new(verdict, "expected_failure",
                            json_pack("{so sb}", "text",
                                      value_from_bytes(run->options->expect_failure), "passed",
                                      result.status == EXIT_SUCCESS));
    }
    if (engine->scenario.world.error != NULL)
        result = (struct run_result){.status = EXIT_OWN_ERROR};
    else if (result.status != 0)
        offer_replay(run, &engine->scenario);
    if (run->options->report != NULL &&
        !report_write(run->options->report, run->number, verdict, &engine->scenario.journal))
        result = (struct run_result){.status = EXIT_OWN_ERROR};
    if (result.judged && run->options->overrides.traces)
        result.evidence = evidence_of(engine, verdict);
    json_object_set_new(result.evidence, "restarted",
                        json_boolean(run->instance.simulator.restarted));
    buffer_free(&text);
    json_decref(verdict);
    return result;
}

static bool prepare(struct run *run)
{
    const struct options *options = run->options;
    if (!instance_open(&run->instance, run->runtime, options, 0))
        return false;
    for (size_t place = 0; options->expect_failure != NULL && place < PLACES; place++) {
        if (!output_search_start(&run->searches[place], options->expect_failure)) {
            complain("--expect-failure needs some text to look for");
            return false;
        }
    }
    return (!options->scratch && run->number == 0) ||
           scratch_make(&run->scratch, options, run->number > 1);
}

struct run_result run_once(const struct runtime *runtime, const struct options *options,
                           struct interrupts *interrupts, int64_t number)
{
    struct run run = {.runtime = runtime, .options = options, .number = number};
    struct run_result result = {.status = EXIT_OWN_ERROR};
    bool prepared = prepare(&run);
    /* Takes in a signal that came while the folder was being copied. */
    event_base_loop(runtime->base, EVLOOP_NONBLOCK);
    if (prepared && interrupts->received == 0) {
        const struct child_plan plan = {options->command, options->timeout_ms, prepare_child, &run,
                                        options->expect_failure != NULL ? run.searches : NULL};
        struct child_result child = child_run(&plan, runtime->base, interrupts);
        result.status = child.status;
        if (child.started)
            result = judge(&run, &child);
    }
    if (interrupts->received != 0)
        result = (struct run_result){.status = EXIT_SIGNAL_BASE + interrupts->received};
    for (size_t place = 0; place < PLACES; place++)
        output_search_free(&run.searches[place]);
    scratch_remove(&run.scratch);
    instance_close(&run.instance);
    return result;
}
