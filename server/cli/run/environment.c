#include "cli/run/environment.h"

#include <ctype.h>
#include <fnmatch.h>
#include <unistd.h>

#include "base/host.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

static json_t *sealed_globs(const struct api *const *apis)
{
    json_t *globs = value_from_texts(WORDS("*_[Pp][Rr][Oo][Xx][Yy]", "RACEWAY_TOKEN"));
    for (; *apis != NULL; apis++)
        for (const char *const *glob = (*apis)->sealed_variables; *glob != NULL; glob++)
            json_array_append_new(globs, json_string(*glob));
    return globs;
}

static void set_in_both_cases(json_t *variables, const char *name, const char *value)
{
    char *lower = xstrdup(name);
    for (char *letter = lower; *letter != '\0'; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    json_object_set_new(variables, name, json_string_nocheck(value));
    json_object_set_new(variables, lower, json_string_nocheck(value));
    free(lower);
}

void environment_add_proxy(json_t *variables, const struct endpoint *endpoint, json_t *allowed)
{
    struct buffer direct = {0};
    struct host own;
    buffer_add(&direct, "127.0.0.1,localhost,::1");
    if (host_parse(text_after(endpoint->url, "http://"), &own) && !text_is(own.name, "127.0.0.1"))
        buffer_printf(&direct, ",%s", own.name);
    for (size_t i = 0; i < json_array_size(allowed); i++)
        buffer_printf(&direct, ",%s", json_string_value(json_array_get(allowed, i)));
    set_in_both_cases(variables, "HTTP_PROXY", endpoint->url);
    set_in_both_cases(variables, "HTTPS_PROXY", endpoint->url);
    set_in_both_cases(variables, "ALL_PROXY", endpoint->url);
    set_in_both_cases(variables, "NO_PROXY", buffer_text(&direct));
    buffer_free(&direct);
    /* Terraform would otherwise ask for news of releases, and be refused, on every run. */
    json_object_set_new(variables, "CHECKPOINT_DISABLE", json_string("1"));
}

void environment_apply(json_t *variables, const struct api *const *apis)
{
    json_t *globs = sealed_globs(apis), *sealed = json_array(), *value;
    size_t index;
    for (char **entry = environ; *entry != NULL; entry++) {
        json_t *name = json_stringn_nocheck(*entry, strcspn(*entry, "="));
        json_array_foreach (globs, index, value)
            if (fnmatch(json_string_value(value), json_string_value(name), 0) == 0)
                json_array_append(sealed, name);
        json_decref(name);
    }
    json_array_foreach (sealed, index, value)
        unsetenv(json_string_value(value));
    const char *name;
    json_object_foreach (variables, name, value)
        if (json_is_string(value))
            setenv(name, json_string_value(value), 1);
    json_decref(sealed);
    json_decref(globs);
}

void environment_write_script(json_t *variables, const struct api *const *apis, struct buffer *out)
{
    buffer_add(
        out, ENVIRONMENT_SCRIPT_MARK
        " Source it to point this shell at the server, and away from real ones.\n"
        "for raceway_name in $(env | sed -n 's/^\\([A-Za-z_][A-Za-z0-9_]*\\)=.*/\\1/p'); do\n"
        "    case $raceway_name in\n    ");
    json_t *globs = sealed_globs(apis), *value;
    size_t index;
    json_array_foreach (globs, index, value)
        buffer_printf(out, "%s%s", index > 0 ? "|" : "", json_string_value(value));
    json_decref(globs);
    buffer_add(out, ") unset \"$raceway_name\" ;;\n    esac\ndone\nunset raceway_name\n");
    const char *name;
    json_object_foreach (variables, name, value) {
        if (!json_is_string(value))
            continue;
        buffer_printf(out, "export %s=", name);
        text_add_quoted(out, json_string_value(value));
        buffer_add(out, "\n");
    }
}
