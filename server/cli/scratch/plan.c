#include "cli/scratch/plan.h"

#include <elf.h>
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <libgen.h>
#include <stdio.h>

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "cli/files.h"
#include "cli/scratch/paths.h"
#include "cli/terraform/tfstate.h"

#define MAX_COPIED_BYTES (2LL << 30)

enum {
    MAX_COPIED_FILES = 500000,
    MAX_SCANNED_SIZE = 4 << 20,
    FILE_KEY_SIZE = 48,
};

struct planner {
    struct scratch_plan *plan;
    const struct options *options;
    struct map walked; /* the paths that have been asked for or left out */
    const char *from;  /* of the tree being walked */
};

static void entry_free(void *item)
{
    struct scratch_entry *entry = item;
    free(entry->target);
    free(entry);
}

static char *file_key(const struct stat *status, char key[FILE_KEY_SIZE])
{
    snprintf(key, FILE_KEY_SIZE, "%ju %ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    return key;
}

/* Turns the entry into a link to an original. */
static void share(struct scratch_plan *plan, struct scratch_entry *entry, const char *original)
{
    struct stat status;
    char key[FILE_KEY_SIZE];
    entry->mode = S_IFLNK;
    entry->target = xstrdup(original);
    if (stat(original, &status) == 0)
        map_slot(&plan->shared, file_key(&status, key))->value = plan;
}

/* Those above a path, without what else they hold. Their time is any that is not the present. */
static void add_parents(struct scratch_plan *plan, const char *path)
{
    char *copy = xstrdup(path);
    for (char *folder = dirname(copy); map_get(&plan->entries, folder) == NULL;
         folder = dirname(folder)) {
        struct scratch_entry *entry = NEW(struct scratch_entry);
        *entry = (struct scratch_entry){S_IFDIR, .modified = {1}};
        map_slot(&plan->entries, folder)->value = entry;
    }
    free(copy);
}

static void want(struct planner *planner, const char *path, const char *from)
{
    struct slot *slot = map_slot(&planner->walked, path);
    if (slot->value != NULL)
        return;
    slot->value = planner;
    json_array_append_new(planner->plan->wanted,
                          json_pack("[oo*]", json_string_nocheck(path), json_string_nocheck(from)));
}

static bool holds_any(const char *folder, const char *pattern)
{
    json_t *found = folder_find(folder, pattern);
    bool any = json_array_size(found) > 0;
    json_decref(found);
    return any;
}

static void want_links_along(struct planner *planner, const char *path, const char *from)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
        char *part = xstrndup(path, (size_t)(slash - path)), *link = NULL;
        struct stat status;
        if (lstat(part, &status) == 0 && S_ISLNK(status.st_mode) &&
            (link = path_locate(part)) != NULL)
            want(planner, link, from);
        free(link);
        free(part);
    }
}

/* Takes over `paths`. A folder above the origin is copied whole only if it is a Terraform module.
 */
static void want_references(struct planner *planner, json_t *paths, const char *from)
{
    ITEM_EACH (path, paths) {
        char *located = path_locate(json_string_value(path));
        if (located != NULL && lstat(located, &(struct stat){0}) == 0 &&
            (!folder_contains(located, planner->plan->origin) || holds_any(located, "*.tf"))) {
            want(planner, located, from);
            want_links_along(planner, json_string_value(path), from);
        }
        free(located);
    }
    json_decref(paths);
}

static void scan_file(struct planner *planner, const FTSENT *file)
{
    const char *origin = planner->plan->origin;
    struct buffer text = {0};
    if (file_read(file->fts_path, MAX_SCANNED_SIZE, &text)) {
        json_t *paths = json_array();
        char *folder = xstrdup(file->fts_path), *from = scratch_relative_path(origin, folder);
        scratch_find_references(dirname(folder), buffer_text(&text), paths);
        /* A script's paths start from where it is run. */
        if (text_ends_with(file->fts_name, ".sh"))
            scratch_find_references(origin, buffer_text(&text), paths);
        want_references(planner, paths, from);
        free(from);
        free(folder);
    }
    buffer_free(&text);
}

static void scan_argument(struct planner *planner, const char *argument)
{
    json_t *paths = json_array();
    const char *origin = planner->plan->origin, *start = strstr(argument, "../");
    if (start != NULL) {
        /* As a whole too, since a path may hold spaces. */
        char *path = xasprintf("%s/%s", origin, start);
        json_array_append_new(paths, json_string_nocheck(path));
        free(path);
    }
    scratch_find_references(origin, argument, paths);
    want_references(planner, paths, "the command line");
}

/* Installed providers are too large to copy. One that is being developed is not installed. */
static bool is_installed_provider(const FTSENT *file)
{
    return text_after(file->fts_name, "terraform-provider-") != NULL &&
           (file->fts_statp->st_mode & 0111) &&
           (strstr(file->fts_path, "/.terraform") != NULL ||
            fnmatch("*/linux_*/*", file->fts_path, 0) == 0);
}

