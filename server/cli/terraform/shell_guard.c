#include "cli/terraform/shell_guard.h"

#include "base/host.h"
#include "base/text.h"
#include "base/value.h"

#define WORKSPACE_VARIABLE "TF_WORKSPACE"

static const char *const programs[] = {"terraform", "tofu"};

void shell_guard_add_workspace(json_t *variables)
{
    if (json_object_get(variables, WORKSPACE_VARIABLE) == NULL)
        json_object_set_new(variables, WORKSPACE_VARIABLE, json_string("raceway"));
}

static void add_line(struct buffer *out, const char *before, const char *word, const char *after)
{
    buffer_add(out, before);
    text_add_quoted(out, word);
    buffer_add(out, after);
}

static void add_guard_options(const struct endpoint *endpoint, json_t *allowed_hosts,
                              struct buffer *out)
{
    const char *authority = text_after(endpoint->url, "http://");
    struct host own;
    if (host_parse(authority, &own) && text_is(own.name, "127.0.0.1"))
        buffer_printf(out, " --port %d", own.port);
    else
        add_line(out, " --allow-host=", authority, "");
    ITEM_EACH (host, allowed_hosts)
        add_line(out, " --allow-host=", json_string_value(host), "");
}

/* It steps aside where another server's environment has replaced this one, and where the folder is
 * used on a machine that does not have this program. */
static json_t *new_wrapper(const struct endpoint *endpoint, json_t *allowed_hosts,
                           const char *place, const char *program)
{
    struct buffer text = {0};
    char *self = realpath("/proc/self/exe", NULL);
    buffer_printf(&text, "#!/bin/sh\n# Written by raceway. It runs %s under the guard.\n", program);
    add_line(&text, "place=", place, "\n");
    add_line(&text, "raceway=", self != NULL ? self : "", "\n");
    buffer_printf(&text,
                  "program=$(PATH=$PATH:; PATH=${PATH##*\"$place\":}; PATH=${PATH%%:}\n"
                  "    command -v %s) || { echo '%s: not found' >&2; exit 127; }\n",
                  program, program);
    add_line(&text, "[ \"$RACEWAY_DIR\" = ", endpoint->dir,
             " ] && [ -x \"$raceway\" ] || exec \"$program\" \"$@\"\n"
             "exec \"$raceway\" " SHELL_GUARD_OPTION);
    add_guard_options(endpoint, allowed_hosts, &text);
    buffer_add(&text, " -- \"$program\" \"$@\"\n");
    json_t *wrapper = json_string_nocheck(buffer_text(&text));
    buffer_free(&text);
    free(self);
    return wrapper;
}

/* Each has a folder of its own, so that a program which is not installed does not seem to be. */
void shell_guard_add_wrappers(const struct endpoint *endpoint, json_t *allowed_hosts, json_t *files,
                              struct buffer *script)
{
    for (size_t i = 0; i < COUNT(programs); i++) {
        char *name = xasprintf("guarded-%s/%s", programs[i], programs[i]);
        char *place = xasprintf("%s/guarded-%s", endpoint->dir, programs[i]);
        json_object_set_new(files, name, new_wrapper(endpoint, allowed_hosts, place, programs[i]));
        buffer_printf(script, "if command -v %s >/dev/null; then ", programs[i]);
        add_line(script, "export PATH=", place, ":\"$PATH\"; fi\n");
        free(place);
        free(name);
    }
}
