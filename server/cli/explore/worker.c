#include "cli/explore/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/explore/output_folder.h"
#include "cli/files.h"
#include "cli/run/run.h"
#include "cli/supervisor/child.h"

#define SCENARIO_FILE "scenario.yaml"
#define EVIDENCE_FILE "evidence.json"
#define COMMAND_LOG "command.log"
#define SECOND_LOG "second.log"
#define REASON_FILE "reason.txt"
#define OWN_LOG "raceway.log"

enum {
    OUTPUT_JUDGED = 256 << 10,
    OUTPUT_SHOWN = 8 << 10,
};

static int open_file(const struct worker *worker, const char *name, int flags)
{
    char *path = xasprintf("%s/%s", worker->folder, name);
    int descriptor = open(path, flags | O_CLOEXEC, 0600);
    free(path);
    return descriptor;
}

/* From a line's start, and with blanks for NULs. The caller frees it. */
static char *read_end(const struct worker *worker, const char *name, size_t most)
{
    int descriptor = open_file(worker, name, O_RDONLY);
    char *text = xcalloc(most + 1, 1);
    bool cut = lseek(descriptor, -(off_t)most, SEEK_END) > 0;
    ssize_t length = read(descriptor, text, most);
    close(descriptor);
    for (ssize_t i = 0; i < length; i++)
        if (text[i] == '\0')
            text[i] = ' ';
    const char *start = cut ? strchr(text, '\n') : NULL;
    return start != NULL ? memmove(text, start + 1, strlen(start)) : text;
}

static bool keep_output(const struct worker *worker, const char *log, const char *name)
{
    char *output = read_end(worker, log, OUTPUT_JUDGED);
    bool written = folder_make(worker->report) &&
                   file_write(worker->report, name, output, strlen(output), 0600);
    free(output);
    return written;
}

/* The driver keeps it only if the run does give that finding. */
static bool write_report(const struct worker *worker, const struct run *run,
                         const struct run_result *result)
{
    char *name = experiment_finding_name(worker->experiment, run->verdict);
    if (name == NULL)
        return true;
    json_object_set_new(run->verdict, "finding",
                        json_pack("{ss ss+}", "name", name, "index", "../../index.html#", name));
    free(name);
    return run_write_report(run, result, worker->report) &&
           (!run->options->keep_output || keep_output(worker, COMMAND_LOG, OUTPUT_FILE));
}

static struct run_result execute(const struct experiment *experiment, struct run *run)
{
    struct engine *engine = run->instance.simulator.engine;
    if (experiment->max_calls > 0)
        hang_watch_start(&engine->hang_watch, &engine->scenario.world.clock,
                         experiment->client_timeout_ms, experiment->max_calls, run_give_up, run);
    return run_execute(run);
}

/* Appends the evidence of the run, and then that of any second run. Returns an exit status. */
static int gather_evidence(const struct worker *worker, struct run *run, struct options *options,
                           json_t *evidence)
{
    const struct simulator *simulator = &run->instance.simulator;
    struct run_result result = execute(worker->experiment, run);
    if (!result.judged)
        return result.status;
    json_array_append_new(evidence, evidence_pack(simulator, run->verdict));
    if (!write_report(worker, run, &result))
        return EXIT_OWN_ERROR;
    if (!experiment_prepare_second_run(worker->experiment, run->verdict, simulator->engine))
        return EXIT_SUCCESS;
    options->command_output = open_file(worker, SECOND_LOG, O_WRONLY | O_CREAT | O_APPEND);
    result = execute(worker->experiment, run);
    if (!result.judged)
        return result.status;
    json_array_append_new(evidence, evidence_pack(simulator, run->verdict));
    if (result.failed && options->keep_output &&
        !keep_output(worker, SECOND_LOG, SECOND_OUTPUT_FILE))
        return EXIT_OWN_ERROR;
    return EXIT_SUCCESS;
}

/* On a fresh server and in a fresh copy of the folder. */
static bool passes_control_run(const struct worker *worker, struct runtime runtime,
                               struct options options, struct interrupts *interrupts)
{
    runtime.scenario_text = *worker->experiment->control_scenario;
    options.command_output = open("/dev/null", O_WRONLY | O_CLOEXEC);
    return run_once(&runtime, &options, interrupts, 0).status == EXIT_SUCCESS;
}

/* Returns the status, unless the reason cannot be written. */
static int give_reason(const struct worker *worker, const char *reason, int status)
{
    return file_write(worker->folder, REASON_FILE, reason, strlen(reason), 0600) ? status
                                                                                 : EXIT_OWN_ERROR;
}

