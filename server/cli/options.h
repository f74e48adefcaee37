/* One table of options, from which parsing and help both come. */
#pragma once

#include "cli/cli.h"

enum parsed {
    PARSED_OPTIONS,
    PARSED_HELP,
    PARSED_BADLY, /* and has complained */
};

/* `arguments` follow the command's name, and end in NULL. Call options_free in any case. */
enum parsed options_parse(const struct command *command, char **arguments, struct options *options);
void options_free(struct options *options);

void options_print_help(const struct command *command);
