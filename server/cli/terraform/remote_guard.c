#include "cli/terraform/remote_guard.h"

#include <regex.h>

#include "base/host.h"
#include "base/text.h"
#include "cli/cli.h"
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

/* As NO_PROXY has it, a name also stands for those below it. */
static bool entry_covers(const char *allowed, const char *name)
{
    const char *rest = allowed + strspn(allowed, "*.");
    struct host domain;
    if (!host_parse(rest, &domain))
        return *rest == '\0';
    size_t above = strlen(name) - strlen(domain.name);
    return text_ends_with(name, domain.name) && (above == 0 || name[above - 1] == '.');
}

static bool covers(const char *allowed, const char *name)
{
    char *entries = xstrdup(allowed), *rest = entries;
    bool covered = false;
    for (const char *entry; (entry = strsep(&rest, ", ")) != NULL;)
        covered |= *entry != '\0' && entry_covers(entry, name);
    free(entries);
    return covered;
}

bool remote_guard_allows(const char *folder, const char *noted_host, json_t *allowed_hosts)
{
    if (json_array_size(allowed_hosts) == 0)
        return true;
    /* Override files come last, and so have the last word. */
    json_t *files = folder_find(folder, "{*,override,*_override}.tf"), *item;
    struct host host = {0};
    size_t index;
    json_array_foreach (files, index, item)
        read_backend(json_string_value(item), noted_host != NULL ? noted_host : DEFAULT_HOST,
                     &host);
    json_decref(files);
    json_array_foreach (allowed_hosts, index, item) {
        if (host.name[0] == '\0' || !covers(json_string_value(item), host.name))
            continue;
        complain("the Terraform backend in %s is on %s, which --allow-host lets through.\n"
                 "Terraform would use a real workspace. Give it another backend in override.tf.",
                 folder, host.name);
        return false;
    }
    return true;
}
