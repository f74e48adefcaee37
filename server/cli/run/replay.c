#include "cli/run/replay.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

#include "base/text.h"
#include "base/value.h"

/* A terminal would act on control characters, and then they could not be copied from it. */
static void add_quoted(struct buffer *out, const char *word)
{
    struct buffer quoted = {0};
    text_add_quoted(&quoted, word);
    for (const unsigned char *at = (const unsigned char *)quoted.data; *at != '\0'; at++) {
        if (iscntrl(*at) && *at != '\n')
            buffer_printf(out, "'\"$(printf '\\%03o')\"'", *at);
        else
            buffer_append(out, at, 1);
    }
    buffer_free(&quoted);
}

void replay_add_word(const char *word, struct buffer *out)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                   "0123456789_-./:,@%+";
    if (*word != '\0' && word[strspn(word, harmless)] == '\0')
        buffer_add(out, word);
    else
        add_quoted(out, word);
}

/* Adds nothing for a NULL word. */
static void add_after(struct buffer *out, const char *lead, const char *word)
{
    if (word == NULL)
        return;
    buffer_add(out, lead);
    replay_add_word(word, out);
}

/* After a space, a value that starts with a dash could be taken for the next option. */
static void add_option(struct buffer *out, const char *name, const char *value)
{
    if (value == NULL)
        return;
    buffer_printf(out, " %s", name);
    add_after(out, *value == '-' ? "=" : " ", value);
}

static void add_each(struct buffer *out, const char *name, json_t *values)
{
    ITEM_EACH (value, values)
        add_option(out, name, json_string_value(value));
}

void replay_add_options(const struct options *options, struct buffer *out)
{
    if (options->overrides.lag_ms > 0)
        buffer_printf(out, " --lag %" PRId64 "ms", options->overrides.lag_ms);
    if (options->overrides.conflict_on_duplicate)
        buffer_add(out, " --conflict-on-duplicate");
    if (options->timeout_ms > 0)
        buffer_printf(out, " --timeout %" PRId64 "ms", options->timeout_ms);
    if (options->scratch || options->repeat > 0)
        buffer_add(out, " --scratch");
    add_each(out, "--exclude", options->excluded);
    add_each(out, "--allow-host", options->allowed_hosts);
    if (options->unguarded)
        buffer_add(out, " --unguarded");
    if (options->fast_forward)
        buffer_add(out, " --fast-forward");
    else if (options->controller != NULL)
        buffer_add(out, " --real-time");
    add_each(out, "--upstream", options->upstreams);
    add_each(out, "--apply", options->manifests);
    add_option(out, "--controller", options->controller);
}

void replay_write(const struct options *options, const char *scenario_name, uint64_t seed,
                  struct buffer *out)
{
    replay_add_word(program_invocation_name, out);
    buffer_add(out, " run");
    add_after(out, " ", scenario_name);
    buffer_printf(out, " --seed %" PRIu64, seed);
    replay_add_options(options, out);
    add_option(out, "--expect-failure", options->expect_failure);
    buffer_add(out, " --");
    for (char **word = options->command; *word != NULL; word++)
        add_after(out, " ", *word);
}
