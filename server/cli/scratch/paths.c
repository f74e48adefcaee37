#include "cli/scratch/paths.h"

#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <unistd.h>

#include "base/text.h"
#include "base/value.h"
#include "cli/files.h"

static const char *const configuration_files[] = {"*.tf",  "*.tf.json",    "*.tfvars", "*.tofu",
                                                  "*.hcl", "modules.json", "*.yml",    "*.yaml",
                                                  "*.sh",  "Makefile",     "*.mk",     "go.mod"};

char *scratch_relative_path(const char *folder, const char *path)
{
    struct buffer way = {0};
    char *copy = xstrdup(folder), *common = copy;
    for (; !folder_contains(common, path); common = dirname(common))
        buffer_add(&way, "../");
    const char *rest = path + strlen(common);
    buffer_add(&way, rest + (*rest == '/'));
    free(copy);
    if (way.length == 0)
        buffer_add(&way, ".");
    else if (way.data[way.length - 1] == '/')
        buffer_truncate(&way, way.length - 1);
    return buffer_take(&way);
}

/* Resolves as much of the path as exists, and takes the rest as it is written. */
static char *resolve_absent(char *path)
{
    char *resolved = xstrdup("/");
    for (const char *name; (name = strsep(&path, "/")) != NULL;) {
        if (*name == '\0' || text_is(name, "."))
            continue;
        char *longer = text_is(name, "..")
                           ? xstrdup(dirname(resolved))
                           : xasprintf("%s/%s", text_is(resolved, "/") ? "" : resolved, name);
        free(resolved);
        resolved = realpath(longer, NULL);
        if (resolved == NULL)
            resolved = longer;
        else
            free(longer);
    }
    return resolved;
}

char *scratch_link_target(const char *link)
{
    char text[PATH_MAX] = "", *target = realpath(link, NULL);
    if (target != NULL || readlink(link, text, sizeof(text) - 1) < 0)
        return target;
    char *path =
        xasprintf("%.*s/%s", *text == '/' ? 0 : (int)(strrchr(link, '/') - link), link, text);
    target = resolve_absent(path);
    free(path);
    return target;
}

/* As in .gitignore, a glob with no slash inside it fits a name at any depth. */
static bool glob_covers(const char *given, const char *path, const char *relative)
{
    const char *here = text_after(given, "./"), *anywhere = text_after(given, "**/");
    char *glob = xstrdup(here != NULL ? here : anywhere != NULL ? anywhere : given);
    for (size_t length = strlen(glob); length > 1 && glob[length - 1] == '/';)
        glob[--length] = '\0';
    bool has_slash = strchr(glob, '/') != NULL;
    bool at_any_depth = anywhere != NULL || (here == NULL && !has_slash);
    int flags = FNM_LEADING_DIR | (has_slash ? 0 : FNM_PATHNAME);
    bool covered = !at_any_depth && fnmatch(glob, *glob == '/' ? path : relative, flags) == 0;
    for (const char *rest = relative; at_any_depth && !covered && rest != NULL;
         rest = text_after(strchr(rest, '/'), "/"))
        covered = text_after(rest, "../") == NULL && fnmatch(glob, rest, flags) == 0;
    free(glob);
    return covered;
}

bool scratch_is_excluded(json_t *globs, const char *origin, const char *path)
{
    if (json_array_size(globs) == 0 || folder_contains(path, origin))
        return false;
    char *relative = scratch_relative_path(origin, path);
    bool excluded = false;
    ITEM_EACH (glob, globs)
        excluded = excluded || glob_covers(json_string_value(glob), path, relative);
    free(relative);
    return excluded;
}

bool scratch_is_configuration(const char *name)
{
    for (size_t i = 0; i < COUNT(configuration_files); i++)
        if (fnmatch(configuration_files[i], name, 0) == 0)
            return true;
    return false;
}

void scratch_find_references(const char *folder, const char *text, json_t *paths)
{
    while ((text = strstr(text, "..")) != NULL) {
        size_t length = strcspn(text, " \t\r\n\"'`;:,)]}>|&$*?{\\");
        if (length == 2 || text[2] == '/') {
            char *path = xasprintf("%s/%.*s", folder, (int)length, text);
            /* Where a variable or a glob completes the path, all of its folder may be needed. */
            if (text[length] != '\0' && strchr("$*?{", text[length]) != NULL)
                strrchr(path, '/')[1] = '\0';
            json_array_append_new(paths, json_string_nocheck(path));
            free(path);
        }
        text += length;
    }
}
