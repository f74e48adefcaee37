#include "cli/report.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/files.h"

#define VERDICT_FILE "verdict.json"
#define JOURNAL_FILE "journal.jsonl"

bool report_prepare(const char *folder)
{
    if (!folder_make(folder)) {
        complain("cannot make %s: %s", folder, strerror(errno));
        return false;
    }
    json_t *earlier = folder_find(folder, "{,run-[0-9]*/}{" VERDICT_FILE "," JOURNAL_FILE "}");
    for (size_t i = 0; i < json_array_size(earlier); i++)
        unlink(json_string_value(json_array_get(earlier, i)));
    json_decref(earlier);
    return true;
}

bool report_write(const char *folder, int64_t number, json_t *verdict,
                  const struct journal *journal)
{
    char *place = number > 0 ? xasprintf("%s/run-%" PRId64, folder, number) : xstrdup(folder);
    char *json = allocated(json_dumps(verdict, JSON_INDENT(2))), *text = xasprintf("%s\n", json);
    struct buffer lines = {0};
    journal_write(journal, &(struct journal_filter){0}, &lines);
    bool written = folder_make(place) &&
                   file_write(place, VERDICT_FILE, text, strlen(text), 0644) &&
                   file_write(place, JOURNAL_FILE, buffer_text(&lines), lines.length, 0644);
    if (!written)
        complain("cannot write the report into %s: %s", place, strerror(errno));
    buffer_free(&lines);
    free(text);
    free(json);
    free(place);
    return written;
}
