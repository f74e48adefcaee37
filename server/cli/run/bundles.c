#include "cli/run/bundles.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "base/value.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "net/connection.h"

/* ca.pem and the inherited roots together. */
#define MERGED_FILE "trusted.pem"

enum {
    MAX_BUNDLE_SIZE = 1 << 20,
    MAX_INHERITED_SIZE = 16 << 20,
};

/* Of OpenSSL and Go, curl, Python's requests, and Node. The first replaces the system's roots. */
static const char *const trust_variables[] = {"SSL_CERT_FILE", "CURL_CA_BUNDLE",
                                              "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"};

static struct bundles *bundles_of(struct tls_io *tls_io)
{
    return CONTAINER(tls_io, struct bundles, tls_io);
}

static char *path_of(const struct bundles *bundles, const char *name)
{
    return xasprintf("%s/%s%s.pem", bundles->dir,
                     text_is(name, TRUST_MAIN_BUNDLE) ? "" : "bundles/", name);
}

/* Opening a pipe would stop the whole server until something wrote to it. */
static const char *read_plain_file(const char *path, size_t limit, struct buffer *out)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return "Not a regular file";
    return file_read(path, limit, out) ? NULL : strerror(errno);
}

static bool write_public(const char *folder, const char *name, const char *text)
{
    if (folder_make(folder) && file_write(folder, name, text, strlen(text), 0644))
        return true;
    complain("cannot write %s/%s: %s", folder, name, strerror(errno));
    return false;
}

static const char *print_roots(struct tls_io *tls_io, unsigned roots)
{
    return authority_print_roots(bundles_of(tls_io)->server->authority, roots);
}

static bool write_bundle(struct tls_io *tls_io, const char *name, unsigned roots)
{
    const struct bundles *bundles = bundles_of(tls_io);
    const char *text = print_roots(tls_io, roots);
    char *folder = path_of(bundles, name), *slash = strrchr(folder, '/');
    *slash = '\0';
    bool written = write_public(folder, slash + 1, text);
    free(folder);
    if (written && text_is(name, TRUST_MAIN_BUNDLE) && bundles->inherited_roots.length > 0) {
        char *merged = xasprintf("%s%s", text, bundles->inherited_roots.data);
        written = write_public(bundles->dir, MERGED_FILE, merged);
        free(merged);
    }
    return written;
}

static char *verify(struct tls_io *tls_io, struct chain chain, const char *host, const char *name)
{
    const struct bundles *bundles = bundles_of(tls_io);
    struct buffer text = {0};
    char *path = path_of(bundles, name);
    const char *unread = read_plain_file(path, MAX_BUNDLE_SIZE, &text);
    char *failure = unread != NULL
                        ? xasprintf("the bundle cannot be read (%s)", unread)
                        : authority_verify(bundles->server->authority, chain, host, &text);
    buffer_free(&text);
    free(path);
    return failure;
}

static void drop_connections(struct tls_io *tls_io)
{
    connections_drop_tls(bundles_of(tls_io)->server);
}

static void renew(struct tls_io *tls_io)
{
    authority_renew(bundles_of(tls_io)->server->authority);
}

static bool is_same_file(const char *path, const char *other_path)
{
    struct stat one, other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static void inherit_file(struct bundles *bundles, const char *path)
{
    struct buffer text = {0}, *roots = &bundles->inherited_roots;
    if (read_plain_file(path, MAX_INHERITED_SIZE, &text) == NULL &&
        strstr(buffer_text(roots), buffer_text(&text)) == NULL)
        buffer_printf(roots, "%s%s", text.data, text_ends_with(text.data, "\n") ? "" : "\n");
    buffer_free(&text);
}

/* Once curl is given a file, it looks only in the system's folder. */
static void inherit_folders(struct bundles *bundles, const char *list)
{
    char *folders = xstrdup(list), *rest = folders;
    for (const char *folder; (folder = strsep(&rest, ":")) != NULL;) {
        bool is_own = *folder != '\0' && !is_same_file(folder, X509_get_default_cert_dir());
        json_t *files = is_own ? folder_find(folder, "*.[0-9]") : NULL;
        ITEM_EACH (file, files)
            inherit_file(bundles, json_string_value(file));
        json_decref(files);
    }
    free(folders);
}

void bundles_open(struct bundles *bundles, struct server *server, const char *dir, bool reaches_out)
{
    *bundles =
        (struct bundles){{print_roots, write_bundle, verify, drop_connections, renew}, server, dir};
    /* The system's roots take a millisecond to copy, and vouch only for hosts that are refused. */
    const char *systems = X509_get_default_cert_file();
    for (size_t i = 0; i < COUNT(trust_variables); i++) {
        const char *path = getenv(trust_variables[i]);
        if (path != NULL && *path != '\0' && !is_same_file(path, systems))
            inherit_file(bundles, path);
        else if (reaches_out && i == 0)
            inherit_file(bundles, systems);
    }
    const char *folders = getenv("SSL_CERT_DIR");
    if (reaches_out && folders != NULL)
        inherit_folders(bundles, folders);
}

void bundles_close(struct bundles *bundles)
{
    json_decref(bundles->current);
    buffer_free(&bundles->inherited_roots);
}

void bundles_describe(const struct bundles *bundles, const struct trust *trust, json_t *variables,
                      json_t *paths)
{
    const char *name, *trusted = bundles->inherited_roots.length > 0 ? MERGED_FILE : "ca.pem";
    for (size_t i = 0; i < COUNT(trust_variables); i++)
        json_object_set_new(variables, trust_variables[i],
                            json_sprintf("%s/%s", bundles->dir, trusted));
    json_object_set_new(paths, trusted, json_null());
    json_t *roots;
    json_object_foreach (trust->bundles, name, roots) {
        char *path = path_of(bundles, name);
        json_object_set_new(paths, path + strlen(bundles->dir) + 1, json_null());
        free(path);
    }
}

bool bundles_restore(struct bundles *bundles, const struct trust *trust)
{
    const char *name;
    json_t *roots;
    json_object_foreach (bundles->current, name, roots) {
        char *path = path_of(bundles, name);
        if (json_object_get(trust->bundles, name) == NULL)
            unlink(path);
        free(path);
    }
    renew(&bundles->tls_io);
    json_decref(bundles->current);
    bundles->current = json_copy(trust->bundles);
    bool written = true;
    json_object_foreach (trust->bundles, name, roots)
        written =
            written && write_bundle(&bundles->tls_io, name, (unsigned)json_integer_value(roots));
    return written;
}
