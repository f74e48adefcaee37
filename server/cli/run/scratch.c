#include "cli/run/scratch.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <libgen.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "cli/terraform/tfstate.h"

#define MAX_COPIED_BYTES (2LL << 30)

enum {
    MAX_COPIED_FILES = 200000,
    MAX_SCANNED_SIZE = 4 << 20,
};

/* The files whose "../" paths are followed. */
static const char *const configuration_files[] = {"*.tf",  "*.tf.json",    "*.tfvars", "*.tofu",
                                                  "*.hcl", "modules.json", "*.yml",    "*.yaml",
                                                  "*.sh",  "Makefile",     "*.mk",     "go.mod"};

struct copier {
    const char *root, *origin;
    json_t *wanted; /* absolute paths, free of links; grows as they are copied */
    struct map seen;
    long long bytes, files;
    bool quiet;
};

static bool contains(const char *folder, const char *path)
{
    const char *rest = text_after(path, folder);
    return rest != NULL && (*rest == '/' || *rest == '\0' || text_is(folder, "/"));
}

static bool is_terraform_module(const char *folder)
{
    json_t *found = folder_find(folder, "*.tf");
    bool any = json_array_size(found) > 0;
    json_decref(found);
    return any;
}

/* Installed providers are too large to copy for each run. One being developed is not installed. */
static bool is_installed_provider(const FTSENT *entry)
{
    return text_after(entry->fts_name, "terraform-provider-") != NULL &&
           (entry->fts_statp->st_mode & 0111) &&
           (strstr(entry->fts_path, "/.terraform") != NULL ||
            fnmatch("*/linux_*/*", entry->fts_path, 0) == 0);
}

static bool is_compiled_program(const char *path)
{
    struct buffer start = {0};
    file_read(path, 0, &start);
    bool compiled = text_after(buffer_text(&start), ELFMAG) != NULL;
    buffer_free(&start);
    return compiled;
}

/* Resolves the folders of a path but not its last part, which may be a link to copy as one. */
static char *locate(const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISLNK(status.st_mode))
        return realpath(path, NULL);
    char *folder = xstrndup(path, (size_t)(name - path)), *real_folder = realpath(folder, NULL);
    char *located = real_folder != NULL ? xasprintf("%s/%s", real_folder, name) : NULL;
    free(folder);
    free(real_folder);
    return located;
}

/* A folder above the origin is mirrored anyway, and is copied whole only if it is a module. */
static void want(struct copier *copier, const char *path)
{
    char *located = locate(path);
    if (located != NULL && (!contains(located, copier->origin) || is_terraform_module(located)))
        json_array_append_new(copier->wanted, json_string_nocheck(located));
    free(located);
}

static void want_references(struct copier *copier, const char *folder, const char *text)
{
    while ((text = strstr(text, "..")) != NULL) {
        size_t length = strcspn(text, " \t\r\n\"'`;:,)]}>|&$*?{\\");
        if (length == 2 || text[2] == '/') {
            char *path = xasprintf("%s/%.*s", folder, (int)length, text);
            /* Where a variable or a glob completes the path, all of its folder may be needed. */
            if (text[length] != '\0' && strchr("$*?{", text[length]) != NULL)
                strrchr(path, '/')[1] = '\0';
            want(copier, path);
            free(path);
        }
        text += length;
    }
}

static void scan_file(struct copier *copier, const FTSENT *entry)
{
    bool relevant = false;
    for (size_t i = 0; i < COUNT(configuration_files); i++)
        relevant |= fnmatch(configuration_files[i], entry->fts_name, 0) == 0;
    struct buffer text = {0};
    if (relevant && file_read(entry->fts_path, MAX_SCANNED_SIZE, &text)) {
        char *path = xstrdup(entry->fts_path);
        want_references(copier, dirname(path), buffer_text(&text));
        /* A script's paths start from where it is run. */
        if (text_ends_with(entry->fts_name, ".sh"))
            want_references(copier, copier->origin, buffer_text(&text));
        free(path);
    }
    buffer_free(&text);
}

static bool copy_bytes(const FTSENT *entry, const char *copy)
{
    const struct stat *status = entry->fts_statp;
    int from = open(entry->fts_path, O_RDONLY | O_CLOEXEC);
    int to =
        from < 0 ? -1 : open(copy, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status->st_mode & 0777);
    ssize_t sent = to < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(to, from, NULL, 1 << 30);
    int error = errno;
    /* Build tools go by these times. */
    if (to >= 0) {
        futimens(to, (struct timespec[]){status->st_atim, status->st_mtim});
        close(to);
    }
    if (from >= 0)
        close(from);
    errno = error;
    return sent == 0;
}

