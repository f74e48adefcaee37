#include "cli/run/report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "report/junit.h"
#include "report/timeline.h"
#include "report/verdict.h"

enum report_part {
    PART_JOURNAL,
    PART_JUNIT,
    PART_TIMELINE,
    PART_VERDICT, /* last, since the journal is known by the verdict beside it */
    PARTS,
};

/* The second name is used if another program's file has the first. */
static const struct {
    const char *names[2], *mark;
} parts[PARTS] = {
    [PART_JOURNAL] = {{"journal.jsonl", "journal-raceway.jsonl"}, "{\"seq\":"},
    [PART_JUNIT] = {{"junit.xml", "junit-raceway.xml"}, JUNIT_START},
    [PART_TIMELINE] = {{"timeline.html", "timeline-raceway.html"}, "<b>Raceway</b>"},
    [PART_VERDICT] = {{"verdict.json", "verdict-raceway.json"}, "\n  \"journal_dropped\": "},
};

static bool has_own_verdict(const char *folder)
{
    bool found = false;
    for (size_t i = 0; i < COUNT(parts->names); i++) {
        char *path = xasprintf("%s/%s", folder, parts[PART_VERDICT].names[i]);
        found |= file_has_mark(path, parts[PART_VERDICT].mark);
        free(path);
    }
    return found;
}

/* A journal may be empty, and one that a user has saved from the control API looks the same. */
static bool is_own(const char *folder, const char *path, enum report_part part)
{
    if (part != PART_JOURNAL)
        return file_has_mark(path, parts[part].mark);
    /* If the second name is in use, the first was somebody else's. */
    char *second = xasprintf("%s/%s", folder, parts[part].names[1]);
    bool was_avoided = !text_is(path, second) && access(second, F_OK) == 0;
    free(second);
    struct stat status;
    return !was_avoided && lstat(path, &status) == 0 && has_own_verdict(folder) &&
           file_has_mark(path, status.st_size > 0 ? parts[part].mark : "");
}

bool report_remove(const char *folder)
{
    bool removed = false;
    for (enum report_part part = 0; part < PARTS; part++) {
        for (size_t i = 0; i < COUNT(parts->names); i++) {
            char *path = xasprintf("%s/%s", folder, parts[part].names[i]);
            removed |= is_own(folder, path, part) && unlink(path) == 0;
            free(path);
        }
    }
    return removed;
}

static char *folder_of_run(const char *folder, int64_t number)
{
    return number > 0 ? xasprintf("%s/run-%" PRId64, folder, number) : xstrdup(folder);
}

bool report_prepare(const char *folder)
{
    if (!folder_make(folder)) {
        complain("cannot make %s: %s", folder, strerror(errno));
        return false;
    }
    report_remove(folder);
    bool exists = true;
    for (int64_t number = 1; exists; number++) {
        char *place = folder_of_run(folder, number);
        exists = access(place, F_OK) == 0;
        if (report_remove(place))
            rmdir(place);
        free(place);
    }
    return true;
}

/* Leaves `text` empty. */
static bool save(const char *folder, enum report_part part, struct buffer *text)
{
    const char *name = NULL;
    for (size_t i = 0; name == NULL && i < COUNT(parts->names); i++) {
        char *path = xasprintf("%s/%s", folder, parts[part].names[i]);
        if (lstat(path, &(struct stat){0}) != 0 || is_own(folder, path, part))
            name = parts[part].names[i];
        else if (i == 0 && part != PART_JUNIT)
            inform("Raceway did not write %s, so it keeps that file and writes %s", path,
                   parts[part].names[1]);
        free(path);
    }
    errno = EEXIST;
    bool written = name != NULL && file_write(folder, name, buffer_text(text), text->length, 0644);
    buffer_truncate(text, 0);
    return written;
}

static bool save_all(const char *folder, json_t *verdict, const struct journal *journal,
                     struct buffer *text)
{
    journal_write(journal, &(struct journal_filter){0}, text);
    if (!save(folder, PART_JOURNAL, text))
        return false;
    char *json = allocated(json_dumps(verdict, JSON_INDENT(2)));
    buffer_printf(text, "%s\n", json);
    free(json);
    if (!save(folder, PART_VERDICT, text))
        return false;
    junit_write(verdict, text);
    if (!save(folder, PART_JUNIT, text))
        return false;
    timeline_write(verdict, journal, text);
    return save(folder, PART_TIMELINE, text);
}

bool report_write(const char *folder, int64_t number, json_t *verdict,
                  const struct journal *journal)
{
    char *place = folder_of_run(folder, number);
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
