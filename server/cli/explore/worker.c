#include "cli/explore/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/text.h"
#include "base/value.h"
#include "cli/files.h"
#include "cli/run/run.h"
#include "cli/supervisor/child.h"

#define SCENARIO_FILE "scenario.yaml"
#define EVIDENCE_FILE "evidence.json"
#define COMMAND_LOG "command.log"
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

static int run(const struct worker *worker, struct options options)
{
    int own_log = open_file(worker, OWN_LOG, O_WRONLY | O_CREAT);
    options.command_output = open_file(worker, COMMAND_LOG, O_WRONLY | O_CREAT | O_APPEND);
    if (own_log < 0 || options.command_output < 0 || freopen("/dev/null", "r", stdin) == NULL)
        return complain("cannot open files for a run: %s", strerror(errno));
    dup2(own_log, STDOUT_FILENO);
    dup2(own_log, STDERR_FILENO);
    options.scratch = options.overrides.traces = true;
    options.timeout_ms = worker->experiment->timeout_ms;
    options.report = worker->experiment->purpose == PURPOSE_CONFIRM ? worker->report : NULL;

    struct runtime runtime;
    if (!runtime_open(&runtime, xasprintf("%s/" SCENARIO_FILE, worker->folder), &options))
        return EXIT_OWN_ERROR;
    if (worker->experiment->purpose == PURPOSE_CLEAN)
        runtime.scenario_name = options.scenario;
    struct interrupts interrupts;
    interrupts_catch(&interrupts, runtime.base);
    struct run_result result = run_once(&runtime, &options, &interrupts, 0);
    if (!result.judged)
        return result.status;
    struct buffer text = {0};
    buffer_add_json(&text, result.evidence);
    if (!file_write(worker->folder, EVIDENCE_FILE, text.data, text.length, 0600))
        return complain("cannot write into %s: %s", worker->folder, strerror(errno));
    return EXIT_SUCCESS;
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
    int status = getppid() == parent ? run(worker, *options) : EXIT_OWN_ERROR;
    if (getppid() != parent)
        folder_remove(worker->folder);
    _exit(status);
}

void worker_trim_output(const struct worker *worker)
{
    int descriptor = open_file(worker, COMMAND_LOG, O_WRONLY);
    if (descriptor < 0)
        return;
    off_t unread = lseek(descriptor, -OUTPUT_JUDGED, SEEK_END);
    if (unread > 0)
        fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, unread);
    close(descriptor);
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

json_t *worker_evidence(const struct worker *worker)
{
    char *path = xasprintf("%s/" EVIDENCE_FILE, worker->folder);
    json_t *evidence = json_load_file(path, 0, NULL);
    char *output = read_end(worker, COMMAND_LOG, OUTPUT_JUDGED);
    json_object_set_new(evidence, "output", json_string_nocheck(output));
    free(output);
    free(path);
    return evidence;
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
    experiment_free(worker->experiment);
    free(worker->folder);
    free(worker->report);
    free(worker);
}
