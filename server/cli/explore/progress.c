#include "cli/explore/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "base/value.h"
#include "cli/cli.h"
#include "explore/summary.h"
#include "report/words.h"

enum { MAX_UNTRIED_TOLD = 10 };

static bool is_live(void)
{
    return isatty(STDERR_FILENO) && !text_is(getenv("TERM"), "dumb");
}

void progress_hide(void)
{
    if (is_live())
        fputs("\r\x1b[K", stderr);
}

void progress_show(const struct exploration *exploration, int64_t elapsed_ms)
{
    if (!is_live())
        return;
    size_t done = summary_faults_done(exploration), all = exploration->queue.faults.count;
    struct buffer line = {0};
    if (all == 0)
        buffer_add(&line, "clean runs, ");
    else
        buffer_printf(&line, "run %" PRId64 ", %zu of %zu faults, %zu found, ",
                      exploration->started, done, all, exploration->findings.count);
    /* In whole seconds, so that the line does not flicker. */
    words_add_duration(&line, elapsed_ms - (elapsed_ms < 1000 ? 0 : elapsed_ms % 1000));
    if (done < all) {
        int64_t left_ms = elapsed_ms * summary_runs_left(exploration) / exploration->finished;
        int64_t unit_ms = left_ms < 90000 ? 1000 : 60000;
        buffer_add(&line, ", about ");
        words_add_duration(&line, (left_ms / unit_ms + 1) * unit_ms);
        buffer_add(&line, " left");
    }
    fprintf(stderr, "\r\x1b[Kraceway: %s", line.data);
    buffer_free(&line);
}

void progress_tell_run(const struct exploration *exploration, const struct experiment *experiment,
                       const struct experiment_result *learned, int64_t run_ms)
{
    if (is_live())
        return;
    const struct batch *batch = &experiment->batch;
    struct buffer line = {0};
    if (batch->count == 0)
        buffer_printf(&line, "clean: %s",
                      learned->outcome == OUTCOME_TOLERATED ? "passed" : "failed");
    else if (batch->count == 1)
        buffer_printf(&line, "%s: %s", batch->faults[0]->name,
                      outcome_names[learned->fired > 0 ? learned->outcome : OUTCOME_NEVER_FIRED]);
    else
        buffer_printf(&line, "%zu of %zu faults fired: %s", learned->fired, batch->count,
                      outcome_names[learned->outcome]);
    buffer_add(&line, " (");
    words_add_duration(&line, run_ms);
    if (exploration->queue.faults.count > 0)
        buffer_printf(&line, "; %zu of %zu faults done", summary_faults_done(exploration),
                      exploration->queue.faults.count);
    inform("run %" PRId64 ", %s)", experiment->number, line.data);
    buffer_free(&line);
}

static void add_line(struct buffer *out, const char *lead, const char *text)
{
    buffer_printf(out, "\n    %s", lead);
    text_add_printable(out, text, false);
}

void progress_tell_finding(const struct finding *finding, bool accepted, const char *folder)
{
    const struct result *result = &finding->result;
    char *sentence = fault_sentence(finding->fault), *symptom = finding_symptom(finding);
    struct buffer lines = {0};
    add_line(&lines, "", sentence);
    add_line(&lines, "", symptom);
    if (*result->printed != '\0' && result->outcome != OUTCOME_SUCCEEDED_WRONGLY)
        add_line(&lines, "> ", result->printed);
    ITEM_EACH (harm, result->damage)
        add_line(&lines, "", value_text(harm, "text"));
    inform("%s %s: %s%s\n    %s/findings/%s.yaml", accepted ? "accepted" : "FOUND", result->name,
           outcome_names[result->outcome], lines.data, folder, result->name);
    buffer_free(&lines);
    free(sentence);
    free(symptom);
}

static void tell_untried(json_t *summary)
{
    json_t *untried = json_object_get(summary, "untried");
    size_t count = json_array_size(untried);
    if (value_is_true(summary, "complete")) {
        if (count > 0)
            inform("%zu more presumed to fail as their like have, and not run", count);
        return;
    }
    struct buffer lines = {0};
    words_add_count(&lines, (int64_t)count, "fault");
    buffer_add(&lines, " untried:");
    for (size_t i = 0; i < count && i < MAX_UNTRIED_TOLD; i++)
        add_line(&lines, "", json_string_value(json_array_get(untried, i)));
    if (count > MAX_UNTRIED_TOLD)
        add_line(&lines, "", "... and the rest in summary.json");
    if (count > 0)
        inform("stopped with %s", lines.data);
    else
        inform("stopped before any fault was tried");
    buffer_free(&lines);
}

void progress_tell_summary(json_t *summary, const char *folder)
{
    struct buffer line = {0};
    const char *outcome;
    json_t *count;
    json_object_foreach (json_object_get(summary, "outcomes"), outcome, count)
        if (json_integer_value(count) > 0)
            buffer_printf(&line, "%s%d %s", line.length > 0 ? ", " : "",
                          (int)json_integer_value(count), outcome);
    if (line.length > 0)
        inform("faults: %s", line.data);
    tell_untried(summary);
    if (value_is_true(summary, "flaky"))
        inform("some runs went wrong by chance, so check each finding with `raceway run --repeat`");

    int accepted = 0;
    json_t *findings = json_object_get(summary, "findings");
    ITEM_EACH (finding, findings)
        accepted += value_is_true(finding, "accepted");
    buffer_truncate(&line, 0);
    words_add_count(&line, (int64_t)json_array_size(findings), "finding");
    if (accepted > 0)
        buffer_printf(&line, " (%d accepted)", accepted);
    buffer_add(&line, " in ");
    words_add_count(&line, value_integer(summary, "runs"), "run");
    buffer_add(&line, " and ");
    words_add_duration(&line,
                       (int64_t)(json_number_value(json_object_get(summary, "seconds")) * 1000));
    inform("%s; see %s/index.html", line.data, folder);
    buffer_free(&line);
}