static bool is_compiled_program(const char *path)
{
    struct buffer start = {0};
    file_read(path, 0, &start);
    bool compiled = text_after(buffer_text(&start), ELFMAG) != NULL;
    buffer_free(&start);
    return compiled;
}

/* A link leads into the copy, so that nothing can be written through it. Devices stay where they
 * are, as do compiled programs outside the folder, which may need what lies beside them. */
static void plan_link(struct planner *planner, struct scratch_entry *entry, const char *link,
                      const char *target)
{
    struct scratch_plan *plan = planner->plan;
    struct stat status = {0};
    if (stat(target, &status) == 0 && !S_ISDIR(status.st_mode) &&
        (!S_ISREG(status.st_mode) ||
         (!folder_contains(plan->origin, target) && is_compiled_program(target)))) {
        share(plan, entry, target);
        return;
    }
    char *folder = xstrdup(link), *from = scratch_relative_path(plan->origin, link);
    entry->target = scratch_relative_path(dirname(folder), target);
    want(planner, target, from);
    free(from);
    free(folder);
}

static bool is_left_out(const struct planner *planner, const FTSENT *file)
{
    const char *origin = planner->plan->origin;
    if (file->fts_info != FTS_D && file->fts_info != FTS_F && file->fts_info != FTS_SL)
        return true;
    /* What has been asked for by itself has its own turn. */
    if ((file->fts_level > 0 && map_get(&planner->walked, file->fts_path) != NULL) ||
        (text_is(file->fts_name, ".git") && !text_is(file->fts_path, origin)) ||
        scratch_is_excluded(planner->options->excluded, origin, file->fts_path))
        return true;
    if (file->fts_info != FTS_F || strstr(file->fts_name, ".tfstate") == NULL ||
        !tfstate_is_real(file->fts_path))
        return false;
    inform("the scratch copy leaves out %s, because it may hold real resources", file->fts_path);
    return true;
}

static void plan_entry(struct planner *planner, const FTSENT *file)
{
    char *target = NULL;
    if (file->fts_info == FTS_SL && (target = scratch_link_target(file->fts_path)) == NULL)
        return;
    struct slot *slot = map_slot(&planner->plan->entries, file->fts_path);
    if (slot->value == NULL) {
        const struct stat *status = file->fts_statp;
        struct scratch_entry *entry = slot->value = NEW(struct scratch_entry);
        *entry = (struct scratch_entry){status->st_mode, status->st_size, status->st_mtim,
                                        .from = planner->from};
        if (target != NULL)
            plan_link(planner, entry, file->fts_path, target);
        else if (file->fts_info == FTS_F && is_installed_provider(file))
            share(planner->plan, entry, file->fts_path);
        /* The paths in a linked file count from the link's folder too. */
        struct stat content;
        if (scratch_is_configuration(file->fts_name) && stat(file->fts_path, &content) == 0 &&
            S_ISREG(content.st_mode))
            scan_file(planner, file);
    }
    free(target);
}

