/* One table of options, from which parsing, help, completion and the manual all come. */
#pragma once

#include "cli/cli.h"

enum option_type {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_TEXTS,
    OPTION_NUMBER,
    OPTION_DURATION,
};

struct option_row {
    const char *name, *value;
    enum option_type type;
    size_t offset;
    int64_t min, max;
    const char *help;
};

/* By its long name; NULL if there is none. */
const struct option_row *options_find(const char *name);

enum parsed {
    PARSED_OPTIONS,
    PARSED_HELP,
    PARSED_BADLY, /* and has complained */
};

/* `arguments` follow the command's name, and end in NULL. Call options_free in any case. */
enum parsed options_parse(const struct command *command, char **arguments, struct options *options);
void options_free(struct options *options);

void options_print_help(const struct command *command);
