#include "cli/explore/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/cli.h"
#include "explore/findings/summary.h"
#include "report/words.h"

enum {
    MAX_UNTRIED_TOLD = 10,
    MAX_FINDINGS_NAMED = 3,
};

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
    struct fault_counts counts = summary_count_faults(exploration);
    struct buffer line = {0};
    if (exploration->queue.steps == NULL)
        buffer_add(&line, "clean runs, ");
    else
        buffer_printf(&line, "run %" PRId64 ", %zu of %zu faults, %zu found, ",
                      exploration->started, counts.done, counts.all, exploration->findings.count);
    /* In whole seconds, so that the line does not flicker. */
    words_add_duration(&line, elapsed_ms - (elapsed_ms < 1000 ? 0 : elapsed_ms % 1000));
    if (exploration->queue.steps != NULL && counts.done < counts.all) {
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
                      outcome_label(learned->fired > 0 ? learned->outcome : OUTCOME_NEVER_FIRED));
    else
        buffer_printf(&line, "%zu of %zu faults fired: %s", learned->fired, batch->count,
                      learned->outcome == OUTCOME_TOLERATED ? "tolerated" : "the run went wrong");
    buffer_add(&line, " (");
    words_add_duration(&line, run_ms);
    struct fault_counts counts = summary_count_faults(exploration);
    if (counts.all > 0)
        buffer_printf(&line, "; %zu of %zu faults done", counts.done, counts.all);
    buffer_add(&line, ")");
    /* Faults on different objects can have the same name. */
    if (batch->count == 1) {
        buffer_add(&line, ". ");
        text_add_printable(&line, batch->faults[0]->sentence, false);
    }
    inform("run %" PRId64 "%s, %s", experiment->number,
           experiment->purpose == PURPOSE_CONFIRM ? " (to confirm)" : "", line.data);
    buffer_free(&line);
}

static void add_line(struct buffer *out, const char *lead, const char *text)
{
    buffer_printf(out, "\n    %s", lead);
    text_add_printable(out, text, false);
}

static void add_finding(struct buffer *out, const struct finding *finding)
{
    add_line(out, "", finding->fault);
    add_line(out, "", finding->symptom);
    if (finding->printed != NULL && *finding->printed != '\0')
        add_line(out, "> ", finding->printed);
    if (finding->printed_again != NULL && *finding->printed_again != '\0')
        add_line(out, "The second run: > ", finding->printed_again);
    ITEM_EACH (sentence, finding->damage)
        add_line(out, "", json_string_value(sentence));
}

/* A new array of the names of the cause's findings that are not accepted. */
static json_t *new_findings_of(json_t *summary, const char *cause_name)
{
    json_t *names = json_array();
    ITEM_EACH (finding, json_object_get(summary, "findings"))
        if (text_is(value_text(finding, "cause"), cause_name) &&
            !value_is_true(finding, "accepted"))
            json_array_append(names, json_object_get(finding, "name"));
    return names;
}

void progress_tell_finding(json_t *summary, const struct finding *finding)
{
    json_t *names =
        new_findings_of(summary, value_text(summary_finding(summary, finding->name), "cause"));
    if (json_array_size(names) == 1 && value_has_text(names, finding->name))
        inform("FOUND %s, %s: %s", finding->name, outcome_label(finding->outcome),
               finding->mistake->title);
    json_decref(names);
}

static void tell_cause(const struct exploration *exploration, json_t *summary, json_t *cause,
                       size_t rank, const char *folder)
{
    json_t *names = new_findings_of(summary, value_text(cause, "name"));
    size_t count = json_array_size(names);
    struct buffer lines = {0};
    if (count > 0)
        add_finding(&lines,
                    exploration_finding(exploration, json_string_value(json_array_get(names, 0))));
    if (count > 0 && value_text(cause, "upstream") != NULL)
        add_line(&lines, "", FINDING_UPSTREAM_CAVEAT);
    for (size_t i = 0; i < count && i < MAX_FINDINGS_NAMED; i++)
        add_line(&lines, i == 0 ? "Findings: " : "          ",
                 json_string_value(json_array_get(names, i)));
    if (count > MAX_FINDINGS_NAMED)
        buffer_printf(&lines, "\n              and %zu more", count - MAX_FINDINGS_NAMED);
    if (count > 0)
        buffer_printf(&lines, "\n    Report:   %s/%s", folder, value_text(cause, "report"));
    inform("cause %zu, %s%s: %s%s", rank, value_text(cause, "severity"),
           count == 0 ? ", accepted" : "", value_text(cause, "title"), buffer_text(&lines));
    buffer_free(&lines);
    json_decref(names);
}

static void tell_outcomes(json_t *summary)
{
    struct buffer line = {0};
    json_t *counts = summary_count_labels(summary), *count;
    const char *label;
    json_object_foreach (counts, label, count)
        if (json_integer_value(count) > 0)
            buffer_printf(&line, "%s%d %s", line.length > 0 ? ", " : "",
                          (int)json_integer_value(count), label);
    if (line.length > 0)
        inform("faults: %s", line.data);
    json_decref(counts);
    buffer_free(&line);
}

static void tell_untried(json_t *untried)
{
    size_t count = json_array_size(untried);
    if (count == 0)
        return;
    struct buffer lines = {0};
    words_add_count(&lines, (int64_t)count, "fault");
    buffer_add(&lines, " untried; --resume goes on with them:");
    for (size_t i = 0; i < count && i < MAX_UNTRIED_TOLD; i++)
        add_line(&lines, "", json_string_value(json_array_get(untried, i)));
    if (count > MAX_UNTRIED_TOLD)
        add_line(&lines, "", "The rest are in summary.json.");
    inform("stopped with %s", lines.data);
    buffer_free(&lines);
}

void progress_tell_summary(const struct exploration *exploration, json_t *summary,
                           const char *folder)
{
    ITEM_EACH (cause, json_object_get(summary, "causes"))
        tell_cause(exploration, summary, cause, cause_index + 1, folder);
    tell_outcomes(summary);
    tell_untried(json_object_get(summary, "untried"));
    if (value_is_true(summary, "flaky"))
        inform("some runs went wrong by chance, so check each finding with `raceway run --repeat`");

    int accepted = 0;
    ITEM_EACH (finding, json_object_get(summary, "findings"))
        accepted += value_is_true(finding, "accepted");
    size_t earlier = json_array_size(json_object_get(summary, "earlier_findings"));
    struct buffer line = {0};
    summary_add_headline(summary, &line);
    if (accepted > 0)
        buffer_printf(&line, " (%d accepted)", accepted);
    buffer_add(&line, " in ");
    words_add_count(&line, value_integer(summary, "runs"), "run");
    buffer_add(&line, " and ");
    words_add_duration(&line,
                       (int64_t)(json_number_value(json_object_get(summary, "seconds")) * 1000));
    if (earlier > 0)
        buffer_printf(&line, ", and %zu kept from an earlier search", earlier);
    inform("%s; see %s/index.html", line.data, folder);
    buffer_free(&line);
}