static bool copy_file(struct copier *copier, const FTSENT *entry, const char *copy)
{
    if (is_installed_provider(entry))
        return symlink(entry->fts_path, copy) == 0;
    if (strstr(entry->fts_name, ".tfstate") != NULL && tfstate_is_real(entry->fts_path)) {
        if (!copier->quiet)
            inform("the scratch copy leaves out %s, which holds real resources", entry->fts_path);
        return true;
    }
    copier->bytes += entry->fts_statp->st_size;
    scan_file(copier, entry);
    return copier->bytes > MAX_COPIED_BYTES || copy_bytes(entry, copy);
}

/* A link leads to a copy of its target, so that nothing can be written through it. Devices, and
 * compiled programs outside the folder, which may need what lies beside them, stay where they are.
 */
static bool copy_link(struct copier *copier, const FTSENT *entry, const char *copy)
{
    char *target = realpath(entry->fts_path, NULL);
    struct stat status;
    if (target == NULL || stat(target, &status) != 0) {
        free(target);
        return true;
    }
    bool program =
        S_ISREG(status.st_mode) && !contains(copier->origin, target) && is_compiled_program(target);
    bool shared = program || (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
    char *link = xasprintf("%s%s", shared ? "" : copier->root, target);
    if (!shared)
        want(copier, target);
    bool made = symlink(link, copy) == 0;
    free(link);
    free(target);
    return made;
}

static bool copy_entry(struct copier *copier, FTS *walk, FTSENT *entry)
{
    if (entry->fts_info == FTS_DP)
        return true;
    struct slot *seen = map_slot(&copier->seen, entry->fts_path);
    if (seen->value != NULL || text_is(entry->fts_name, ".git"))
        return fts_set(walk, entry, FTS_SKIP) == 0;
    seen->value = copier;
    copier->files++;

    char *copy = xasprintf("%s%s", copier->root, entry->fts_path);
    errno = entry->fts_errno;
    bool copied = entry->fts_info == FTS_DEFAULT;
    if (entry->fts_info == FTS_D)
        copied = folder_make(copy);
    else if (entry->fts_info == FTS_F)
        copied = copy_file(copier, entry, copy);
    else if (entry->fts_info == FTS_SL)
        copied = copy_link(copier, entry, copy);
    if (!copied)
        complain("cannot copy %s for the scratch folder: %s", entry->fts_path, strerror(errno));
    free(copy);
    return copied;
}

static bool copy_tree(struct copier *copier, const char *path)
{
    char *parent = xasprintf("%s%s", copier->root, path);
    folder_make(dirname(parent));
    free(parent);
    FTS *walk =
        allocated(fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
    bool copied = true;
    for (FTSENT *entry; copied && (entry = fts_read(walk)) != NULL;) {
        copied = copy_entry(copier, walk, entry);
        if (copier->bytes > MAX_COPIED_BYTES || copier->files > MAX_COPIED_FILES) {
            complain("a scratch copy holds at most %lld GiB in %d files, and with %s it would hold "
                     "more; run from a smaller folder",
                     MAX_COPIED_BYTES >> 30, MAX_COPIED_FILES, path);
            copied = false;
        }
    }
    fts_close(walk);
    return copied;
}

static void want_argument(struct copier *copier, const char *argument)
{
    const char *start = strstr(argument, "../");
    if (start != NULL) {
        /* As a whole too, since a path may hold spaces. */
        char *path = xasprintf("%s/%s", copier->origin, start);
        want(copier, path);
        free(path);
    }
    want_references(copier, copier->origin, argument);
}

static void leave_out(struct copier *copier, const char *folder)
{
    char *path = folder != NULL ? realpath(folder, NULL) : NULL;
    if (path != NULL && !contains(path, copier->origin))
        map_slot(&copier->seen, path)->value = copier;
    free(path);
}

bool scratch_make(struct scratch *scratch, const struct options *options, bool quiet)
{
    char *origin = realpath(".", NULL);
    *scratch = (struct scratch){.root = origin != NULL ? folder_make_temporary() : NULL};
    if (scratch->root == NULL) {
        complain("cannot make a scratch folder: %s", strerror(errno));
        free(origin);
        return false;
    }
    scratch->folder = xasprintf("%s%s", scratch->root, origin);
    struct copier copier = {scratch->root, origin, json_array(), .quiet = quiet};
    json_array_append_new(copier.wanted, json_string_nocheck(origin));
    for (char **argument = options->command; *argument != NULL; argument++)
        want_argument(&copier, *argument);
    leave_out(&copier, scratch->root);
    leave_out(&copier, options->report);
    leave_out(&copier, options->out);
    bool copied = true;
    for (size_t i = 0; copied && i < json_array_size(copier.wanted); i++)
        copied = copy_tree(&copier, json_string_value(json_array_get(copier.wanted, i)));
    json_decref(copier.wanted);
    map_clear(&copier.seen, NULL);
    free(origin);
    return copied;
}

void scratch_remove(struct scratch *scratch)
{
    if (scratch->root != NULL)
        folder_remove(scratch->root);
    free(scratch->root);
    free(scratch->folder);
}
