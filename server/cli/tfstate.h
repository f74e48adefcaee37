/* Terraform forgets whatever an API calls missing. Run against Raceway, it would drop real
 * resources from its state, so such state must be kept away. */
#pragma once

#include <stdbool.h>

/* For a file of Terraform state: the address of a resource that Raceway did not make, for the
 * caller to free. NULL if there is none, or no such file. State that cannot be read counts as real.
 */
char *tfstate_find_real(const char *path);

/* Complains and returns false if the command would meet real state in the current folder, or in
 * one that its arguments name. */
bool tfstate_is_safe(char **command, bool in_scratch);
