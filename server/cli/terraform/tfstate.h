/* Telling Terraform state that holds real resources from state that Raceway's runs have left. */
#pragma once

/* The address of a resource that Raceway did not make, for the caller to free. NULL if there is
 * none, or no such file. State that cannot be read counts as real. */
char *tfstate_find_real(const char *path);
