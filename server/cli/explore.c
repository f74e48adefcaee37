#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "cli/files.h"
#include "cli/harvest.h"
#include "cli/interrupts.h"
#include "cli/progress.h"
#include "cli/source.h"
#include "cli/worker.h"
#include "explore/summary.h"

enum {
    EXIT_FINDINGS = 1,
    MOST_ACCEPT_SIZE = 1 << 20,
};

struct campaign {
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

static int64_t elapsed_ms(const struct campaign *campaign)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (now.tv_sec - campaign->start.tv_sec) * 1000 +
           (now.tv_nsec - campaign->start.tv_nsec) / 1000000;
}

static bool is_stopping(const struct campaign *campaign)
{
    return campaign->failed || campaign->interrupts.received != 0;
}

static void stop_workers(void *context, int signal_number UNUSED)
{
    LIST_EACH (struct worker, worker, &((struct campaign *)context)->workers)
        kill(worker->pid, SIGTERM);
}

static void close_events(void *context)
{
    struct campaign *campaign = context;
    /* In a worker, this first parts the loop from the parent's. */
    event_reinit(campaign->loop);
    interrupts_release(&campaign->interrupts);
    event_free(campaign->worker_ended);
    event_free(campaign->tick);
    event_base_free(campaign->loop);
}

static void start_workers(struct campaign *campaign)
{
    struct experiment *experiment;
    while (!is_stopping(campaign) && (int64_t)campaign->workers.count < campaign->options.jobs &&
           (experiment = exploration_next(&campaign->exploration)) != NULL) {
        struct worker *worker = NEW(struct worker);
        worker->experiment = experiment;
        worker->started_ms = elapsed_ms(campaign);
        campaign->failed = !worker_start(worker, &campaign->options, close_events, campaign);
        if (campaign->failed)
            worker_free(worker);
        else
            list_append(&campaign->workers, &worker->link);
    }
    if (campaign->failed)
        stop_workers(campaign, 0);
    if (campaign->workers.count == 0)
        event_base_loopexit(campaign->loop, NULL);
}

/* A new object. Arguments may hold secrets, so it names only the program. */
static json_t *summarize(const struct campaign *campaign)
{
    json_t *summary =
        json_pack("{s[o] sf}", "command", value_from_bytes(campaign->options.command[0]), "seconds",
                  (double)elapsed_ms(campaign) / 1000);
    json_object_update_new(summary, summary_of(&campaign->exploration, campaign->accepted));
    return summary;
}

static bool keep_finding(const struct campaign *campaign, const struct finding *finding,
                         const char *report)
{
    json_t *summary = summarize(campaign), *findings = json_object_get(summary, "findings");
    const char *out = campaign->options.out;
    /* Earlier results stay until there is something to take their place. */
    if (json_array_size(findings) == 1)
        harvest_clear(out);
    bool kept = harvest_finding(out, finding, report) && harvest_summary(out, summary);
    progress_tell_finding(
        finding, value_is_true(json_array_get(findings, json_array_size(findings) - 1), "accepted"),
        out);
    json_decref(summary);
    return kept;
}

/* NULL if the run can serve as one of the first two. */
static const char *flaw_of_clean_run(const struct lesson *lesson, json_t *evidence)
{
    if (lesson->outcome != OUTCOME_TOLERATED)
        return "the command fails with no fault added, and has to pass before it can be explored";
    if (value_is_true(evidence, "restarted"))
        return "the command resets the server or loads a scenario, which drops the faults and the "
               "calls so far; explore one test at a time, and give its scenario as SCENARIO";
    if (json_array_size(json_object_get(evidence, "calls")) == 0)
        return "the command made no call to Raceway, so there is nothing to explore";
    return NULL;
}

static bool learn(struct campaign *campaign, const struct worker *worker, int status)
{
    json_t *evidence = worker_evidence(worker);
    const char *flaw =
        WIFSIGNALED(status) ? "the process of a run was killed" : "a run could not be made";
    struct lesson lesson = {0};
    if (evidence != NULL) {
        int64_t run_ms = elapsed_ms(campaign) - worker->started_ms;
        json_object_set_new(evidence, "ms", json_integer(run_ms));
        bool is_first = json_array_size(campaign->exploration.baseline.runs) < 2;
        lesson = exploration_learn(&campaign->exploration, worker->experiment, evidence);
        progress_tell_run(&campaign->exploration, worker->experiment, &lesson, run_ms);
        flaw = is_first ? flaw_of_clean_run(&lesson, evidence) : NULL;
    }
    json_decref(evidence);
    progress_hide();
    if (flaw != NULL) {
        worker_show_output(worker);
        complain("%s", flaw);
    }
    return flaw == NULL &&
           (lesson.finding == NULL || keep_finding(campaign, lesson.finding, worker->report));
}