/* False if it has stopped at the limit on files. */
static bool plan_tree(struct planner *planner, const char *path)
{
    struct scratch_plan *plan = planner->plan;
    /* A link's target may be absent, for the command to make. */
    char *located = path_locate(path);
    if (located != NULL && !scratch_is_excluded(planner->options->excluded, plan->origin, path))
        add_parents(plan, path);
    free(located);
    FTS *walk =
        allocated(fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
    for (FTSENT *file;
         plan->entries.count <= MAX_COPIED_FILES && (file = fts_read(walk)) != NULL;) {
        if (!is_left_out(planner, file))
            plan_entry(planner, file);
        else if (file->fts_info == FTS_D)
            fts_set(walk, file, FTS_SKIP);
    }
    fts_close(walk);
    return plan->entries.count <= MAX_COPIED_FILES;
}

/* The name, for the caller to free, of the folder in the origin that holds the most files. */
static char *find_fullest(const struct scratch_plan *plan)
{
    json_t *counts = json_object();
    char *fullest = NULL;
    json_int_t most = 0;
    for (const struct slot *slot = plan->entries.heads[0]; slot != NULL; slot = slot->next[0]) {
        char *name = scratch_relative_path(plan->origin, slot->key);
        name[strcspn(name, "/")] = '\0';
        json_t *key = value_from_bytes(name);
        json_int_t count = value_count(counts, json_string_value(key), 1);
        json_decref(key);
        if (count > most) {
            most = count;
            free(fullest);
            fullest = name;
        } else {
            free(name);
        }
    }
    json_decref(counts);
    return fullest;
}

/* Takes back a tree that was too large, but not the way to what is wanted below it. */
static void drop_tree(struct planner *planner, const char *path, size_t wanted_before)
{
    struct scratch_plan *plan = planner->plan;
    for (struct slot *slot = plan->entries.heads[0], *next; slot != NULL; slot = next) {
        struct scratch_entry *entry = slot->value;
        next = slot->next[0];
        if (entry->from == planner->from) {
            entry_free(entry);
            map_remove(&plan->entries, slot->key);
        }
    }
    while (json_array_size(plan->wanted) > wanted_before) {
        size_t last = json_array_size(plan->wanted) - 1;
        map_remove(&planner->walked,
                   json_string_value(json_array_get(json_array_get(plan->wanted, last), 0)));
        json_array_remove(plan->wanted, last);
    }
    inform("the scratch copy leaves out %s, which %s names, because a copy holds at most %d files",
           path, planner->from, MAX_COPIED_FILES);
}

static bool plan_wanted(struct planner *planner)
{
    struct scratch_plan *plan = planner->plan;
    ITEM_EACH (wish, plan->wanted) {
        const char *path = json_string_value(json_array_get(wish, 0));
        size_t wanted_before = json_array_size(plan->wanted);
        planner->from = json_string_value(json_array_get(wish, 1));
        if (plan_tree(planner, path))
            continue;
        if (planner->from != NULL && !folder_contains(plan->origin, path)) {
            drop_tree(planner, path, wanted_before);
            continue;
        }
        char *fullest = find_fullest(plan);
        complain("a scratch copy holds at most %d files, and this folder has more. The largest "
                 "part is %s; to leave it out, pass --exclude ./%s",
                 MAX_COPIED_FILES, fullest, fullest);
        free(fullest);
        return false;
    }
    return true;
}

static int by_falling_size(const void *one, const void *other)
{
    const struct scratch_entry *first = (*(const struct slot *const *)one)->value,
                               *second = (*(const struct slot *const *)other)->value;
    return (first->size < second->size) - (first->size > second->size);
}

static void tell_of_size(const struct scratch_plan *plan, const struct slot *largest, bool guarded)
{
    const struct scratch_entry *entry = largest->value;
    char *name = scratch_relative_path(plan->origin, largest->key);
    char *from = entry->from != NULL ? xasprintf(", which %s brings in", entry->from) : xstrdup("");
    inform("a scratch copy holds at most %lld GiB, and its largest file is %s%s. %s",
           MAX_COPIED_BYTES >> 30, name, from,
           guarded ? "The copy has read-only links in place of the largest files. To leave them "
                     "out, pass --exclude."
                   : "To leave files out, pass --exclude.");
    free(from);
    free(name);
}

/* The largest files become links. Only the guard can keep a command from writing through those. */
static bool fit_size(struct scratch_plan *plan, bool guarded)
{
    struct slot **files = xcalloc(plan->entries.count, sizeof(*files));
    size_t count = 0;
    long long bytes = 0;
    for (struct slot *slot = plan->entries.heads[0]; slot != NULL; slot = slot->next[0]) {
        const struct scratch_entry *entry = slot->value;
        if (S_ISREG(entry->mode)) {
            files[count++] = slot;
            bytes += entry->size;
        }
    }
    bool fits = bytes <= MAX_COPIED_BYTES;
    if (!fits) {
        qsort(files, count, sizeof(*files), by_falling_size);
        tell_of_size(plan, files[0], guarded);
    }
    for (size_t i = 0; i < count && bytes > MAX_COPIED_BYTES; i++) {
        struct scratch_entry *entry = files[i]->value;
        bytes -= entry->size;
        share(plan, entry, files[i]->key);
    }
    free(files);
    return fits || guarded;
}

/* A folder for results is left out unless it holds files of the user's too. `own` is a glob for
 * those that Raceway may have left there, or NULL. */
static void leave_out_results(struct planner *planner, const char *folder, const char *own)
{
    char *path = folder != NULL ? realpath(folder, NULL) : NULL;
    if (path == NULL)
        return;
    json_t *all = folder_find(path, "*"), *ours = own != NULL ? folder_find(path, own) : NULL;
    if (json_array_size(all) == json_array_size(ours) &&
        !folder_contains(path, planner->plan->origin))
        map_slot(&planner->walked, path)->value = planner;
    json_decref(ours);
    json_decref(all);
    free(path);
}

bool scratch_plan_make(struct scratch_plan *plan, const struct options *options)
{
    *plan = (struct scratch_plan){.origin = realpath(".", NULL), .wanted = json_array()};
    if (plan->origin == NULL) {
        complain("cannot find the current folder: %s", strerror(errno));
        return false;
    }
    struct planner planner = {plan, options};
    want(&planner, plan->origin, NULL);
    for (char **argument = options->command; *argument != NULL; argument++)
        scan_argument(&planner, *argument);
    if (options->controller != NULL)
        scan_argument(&planner, options->controller);
    leave_out_results(&planner, options->report, NULL);
    leave_out_results(&planner, options->out, "{summary.json,index.html,findings,causes}");
    bool made = plan_wanted(&planner) && fit_size(plan, !options->unguarded);
    map_clear(&planner.walked, NULL);
    return made;
}

void scratch_plan_free(struct scratch_plan *plan)
{
    map_clear(&plan->entries, entry_free);
    map_clear(&plan->shared, NULL);
    json_decref(plan->wanted);
    free(plan->origin);
}

bool scratch_plan_shares(const struct scratch_plan *plan, const char *path)
{
    struct stat status;
    char key[FILE_KEY_SIZE];
    return plan->shared.count > 0 && stat(path, &status) == 0 &&
           map_get(&plan->shared, file_key(&status, key)) != NULL;
}
