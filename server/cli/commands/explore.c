#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>

#include "apis/apis.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "cli/explore/output_folder.h"
#include "cli/explore/progress.h"
#include "cli/explore/worker.h"
#include "cli/files.h"
#include "cli/scenario_source.h"
#include "cli/supervisor/interrupts.h"
#include "explore/summary.h"

enum {
    EXIT_FINDINGS = 1,
    MAX_ACCEPT_SIZE = 1 << 20,
};

struct driver {
    struct options options; /* as the workers get them */
    struct buffer base;
    json_t *accepted;
    char *temporary_out;
    struct exploration exploration;
    struct list workers;
    struct event_base *loop;
    struct event *worker_ended, *tick;
    struct interrupts interrupts;
    struct timespec start;
    bool failed;
};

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

static void stop_workers(void *context, int signal_number UNUSED)
{
    LIST_EACH (struct worker, worker, &((struct driver *)context)->workers)
        kill(worker->pid, SIGTERM);
}

static void close_events(void *context)
{
    struct driver *driver = context;
    /* In a worker, this first parts the loop from the parent's. */
    event_reinit(driver->loop);
    interrupts_release(&driver->interrupts);
    event_free(driver->worker_ended);
    event_free(driver->tick);
    event_base_free(driver->loop);
}

static void start_workers(struct driver *driver)
{
    struct experiment *experiment;
    while (!is_stopping(driver) && (int64_t)driver->workers.count < driver->options.jobs &&
           (experiment = exploration_next(&driver->exploration)) != NULL) {
        struct worker *worker = NEW(struct worker);
        worker->experiment = experiment;
        worker->started_ms = elapsed_ms(driver);
        driver->failed = !worker_start(worker, &driver->options, close_events, driver);
        if (driver->failed)
            worker_free(worker);
        else
            list_append(&driver->workers, &worker->link);
    }
    if (driver->failed)
        stop_workers(driver, 0);
    if (driver->workers.count == 0)
        event_base_loopexit(driver->loop, NULL);
}

/* A new object. Arguments may hold secrets, so it names only the program. */
static json_t *summarize(const struct driver *driver)
{
    json_t *summary =
        json_pack("{s[o] sf}", "command", value_from_bytes(driver->options.command[0]), "seconds",
                  (double)elapsed_ms(driver) / 1000);
    json_object_update_new(summary, summary_of(&driver->exploration, driver->accepted));
    return summary;
}

static bool keep_finding(const struct driver *driver, const struct finding *finding,
                         const char *report)
{
    json_t *summary = summarize(driver), *findings = json_object_get(summary, "findings");
    const char *out = driver->options.out;
    /* Earlier results stay until there is something to take their place. */
    if (json_array_size(findings) == 1)
        output_folder_clear(out);
    bool kept = output_folder_write_finding(out, finding, report) &&
                output_folder_write_summary(out, summary);
    progress_tell_finding(
        finding, value_is_true(json_array_get(findings, json_array_size(findings) - 1), "accepted"),
        out);
    json_decref(summary);
    return kept;
}

/* NULL if the run can serve as one of the first two. */
static const char *flaw_of_clean_run(const struct experiment_result *learned, json_t *evidence)
{
    if (learned->outcome != OUTCOME_TOLERATED)
        return "the command fails with no fault added, and has to pass before it can be explored";
    if (value_is_true(evidence, "restarted"))
        return "the command resets the server or loads a scenario, which drops the faults and the "
               "calls so far; explore one test at a time, and give its scenario as SCENARIO";
    if (json_array_size(json_object_get(evidence, "calls")) == 0)
        return "the command made no call to Raceway, so there is nothing to explore";
    return NULL;
}

static bool learn(struct driver *driver, const struct worker *worker, int status)
{
    json_t *evidence = worker_evidence(worker);
    const char *flaw =
        WIFSIGNALED(status) ? "the process of a run was killed" : "a run could not be made";
    struct experiment_result learned = {0};
    if (evidence != NULL) {
        int64_t run_ms = elapsed_ms(driver) - worker->started_ms;
        json_object_set_new(evidence, "ms", json_integer(run_ms));
        bool is_first = json_array_size(driver->exploration.baseline.runs) < 2;
        learned = exploration_learn(&driver->exploration, worker->experiment, evidence);
        progress_tell_run(&driver->exploration, worker->experiment, &learned, run_ms);
        flaw = is_first ? flaw_of_clean_run(&learned, evidence) : NULL;
    }
    json_decref(evidence);
    progress_hide();
    if (flaw != NULL) {
        worker_show_output(worker);
        complain("%s", flaw);
    }
    return flaw == NULL &&
           (learned.finding == NULL || keep_finding(driver, learned.finding, worker->report));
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
        if (!is_stopping(driver) && !learn(driver, worker, status)) {
            driver->failed = true;
            stop_workers(driver, 0);
        }
        worker_free(worker);
    }
    start_workers(driver);
    progress_show(&driver->exploration, elapsed_ms(driver));
}

