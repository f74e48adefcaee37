#include "cli/explore/driver.h"

#include <signal.h>
#include <sys/wait.h>

#include "cli/explore/progress.h"
#include "cli/explore/replay_line.h"
#include "cli/explore/worker.h"
#include "cli/supervisor/fast_forward/fast_forward.h"
#include "explore/findings/summary.h"

enum { EXIT_FINDINGS = 1 };

static int64_t elapsed_ms(const struct driver *driver)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (now.tv_sec - driver->start.tv_sec) * 1000 +
           (now.tv_nsec - driver->start.tv_nsec) / 1000000;
}

static bool is_stopping(const struct driver *driver)
{
    return driver->failed || driver->interrupts.received != 0;
}

static bool has_planned(const struct driver *driver)
{
    return driver->exploration.queue.steps != NULL;
}

static void stop_workers(void *context, int signal_number UNUSED)
{
    LIST_EACH (struct worker, worker, &((struct driver *)context)->workers)
        kill(worker->pid, SIGTERM);
}

static void close_events(void *context)
{
    struct driver *driver = context;
    /* In a worker, this first separates the loop from the parent's. */
    event_reinit(driver->loop);
    interrupts_release(&driver->interrupts);
    event_free(driver->worker_ended);
    event_free(driver->tick);
    event_base_free(driver->loop);
}

static const struct upstreams *idle_upstreams(const struct driver *driver)
{
    for (const struct upstreams *upstreams = driver->upstreams;; upstreams++) {
        bool idle = true;
        LIST_EACH (struct worker, worker, &driver->workers)
            idle &= worker->upstreams != upstreams;
        if (idle)
            return upstreams;
    }
}

/* Takes over the experiment. */
static void start_worker(struct driver *driver, struct experiment *experiment)
{
    struct worker *worker = NEW(struct worker);
    worker->experiment = experiment;
    worker->upstreams = idle_upstreams(driver);
    worker->started_ms = elapsed_ms(driver);
    if (worker_start(worker, &driver->options, close_events, driver)) {
        list_append(&driver->workers, &worker->link);
    } else {
        driver->failed = true;
        worker_free(worker);
    }
}

static void start_workers(struct driver *driver)
{
    struct experiment *experiment;
    while (!is_stopping(driver) && (int64_t)driver->workers.count < driver->options.jobs &&
           (experiment = exploration_next(&driver->exploration)) != NULL)
        start_worker(driver, experiment);
    if (driver->failed)
        stop_workers(driver, 0);
    if (driver->workers.count == 0)
        event_base_loopexit(driver->loop, NULL);
}

/* Whether --resume has found its search finished. The clean runs have only shown that. */
static bool repeats_earlier_results(const struct driver *driver)
{
    const struct exploration *exploration = &driver->exploration;
    return driver->options.resume && driver->folder.earlier != NULL &&
           exploration->finished == exploration->clean_finished && summary_is_complete(exploration);
}

/* A new object. Arguments may hold secrets, so by default it names only the program. */
static json_t *summarize(const struct driver *driver)
{
    json_t *command = json_array();
    for (char **word = driver->options.command; *word != NULL; word++)
        if (word == driver->options.command || driver->options.keep_output)
            json_array_append_new(command, value_from_bytes(*word));
    json_t *summary = json_pack("{so ss sf}", "command", command, "search", driver->search_id,
                                "seconds", (double)elapsed_ms(driver) / 1000);
    json_object_update_new(summary, summary_of(&driver->exploration));
    if (repeats_earlier_results(driver))
        summary_keep_counts(summary, driver->folder.earlier);
    json_object_set_new(summary, "earlier_findings",
                        summary_earlier_findings(driver->folder.earlier, &driver->exploration));
    return summary;
}

/* After each run, so that --resume can go on even if Raceway is killed. */
static bool save_progress(struct driver *driver, const struct finding *finding, const char *report)
{
    json_t *summary = summarize(driver);
    bool saved =
        (finding == NULL || output_folder_write_finding(&driver->folder, finding, report)) &&
        output_folder_write_summary(&driver->folder, summary);
    if (finding != NULL)
        progress_tell_finding(summary, finding);
    json_decref(summary);
    return saved;
}

