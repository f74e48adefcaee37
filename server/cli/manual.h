/* `raceway --manual`: the man page, from the tables that the help comes from. */
#pragma once

#include "cli/cli.h"

int manual_print(const struct command *const *commands, size_t count);
