#include "cli/run/client_files.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <sys/stat.h>

#include "base/text.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "cli/run/environment.h"

static bool starts_with_own_root(const char *path)
{
    char name[64] = "";
    BIO *file = BIO_new_file(path, "r");
    X509 *root = file != NULL ? PEM_read_bio_X509(file, NULL, NULL, NULL) : NULL;
    if (root != NULL)
        X509_NAME_get_text_by_NID(X509_get_subject_name(root), NID_commonName, name, sizeof(name));
    X509_free(root);
    BIO_free(file);
    ERR_clear_error();
    return text_after(name, "Raceway ") != NULL;
}

/* Clients edit these files, as `kubectl config` does, so their exact content proves nothing. */
static bool looks_own(const char *path, const struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        return false;
    return status->st_size == 0 || (text_ends_with(path, ".pem") ? starts_with_own_root(path)
                                                                 : file_has_mark(path, "raceway"));
}

bool client_files_may_replace(const char *folder, json_t *names, json_t *written)
{
    char *path = xasprintf("%s/env", folder);
    bool was_used = file_has_mark(path, ENVIRONMENT_SCRIPT_MARK), clear = true;
    free(path);
    const char *name;
    json_t *unused;
    json_object_foreach (names, name, unused) {
        struct stat status;
        path = xasprintf("%s/%s", folder, name);
        if (clear && json_object_get(written, name) == NULL && lstat(path, &status) == 0 &&
            !(was_used && looks_own(path, &status))) {
            complain("%s was not written by Raceway, which would replace it. Move that file away, "
                     "or choose another --dir.",
                     path);
            clear = false;
        }
        free(path);
    }
    return clear;
}

bool client_files_write(const char *folder, json_t *files)
{
    const char *name;
    json_t *content;
    bool written = true;
    json_object_foreach (files, name, content) {
        const char *text = json_string_value(content);
        char *place = xasprintf("%s/%s", folder, name), *slash = strrchr(place, '/');
        *slash = '\0';
        if (written && !((strchr(name, '/') == NULL || folder_make(place)) &&
                         file_write(place, slash + 1, text, json_string_length(content),
                                    text_after(text, "#!") != NULL ? 0700 : 0600))) {
            complain("cannot write %s/%s: %s", folder, name, strerror(errno));
            written = false;
        }
        free(place);
    }
    return written;
}
