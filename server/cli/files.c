#include "cli/files.h"

#include <errno.h>
#include <fts.h>
#include <glob.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

enum { MAX_OWN_SIZE = 256 << 20 };

bool file_read(const char *path, size_t limit, struct buffer *out)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return false;
    char block[16 << 10];
    size_t total = 0;
    for (size_t length; total <= limit && (length = fread(block, 1, sizeof(block), file)) > 0;) {
        buffer_append(out, block, length);
        total += length;
    }
    int error = ferror(file) ? errno : 0;
    fclose(file);
    errno = total > limit ? EFBIG : error;
    return errno == 0;
}

bool file_write(const char *folder, const char *name, const char *data, size_t length, mode_t mode)
{
    char *draft = xasprintf("%s/.%s.XXXXXX", folder, name),
         *path = xasprintf("%s/%s", folder, name);
    int descriptor = mkstemp(draft);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    bool written =
        file != NULL && fchmod(descriptor, mode) == 0 && fwrite(data, 1, length, file) == length;
    written = file != NULL && fclose(file) == 0 && written && rename(draft, path) == 0;
    int error = errno;
    if (!written && descriptor >= 0)
        unlink(draft);
    free(draft);
    free(path);
    errno = error;
    return written;
}

bool file_has_mark(const char *path, const char *mark)
{
    struct stat status;
    struct buffer text = {0};
    bool marked = lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                  status.st_size <= MAX_OWN_SIZE && file_read(path, MAX_OWN_SIZE, &text) &&
                  strstr(buffer_text(&text), mark) != NULL;
    buffer_free(&text);
    return marked;
}

bool file_is_replaceable(const char *path, const char *mark)
{
    return lstat(path, &(struct stat){0}) != 0 || file_has_mark(path, mark);
}

char *file_checksum(const char *path)
{
    struct buffer text = {0}, digits = {0};
    unsigned char digest[SHA256_DIGEST_LENGTH];
    bool read = file_read(path, MAX_OWN_SIZE, &text);
    SHA256((const unsigned char *)buffer_text(&text), text.length, digest);
    for (size_t i = 0; read && i < sizeof(digest); i++)
        buffer_printf(&digits, "%02x", digest[i]);
    buffer_free(&text);
    return digits.data;
}

bool folder_make(const char *path)
{
    char *partial = xstrdup(path);
    for (char *slash = partial; *slash != '\0' && (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        mkdir(partial, 0777);
        *slash = '/';
    }
    free(partial);
    struct stat status;
    if (mkdir(path, 0777) == 0)
        return true;
    if (errno != EEXIST || stat(path, &status) != 0)
        return false;
    errno = ENOTDIR;
    return S_ISDIR(status.st_mode);
}

char *folder_make_temporary(void)
{
    const char *parent = getenv("TMPDIR");
    char *pattern = xasprintf("%s/raceway-XXXXXX", parent != NULL && *parent ? parent : "/tmp");
    char *path = mkdtemp(pattern) != NULL ? realpath(pattern, NULL) : NULL;
    free(pattern);
    return path;
}

bool folder_contains(const char *folder, const char *path)
{
    const char *rest = text_after(path, folder);
    return rest != NULL && (*rest == '/' || *rest == '\0' || text_is(folder, "/"));
}

void folder_remove(const char *path)
{
    FTS *walk =
        fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    if (walk == NULL)
        return;
    for (const FTSENT *entry; (entry = fts_read(walk)) != NULL;) {
        if (entry->fts_info == FTS_D)
            chmod(entry->fts_path, 0700);
        else
            remove(entry->fts_path);
    }
    fts_close(walk);
}

json_t *folder_find(const char *folder, const char *pattern)
{
    struct buffer full = {0};
    for (const char *at = folder; *at != '\0'; at++)
        buffer_printf(&full, "%s%c", strchr("*?[{\\", *at) != NULL ? "\\" : "", *at);
    buffer_printf(&full, "/%s", pattern);
    glob_t found = {0};
    glob(buffer_text(&full), GLOB_BRACE, NULL, &found);
    json_t *paths = json_array();
    for (size_t i = 0; i < found.gl_pathc; i++)
        json_array_append_new(paths, json_string_nocheck(found.gl_pathv[i]));
    globfree(&found);
    buffer_free(&full);
    return paths;
}

char *path_locate(const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    if (*name == '\0' || text_is(name, ".") || text_is(name, ".."))
        return realpath(path, NULL);
    char *folder = xstrndup(path, (size_t)(name - path)), *real = realpath(folder, NULL);
    char *located = real != NULL ? xasprintf("%s/%s", text_is(real, "/") ? "" : real, name) : NULL;
    free(folder);
    free(real);
    return located;
}
