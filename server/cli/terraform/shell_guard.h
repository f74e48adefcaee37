/* What keeps real state safe in a shell that has sourced the env file of `serve`, which has no
 * command to supervise. Terraform gets a workspace of its own. And wrappers, first on PATH, run it
 * under the guard, for when an option such as -state names a file whatever the workspace is. */
#pragma once

#include "base/buffer.h"
#include "cli/cli.h"

#define SHELL_GUARD_OPTION "--guard"

/* Sets the workspace, unless the variable is there already. */
void shell_guard_add_workspace(json_t *variables);

/* Adds the wrappers to `files`, and appends to the env script what puts them on PATH. */
void shell_guard_add_wrappers(const struct endpoint *endpoint, json_t *allowed_hosts, json_t *files,
                              struct buffer *script);