static void run_driver(struct driver *driver)
{
    struct event_base *base = driver->loop = allocated(event_base_new());
    driver->worker_ended = allocated(evsignal_new(base, SIGCHLD, on_event, driver));
    driver->tick = allocated(event_new(base, -1, EV_PERSIST, on_event, driver));
    evsignal_add(driver->worker_ended, NULL);
    evtimer_add(driver->tick, &(struct timeval){.tv_sec = 1});
    interrupts_catch(&driver->interrupts, base);
    driver->interrupts.on_signal = stop_workers;
    driver->interrupts.context = driver;
    clock_gettime(CLOCK_MONOTONIC, &driver->start);
    start_workers(driver);
    event_base_dispatch(base);
    close_events(driver);
    progress_hide();
}

static int conclude(const struct driver *driver)
{
    json_t *summary = summarize(driver);
    int status = EXIT_SUCCESS;
    ITEM_EACH (finding, json_object_get(summary, "findings"))
        if (!value_is_true(finding, "accepted"))
            status = EXIT_FINDINGS;
    if (!driver->failed || driver->exploration.findings.count > 0) {
        if (driver->exploration.findings.count == 0)
            output_folder_clear(driver->options.out);
        status =
            output_folder_write_summary(driver->options.out, summary) ? status : EXIT_OWN_ERROR;
        progress_tell_summary(summary, driver->options.out);
    } else if (driver->temporary_out != NULL) {
        folder_remove(driver->temporary_out);
    }
    json_decref(summary);
    return driver->failed ? EXIT_OWN_ERROR : status;
}

/* A name or glob on each line, and comments after #. */
static bool read_accepted(struct driver *driver, const char *path)
{
    struct buffer text = {0};
    bool read = path == NULL || file_read(path, MAX_ACCEPT_SIZE, &text);
    if (!read)
        complain("cannot read %s: %s", path, strerror(errno));
    const char *line = buffer_text(&text), *unmarked = text_after(line, "\xef\xbb\xbf");
    for (line = unmarked ? unmarked : line; *(line += strspn(line, " \t\r\n")) != '\0';) {
        size_t length = strcspn(line, " \t\r\n#");
        if (length > 0)
            json_array_append_new(driver->accepted, json_stringn_nocheck(line, length));
        line += length > 0 ? length : strcspn(line, "\n");
    }
    if (read && strlen(buffer_text(&text)) < text.length) {
        complain("%s is not UTF-8 text", path);
        read = false;
    }
    buffer_free(&text);
    return read;
}

static bool read_shard(struct fault_queue *queue, const char *text)
{
    if (text == NULL)
        return true;
    char *number = xstrndup(text, strcspn(text, "/"));
    const char *count = text_after(text + strlen(number), "/");
    bool valid = count != NULL && text_to_integer(number, &queue->shard) &&
                 text_to_integer(count, &queue->shards) && queue->shards > 0 && queue->shard >= 0 &&
                 queue->shard <= queue->shards;
    if (!valid)
        complain("--shard must be like 2/4: which part, and of how many; not \"%s\"", text);
    free(number);
    return valid;
}

static bool open_out(struct driver *driver)
{
    if (driver->options.out != NULL)
        return output_folder_prepare(driver->options.out);
    driver->options.out = driver->temporary_out = folder_make_temporary();
    if (driver->temporary_out == NULL)
        complain("cannot make a temporary folder: %s", strerror(errno));
    return driver->temporary_out != NULL;
}

static int explore(const struct options *options)
{
    struct driver driver = {.options = *options, .accepted = json_array()};
    driver.options.scenario = json_string_value(json_array_get(options->operands, 0));
    driver.options.jobs += options->jobs == 0;
    driver.exploration = (struct exploration){&driver.base, options->max_runs, options->timeout_ms};
    driver.exploration.baseline.symbols.apis = all_apis;
    int status = EXIT_OWN_ERROR;
    if (read_shard(&driver.exploration.queue, options->shard) &&
        read_accepted(&driver, options->accept) &&
        scenario_source_read(driver.options.scenario, &driver.base) && open_out(&driver)) {
        run_driver(&driver);
        status = conclude(&driver);
    }
    exploration_free(&driver.exploration);
    buffer_free(&driver.base);
    json_decref(driver.accepted);
    free(driver.temporary_out);
    interrupts_pass_on(&driver.interrupts);
    return status;
}

const struct command explore_command = {
    .name = "explore",
    .usage = "[SCENARIO] [OPTION...] -- COMMAND...",
    .summary =
        "Find the faults that break COMMAND, and write a scenario for each.\n"
        "COMMAND runs many times, each against a fresh server and in a scratch copy of this\n"
        "folder. It has to pass under SCENARIO, which sets the stage.\n\n"
        "Exits 0 if nothing new was found, 1 for findings, and 125 for Raceway's own errors.",
    .options = WORDS("--out", "--jobs", "--max-runs", "--shard", "--accept", "--timeout",
                     "--allow-host", "--apply", "--seed"),
    .max_operands = 1,
    .takes_command = true,
    .run = explore,
};
