/* The command that replays a finding, in two parts. The name of the finding's file goes between
 * them. The caller frees each. */
#pragma once

#include "cli/cli.h"

char *replay_line_start(const struct options *options);

/* The command and the controller may hold secrets. Without --keep-output, the line takes them from
 * variables if they have arguments. */
char *replay_line_end(const struct options *options);
