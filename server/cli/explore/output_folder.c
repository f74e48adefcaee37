#include "cli/explore/output_folder.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "cli/run/report.h"
#include "explore/findings/bug_report.h"
#include "explore/findings/index_page.h"
#include "explore/findings/summary.h"

#define SUMMARY_FILE "summary.json"
#define INDEX_FILE "index.html"
#define CHECKSUMS_FILE ".raceway-checksums.json"

enum { MAX_FILE_SIZE = 1 << 30 };

static bool check(bool written, const struct output_folder *folder)
{
    if (!written)
        complain("cannot write into %s: %s", folder->path, strerror(errno));
    return written;
}

static char *path_of(const struct output_folder *folder, const char *name)
{
    return xasprintf("%s/%s", folder->path, name);
}

/* "" if it cannot be read. The caller frees it. */
static char *read_text_of(const struct output_folder *folder, const char *name)
{
    char *path = path_of(folder, name);
    struct buffer text = {0};
    file_read(path, MAX_FILE_SIZE, &text);
    free(path);
    return buffer_take(&text);
}

static json_t *read_json_of(const struct output_folder *folder, const char *name)
{
    char *text = read_text_of(folder, name);
    json_t *value = json_loads(text, 0, NULL);
    free(text);
    return value;
}

static bool exists(const struct output_folder *folder, const char *name)
{
    char *path = path_of(folder, name);
    bool found = lstat(path, &(struct stat){0}) == 0;
    free(path);
    return found;
}

static bool is_unchanged(const struct output_folder *folder, const char *name)
{
    char *path = path_of(folder, name), *checksum = file_checksum(path);
    bool unchanged = text_is(checksum, value_text(folder->checksums, name));
    free(checksum);
    free(path);
    return unchanged;
}

static bool may_write(const struct output_folder *folder, const char *name, const char *text)
{
    if (!exists(folder, name) || is_unchanged(folder, name))
        return true;
    char *present = read_text_of(folder, name);
    bool same = *text != '\0' && text_is(present, text);
    free(present);
    return same;
}

static bool write_file(struct output_folder *folder, const char *name, const char *text)
{
    char *path = path_of(folder, name), *slash = strrchr(path, '/');
    *slash = '\0';
    bool written = folder_make(path) && file_write(path, slash + 1, text, strlen(text), 0644);
    *slash = '/';
    char *checksum = written ? file_checksum(path) : NULL;
    if (checksum != NULL)
        json_object_set_new(folder->checksums, name, json_string(checksum));
    free(checksum);
    free(path);
    return written;
}

/* If the user's file is in the way, "NAME.yaml" is written as "NAME.new.yaml". */
static bool save(struct output_folder *folder, const char *name, const char *text)
{
    if (may_write(folder, name, text))
        return write_file(folder, name, text);
    const char *dot = strrchr(name, '.');
    char *other = xasprintf("%.*s.new%s", (int)(dot - name), name, dot);
    if (value_count(folder->left_alone, name, 1) == 1)
        inform("%s/%s may hold your changes, so the new version is in %s", folder->path, name,
               other);
    bool written = save(folder, other, text);
    free(other);
    return written;
}

static bool save_checksums(const struct output_folder *folder)
{
    struct buffer text = {0};
    buffer_add_json(&text, folder->checksums);
    bool written = file_write(folder->path, CHECKSUMS_FILE, text.data, text.length, 0644);
    buffer_free(&text);
    return written;
}

/* A folder can lose its hidden file on its way through CI, and release 0.2.0 wrote none. The
 * summary and the index are then known by what the summary holds. */
static bool claim(struct output_folder *folder, const char *name)
{
    if (!exists(folder, name) || is_unchanged(folder, name))
        return true;
    char *path = path_of(folder, name), *checksum = file_checksum(path);
    bool known = json_object_get(folder->checksums, name) != NULL;
    bool ours = !known && checksum != NULL && json_object_get(folder->earlier, "confirming_runs");
    if (ours)
        json_object_set_new(folder->checksums, name, json_string(checksum));
    else
        complain("%s %s, and would be replaced; move it away, or pick another --out", path,
                 known ? "was changed after Raceway wrote it" : "was not written by Raceway");
    free(checksum);
    free(path);
    return ours;
}

bool output_folder_open(struct output_folder *folder, const char *path)
{
    *folder = (struct output_folder){path, .checksums = json_object(), .left_alone = json_object()};
    folder->earlier = read_json_of(folder, SUMMARY_FILE);
    json_object_update_new(folder->checksums, read_json_of(folder, CHECKSUMS_FILE));
    return claim(folder, SUMMARY_FILE) && claim(folder, INDEX_FILE) &&
           check(folder_make(path), folder);
}

/* Removes the unchanged files whose paths start so. Returns whether it knew of any. */
static bool remove_files(struct output_folder *folder, const char *start)
{
    bool any = false;
    const char *name;
    json_t *unused;
    void *next;
    json_object_foreach_safe (folder->checksums, next, name, unused) {
        if (text_after(name, start) == NULL || strstr(name, "..") != NULL)
            continue;
        any = true;
        if (is_unchanged(folder, name)) {
            char *path = path_of(folder, name);
            unlink(path);
            free(path);
            json_object_del(folder->checksums, name);
        }
    }
    return any;
}