static void on_event(evutil_socket_t number UNUSED, short events UNUSED, void *context)
{
    struct campaign *campaign = context;
    LIST_EACH (struct worker, worker, &campaign->workers) {
        int status = 0;
        if (waitpid(worker->pid, &status, WNOHANG) == 0) {
            worker_trim_output(worker);
            continue;
        }
        list_remove(&campaign->workers, &worker->link);
        if (!is_stopping(campaign) && !learn(campaign, worker, status)) {
            campaign->failed = true;
            stop_workers(campaign, 0);
        }
        worker_free(worker);
    }
    start_workers(campaign);
    progress_show(&campaign->exploration, elapsed_ms(campaign));
}

static void run_campaign(struct campaign *campaign)
{
    struct event_base *base = campaign->loop = allocated(event_base_new());
    campaign->worker_ended = allocated(evsignal_new(base, SIGCHLD, on_event, campaign));
    campaign->tick = allocated(event_new(base, -1, EV_PERSIST, on_event, campaign));
    evsignal_add(campaign->worker_ended, NULL);
    evtimer_add(campaign->tick, &(struct timeval){.tv_sec = 1});
    interrupts_catch(&campaign->interrupts, base);
    campaign->interrupts.on_signal = stop_workers;
    campaign->interrupts.context = campaign;
    clock_gettime(CLOCK_MONOTONIC, &campaign->start);
    start_workers(campaign);
    event_base_dispatch(base);
    close_events(campaign);
    progress_hide();
}

static int conclude(const struct campaign *campaign)
{
    json_t *summary = summarize(campaign);
    int status = EXIT_SUCCESS;
    ITEM_EACH (finding, json_object_get(summary, "findings"))
        if (!value_is_true(finding, "accepted"))
            status = EXIT_FINDINGS;
    if (!campaign->failed || campaign->exploration.findings.count > 0) {
        if (campaign->exploration.findings.count == 0)
            harvest_clear(campaign->options.out);
        status = harvest_summary(campaign->options.out, summary) ? status : EXIT_OWN_ERROR;
        progress_tell_summary(summary, campaign->options.out);
    } else if (campaign->temporary_out != NULL) {
        folder_remove(campaign->temporary_out);
    }
    json_decref(summary);
    return campaign->failed ? EXIT_OWN_ERROR : status;
}

/* A name or glob on each line, and comments after #. */
static bool read_accepted(struct campaign *campaign, const char *path)
{
    struct buffer text = {0};
    bool read = path == NULL || file_read(path, MOST_ACCEPT_SIZE, &text);
    if (!read)
        complain("cannot read %s: %s", path, strerror(errno));
    const char *line = buffer_text(&text), *unmarked = text_after(line, "\xef\xbb\xbf");
    for (line = unmarked ? unmarked : line; *(line += strspn(line, " \t\r\n")) != '\0';) {
        size_t length = strcspn(line, " \t\r\n#");
        if (length > 0)
            json_array_append_new(campaign->accepted, json_stringn_nocheck(line, length));
        line += length > 0 ? length : strcspn(line, "\n");
    }
    if (read && strlen(buffer_text(&text)) < text.length) {
        complain("%s is not UTF-8 text", path);
        read = false;
    }
    buffer_free(&text);
    return read;
}

static bool read_shard(struct agenda *agenda, const char *text)
{
    if (text == NULL)
        return true;
    char *number = xstrndup(text, strcspn(text, "/"));
    const char *count = text_after(text + strlen(number), "/");
    bool valid = count != NULL && text_to_integer(number, &agenda->shard) &&
                 text_to_integer(count, &agenda->shards) && agenda->shards > 0 &&
                 agenda->shard >= 0 && agenda->shard <= agenda->shards;
    if (!valid)
        complain("--shard must be like 2/4: which part, and of how many; not \"%s\"", text);
    free(number);
    return valid;
}

static bool open_out(struct campaign *campaign)
{
    if (campaign->options.out != NULL)
        return harvest_prepare(campaign->options.out);
    campaign->options.out = campaign->temporary_out = folder_make_temporary();
    if (campaign->temporary_out == NULL)
        complain("cannot make a temporary folder: %s", strerror(errno));
    return campaign->temporary_out != NULL;
}

static int explore(const struct options *options)
{
    struct campaign campaign = {.options = *options, .accepted = json_array()};
    campaign.options.scenario = json_string_value(json_array_get(options->operands, 0));
    campaign.options.jobs += options->jobs == 0;
    campaign.exploration =
        (struct exploration){&campaign.base, options->max_runs, options->timeout_ms};
    int status = EXIT_OWN_ERROR;
    if (read_shard(&campaign.exploration.agenda, options->shard) &&
        read_accepted(&campaign, options->accept) &&
        source_read(campaign.options.scenario, &campaign.base) && open_out(&campaign)) {
        run_campaign(&campaign);
        status = conclude(&campaign);
    }
    exploration_free(&campaign.exploration);
    buffer_free(&campaign.base);
    json_decref(campaign.accepted);
    free(campaign.temporary_out);
    interrupts_pass_on(&campaign.interrupts);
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
                     "--allow-host", "--seed"),
    .most_operands = 1,
    .takes_command = true,
    .run = explore,
};
