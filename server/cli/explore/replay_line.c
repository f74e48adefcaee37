#include "cli/explore/replay_line.h"

#include <errno.h>
#include <unistd.h>

#include "cli/run/replay.h"

char *replay_line_start(const struct options *options)
{
    struct buffer text = {0};
    char *here = getcwd(NULL, 0);
    buffer_add(&text, "cd ");
    replay_add_word(here != NULL ? here : ".", &text);
    buffer_add(&text, " && ");
    replay_add_word(program_invocation_name, &text);
    buffer_add(&text, *options->out == '-' ? " run ./" : " run ");
    replay_add_word(options->out, &text);
    buffer_add(&text, "/findings/");
    free(here);
    return buffer_take(&text);
}

/* Whether a command line can be stored. The name of a program is no secret. */
static bool may_store(const struct options *options, bool has_arguments)
{
    return options->keep_output || !has_arguments;
}

char *replay_line_end(const struct options *options)
{
    struct options replayed = *options;
    replayed.scratch = true;
    replayed.timeout_ms = 0;
    if (options->controller != NULL && !may_store(options, strpbrk(options->controller, " \t\n")))
        replayed.controller = NULL;
    struct buffer text = {0};
    replay_add_options(&replayed, &text);
    if (replayed.controller != options->controller)
        buffer_printf(&text,
                      "%s --controller \"${CONTROLLER:?first export CONTROLLER=your-controller}\"",
                      options->fast_forward ? "" : " --real-time");
    buffer_add(&text, " --");
    if (!may_store(options, options->command[1] != NULL)) {
        buffer_add(&text, " sh -c \"${COMMAND:?first export COMMAND=your-command}\"");
        return buffer_take(&text);
    }
    for (char **word = options->command; *word != NULL; word++) {
        buffer_add(&text, " ");
        replay_add_word(*word, &text);
    }
    return buffer_take(&text);
}