/* NULL if the run can serve as one of the first two. */
static const char *flaw_of_clean_run(const struct experiment_result *learned,
                                     const struct evidence *evidence)
{
    if (learned->outcome != OUTCOME_TOLERATED)
        return "the command fails with no fault added, and has to pass before it can be explored";
    if (evidence->restarted)
        return "the command resets the server or loads a scenario, which drops the faults and the "
               "calls so far; explore one test at a time, and give its scenario as SCENARIO";
    if (evidence->call_count == 0)
        return "the command made no call to Raceway, so there is nothing to explore";
    return NULL;
}

static bool learn(struct driver *driver, const struct worker *worker, int status)
{
    struct exploration *exploration = &driver->exploration;
    struct evidence *evidence = worker_evidence(worker);
    const char *flaw =
        WIFSIGNALED(status) ? "the process of a run was killed" : "a run could not be made";
    struct experiment_result learned = {0};
    if (evidence != NULL) {
        evidence->wall_ms = elapsed_ms(driver) - worker->started_ms;
        bool is_first = !has_planned(driver);
        learned = exploration_learn(exploration, worker->experiment, evidence);
        progress_tell_run(exploration, worker->experiment, &learned, evidence->wall_ms);
        flaw = is_first ? flaw_of_clean_run(&learned, evidence) : NULL;
    }
    evidence_release(evidence);
    if (exploration_is_broken(exploration))
        flaw = "the command passed at first, but now it fails with no fault added; it may depend "
               "on something outside its folder that an earlier run has changed";
    progress_hide();
    if (flaw != NULL) {
        worker_show_output(worker);
        complain("%s", flaw);
        return false;
    }
    return worker->experiment->purpose == PURPOSE_CLEAN ||
           save_progress(driver, learned.finding, worker->report);
}

static void set_replay_line(struct driver *driver)
{
    free(driver->replay_start);
    free(driver->replay_end);
    driver->exploration.replay_start = driver->replay_start = replay_line_start(&driver->options);
    driver->exploration.replay_end = driver->replay_end = replay_line_end(&driver->options);
}

static void go_on_in_real_time(struct driver *driver, const char *obstacle)
{
    progress_hide();
    if (driver->options.fast_forward)
        inform("going on in real time, since Raceway cannot fast-forward: %s", obstacle);
    driver->options.fast_forward = false;
    set_replay_line(driver);
}

static void end_worker(struct driver *driver, struct worker *worker, int status)
{
    struct experiment *experiment = worker->experiment;
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    char *reason = worker_reason(worker);
    if (code == WORKER_NEEDS_REAL_TIME) {
        go_on_in_real_time(driver, reason);
        worker->experiment = NULL;
        start_worker(driver, experiment);
    } else if (code == WORKER_CANNOT_JUDGE && experiment->purpose != PURPOSE_CLEAN) {
        progress_hide();
        inform("run %d cannot be judged: %s", (int)experiment->number, reason);
        exploration_skip(&driver->exploration, experiment);
    } else {
        driver->failed = !learn(driver, worker, status);
    }
    free(reason);
}

static void on_event(evutil_socket_t number UNUSED, short events UNUSED, void *context)
{
    struct driver *driver = context;
    LIST_EACH (struct worker, worker, &driver->workers) {
        int status = 0;
        if (waitpid(worker->pid, &status, WNOHANG) == 0) {
            worker_trim_output(worker);
            continue;
        }
        list_remove(&driver->workers, &worker->link);
        if (!is_stopping(driver))
            end_worker(driver, worker, status);
        worker_free(worker);
    }
    start_workers(driver);
    progress_show(&driver->exploration, elapsed_ms(driver));
}

