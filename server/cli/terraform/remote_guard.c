#include "cli/terraform/remote_guard.h"

#include <fnmatch.h>
#include <regex.h>

#include "base/host.h"
#include "base/text.h"
#include "base/value.h"
#include "cli/files.h"

/* Of a `remote` backend. A `cloud` block that names no host gets Raceway's from the environment. */
#define DEFAULT_HOST "app.terraform.io"

enum { MAX_CONFIGURATION_SIZE = 4 << 20 };

static bool find(const char *text, const char *pattern, regmatch_t found[2])
{
    regex_t expression;
    if (regcomp(&expression, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        abort();
    bool matches = regexec(&expression, text, 2, found, 0) == 0;
    regfree(&expression);
    return matches;
}

/* Ends the text where the block that it is inside ends. */
static void keep_to_block(char *text)
{
    for (int depth = 1; *text != '\0' && (depth += (*text == '{') - (*text == '}')) > 0;)
        text++;
    *text = '\0';
}

/* If the file has a backend, sets `host` to that one's, which has no name unless it is remote. */
static void read_backend(const char *path, const char *unnamed_host, struct host *host)
{
    struct buffer text = {0};
    regmatch_t found[2];
    if (file_read(path, MAX_CONFIGURATION_SIZE, &text) &&
        find(buffer_text(&text), "^[ \t]*(backend[ \t]+\"?[a-z0-9]+\"?|cloud)[ \t]*\\{", found)) {
        char *kind = text.data + found[1].rm_so, *block = text.data + found[0].rm_eo;
        text.data[found[1].rm_eo] = '\0';
        keep_to_block(block);
        const char *name = strstr(kind, "remote") != NULL ? unnamed_host : "";
        if (find(block, "^[ \t]*hostname[ \t]*=[ \t]*\"([^\"]*)", found)) {
            block[found[1].rm_eo] = '\0';
            name = block + found[1].rm_so;
        }
        if (!host_parse(name, host))
            host->name[0] = '\0';
    }
    buffer_free(&text);
}

/* A new object with the backend that `terraform init` was last given there, or NULL. */
static json_t *load_initialised(const char *folder)
{
    char *path = xasprintf("%s/.terraform/terraform.tfstate", folder);
    json_t *initialised = json_load_file(path, 0, NULL);
    free(path);
    return initialised;
}

char *remote_guard_check(const char *folder, const struct allowed_hosts *hosts)
{
    json_t *initialised = load_initialised(folder);
    const char *noted_host = value_text_at(initialised, "backend.config.hostname");
    /* Override files come last, and so have the last word. */
    json_t *files = folder_find(folder, "{*,override,*_override}.tf");
    struct host host = {0};
    if (noted_host != NULL && !host_parse(noted_host, &host))
        host.name[0] = '\0';
    ITEM_EACH (file, files)
        read_backend(json_string_value(file), noted_host != NULL ? noted_host : DEFAULT_HOST,
                     &host);
    json_decref(files);
    json_decref(initialised);
    if (host.name[0] == '\0' || !allowed_hosts_cover_name(hosts, host.name))
        return NULL;
    return xasprintf("the Terraform backend in %s is on %s, which --allow-host lets through, so "
                     "Terraform would use a real workspace; set another backend in override.tf",
                     folder, host.name);
}

char *remote_guard_check_nearby(const struct allowed_hosts *hosts)
{
    if (hosts->entries.count == 0)
        return NULL;
    json_t *files = folder_find(".", "{,*/,*/*/,*/*/*/}*.tf");
    char *refusal = NULL, *previous = NULL;
    ITEM_EACH (file, files) {
        const char *path = json_string_value(file);
        char *folder = xstrndup(path, (size_t)(strrchr(path, '/') - path));
        if (refusal == NULL && !text_is(folder, previous))
            refusal = remote_guard_check(folder, hosts);
        free(previous);
        previous = folder;
    }
    free(previous);
    json_decref(files);
    return refusal;
}

int remote_guard_port_of_socket(const char *path)
{
    enum { CONSUL_PORT = 8500 };
    if (fnmatch("*/consul[._/-]*", path, 0) == 0)
        return CONSUL_PORT;
    const char *digits = text_after(strrchr(path, '/'), "/.s.PGSQL.");
    int64_t port;
    return digits != NULL && text_to_integer(digits, &port) && port >= 0 && port <= UINT16_MAX
               ? (int)port
               : -1;
}
