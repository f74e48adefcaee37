#include "cli/explore/output_folder.h"

#include <errno.h>
#include <unistd.h>

#include "base/value.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "report/index.h"

#define SUMMARY_FILE "summary.json"
#define INDEX_FILE "index.html"

enum { MAX_REPORT_SIZE = 1 << 30 };

static bool check(bool written, const char *folder)
{
    if (!written)
        complain("cannot write into %s: %s", folder, strerror(errno));
    return written;
}

/* A new object, or NULL unless the folder has a summary of Raceway's. */
static json_t *load_summary(const char *folder)
{
    char *path = xasprintf("%s/" SUMMARY_FILE, folder);
    json_t *summary = json_load_file(path, 0, NULL);
    free(path);
    if (json_object_get(summary, "confirming_runs") != NULL)
        return summary;
    json_decref(summary);
    return NULL;
}

bool output_folder_prepare(const char *folder)
{
    json_t *earlier = load_summary(folder);
    json_t *present = folder_find(folder, "{" SUMMARY_FILE "," INDEX_FILE "}");
    bool foreign = earlier == NULL && json_array_size(present) > 0;
    if (foreign)
        complain("%s was not written by Raceway, and would be replaced; pick another --out",
                 json_string_value(json_array_get(present, 0)));
    json_decref(present);
    json_decref(earlier);
    return !foreign && check(folder_make(folder), folder);
}

void output_folder_clear(const char *folder)
{
    json_t *earlier = load_summary(folder);
    ITEM_EACH (finding, json_object_get(earlier, "findings")) {
        const char *name = value_text_or(finding, "name", "");
        if (*name == '\0' || strpbrk(name, "./") != NULL)
            continue;
        char *report = xasprintf("%s/findings/%s", folder, name),
             *file = xasprintf("%s.yaml", report);
        folder_remove(report);
        unlink(file);
        free(report);
        free(file);
    }
    json_decref(earlier);
}

bool output_folder_write_finding(const char *folder, const struct finding *finding,
                                 const char *report)
{
    char *findings = xasprintf("%s/findings", folder);
    char *place = xasprintf("%s/%s", findings, finding->result.name);
    char *name = xasprintf("%s.yaml", finding->result.name);
    bool written = folder_make(place) &&
                   file_write(findings, name, finding->scenario, strlen(finding->scenario), 0644);
    json_t *files = folder_find(report, "*");
    ITEM_EACH (file, files) {
        const char *path = json_string_value(file);
        struct buffer text = {0};
        written = written && file_read(path, MAX_REPORT_SIZE, &text) &&
                  file_write(place, strrchr(path, '/') + 1, buffer_text(&text), text.length, 0644);
        buffer_free(&text);
    }
    json_decref(files);
    free(name);
    free(place);
    free(findings);
    return check(written, folder);
}

bool output_folder_write_summary(const char *folder, json_t *summary)
{
    struct buffer page = {0};
    index_write(summary, &page);
    char *json = allocated(json_dumps(summary, JSON_INDENT(2) | JSON_REAL_PRECISION(10)));
    char *text = xasprintf("%s\n", json);
    bool written = file_write(folder, SUMMARY_FILE, text, strlen(text), 0644) &&
                   file_write(folder, INDEX_FILE, page.data, page.length, 0644);
    free(text);
    free(json);
    buffer_free(&page);
    return check(written, folder);
}