/* The first copy is made here, where it can show its progress. */
static bool prepare_scratch(struct driver *driver)
{
    struct scratch_copy copy = {0};
    driver->options.shared_scratch = &driver->scratch;
    bool made = scratch_open(&driver->scratch, &driver->options) &&
                scratch_borrow(&driver->scratch, &copy, &driver->interrupts);
    scratch_give_back(&copy);
    return made;
}

static void run_loop(struct driver *driver)
{
    struct event_base *base = driver->loop = allocated(event_base_new());
    driver->worker_ended = allocated(evsignal_new(base, SIGCHLD, on_event, driver));
    driver->tick = allocated(event_new(base, -1, EV_PERSIST, on_event, driver));
    interrupts_catch(&driver->interrupts, base);
    driver->failed = !prepare_scratch(driver);
    for (int64_t job = 0; job < driver->options.jobs && !is_stopping(driver); job++)
        driver->failed = !upstreams_start(&driver->upstreams[job], base);
    evsignal_add(driver->worker_ended, NULL);
    evtimer_add(driver->tick, &(struct timeval){.tv_sec = 1});
    driver->interrupts.on_signal = stop_workers;
    driver->interrupts.context = driver;
    clock_gettime(CLOCK_MONOTONIC, &driver->start);
    start_workers(driver);
    event_base_dispatch(base);
    scratch_close(&driver->scratch);
    for (int64_t job = 0; job < driver->options.jobs; job++)
        upstreams_close(&driver->upstreams[job]);
    close_events(driver);
    progress_hide();
}

/* Of a search with no new finding: 0 only if that means something. */
static int status_without_findings(const struct exploration *exploration)
{
    struct fault_counts counts = summary_count_faults(exploration);
    const struct fault_filter *filter = &exploration->queue.filter;
    bool clean_run_failed = exploration->baseline.count < BASELINE_RUNS &&
                            exploration->clean_finished > (int64_t)exploration->baseline.count;
    if (counts.unsettled > 0 || clean_run_failed)
        return complain("a run has gone wrong and the search ended before it found out why, so "
                        "this is no pass; %s",
                        counts.abandoned > 0
                            ? "the runs of some faults go wrong in ways that show no cause"
                            : "go on with --resume, or raise --max-runs");
    if (counts.done < counts.all && exploration->finished == exploration->clean_finished)
        return complain("no fault could be judged, so nothing was tested; raise --max-runs");
    if (counts.judged > 0)
        return EXIT_SUCCESS;
    if (counts.all == 0 && exploration->queue.elsewhere > 0) {
        inform("all faults belong to other shards, so this shard has nothing to do");
        return EXIT_SUCCESS;
    }
    if (counts.all == 0 && json_array_size(filter->only) + json_array_size(filter->skip) > 0)
        return complain("--only and --skip leave no fault to try; the index of a search without "
                        "them lists the names");
    return complain("no fault could be judged, so nothing was tested");
}

static int conclude(struct driver *driver)
{
    if (!has_planned(driver))
        return EXIT_OWN_ERROR;
    json_t *summary = summarize(driver);
    bool written = output_folder_write_summary(&driver->folder, summary), found = false;
    if (written)
        output_folder_prune(&driver->folder, summary);
    progress_tell_summary(&driver->exploration, summary, driver->folder.path);
    if (repeats_earlier_results(driver))
        inform("no fault was left to try, so the results are those of the earlier search; leave "
               "out --resume to test again");
    ITEM_EACH (finding, json_object_get(summary, "findings"))
        found |= !value_is_true(finding, "accepted");
    json_decref(summary);
    if (is_stopping(driver) || !written)
        return EXIT_OWN_ERROR;
    return found ? EXIT_FINDINGS : status_without_findings(&driver->exploration);
}

int driver_run(struct driver *driver)
{
    driver->options.fast_forward = !driver->options.real_time;
    set_replay_line(driver);
    const char *obstacle = driver->options.fast_forward ? fast_forward_obstacle() : NULL;
    if (obstacle != NULL)
        go_on_in_real_time(driver, obstacle);
    run_loop(driver);
    int status = conclude(driver);
    free(driver->replay_start);
    free(driver->replay_end);
    return status;
}
