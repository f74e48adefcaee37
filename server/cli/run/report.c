#include "cli/run/report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "report/junit.h"
#include "report/timeline.h"
#include "report/verdict.h"

#define VERDICT_FILE "verdict.json"
#define JOURNAL_FILE "journal.jsonl"
#define JUNIT_FILE "junit.xml"
#define OTHER_JUNIT_FILE "junit-raceway.xml"
#define TIMELINE_FILE "timeline.html"

/* Test runners write files of this name too, and often into the same folder. */
static bool is_anothers_junit(const char *path)
{
    if (!text_ends_with(path, "/" JUNIT_FILE))
        return false;
    struct buffer start = {0};
    file_read(path, strlen(JUNIT_START), &start);
    bool anothers = start.length > 0 && text_after(buffer_text(&start), JUNIT_START) == NULL;
    buffer_free(&start);
    return anothers;
}

bool report_prepare(const char *folder)
{
    if (!folder_make(folder)) {
        complain("cannot make %s: %s", folder, strerror(errno));
        return false;
    }
    json_t *earlier =
        folder_find(folder, "{,run-[0-9]*/}{" VERDICT_FILE "," JOURNAL_FILE "," JUNIT_FILE
                            "," OTHER_JUNIT_FILE "," TIMELINE_FILE "}");
    for (size_t i = 0; i < json_array_size(earlier); i++) {
        const char *path = json_string_value(json_array_get(earlier, i));
        if (!is_anothers_junit(path))
            unlink(path);
    }
    json_decref(earlier);
    return true;
}

/* Leaves `text` empty. */
static bool save(const char *folder, const char *name, struct buffer *text)
{
    bool written = file_write(folder, name, buffer_text(text), text->length, 0644);
    buffer_truncate(text, 0);
    return written;
}

static const char *junit_name_in(const char *folder)
{
    char *path = xasprintf("%s/" JUNIT_FILE, folder);
    bool taken = is_anothers_junit(path);
    free(path);
    return taken ? OTHER_JUNIT_FILE : JUNIT_FILE;
}

static bool save_all(const char *folder, json_t *verdict, const struct journal *journal,
                     struct buffer *text)
{
    char *json = allocated(json_dumps(verdict, JSON_INDENT(2)));
    buffer_printf(text, "%s\n", json);
    free(json);
    if (!save(folder, VERDICT_FILE, text))
        return false;
    journal_write(journal, &(struct journal_filter){0}, text);
    if (!save(folder, JOURNAL_FILE, text))
        return false;
    junit_write(verdict, text);
    if (!save(folder, junit_name_in(folder), text))
        return false;
    timeline_write(verdict, journal, text);
    return save(folder, TIMELINE_FILE, text);
}

bool report_write(const char *folder, int64_t number, json_t *verdict,
                  const struct journal *journal)
{
    char *place = number > 0 ? xasprintf("%s/run-%" PRId64, folder, number) : xstrdup(folder);
    struct buffer text = {0};
    bool written = folder_make(place) && save_all(place, verdict, journal, &text);
    if (!written)
        complain("cannot write the report into %s: %s", place, strerror(errno));
    buffer_free(&text);
    free(place);
    return written;
}

bool report_wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && (refusal == NULL || *refusal == '\0') &&
           !text_is(getenv("TERM"), "dumb");
}

void report_print(json_t *verdict)
{
    struct buffer text = {0};
    if (report_wants_colour())
        verdict_write_in_colour(verdict, &text);
    else
        verdict_write(verdict, &text);
    fputs(buffer_text(&text), stderr);
    buffer_free(&text);
}
