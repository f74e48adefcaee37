#include "cli/tfstate.h"

#include <glob.h>
#include <sys/stat.h>

#include "apis/apis.h"
#include "base/text.h"
#include "base/value.h"
#include "cli/cli.h"

/* Resources that exist only in the state or on this machine. */
static const char *const local_types[] = {"terraform_data", "null_", "random_",
                                          "time_",          "tls_",  "local_"};

static bool is_local(const char *type)
{
    for (size_t i = 0; i < COUNT(local_types); i++)
        if (text_after(type, local_types[i]) != NULL)
            return true;
    return false;
}

/* Only identities count: a real resource could quote one of Raceway's ids elsewhere. */
static bool is_marked(json_t *attributes)
{
    const char *identities[] = {
        value_text(attributes, "arn"), value_text(attributes, "id"),
        value_text(json_array_get(json_object_get(attributes, "metadata"), 0), "uid")};
    for (size_t i = 0; i < COUNT(identities); i++)
        for (const struct api *const *api = all_apis; identities[i] != NULL && *api != NULL; api++)
            if ((*api)->id_mark != NULL && strstr(identities[i], (*api)->id_mark) != NULL)
                return true;
    return false;
}

static char *find_real_resource(json_t *state)
{
    size_t index, instance_index;
    json_t *resource, *instance;
    /* Before Terraform 0.12, resources stood under their modules. */
    json_array_foreach (json_object_get(state, "modules"), index, resource) {
        void *first = json_object_iter(json_object_get(resource, "resources"));
        if (first != NULL)
            return xstrdup(json_object_iter_key(first));
    }
    json_array_foreach (json_object_get(state, "resources"), index, resource) {
        const char *type = value_text_or(resource, "type", "");
        if (text_is(value_text(resource, "mode"), "data") || is_local(type))
            continue;
        json_array_foreach (json_object_get(resource, "instances"), instance_index, instance)
            if (!is_marked(json_object_get(instance, "attributes")))
                return xasprintf("%s.%s", type, value_text_or(resource, "name", ""));
    }
    return NULL;
}

char *tfstate_find_real(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return NULL;
    json_t *state = json_load_file(path, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    bool readable = json_is_object(state) && json_object_get(state, "encrypted_data") == NULL;
    char *real = readable ? find_real_resource(state) : xstrdup("it cannot be read");
    json_decref(state);
    return real;
}

static bool file_is_safe(const char *path, bool in_scratch)
{
    char *real = tfstate_find_real(path);
    if (real == NULL)
        return true;
    complain("%s holds resources that Raceway did not make (%s).\n"
             "Terraform would find them missing and forget them. %s",
             path, real,
             in_scratch ? "That path leads out of the scratch copy."
                        : "Pass --scratch to run in a copy of this folder, without that state.");
    free(real);
    return false;
}

/* `terraform init` notes the backend, and a local one may keep its state anywhere. */
static bool backend_is_safe(const char *folder, bool in_scratch)
{
    const char *chosen = getenv("TF_DATA_DIR");
    const char *data = chosen != NULL && *chosen != '\0' ? chosen : ".terraform";
    char *path = xasprintf("%s/%s/terraform.tfstate", *data == '/' ? "" : folder, data);
    json_t *note = json_load_file(path, 0, NULL);
    const char *state = text_is(value_text_at(note, "backend.type"), "local")
                            ? value_text_at(note, "backend.config.path")
                            : NULL;
    char *full = state != NULL && *state != '/' ? xasprintf("%s/%s", folder, state) : NULL;
    bool safe = state == NULL || file_is_safe(full != NULL ? full : state, in_scratch);
    free(full);
    json_decref(note);
    free(path);
    return safe;
}

static bool folder_is_safe(const char *folder, bool in_scratch)
{
    struct buffer escaped = {0};
    for (const char *at = folder; *at != '\0'; at++)
        buffer_printf(&escaped, "%s%c", strchr("*?[{\\", *at) != NULL ? "\\" : "", *at);
    buffer_add(&escaped, "/{,terraform.tfstate.d/*/}*.tfstate");
    glob_t found = {0};
    glob(buffer_text(&escaped), GLOB_BRACE, NULL, &found);
    bool safe = true;
    for (size_t i = 0; safe && i < found.gl_pathc; i++)
        safe = file_is_safe(found.gl_pathv[i], in_scratch);
    globfree(&found);
    buffer_free(&escaped);
    return safe && backend_is_safe(folder, in_scratch);
}

/* Any word may name a folder or a state file, as in -chdir=DIR or sh -c 'cd DIR && make'. */
static bool words_are_safe(const char *text, bool in_scratch)
{
    char *words = xstrdup(text), *rest = words;
    bool safe = true;
    for (const char *word; safe && (word = strsep(&rest, " \t\n=;&|()'\"")) != NULL;) {
        struct stat status;
        if (stat(word, &status) == 0 && S_ISDIR(status.st_mode))
            safe = folder_is_safe(word, in_scratch);
        else if (text_ends_with(word, ".tfstate"))
            safe = file_is_safe(word, in_scratch);
    }
    free(words);
    return safe;
}

bool tfstate_is_safe(char **command, bool in_scratch)
{
    bool safe = folder_is_safe(".", in_scratch);
    for (; safe && *command != NULL; command++) {
        const char *folder = text_after(*command, "-chdir="),
                   *file = text_after(*command, "-state=");
        if (folder != NULL)
            safe = folder_is_safe(folder, in_scratch);
        else
            safe = file != NULL ? file_is_safe(file, in_scratch)
                                : words_are_safe(*command, in_scratch);
    }
    return safe;
}
