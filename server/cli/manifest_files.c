#include "cli/manifest_files.h"

#include <errno.h>

#include "base/value.h"
#include "cli/cli.h"
#include "cli/files.h"

enum { MAX_MANIFEST_SIZE = 64 << 20 };

static bool read_file(const char *path, json_t *texts)
{
    struct buffer text = {0};
    bool is_read = file_read(path, MAX_MANIFEST_SIZE, &text);
    int error = errno;
    if (is_read)
        json_object_set_new_nocheck(texts, path,
                                    json_stringn_nocheck(buffer_text(&text), text.length));
    buffer_free(&text);
    errno = error;
    return is_read;
}

static bool refuse(const char *path)
{
    if (errno == EFBIG)
        complain("%s: a manifest is at most %d MiB", path, MAX_MANIFEST_SIZE >> 20);
    else
        complain("cannot read %s: %s", path, strerror(errno));
    return false;
}

/* As kubectl does: in the order of the names, and without the folders inside. */
static bool read_folder(const char *path, json_t *texts)
{
    json_t *entries = folder_find(path, "*");
    size_t found = 0;
    bool is_read = true;
    ITEM_EACH (entry, entries) {
        const char *name = json_string_value(entry), *ending = strrchr(name, '.');
        if (!is_read || ending == NULL ||
            (strcasecmp(ending, ".yaml") != 0 && strcasecmp(ending, ".yml") != 0 &&
             strcasecmp(ending, ".json") != 0))
            continue;
        found++;
        is_read = read_file(name, texts) || refuse(name);
    }
    json_decref(entries);
    if (found == 0)
        complain("%s holds no .yaml, .yml or .json file; the folders inside it are not read", path);
    return is_read && found > 0;
}

json_t *manifest_files_read(json_t *paths)
{
    json_t *texts = json_object();
    ITEM_EACH (entry, paths) {
        const char *path = json_string_value(entry);
        if (!read_file(path, texts) &&
            !(errno == EISDIR ? read_folder(path, texts) : refuse(path))) {
            json_decref(texts);
            return NULL;
        }
    }
    return texts;
}
