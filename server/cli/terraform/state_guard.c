#include "cli/terraform/state_guard.h"

#include <libgen.h>
#include <regex.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "base/value.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "cli/terraform/remote_guard.h"
#include "cli/terraform/tfstate.h"

enum { MAX_CONFIGURATION_SIZE = 4 << 20 };

/* Each is a set of paths: an object whose keys matter. */
struct suspects {
    json_t *folders;     /* where Terraform might run */
    json_t *named_files; /* state files that arguments name, relative to any of those folders */
    json_t *files;
    json_t *allowed_hosts; /* a list, borrowed */
    bool reaches_remote;
};

static void add(json_t *set, const char *path)
{
    json_object_set_new_nocheck(set, path, json_null());
}

static void add_found(json_t *set, const char *folder, const char *pattern)
{
    json_t *found = folder_find(folder, pattern);
    for (size_t i = 0; i < json_array_size(found); i++)
        add(set, json_string_value(json_array_get(found, i)));
    json_decref(found);
}

static char *resolve(const char *folder, const char *path)
{
    return *path == '/' ? xstrdup(path) : xasprintf("%s/%s", folder, path);
}

/* The path may be that of a state file, or of a folder of workspaces. */
static void add_state_place(struct suspects *suspects, const char *folder, const char *path)
{
    if (path == NULL || *path == '\0')
        return;
    char *full = resolve(folder, path);
    add(suspects->files, full);
    add_found(suspects->files, full, "*/terraform.tfstate");
    free(full);
}

static void add_word(struct suspects *suspects, const char *word, bool names_state)
{
    struct stat status;
    if (stat(word, &status) == 0 && S_ISDIR(status.st_mode))
        add(suspects->folders, word);
    else if (names_state || text_ends_with(word, ".tfstate"))
        add(suspects->named_files, word);
}

/* Any word may name a folder or a state file, as in sh -c 'cd DIR && make'. */
static void add_arguments(struct suspects *suspects, const char *text)
{
    if (strchr(text, '=') != NULL)
        add_word(suspects, strchr(text, '=') + 1, text_after(text, "-state=") != NULL);
    char *words = xstrdup(text), *rest = words;
    for (const char *word, *previous = ""; (word = strsep(&rest, " \t\n=;&|()'\"")) != NULL;) {
        if (*word == '\0')
            continue;
        add_word(suspects, word, text_is(previous, "-state"));
        previous = word;
    }
    free(words);
}

/* Before `terraform init` has noted the backend, only the configuration tells of it. */
static void add_configured_backend(struct suspects *suspects, const char *folder, const char *file)
{
    struct buffer text = {0};
    regex_t block;
    regmatch_t found[2];
    if (file_read(file, MAX_CONFIGURATION_SIZE, &text) && strstr(buffer_text(&text), "backend") &&
        regcomp(&block, "backend[ \t]+\"?local\"?[ \t]*\\{([^}]*)", REG_EXTENDED) == 0) {
        if (regexec(&block, text.data, COUNT(found), found, 0) == 0) {
            buffer_truncate(&text, (size_t)found[1].rm_eo);
            for (char *rest = text.data + found[1].rm_so; strsep(&rest, "\"") != NULL;)
                add_state_place(suspects, folder, strsep(&rest, "\""));
        }
        regfree(&block);
    }
    buffer_free(&text);
}

static void add_folder_state(struct suspects *suspects, const char *folder)
{
    add_found(suspects->files, folder, "*.tfstate");
    add_state_place(suspects, folder, "terraform.tfstate.d");
    const char *path, *chosen = getenv("TF_DATA_DIR");
    json_t *unused, *configuration = json_object();
    json_object_foreach (suspects->named_files, path, unused)
        add_state_place(suspects, folder, path);
    add_found(configuration, folder, "*.tf");
    json_object_foreach (configuration, path, unused)
        add_configured_backend(suspects, folder, path);
    json_decref(configuration);

    char *data = resolve(folder, chosen != NULL && *chosen != '\0' ? chosen : ".terraform");
    char *note_path = resolve(data, "terraform.tfstate");
    json_t *note = json_load_file(note_path, 0, NULL);
    if (text_is(value_text_at(note, "backend.type"), "local")) {
        add_state_place(suspects, folder, value_text_at(note, "backend.config.path"));
        add_state_place(suspects, folder, value_text_at(note, "backend.config.workspace_dir"));
    }
    suspects->reaches_remote =
        suspects->reaches_remote ||
        !remote_guard_allows(folder, value_text_at(note, "backend.config.hostname"),
                             suspects->allowed_hosts);
    json_decref(note);
    free(note_path);
    free(data);
}

/* A script or a test may change into any module below. */
static void add_modules_below(struct suspects *suspects)
{
    json_t *found = folder_find(".", "{*,*/*,*/*/*}/*.tf");
    for (size_t i = 0; i < json_array_size(found); i++) {
        char *path = xstrdup(json_string_value(json_array_get(found, i)));
        add(suspects->folders, dirname(path));
        free(path);
    }
    json_decref(found);
}

static bool file_is_safe(const char *path, bool in_scratch)
{
    char *real = tfstate_find_real(path);
    if (real == NULL)
        return true;
    complain("%s holds %s, which Raceway did not make.\n"
             "Terraform would find real resources missing and forget them. %s",
             path, real,
             in_scratch ? "The scratch copy does not keep that file out of reach."
                        : "Pass --scratch to run in a copy of this folder, without that state.");
    free(real);
    return false;
}

bool state_guard_allows(char **command, json_t *allowed_hosts, bool in_scratch)
{
    struct suspects suspects = {json_object(), json_object(), json_object(), allowed_hosts};
    add(suspects.folders, ".");
    add_modules_below(&suspects);
    for (; *command != NULL; command++)
        add_arguments(&suspects, *command);
    for (char **entry = environ; *entry != NULL; entry++)
        if (text_after(*entry, "TF_CLI_ARGS") != NULL)
            add_arguments(&suspects, *entry);

    const char *path;
    json_t *unused;
    json_object_foreach (suspects.folders, path, unused)
        add_folder_state(&suspects, path);
    bool safe = !suspects.reaches_remote;
    json_object_foreach (suspects.files, path, unused)
        safe = safe && file_is_safe(path, in_scratch);
    json_decref(suspects.folders);
    json_decref(suspects.named_files);
    json_decref(suspects.files);
    return safe;
}
