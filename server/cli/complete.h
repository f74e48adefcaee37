/* `raceway --complete WORD...`, which the scripts in packaging/completion ask what may come next.
 */
#pragma once

#include "cli/cli.h"

/* `words` follow the program's name and end in NULL; the last is the one being typed.
 *
 * The first line of the answer says what the shell should add by itself: "nothing", "files",
 * "folders", or "command N" if another command's line starts after N words. Each further line is
 * a candidate, a tab and its description. The shell picks those that fit what has been typed, or
 * in --option=value, what follows the sign. */
int complete_print(const struct command *const *commands, size_t count, char **words);