static void remove_report(struct output_folder *folder, const char *finding_name)
{
    char *start = xasprintf("findings/%s/", finding_name), *path = path_of(folder, start);
    if (!remove_files(folder, start))
        report_remove(path);
    rmdir(path);
    free(path);
    free(start);
}

bool output_folder_write_finding(struct output_folder *folder, const struct finding *finding,
                                 const char *report)
{
    remove_report(folder, finding->name);
    char *name = xasprintf("findings/%s.yaml", finding->name);
    bool written = save(folder, name, finding->scenario);
    free(name);
    json_t *files = folder_find(report, "*");
    ITEM_EACH (file, files) {
        const char *path = json_string_value(file);
        struct buffer text = {0};
        name = xasprintf("findings/%s%s", finding->name, strrchr(path, '/'));
        written = written && file_read(path, MAX_FILE_SIZE, &text) &&
                  save(folder, name, buffer_text(&text));
        free(name);
        buffer_free(&text);
    }
    json_decref(files);
    return check(written && save_checksums(folder), folder);
}

static char *read_report_file(const struct output_folder *folder, const char *finding_name,
                              const char *file)
{
    char *name = xasprintf("findings/%s/%s", finding_name, file);
    char *text = read_text_of(folder, name);
    free(name);
    return text;
}

static bool save_cause(struct output_folder *folder, json_t *summary, json_t *cause)
{
    const char *first = json_string_value(json_array_get(json_object_get(cause, "findings"), 0));
    char *scenario = read_text_of(folder, value_text(summary_finding(summary, first), "scenario"));
    char *output = read_report_file(folder, first, OUTPUT_FILE);
    char *second_output = read_report_file(folder, first, SECOND_OUTPUT_FILE);
    struct buffer report = {0};
    bug_report_write(summary, cause, scenario, output, second_output, &report);
    bool written = save(folder, value_text(cause, "report"), report.data);
    buffer_free(&report);
    free(output);
    free(second_output);
    free(scenario);
    return written;
}

bool output_folder_write_summary(struct output_folder *folder, json_t *summary)
{
    bool written = true;
    ITEM_EACH (cause, json_object_get(summary, "causes"))
        written = written && save_cause(folder, summary, cause);
    struct buffer page = {0};
    index_page_write(summary, &page);
    char *json = allocated(json_dumps(summary, JSON_INDENT(2) | JSON_REAL_PRECISION(10)));
    char *text = xasprintf("%s\n", json);
    written = written && save(folder, INDEX_FILE, page.data) && save(folder, SUMMARY_FILE, text) &&
              save_checksums(folder);
    free(text);
    free(json);
    buffer_free(&page);
    return check(written, folder);
}

static bool is_listed(json_t *items, const char *name)
{
    ITEM_EACH (item, items)
        if (text_is(value_text(item, "name"), name))
            return true;
    return false;
}

/* Calls `remove` for the name of each entry of a subfolder that is in neither list. */
static void prune_subfolder(struct output_folder *folder, const char *pattern, json_t *list,
                            json_t *other_list,
                            void (*remove)(struct output_folder *, const char *))
{
    json_t *paths = folder_find(folder->path, pattern);
    ITEM_EACH (path, paths) {
        const char *file = strrchr(json_string_value(path), '/') + 1;
        char *name = xstrndup(file, strcspn(file, "."));
        if (!is_listed(list, name) && !is_listed(other_list, name))
            remove(folder, name);
        free(name);
    }
    json_decref(paths);
}

static void remove_finding(struct output_folder *folder, const char *name)
{
    char *start = xasprintf("findings/%s.", name), *scenario = xasprintf("%syaml", start);
    bool was_listed = is_listed(json_object_get(folder->earlier, "findings"), name) ||
                      is_listed(json_object_get(folder->earlier, "earlier_findings"), name);
    if (remove_files(folder, start) || was_listed)
        remove_report(folder, name);
    if (was_listed && exists(folder, scenario) && value_count(folder->left_alone, scenario, 1) == 1)
        inform("%s/%s was not found again, but it stays, because it may hold your changes",
               folder->path, scenario);
    free(scenario);
    free(start);
}

static void remove_cause(struct output_folder *folder, const char *name)
{
    char *start = xasprintf("causes/%s.", name);
    remove_files(folder, start);
    free(start);
}

void output_folder_prune(struct output_folder *folder, json_t *summary)
{
    json_t *earlier = json_object_get(summary, "earlier_findings");
    prune_subfolder(folder, "findings/*", json_object_get(summary, "findings"), earlier,
                    remove_finding);
    if (json_array_size(earlier) == 0)
        prune_subfolder(folder, "causes/*", json_object_get(summary, "causes"), NULL, remove_cause);
    save_checksums(folder);
}

void output_folder_close(struct output_folder *folder)
{
    json_decref(folder->earlier);
    json_decref(folder->checksums);
    json_decref(folder->left_alone);
}