/* The process ends right after this, which frees its memory. */
static int work(const struct worker *worker, struct options options)
{
    int own_log = open_file(worker, OWN_LOG, O_WRONLY | O_CREAT);
    options.command_output = open_file(worker, COMMAND_LOG, O_WRONLY | O_CREAT | O_APPEND);
    if (own_log < 0 || options.command_output < 0 || freopen("/dev/null", "r", stdin) == NULL)
        return complain("cannot open files for a run: %s", strerror(errno));
    dup2(own_log, STDOUT_FILENO);
    dup2(own_log, STDERR_FILENO);
    options.scratch = options.overrides.traces = true;
    options.timeout_ms = worker->experiment->timeout_ms;

    /* The upstreams are the parent's, so this process neither starts nor ends them. */
    options.upstreams = NULL;
    struct runtime runtime;
    if (!runtime_open(&runtime, xasprintf("%s/" SCENARIO_FILE, worker->folder), &options))
        return EXIT_OWN_ERROR;
    runtime.upstreams = *worker->upstreams;
    if (worker->experiment->purpose == PURPOSE_CLEAN)
        runtime.scenario_name = options.scenario;
    struct interrupts interrupts;
    interrupts_catch(&interrupts, runtime.base);
    struct run run;
    json_t *evidence = json_array();
    int status = run_open(&run, &runtime, &options, &interrupts, 0)
                     ? gather_evidence(worker, &run, &options, evidence)
                     : EXIT_OWN_ERROR;
    if (run.obstacle != NULL)
        status = give_reason(worker, run.obstacle, WORKER_NEEDS_REAL_TIME);
    else if (value_text(run.verdict, "error") != NULL)
        status = give_reason(worker, value_text(run.verdict, "error"), WORKER_CANNOT_JUDGE);
    bool in_doubt =
        status == EXIT_SUCCESS && experiment_needs_control_run(worker->experiment, run.verdict);
    run_close(&run);
    if (in_doubt && !passes_control_run(worker, runtime, options, &interrupts))
        status = give_reason(worker,
                             "the command now fails with no fault added too, so the upstream may "
                             "have broken",
                             WORKER_CANNOT_JUDGE);
    struct buffer text = {0};
    buffer_add_json(&text, evidence);
    if (status == EXIT_SUCCESS &&
        !file_write(worker->folder, EVIDENCE_FILE, text.data, text.length, 0600))
        return complain("cannot write into %s: %s", worker->folder, strerror(errno));
    return status;
}

bool worker_start(struct worker *worker, const struct options *options, void (*forget)(void *),
                  void *context)
{
    const char *scenario = worker->experiment->scenario;
    pid_t parent = getpid();
    worker->folder = folder_make_temporary();
    if (worker->folder == NULL ||
        !file_write(worker->folder, SCENARIO_FILE, scenario, strlen(scenario), 0600) ||
        (worker->pid = child_fork()) < 0) {
        complain("cannot start a run: %s", strerror(errno));
        return false;
    }
    worker->report = xasprintf("%s/report", worker->folder);
    if (worker->pid > 0)
        return true;
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    forget(context);
    signal(SIGPIPE, SIG_IGN);
    int status = getppid() == parent ? work(worker, *options) : EXIT_OWN_ERROR;
    if (getppid() != parent) {
        folder_remove(worker->folder);
        struct scratch orphaned = *options->shared_scratch;
        scratch_close(&orphaned);
    }
    _exit(status);
}

static void trim(const struct worker *worker, const char *log)
{
    int descriptor = open_file(worker, log, O_WRONLY);
    if (descriptor < 0)
        return;
    off_t unread = lseek(descriptor, -OUTPUT_JUDGED, SEEK_END);
    if (unread > 0)
        fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, unread);
    close(descriptor);
}

void worker_trim_output(const struct worker *worker)
{
    trim(worker, COMMAND_LOG);
    trim(worker, SECOND_LOG);
}

struct evidence *worker_evidence(const struct worker *worker)
{
    char *path = xasprintf("%s/" EVIDENCE_FILE, worker->folder);
    json_t *runs = json_load_file(path, 0, NULL);
    struct evidence *evidence = evidence_unpack(json_array_get(runs, 0));
    if (evidence != NULL) {
        evidence->output = read_end(worker, COMMAND_LOG, OUTPUT_JUDGED);
        evidence->second = evidence_unpack(json_array_get(runs, 1));
        if (evidence->second != NULL)
            evidence->second->output = read_end(worker, SECOND_LOG, OUTPUT_JUDGED);
    }
    json_decref(runs);
    free(path);
    return evidence;
}

char *worker_reason(const struct worker *worker)
{
    return read_end(worker, REASON_FILE, OUTPUT_SHOWN);
}

void worker_show_output(const struct worker *worker)
{
    const char *logs[] = {COMMAND_LOG, OWN_LOG};
    for (size_t i = 0; i < COUNT(logs); i++) {
        char *text = read_end(worker, logs[i], OUTPUT_SHOWN);
        fputs(text, stderr);
        free(text);
    }
}

void worker_free(struct worker *worker)
{
    if (worker->folder != NULL)
        folder_remove(worker->folder);
    if (worker->experiment != NULL)
        experiment_free(worker->experiment);
    free(worker->folder);
    free(worker->report);
    free(worker);
}
