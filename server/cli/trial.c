#include "cli/trial.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "apis/apis.h"
#include "base/value.h"
#include "cli/child.h"
#include "cli/environment.h"
#include "cli/replay.h"
#include "cli/report.h"
#include "cli/scratch.h"
#include "cli/search.h"
#include "cli/state_guard.h"
#include "explore/evidence.h"
#include "report/verdict.h"

/* Where the text of --expect-failure is looked for; the first two follow the streams' numbers. */
enum { IN_OUTPUT, IN_ERRORS, IN_VERDICT, PLACES };

struct trial {
    const struct workshop *workshop;
    const struct options *options;
    int64_t number;
    struct rig rig;
    struct scratch scratch;
    struct search searches[PLACES];
};

static bool prepare_child(void *context)
{
    const struct trial *trial = context;
    const char *folder = trial->scratch.folder;
    if (folder != NULL && (chdir(folder) != 0 || setenv("PWD", folder, 1) != 0)) {
        complain("cannot enter %s: %s", folder, strerror(errno));
        return false;
    }
    if (!state_guard_allows(trial->options->command, trial->options->allowed_hosts, folder != NULL))
        return false;
    if (trial->options->command_output != 0) {
        dup2(trial->options->command_output, STDOUT_FILENO);
        dup2(trial->options->command_output, STDERR_FILENO);
    }
    setrlimit(RLIMIT_NOFILE, &trial->workshop->usual_descriptor_limit);
    environment_apply(trial->rig.variables, all_apis);
    return true;
}

static int judge_expected_failure(const struct trial *trial, bool failed)
{
    const char *text = trial->options->expect_failure;
    bool found = false;
    for (size_t place = 0; place < PLACES; place++)
        found |= trial->searches[place].found;
    if (!failed)
        inform("FAILED: the run passed, but was expected to fail with \"%s\"", text);
    else if (!found)
        inform("FAILED: the run failed, but not with \"%s\"", text);
    else
        inform("the run failed as expected, with \"%s\"", text);
    return failed && found ? EXIT_SUCCESS : EXIT_UNMET;
}

/* The words are the user's own, and are printed unchanged, so that they can be pasted. */
static void offer_replay(const struct trial *trial, const struct scenario *scenario)
{
    if (!scenario->seed_is_random && !faults_draw(&scenario->faults))
        return;
    struct buffer line = {0};
    replay_write(trial->options, trial->workshop->scenario_name, scenario->world.seed, &line);
    fprintf(stderr, "raceway: to replay this run: %s\n", buffer_text(&line));
    buffer_free(&line);
}

static struct trial_result judge(struct trial *trial, const struct child_result *child)
{
    struct engine *engine = trial->rig.simulator.engine;
    server_begin_turn(&trial->rig.server);
    engine_conclude(engine);
    json_t *verdict = verdict_of(engine);
    struct trial_result result = {.status = child->status, .judged = true};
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
    if (trial->options->expect_failure != NULL) {
        search_feed(&trial->searches[IN_VERDICT], text.data, text.length);
        result.status = judge_expected_failure(trial, result.failed);
        json_object_set_new(verdict, "expected_failure",
                            json_pack("{so sb}", "text",
                                      value_from_bytes(trial->options->expect_failure), "passed",
                                      result.status == EXIT_SUCCESS));
    }
    if (result.status != 0)
        offer_replay(trial, &engine->scenario);
    if (trial->options->report != NULL &&
        !report_write(trial->options->report, trial->number, verdict, &engine->scenario.journal))
        result = (struct trial_result){.status = EXIT_OWN_ERROR};
    if (result.judged && trial->options->overrides.traces)
        result.evidence = evidence_of(engine, verdict);
    json_object_set_new(result.evidence, "restarted", json_boolean(trial->rig.simulator.restarted));
    buffer_free(&text);
    json_decref(verdict);
    return result;
}

static bool prepare(struct trial *trial)
{
    const struct options *options = trial->options;
    if (!rig_open(&trial->rig, trial->workshop, options, 0))
        return false;
    for (size_t place = 0; options->expect_failure != NULL && place < PLACES; place++) {
        if (!search_start(&trial->searches[place], options->expect_failure)) {
            complain("--expect-failure needs some text to look for");
            return false;
        }
    }
    return (!options->scratch && trial->number == 0) ||
           scratch_make(&trial->scratch, options, trial->number > 1);
}

struct trial_result trial_run(const struct workshop *workshop, const struct options *options,
                              struct interrupts *interrupts, int64_t number)
{
    struct trial trial = {.workshop = workshop, .options = options, .number = number};
    struct trial_result result = {.status = EXIT_OWN_ERROR};
    bool prepared = prepare(&trial);
    /* Takes in a signal that came while the folder was being copied. */
    event_base_loop(workshop->base, EVLOOP_NONBLOCK);
    if (prepared && interrupts->received == 0) {
        const struct child_plan plan = {options->command, options->timeout_ms, prepare_child,
                                        &trial,
                                        options->expect_failure != NULL ? trial.searches : NULL};
        struct child_result child = child_run(&plan, workshop->base, interrupts);
        result.status = child.status;
        if (child.started)
            result = judge(&trial, &child);
    }
    if (interrupts->received != 0)
        result = (struct trial_result){.status = EXIT_SIGNAL_BASE + interrupts->received};
    for (size_t place = 0; place < PLACES; place++)
        search_free(&trial.searches[place]);
    scratch_remove(&trial.scratch);
    rig_close(&trial.rig);
    return result;
}
